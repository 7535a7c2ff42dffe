"""Which shelves and foods is a substance likely to turn up in?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from core.analysis.substance.identify import Subject
from core.analysis.substance.leads import Leads, predict_foods
from core.analysis.substance.predictions import ModelOutputs, reported_under
from core.analysis.substance.ranking import Ranking
from core.analysis.substance.refine import by_position, refine, update_counts
from core.arrays import Floats, Ints
from core.models.checkpoints import Checkpoints
from core.models.refinement.forecast import FOOD_SHRINKAGE, SHELF_SHRINKAGE
from core.models.text_foods.adulterant_classifier import AdulterantClassifier
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.foods import FOODS
from core.vocabulary.hazard_families import member_positions
from core.vocabulary.places import FOOD_POSITION, SHELF_OF_FOOD, Place, PlaceKind
from core.vocabulary.shelves import SHELVES
from core.workspace.entries import Observation
from core.workspace.observations.tallies import Counts
from core.workspace.reviews.store import Panel

LATEST = 20  # observations that come with an answer
VOTERS = 10
ADULTERANT_VOTE = 0.3  # under a half, because ingredients outnumber adulterants five to one
STATED_VOTE = 0.15  # enough to show foods first, if the text says which foods it is in
FAR = 0.53  # a cosine: only one known substance in fifty is this far from their nearest neighbour

_SHELF_LABELS = [(shelf.name, shelf.aisle) for shelf in SHELVES]
_FOOD_LABELS = [(food.id, food.name, food.category) for food in FOODS]
_CATEGORY_LABELS = [(name,) for name in CATEGORIES]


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
    reasons: tuple[str, ...] = ()  # such as "named in the text": see `Leads.reasons`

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
    """The shelves, foods and categories in which a substance is predicted to be found.

    Each ranking is complete, likeliest first, and is empty after an abstention.
    """

    subject: Subject
    model_version: str
    cutoff: str  # the date of the last incident counted
    coverage: str  # the same in words, with imports apart
    shelves: Sequence[ShelfShare] = ()
    foods: Sequence[FoodShare] = ()
    categories: Sequence[CategoryShare] = ()
    observations: tuple[Observation, ...] = ()  # the latest few, oldest first
    tallies: Mapping[Place, Counts] = field(default_factory=dict, hash=False)  # all of them
    adulterant: bool = False  # it is reported rather than declared, or resembles those that are
    far: bool = False  # it is unlike every known substance, so the prediction is weak
    reviews: Mapping[Place, Panel] = field(default_factory=dict, hash=False)
    leads: Leads = field(default_factory=Leads)
    # It is an adulterant, or its text says where it is and it may well be one.
    foods_first: bool = False
    family_reported: int = 0  # its relatives' incidents, counted only if it has no record
    # For a group such as the nitrofurans, its members' names and incidents, commonest first.
    # `reported` leaves them out, since one incident often names several.
    members_reported: tuple[tuple[str, int], ...] = ()
    declared: int = 0  # products that list it, on all shelves
    reported: int = 0  # its incidents, in all foods
    not_food: int = 0  # those in feed and food-contact materials, counted only if it has no record

    @property
    def abstained(self) -> bool:
        return self.subject.status == "abstained"

    def panel(self, row: ShelfShare | FoodShare | CategoryShare) -> Panel:
        """The verdicts on a row. A category is never reviewed."""
        return () if isinstance(row, CategoryShare) else self.reviews.get(row.place, ())

    @property
    def observed(self) -> int:
        return sum(counts.present + counts.absent for counts in self.tallies.values())


def answer_substance(
    subject: Subject,
    outputs: ModelOutputs | None,
    tallies: Mapping[Place, Counts],
    latest: Sequence[Observation],
    models: Checkpoints,
) -> SubstanceAnswer:
    """Combine the models' `outputs` for a substance with its records and the team's results.

    `outputs` is None after an abstention. `tallies` counts the team's outcomes in each place, and
    `latest` holds the observations that the answer lists.
    """
    manifest, records = models.manifest, models.records
    if outputs is None:
        return SubstanceAnswer(subject, manifest.version, models.cutoff, models.coverage)

    def own(counts: Ints) -> Ints:
        return np.zeros_like(counts[0]) if subject.position is None else counts[subject.position]

    declared, reported = own(records.declared), own(records.reported)
    without_leads, foods_before, leads = predict_foods(subject, outputs.foods, models)
    members = _reported_members(subject, models)
    if declared.any():
        shelves_before = SHELF_SHRINKAGE.apply(outputs.shelves, declared)
    else:
        of_members = records.on_shelves[[at for at in members if not records.products[at]]]
        on_shelves = own(records.on_shelves) + of_members.sum(axis=0)
        shelves_before = FOOD_SHRINKAGE.apply(outputs.shelves, on_shelves)
    similarity, unrecorded = outputs.similarity, not (declared.any() or reported.any())
    vote = adulterant_vote(subject, similarity, models)
    if leads.text and unrecorded and subject.vector is not None:  # its foods sway the neighbours
        vote = max(vote, models.model(AdulterantClassifier.load).probability(subject.vector))
    adulterant = vote > ADULTERANT_VOTE or (leads.law is not None and not declared.any())
    if adulterant and not declared.any():  # its shelves are where its foods are sold
        moved = np.bincount(SHELF_OF_FOOD, (foods_before - without_leads).clip(0), len(SHELVES))
        shelves_before = (1 - moved.sum()) * shelves_before + moved
    shelves, foods = shelves_before, foods_before
    if tallies:
        counts = update_counts(tallies, foods, adulterant=adulterant)
        shelves, foods = refine(shelves, foods, counts, similarity, models)
    shelf_columns = declared, shelves_before, *_observed(tallies, "shelf")
    food_columns = reported, foods_before, *_observed(tallies, "food"), _reasons(leads)
    categories = foods @ records.category_of_food
    return SubstanceAnswer(
        subject,
        manifest.version,
        models.cutoff,
        models.coverage,
        shelves=Ranking(ShelfShare, _SHELF_LABELS, shelves, *shelf_columns),
        foods=Ranking(FoodShare, _FOOD_LABELS, foods, *food_columns),
        categories=Ranking(
            CategoryShare, _CATEGORY_LABELS, categories, own(records.reported_by_category)
        ),
        observations=tuple(latest),
        tallies=tallies,
        adulterant=adulterant,
        far=is_far(subject, similarity),
        leads=leads,
        family_reported=_family_incidents(subject, models) if unrecorded else 0,
        members_reported=tuple(
            (models.substances[at].name, int(records.incidents[at])) for at in members
        ),
        foods_first=adulterant
        or (vote > STATED_VOTE and any(each.stated for each in leads.mentions)),
        declared=int(declared.sum()),
        reported=int(reported.sum()),
        not_food=_not_food_incidents(subject, models) if unrecorded else 0,
    )


def is_far(subject: Subject, similarity: Floats) -> bool:
    return subject.position is None and bool(similarity.max() < FAR)


def is_adulterant(subject: Subject, similarity: Floats, models: Checkpoints) -> bool:
    """Return whether the substance is reported rather than declared, or is like those that are."""
    return adulterant_vote(subject, similarity, models) > ADULTERANT_VOTE


def adulterant_vote(subject: Subject, similarity: Floats, models: Checkpoints) -> float:
    """Return 1 or 0 by its own records, or else the share of adulterants among its neighbours."""
    records = models.records
    recorded = records.products + records.incidents > 0
    if subject.position is not None and recorded[subject.position]:
        return float(records.is_adulterant[subject.position])
    voters = np.argpartition(np.where(recorded, similarity, -1), -VOTERS)[-VOTERS:]
    weights = np.exp(10 * similarity[voters])
    return float(np.average(records.is_adulterant[voters], weights=weights))


def _reported_members(subject: Subject, models: Checkpoints) -> list[int]:
    if subject.position is None:
        return []
    incidents = models.records.incidents
    members = (at for at in member_positions(subject.position, models.substances) if incidents[at])
    return sorted(members, key=lambda at: -incidents[at])


def _family_incidents(subject: Subject, models: Checkpoints) -> int:
    if subject.position is None:
        return 0
    family = models.substances.family_of(reported_under(subject.position, models))
    return int(models.records.incidents[family].sum())


def _not_food_incidents(subject: Subject, models: Checkpoints) -> int:
    if subject.position is None:
        return 0
    table = models.records.not_food
    return int(table["count"][table["substance"] == subject.position].sum())


def _observed(tallies: Mapping[Place, Counts], kind: PlaceKind) -> list[Ints]:
    names = "present", "absent", "within", "breaches"
    return [by_position(tallies, kind, attrgetter(name)).astype(int) for name in names]


def _reasons(leads: Leads) -> NDArray[np.object_]:
    """Return a tuple of reasons for each of `FOODS`, empty for most."""
    reasons = np.empty(len(FOODS), dtype=object)
    reasons.fill(())
    for food, why in leads.reasons().items():
        if food in FOOD_POSITION:
            reasons[FOOD_POSITION[food]] = why
    return reasons
