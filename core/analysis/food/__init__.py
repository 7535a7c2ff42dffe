"""Which hazards is a food likely to be notified for?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from core.analysis.food.answer import FoodAnswer, HazardShare
from core.analysis.food.describe_food import not_rasff_note, why_reported, why_unreported
from core.analysis.food.names import read_foods
from core.analysis.food.reading import Understood, checked_query, understand
from core.analysis.food.record import (
    REFERENCES,
    FoodHistory,
    FoodRecord,
    food_history,
    food_record,
    rising_pairs,
    rising_periods,
)
from core.arrays import Floats, Ints, largest
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.models.hazards.features import CountFeature, HazardFeatures, Product
from core.models.hazards.hazard_kinds import KINDS
from core.models.hazards.keyed_counts import KeyedCounts
from core.models.hazards.model import BATCH, HazardModel, Ranker, features
from core.vocabulary.foods import FOODS, Food
from core.vocabulary.namesakes import restated
from core.vocabulary.places import FOOD_POSITION
from core.vocabulary.substances import Substance
from core.workspace.database import Database

SIMILAR = 3  # foods named as like this one
_LEANED_ON = 12  # similar foods searched for one that has the hazard
_SIDES_NAMED = ("similar", "words", "category from origin", "category")


@dataclass(frozen=True)
class _Prepared:
    """What every question to one set of models shares."""

    models: Checkpoints
    evidence: HazardFeatures
    ranker: Ranker
    rising: set[tuple[int, int]]
    _records: dict[int, FoodRecord] = field(default_factory=dict)

    def record(self, food: int | None) -> FoodRecord:
        if food is None:
            return FoodRecord(0, {}, {}, {}, {}, (), Counter())
        if food not in self._records:
            self._records[food] = food_record(food, self.models, self.evidence)
        return self._records[food]


def answer_food(
    name: str,
    origin: str | None,
    models: Checkpoints,
    encoder: Encoder,
    database: Database | None = None,
) -> FoodAnswer:
    """Every hazard, likeliest first. A bad name or an unknown country is an InputError."""
    return answer_foods([checked_query(name, origin)], models, encoder, 0, database=database)[0]


def answer_foods(
    queries: Sequence[tuple[str, str | None]],
    models: Checkpoints,
    encoder: Encoder,
    top: int,
    kind: str | None = None,
    database: Database | None = None,
) -> list[FoodAnswer]:
    """One answer a query, with `top` hazards or all for 0, of one kind or of any.

    A bad query abstains and says why.
    """
    prepared = _prepare(models)
    about = models.manifest.version, models.cutoff, models.coverage
    answers: dict[tuple[str, str | None], FoodAnswer] = {}
    checked = {}
    for query in dict.fromkeys(queries):
        try:
            checked[query] = checked_query(*query)
        except InputError as error:
            answers[query] = FoodAnswer(query[0], "abstained", *about, reason=str(error))
    read = understand([name for name, _ in checked.values()], models, prepared.evidence, encoder)
    readings = dict(zip(read, read_foods(list(read), models, database), strict=True))
    products = {
        (name, origin): Product(restated(name), origin, read[name].food, read[name].vector)
        for name, origin in checked.values()
        if read[name].reading
    }
    ranked = dict(zip(products, _ranked(list(products.values()), prepared, top, kind), strict=True))

    def answer(name: str, origin: str | None, understood: Understood) -> FoodAnswer:
        food, record = understood.food, prepared.record(understood.food)
        similar, hazards = ranked.get((name, origin), ((), ()))
        return FoodAnswer(
            name,
            "abstained" if understood.reason else "inferred" if food is None else "known",
            *about,
            reason=understood.reason,
            food=None if food is None else FOODS[food],
            reading=understood.reading,
            read_as=readings[name],
            similar=similar,
            suggestions=understood.suggestions,
            origin=origin,
            incidents=record.incidents,
            from_origin=record.origins.get(origin or "", 0),
            not_rasff=record.not_rasff[None],
            hazards=hazards,
            fraud=record.fraud,
        )

    for query, (name, origin) in checked.items():
        answers[query] = answer(name, origin, read[name])
    return [answers[query] for query in queries]


@lru_cache(maxsize=len(FOODS))  # a batch of labels repeats its foods
def known_food_hazards(food: Food, models: Checkpoints, top: int) -> tuple[HazardShare, ...]:
    """The hazards that have been reported in a food, likeliest first; all of them for 0."""
    product = Product(food.name, None, FOOD_POSITION[food.id])
    return _ranked([product], _prepare(models), top, reported_only=True)[0][1]


def history(food: Food, hazard: Substance | None, models: Checkpoints) -> FoodHistory:
    """The food's notifications by year and origin: all, or those that name `hazard`."""
    position = models.substances.position(hazard.id) if hazard else None
    return food_history(FOOD_POSITION[food.id], position, models, _prepare(models).evidence)


