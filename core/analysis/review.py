"""Put a prediction to an expert, and record the verdict."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from rapidfuzz.distance import OSA

from core.analysis.food import answer_foods
from core.analysis.food.answer import FoodAnswer, HazardShare
from core.analysis.reviews.verdicts import Verdicts, place_today
from core.analysis.substance.answer import SubstanceAnswer
from core.analysis.substance.identify import Subject
from core.analysis.substance.shelf import ShelfHazard, answer_shelf
from core.errors import InputError
from core.vocabulary.foods import FOODS
from core.vocabulary.places import FOOD_POSITION, Place, PlaceKind, resolve_place
from core.vocabulary.query import MAX_NAME, Query, opening, plain
from core.workspace.entries import checked_text
from core.workspace.reviews.store import (
    VERDICTS,
    Among,
    NamedSubstance,
    Panel,
    Prediction,
    Review,
    Reviews,
    Verdict,
)

if TYPE_CHECKING:
    from core.analysis.analyst import Analyst

MAX_REASON = 1000


@dataclass(frozen=True, slots=True)
class LoggedReview:
    review: Review
    state: Literal["standing", "replaced", "withdrawal"]


def read_place(analyst: "Analyst", name: str) -> Place:
    """A shelf or a food, or a product's name as the Food page reads it, known or new."""
    try:
        return resolve_place(name)
    except InputError:
        bare = plain(name, "place", MAX_NAME).removeprefix("food:").strip()
        if not bare or bare.startswith("shelf:"):
            raise
    answer = _food_answer(analyst, bare, top=1)
    if answer.food:
        return answer.place
    near = [food.name for food in answer.suggestions]
    if answer.abstained or any(OSA.distance(bare.lower(), each) == 1 for each in near):
        hint = f" Did you mean {' or '.join(near[:3])}?" if near else ""
        raise InputError(f"No shelf or food is called “{bare}”.{hint}")
    return answer.place


def checked_subject(subject: Subject) -> Subject:
    if subject.reason:
        raise InputError(f"There is no prediction to review. {subject.reason}")
    return subject


def places_of(answer: SubstanceAnswer, kind: PlaceKind) -> Iterator[Prediction]:
    """A substance's foods or shelves, likeliest first."""
    named = _named(answer.subject)
    if kind == "food":
        rows = [
            (each.place, each.probability, each.reported + each.present) for each in answer.foods
        ]
    else:
        in_foods: Counter[str] = Counter()
        for food in answer.foods:
            in_foods[FOODS[FOOD_POSITION[food.id]].shelf] += food.reported + food.present
        rows = [
            (s.place, s.probability, s.declared + s.present + in_foods[s.name])
            for s in answer.shelves
        ]
    for rank, (place, probability, records) in enumerate(rows, start=1):
        yield Prediction(named, place, "places", probability, rank, records, answer.model_version)


def hazards_of(analyst: "Analyst", place: Place) -> Sequence[HazardShare | ShelfHazard]:
    """Likeliest first."""
    if place.kind == "shelf":
        return answer_shelf(place.id, analyst.models).hazards
    return _food_answer(analyst, place.name).hazards


def rankings(analyst: "Analyst", query: str | Query, place: Place) -> Iterator[Prediction]:
    """Today's predictions for a pair: among the substance's places, then the place's hazards.

    A new food is missing from the first, and a substance that was never reported from the second.
    """
    answer, place = analyst.substance(query), place_today(place)
    subject = checked_subject(answer.subject)
    own = next((each for each in places_of(answer, place.kind) if each.place == place), None)
    if own:
        yield own
    records, version = own.records if own else 0, answer.model_version
    for rank, hazard in enumerate(hazards_of(analyst, place), start=1):
        if hazard.substance == subject.substance:
            share = hazard.probability
            if isinstance(hazard, HazardShare):  # a family has the records of its members too
                records = max(records, hazard.reported)
            yield Prediction(_named(subject), place, "hazards", share, rank, records, version)


def predict(
    analyst: "Analyst", query: str | Query, place: Place, among: Among | None = None
) -> Prediction:
    """From the ranking asked for, if that has the pair, or else from the higher of the two."""
    found = []
    for each in rankings(analyst, query, place):
        if each.among == among:
            return each
        found.append(each)
    if not found:
        raise InputError(f"foodrisk predicts nothing for this substance in “{place.name}”.")
    return min(found, key=lambda each: each.rank)


def judge(analyst: "Analyst", prediction: Prediction, verdict: Verdict, reason: str) -> Review:
    """Record a verdict. It replaces the same expert's earlier one, which stays in the history."""
    if verdict not in VERDICTS:
        raise InputError("A verdict is plausible, implausible or unsure.")
    return Reviews(analyst.database).record(prediction, verdict, _checked(reason))


def withdraw(analyst: "Analyst", number: int, reason: str) -> Review:
    """Take back one's own verdict, which stays in the history."""
    found = (each for panel in panels(analyst) for each in panel if each.id == number)
    if (review := next(found, None)) is None:
        raise InputError(f"No standing verdict has the number {number}.")
    if review.author != analyst.database.user.name:
        raise InputError(f"Only {review.author}, who gave verdict {number}, can withdraw it.")
    return Reviews(analyst.database).record(review.prediction, "withdrawn", _checked(reason))


def panel_of(analyst: "Analyst", prediction: Prediction) -> Panel:
    return next(iter(panels(analyst, prediction.substance.query, prediction.place)), ())


def panels(
    analyst: "Analyst", substance: str | Query | None = None, place: Place | None = None
) -> list[Panel]:
    """The predictions that have a standing verdict, the first reviewed first."""
    verdicts = analyst.verdicts()
    return list(verdicts.standing(_entries(verdicts, substance, place)).values())


def log(
    analyst: "Analyst", substance: str | Query | None = None, place: Place | None = None
) -> list[LoggedReview]:
    """Every entry, or those about a substance or a place, latest first."""
    verdicts = analyst.verdicts()
    entries = _entries(verdicts, substance, place)
    standing = {each.id for panel in verdicts.standing(entries).values() for each in panel}
    return [
        LoggedReview(each, "standing")
        if each.id in standing
        else LoggedReview(each, "withdrawal" if each.verdict == "withdrawn" else "replaced")
        for each in reversed(entries)
    ]


def _entries(
    verdicts: Verdicts, substance: str | Query | None, place: Place | None
) -> list[Review]:
    query = Query.checked(substance) if isinstance(substance, str) else substance
    return verdicts.entries(query, place and place_today(place))


def _food_answer(analyst: "Analyst", name: str, top: int = 0) -> FoodAnswer:
    return answer_foods([(name, None)], analyst.models, analyst.encoder, top)[0]


def _named(subject: Subject) -> NamedSubstance:
    """Of a description, only the opening is ever read."""
    if subject.substance:
        return NamedSubstance.of(subject.substance)
    return NamedSubstance(subject.query.name, opening(subject.query.text))


def _checked(reason: str) -> str:
    reason = " ".join(checked_text(reason, "reason", MAX_REASON).split())
    if not any(map(str.isalnum, reason)):
        raise InputError("Nothing was recorded: give a reason.")
    return reason
