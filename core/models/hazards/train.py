"""Train the hazard ranker: predict each month's notifications from all earlier ones."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from core.arrays import Ints
from core.errors import InputError
from core.models.common.als import fit_counts
from core.models.common.storage import Columns
from core.models.food_reader.model import FoodReader
from core.models.hazards.features import (
    PENALTY,
    TRUST,
    FittedStatistics,
    HazardFeatures,
    Product,
)
from core.models.hazards.hazard_kinds import kinds_of, stated_kinds
from core.models.hazards.keyed_counts import KeyedCounts, month_index
from core.models.hazards.model import (
    BATCH,
    HazardModel,
    Ranker,
    RankingExamples,
    features,
    fit_ranker,
)
from core.models.hazards.nearest_names import NameIndex
from core.models.hazards.notification_counts import NotificationCounts
from core.models.hazards.packaging import ANY_HAZARD, ANY_MATERIAL, PackagingHazards
from core.models.hazards.products import products_of
from core.models.records.incident_foods import trained_reader
from core.models.records.model import ImportedIncident
from core.models.training_context import Metrics, TrainingContext
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.foods import FOODS
from core.vocabulary.hazard_families import family_position
from core.vocabulary.places import FOOD_POSITION

TRAINING_YEARS = 6
RANK = 16
CANDIDATES = 96  # hazards sampled for each notification


@dataclass(frozen=True)
class TemporalDataset:
    """The notifications in food, and the model as it would have stood before any month."""

    context: TrainingContext

    @cached_property
    def reader(self) -> FoodReader:
        return trained_reader(self.context)

    @cached_property
    def rows(self) -> pd.DataFrame:
        table = self.context.incidents
        table = table[(table["source"] == "rasff") & table["food"].notna()]
        substances = self.context.substances
        positions = table["substance"].map(substances.position)
        families = positions.map(lambda at: family_position(at, substances))
        return table.assign(substance=positions, family=families)

    @cached_property
    def notifications(self) -> list[ImportedIncident]:
        """Their `substances` are the distinct families that they name."""
        once = self.rows.drop_duplicates(["incident", "family"])
        substances = once.groupby("incident", sort=False)["family"].agg(tuple)
        first = self.rows.drop_duplicates("incident")
        columns = (first[name] for name in ("date", "product", "food", "category", "origins"))
        return [
            ImportedIncident(
                "RASFF",
                "",
                date.date(),
                product,
                FOOD_POSITION[food],
                CATEGORIES.index(
                    category if category in CATEGORIES else FOODS[FOOD_POSITION[food]].category
                ),
                named,
                tuple(origins),
            )
            for named, date, product, food, category, origins in zip(
                substances, *columns, strict=True
            )
        ]

    @cached_property
    def counts(self) -> KeyedCounts:
        return KeyedCounts.of(self.notifications, self.context.substances)

    def products(
        self, notifications: Sequence[ImportedIncident], origins: Sequence[bool]
    ) -> list[Product]:
        """As a user would ask: by name, and by origin where `origins` says so. No category."""
        readings = self.reader.read([each.product for each in notifications])
        asked = products_of(readings, self.context.texts["foods"], self.context.encoder)
        return [
            replace(products[0], origin=each.origins[0] if given and each.origins else None)
            for products, each, given in zip(asked, notifications, origins, strict=True)
        ]

    def basis(self, year: int) -> FittedStatistics:
        """Return the statistics that training would ship on 1 January of `year`."""
        context, rows = self.context, self.rows[self.rows["year"] < year]
        once = rows.drop_duplicates(["incident", "family"])
        by_food = once.groupby(["food", "family"]).size().unstack(fill_value=0)
        factors = fit_counts(
            by_food.to_numpy(),
            rank=RANK,
            penalty=PENALTY,
            trust=TRUST,
            iterations=12,
            seed=context.options.seed,
        )
        names = [substance.name for substance in context.substances]
        # A family also takes the kind that notifications give its members.
        named = np.concatenate([rows["substance"], rows["family"]])
        return FittedStatistics(
            self._counts_between(datetime.date.min, datetime.date(year, 1, 1)),
            stated_kinds(names, named, rows["hazard_category"].tolist() * 2),
            context.texts["foods"],
            by_food.columns.to_numpy(),
            factors.columns,
        )

    def months(self, year: int) -> Iterator[tuple[HazardFeatures, Ints]]:
        """Yield the evidence before each month, and the rows of `notifications` to ask about.

        As for a user who updates monthly, earlier years are shipped and this year is imported.
        A notification that names no product cannot be asked about.
        """
        basis = self.basis(year)
        months = np.array([each.date.month for each in self.notifications])
        asked = np.array([n.date.year == year and bool(n.product) for n in self.notifications])
        for month in np.unique(months[asked]).tolist():
            since = self._counts_between(datetime.date(year, 1, 1), datetime.date(year, month, 1))
            evidence = HazardFeatures(basis, since, self.context.text_embeddings)
            yield evidence, np.flatnonzero(asked & (months == month))

    def reports(self, year: int) -> Columns:
        """Return the rows of `Records.reports` from before `year`."""
        reports = self.context.records.reports
        return {name: column[reports["year"] < year] for name, column in reports.items()}

    def _counts_between(self, first: datetime.date, end: datetime.date) -> NotificationCounts:
        return NotificationCounts(
            self.counts.between(month_index(first), month_index(end)),
            NameIndex.of(each for each in self.notifications if first <= each.date < end),
        )

    def training_years(self, before: int) -> list[int]:
        """The latest years that have both notifications and a past."""
        years = sorted({each.date.year for each in self.notifications if each.product})
        if not (trained_on := [year for year in years[1:] if year < before][-TRAINING_YEARS:]):
            raise InputError("Training needs notifications from at least two different years.")
        return trained_on

    def examples(self, year: int) -> RankingExamples:
        """Half of the year's notifications are asked with their origin and half without."""
        random = np.random.default_rng([self.context.options.seed, year])
        parts = []
        for evidence, rows in self.months(year):
            asked = [self.notifications[row] for row in rows]
            products = self.products(asked, (random.random(len(asked)) < 0.5).tolist())
            parts += [
                _sampled(evidence, products[at : at + BATCH], asked[at : at + BATCH], random)
                for at in range(0, len(products), BATCH)
            ]
        return _joined(parts)

    def ranker(self, examples: Sequence[RankingExamples]) -> Ranker:
        return fit_ranker(_joined(examples), self.context.options)


