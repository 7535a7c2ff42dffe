"""Which shelves and foods is a substance likely to turn up in?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

import numpy as np

from core.analysis.substance.identify import Subject
from core.analysis.substance.refine import by_position, refine, update_counts
from core.arrays import Floats, Ints, largest
from core.models.checkpoints import Checkpoints
from core.models.refinement.forecast import FOOD_SHRINKAGE, SHELF_SHRINKAGE, known_foods
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.foods import FOODS
from core.vocabulary.places import Place, PlaceKind
from core.vocabulary.shelves import SHELVES
from core.workspace.entries import Observation
from core.workspace.observations.tallies import Counts
from core.workspace.reviews.store import Panel

LATEST = 20  # observations that come with an answer
VOTERS = 10
ADULTERANT_VOTE = 0.3  # under a half, because ingredients outnumber adulterants five to one
FAR = 0.53  # a cosine: only one known substance in fifty is this far from their nearest neighbour


@dataclass(frozen=True, slots=True)
class ShelfShare:
    name: str
    aisle: str
    probability: float  # predicted share of the products that contain the substance
    declared: int  # products on this shelf that list it
    before: float  # the probability without the team's observations
    present: int  # observations, whatever their level
    absent: int
    within: int  # of those present
    breaches: int

    @property
    def place(self) -> Place:
        return Place("shelf", self.name)


@dataclass(frozen=True, slots=True)
class FoodShare:
    id: str
    name: str
    category: str
    probability: float  # predicted share of the substance's incidents
    reported: int  # incidents in this food
    before: float
    present: int
    absent: int
    within: int
    breaches: int

    @property
    def place(self) -> Place:
        return Place("food", self.id)


@dataclass(frozen=True, slots=True)
class CategoryShare:
    name: str
    probability: float
    reported: int


@dataclass(frozen=True, slots=True)
class SubstanceAnswer:
    """Every list is complete, likeliest first, and empty after an abstention."""

    subject: Subject
    model_version: str
    cutoff: str  # the date of the last incident counted
    coverage: str  # the same in words, with imports apart
    shelves: tuple[ShelfShare, ...] = ()
    foods: tuple[FoodShare, ...] = ()
    categories: tuple[CategoryShare, ...] = ()
    observations: tuple[Observation, ...] = ()  # the latest few, oldest first
    tallies: Mapping[Place, Counts] = field(default_factory=dict, hash=False)  # all of them
    adulterant: bool = False  # it is reported rather than declared, or resembles those that are
    far: bool = False  # it is unlike every known substance, so the prediction is weak
    reviews: Mapping[Place, Panel] = field(default_factory=dict, hash=False)

    @property
    def abstained(self) -> bool:
        return self.subject.status == "abstained"

    def panel(self, row: ShelfShare | FoodShare | CategoryShare) -> Panel:
        """The verdicts on a row. A category is never reviewed."""
        return () if isinstance(row, CategoryShare) else self.reviews.get(row.place, ())

    @property
    def observed(self) -> int:
        return sum(counts.present + counts.absent for counts in self.tallies.values())

    @property
    def declared(self) -> int:
        return sum(shelf.declared for shelf in self.shelves)

    @property
    def reported(self) -> int:
        return sum(food.reported for food in self.foods)


def answer_substance(
    subject: Subject,
    tallies: Mapping[Place, Counts],
    latest: Sequence[Observation],
    models: Checkpoints,
) -> SubstanceAnswer:
    """Predict a substance's shelves and foods, and refine them by the team's judged `tallies`."""
    manifest, records = models.manifest, models.records
    if subject.vector is None:
        return SubstanceAnswer(subject, manifest.version, models.cutoff, models.coverage)

    def own(counts: Ints) -> Ints:
        return np.zeros_like(counts[0]) if subject.position is None else counts[subject.position]

    declared, reported = own(records.declared), own(records.reported)
    by_shelf = models.shelf_model.predict(subject.vector)
    foods_before = models.food_model.predict(subject.vector)
    shelves_before = (SHELF_SHRINKAGE if declared.any() else FOOD_SHRINKAGE).apply(
        by_shelf, own(records.on_shelves)
    )
    if subject.position is not None:
        foods_before = known_foods(
            foods_before, subject.position, models.substances, records.reported
        )
    similarity = subject.similarity(models)
    adulterant = is_adulterant(subject, similarity, models)
    counts = update_counts(tallies, foods_before, adulterant=adulterant)
    shelves, foods = refine(shelves_before, foods_before, counts, similarity, models)
    categories = foods @ records.category_of_food
    return SubstanceAnswer(
        subject,
        manifest.version,
        models.cutoff,
        models.coverage,
        shelves=tuple(
            ShelfShare(SHELVES[at].name, SHELVES[at].aisle, *numbers)
            for at, *numbers in _ranked(
                shelves, declared, shelves_before, *_observed(tallies, "shelf")
            )
        ),
        foods=tuple(
            FoodShare(FOODS[at].id, FOODS[at].name, FOODS[at].category, *numbers)
            for at, *numbers in _ranked(foods, reported, foods_before, *_observed(tallies, "food"))
        ),
        categories=tuple(
            CategoryShare(CATEGORIES[at], *numbers)
            for at, *numbers in _ranked(categories, own(records.reported_by_category))
        ),
        observations=tuple(latest),
        tallies=tallies,
        adulterant=adulterant,
        far=is_far(subject, similarity),
    )


def is_far(subject: Subject, similarity: Floats) -> bool:
    return subject.position is None and bool(similarity.max() < FAR)


def is_adulterant(subject: Subject, similarity: Floats, models: Checkpoints) -> bool:
    """By its own records if it has any, and otherwise by a vote of the nearest that do."""
    records = models.records
    recorded = records.products + records.incidents > 0
    if subject.position is not None and recorded[subject.position]:
        return bool(records.is_adulterant[subject.position])
    voters = np.argpartition(np.where(recorded, similarity, -1), -VOTERS)[-VOTERS:]
    weights = np.exp(10 * similarity[voters])
    return bool(np.average(records.is_adulterant[voters], weights=weights) > ADULTERANT_VOTE)


def _observed(tallies: Mapping[Place, Counts], kind: PlaceKind) -> list[Ints]:
    names = "present", "absent", "within", "breaches"
    return [by_position(tallies, kind, attrgetter(name)).astype(int) for name in names]


def _ranked(probabilities: Floats, *others: Floats | Ints) -> list[tuple[Any, ...]]:
    """Rows of position, probability and the other columns, likeliest first."""
    order = largest(probabilities, len(probabilities))
    columns = (column[order].tolist() for column in (probabilities, *others))
    return list(zip(order.tolist(), *columns, strict=True))
