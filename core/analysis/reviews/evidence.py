"""What an expert needs in order to judge a prediction."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from core.analysis.food import answer_food
from core.analysis.review import rankings
from core.analysis.substance.answer import SubstanceAnswer
from core.analysis.substance.evidence import likeness
from core.arrays import Ints, largest
from core.vocabulary.foods import FOODS
from core.vocabulary.places import SHELF_OF_FOOD, Place
from core.vocabulary.shelves import SHELVES
from core.wording import listed
from core.workspace.reviews.store import Prediction

if TYPE_CHECKING:
    from core.analysis.analyst import Analyst

SHOWN = 5
NEAREST = 40  # substances searched for some that have a record in the place

Counts = dict[str, int]  # records by name, the most telling first


@dataclass(frozen=True, slots=True)
class ObservedPlace:
    place: Place
    present: int
    absent: int


@dataclass(frozen=True, slots=True)
class ReviewEvidence:
    declared: bool  # the counts are of products on labels, or else of incidents
    leans_on: str
    alike: Counts  # similar substances, in this place
    similar_foods: Counts  # this substance, in similar foods
    elsewhere: Counts  # this substance, in its leading places
    here: Counts  # this place's leading substances
    observed: tuple[ObservedPlace, ...]  # the team's results for the substance, this place first
    other_side: Prediction | None  # the same pair in the other ranking
    far: bool  # the substance is unlike every known one


def dossier(analyst: "Analyst", prediction: Prediction) -> ReviewEvidence:
    models, place = analyst.models, prediction.place
    records, answer = models.records, analyst.substance(prediction.substance.query)
    declared = place.kind == "shelf" and prediction.among == "places" and not answer.adulterant
    if place.position is None:
        in_place: Ints = np.zeros(records.size, dtype=int)
    elif place.kind == "food":
        in_place = records.reported[:, place.position]
    elif declared:
        in_place = records.declared[:, place.position]
    else:
        in_place = records.reported[:, place.position == SHELF_OF_FOOD].sum(axis=1)

    def others(order: Ints) -> Counts:
        found = [at for at in order if in_place[at] and at != answer.subject.position]
        return {models.substances[at].name: int(in_place[at]) for at in found[:SHOWN]}

    if declared:
        own = {shelf.name: shelf.declared for shelf in answer.shelves if shelf.declared}
    else:
        own = {food.name: food.reported for food in answer.foods if food.reported}
    recorded = (records.products if declared else records.incidents) > 0
    sides = rankings(analyst, prediction.substance.query, place)
    nearest = largest(np.where(recorded, likeness(answer.subject, models), -1), NEAREST)
    alike = [models.substances[at].name for at in nearest if at != answer.subject.position]
    leans_on = (
        f"Similar substances ({listed(alike[:3])})" + ", and its own record" * bool(own) + "."
    )
    related = _on_or_beside(place, declared)
    if place.kind == "food":
        food = answer_food(place.name, None, models, analyst.encoder)
        related = [each.name for each in food.similar]
        if prediction.among == "hazards":
            why = {each.substance.id: each.why for each in food.hazards}
            leans_on = why.get(prediction.substance.id, leans_on)
    return ReviewEvidence(
        declared,
        leans_on,
        others(nearest),
        dict([(name, own[name]) for name in related if name in own][:SHOWN]),
        dict(sorted(own.items(), key=lambda each: -each[1])[:SHOWN]),
        others(largest(in_place, SHOWN + 1)),
        _observed(answer, place),
        next((each for each in sides if each.among != prediction.among), None),
        answer.far,
    )


def _on_or_beside(place: Place, declared: bool) -> list[str]:
    """The foods on a shelf, or the other shelves of its aisle."""
    if not declared:
        return [food.name for food in FOODS if food.shelf == place.id]
    aisles = {shelf.name: shelf.aisle for shelf in SHELVES}
    return [name for name in aisles if name != place.id and aisles[name] == aisles.get(place.id)]


def _observed(answer: SubstanceAnswer, place: Place) -> tuple[ObservedPlace, ...]:
    tested = (ObservedPlace(at, own.present, own.absent) for at, own in answer.tallies.items())
    return tuple(sorted(tested, key=lambda each: (each.place != place, -each.present))[:SHOWN])