def train_hazard_model(context: TrainingContext, out: Path) -> Metrics:
    dataset = TemporalDataset(context)
    coming = int(dataset.rows["year"].max()) + 1
    examples = [dataset.examples(year) for year in dataset.training_years(coming)]
    HazardModel(dataset.basis(coming), dataset.ranker(examples)).save(out)
    count_packaging(context).save(out)
    families = dataset.rows["family"].nunique()
    return {"notifications": len(dataset.notifications), "hazards": families}


def count_packaging(context: TrainingContext) -> PackagingHazards:
    """Count the notifications of food-contact materials by material, hazard family and year."""
    rows = context.incidents[context.incidents["scope"] == "food contact"]
    positions = rows["substance"].map(context.substances.position).to_numpy(dtype=int)
    names = [substance.name for substance in context.substances]
    positions = np.array([family_position(at, context.substances) for at in positions], dtype=int)
    stated = stated_kinds(names, positions, rows["hazard_category"].tolist())
    rows = rows.assign(
        substance=positions,
        kind=kinds_of(positions, stated, context.text_embeddings),
        material=rows["materials"].map(lambda forms: [ANY_MATERIAL, *forms]),
    )
    notifications = rows.drop_duplicates("incident").assign(substance=ANY_HAZARD, kind=0)
    columns = ["material", "substance", "kind", "year"]
    counts = pd.concat([rows, notifications]).explode("material").groupby(columns).size()
    table = counts.reset_index(name="count")
    return PackagingHazards({name: np.array(table[name].tolist()) for name in table.columns})


def _sampled(
    evidence: HazardFeatures,
    products: Sequence[Product],
    notifications: Sequence[ImportedIncident],
    random: np.random.Generator,
) -> RankingExamples:
    """Priority sampling (Duffield et al., 2007), so that the weighted loss stays unbiased."""
    sides = evidence.sides(products)
    inputs = features(evidence, products, sides)
    named = np.array([np.isin(evidence.hazards, each.substances) for each in notifications])
    sizes = np.sqrt(sum(side.shares[-1] for side in sides.values()) + evidence.overall[1] + 1e-5)
    sizes[named] = 1e9
    priorities = sizes / (1 - random.random(sizes.shape))
    # With fewer hazards than places, the padding has no weight and every hazard is taken.
    padding = (0, 0), (0, max(CANDIDATES + 1 - sizes.shape[1], 0))
    priorities = np.pad(priorities, padding)
    order = np.argpartition(-priorities, CANDIDATES, axis=1)
    rows, taken = np.arange(len(products))[:, None], order[:, :CANDIDATES]
    real = taken < sizes.shape[1]
    taken = np.where(real, taken, 0)
    threshold = priorities[rows, order[:, CANDIDATES, None]]
    return RankingExamples(
        inputs.own[:, rows, taken].transpose(1, 2, 0).astype(np.float16, order="C"),
        inputs.shared,
        named[rows, taken].astype(np.float32),
        (real * np.maximum(threshold / sizes[rows, taken], 1)).astype(np.float32),
    )


def _joined(parts: Sequence[RankingExamples]) -> RankingExamples:
    return RankingExamples(
        *map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True))
    )