def rising_years(models: Checkpoints) -> tuple[int, int]:
    """The first years of the two periods that are compared to flag a rise."""
    return rising_periods(_prepare(models).evidence.reports)


@lru_cache(maxsize=2)  # an import gives new `models`, never changed ones
def _prepare(models: Checkpoints) -> _Prepared:
    model = models.model(HazardModel.load)
    imported = KeyedCounts.of(models.imported, as_food_too=True)
    evidence = HazardFeatures(model.basis, models.records.reports, models.text_embeddings, imported)
    families = np.unique(
        [each.family or each.id for each in models.substances], return_inverse=True
    )
    return _Prepared(models, evidence, model.ranker, rising_pairs(evidence.reports, families[1]))


def _ranked(
    products: list[Product],
    prepared: _Prepared,
    top: int,
    kind: str | None = None,
    *,
    reported_only: bool = False,
) -> list[tuple[tuple[Food, ...], tuple[HazardShare, ...]]]:
    """For each product, the foods most like it and its hazards."""
    evidence, ranked = prepared.evidence, []
    for start in range(0, len(products), BATCH):
        batch = products[start : start + BATCH]
        sides, likeness = evidence.sides(batch), evidence.likeness(batch)
        probabilities = prepared.ranker.predict(features(evidence, batch, sides))
        for row, product in enumerate(batch):
            order = largest(probabilities[row], len(evidence.hazards))
            if kind:
                order = order[evidence.kinds[order] == KINDS.index(kind)]
            if reported_only:
                order = order[evidence.counts[product.food, order] > 0]
            order, alike = order[: top or None], largest(likeness[row], _LEANED_ON)
            leads = _leads(sides, row, order)
            hazards = _hazards(product, order, probabilities[row], leads, alike, prepared)
            ranked.append((tuple(FOODS[at] for at in alike[:SIMILAR]), hazards))
    return ranked


def _leads(sides: dict[str, CountFeature], row: int, order: Ints) -> list[str | None]:
    """For each hazard, the side of the evidence in which it has the largest share."""
    shares = np.array([sides[name].shares[-1, row, order] for name in _SIDES_NAMED])
    found = shares.max(axis=0) > 1e-4
    return [
        _SIDES_NAMED[at] if seen else None
        for at, seen in zip(shares.argmax(axis=0), found, strict=True)
    ]


def _hazards(
    product: Product,
    order: Ints,
    probabilities: Floats,
    leads: list[str | None],
    alike: Ints,
    prepared: _Prepared,
) -> tuple[HazardShare, ...]:
    evidence, food = prepared.evidence, product.food
    record = prepared.record(food)
    own = np.zeros(len(order)) if food is None else evidence.counts[food, order]
    in_alike = evidence.counts[np.ix_(alike, order)] > 0
    nearest = np.where(in_alike.any(axis=0), alike[in_alike.argmax(axis=0)], -1)
    columns = evidence.hazards[order], evidence.kinds[order], probabilities[order], own.astype(int)
    hazards = []
    for at, kind, probability, reported, like, lead in zip(
        *(column.tolist() for column in (*columns, nearest)), leads, strict=True
    ):
        from_origin = record.from_origin.get((at, product.origin or ""), 0)
        if reported:
            why = why_reported(
                reported, record.incidents, from_origin, product.origin, record.last_year[at]
            ) + not_rasff_note(record.not_rasff[at])
        else:
            why = why_unreported(lead, FOODS[like] if like >= 0 else None, product.origin)
        hazards.append(
            HazardShare(
                prepared.models.substances[at],
                KINDS[kind],
                probability,
                reported,
                from_origin,
                record.not_rasff[at],
                record.last_year.get(at),
                tuple(record.references.get(at, ())[:REFERENCES]),
                (food, at) in prepared.rising,
                why,
            )
        )
    return tuple(hazards)
