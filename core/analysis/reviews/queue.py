"""Which predictions are worth an expert's time: high-ranked, with no record behind them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count, islice, zip_longest
from typing import TYPE_CHECKING, Literal

import numpy as np

from core.analysis.food import answer_foods
from core.analysis.food.describe_food import SHARED_WORD
from core.analysis.materials.decisions import current_decisions
from core.analysis.materials.lists import saved_list
from core.analysis.materials.reading import read_rows
from core.analysis.review import checked_subject, hazards_of, places_of, predict
from core.analysis.reviews.agreement import HIGH, outcome
from core.analysis.reviews.verdicts import Pair
from core.analysis.substance.identify import identity
from core.arrays import largest
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.models.hazards.hazard_kinds import KINDS, UNKNOWN
from core.models.hazards.model import HazardModel
from core.models.refinement.forecast import FOOD_SHRINKAGE
from core.vocabulary.foods import FOODS, is_specific
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.materials.store import MaterialLists
from core.workspace.reviews.store import Among, Panel, Prediction

if TYPE_CHECKING:
    from core.analysis.analyst import Analyst

Why = Literal["second opinion", "observed", "listed", "leading"]

LEAST_INCIDENTS = 10  # for a substance or a food to matter
LEAST_SHARE = 0.01
FOODS_ASKED = 150  # the most reported
ASKED_DEPTH = 50  # ranks searched for a chosen substance or place, whose top may all be on record
OBSERVED = 30  # the team's latest substances
OF_A_KIND = 2  # in one round
# Mostly paperwork and packaging, of which a food scientist can say little.
_SKIPPED_KINDS = ("fraud", "labelling or controls", "other")


@dataclass(frozen=True, slots=True)
class QueueItem:
    prediction: Prediction
    why: Why


@dataclass(frozen=True, slots=True)
class QueueCandidate:
    substance: Query
    place: Place
    among: Among


def queue(
    analyst: "Analyst",
    substance: str | Query | None = None,
    place: Place | None = None,
    *,
    second_opinions: bool = False,
    skipped: Iterable[Prediction] = (),
) -> Iterator[QueueItem]:
    """Lazily yield the predictions that the analyst's user has not yet judged.

    It alternates between those that need a second opinion, those for substances that the team has
    tested for, and the highest-ranked ones, of which those in the foods of a saved list come first.
    `substance` and `place` narrow it, `second_opinions` keeps only the first kind, and `skipped`
    predictions are left out.
    """
    substances, user = analyst.models.substances, analyst.database.user.name
    query = checked_subject(analyst.identify(substance)).query if substance else None
    verdicts = analyst.verdicts()
    reviewed = verdicts.standing(verdicts.entries(query, place))

    def key(asked: Query) -> str:
        return verdicts.id_of(asked) or " ".join(identity(asked, substances))

    passed = {Pair(key(each.substance.query), each.place) for each in skipped}
    passed.update(pair for pair, panel in reviewed.items() if _needs_none_from(user, panel))
    depth = ASKED_DEPTH if query or place else HIGH

    def items(candidates: Iterable[QueueCandidate], why: Why) -> Iterator[QueueItem]:
        for each in candidates:
            pair = Pair(key(each.substance), each.place)
            if pair in passed or (pair in reviewed) != (why == "second opinion"):
                continue
            try:
                found = predict(analyst, each.substance, each.place, each.among)
            except InputError:  # today's models do not rank this pair
                continue
            if pair in reviewed or (found.rank <= depth and not found.records):
                passed.add(pair)
                yield QueueItem(found, why)

    waiting = [
        QueueCandidate(panel[0].prediction.substance.query, pair.place, panel[0].prediction.among)
        for pair, panel in sorted(reviewed.items(), key=lambda each: -len(each[1]))  # splits first
        if pair not in passed
    ]
    second = items(waiting, "second opinion")
    if second_opinions:
        return second
    if query:
        own = (each for each in _of_substance(analyst, query, depth) if place in (None, each.place))
        return _in_turn([second, items(own, "leading")])
    if place:
        return _in_turn([second, items(_of_place(analyst, place), "leading")])
    judged = Counter(pair.substance for pair in reviewed)
    # Those with the fewest verdicts come first, so that each gets its turn.
    observed = sorted(analyst.observations.substances()[:OBSERVED], key=lambda q: judged[key(q)])
    ours = _in_turn([items(_of_substance(analyst, each, depth), "observed") for each in observed])
    candidates, bought = leading_candidates(analyst.models, analyst.encoder), _listed_foods(analyst)
    listed = (each for each in candidates if each.place.id in bought)
    leading = chain(items(listed, "listed"), items(candidates, "leading"))
    return _in_turn([second, leading, ours, leading])


def _listed_foods(analyst: "Analyst") -> set[str]:
    """The ids of the foods on the team's saved lists of materials."""
    database, found = analyst.database, set()
    for name in MaterialLists(database).names():
        materials = saved_list(name, database).materials
        decisions = current_decisions(name, materials, database)
        rows = read_rows(materials, decisions, analyst.models, database)
        found |= {part.food.id for row in rows for part in row.parts if part.food}
    return found


def _needs_none_from(user: str, panel: Panel) -> bool:
    """They have judged it, or two others have and are not split."""
    settled = len(panel) > 1 and outcome(panel) != "split"
    return settled or any(each.author == user for each in panel)


def _in_turn(streams: list[Iterator[QueueItem]]) -> Iterator[QueueItem]:
    """One from each, round and round. Unlike `zip`, it reads nothing ahead."""
    while streams:
        going = []
        for stream in streams:
            if item := next(stream, None):
                going.append(stream)
                yield item
        streams = going


def _of_substance(analyst: "Analyst", query: Query, depth: int) -> Iterator[QueueCandidate]:
    """An adulterant's shelves would only repeat its foods, so they are left out."""
    answer = analyst.substance(query)
    shelves = () if answer.adulterant else places_of(answer, "shelf")
    foods = places_of(answer, "food") if answer.adulterant or answer.reported else ()
    for both in islice(zip_longest(shelves, foods), depth):
        for each in filter(None, both):
            if not each.records and _is_specific(each.place):
                yield QueueCandidate(each.substance.query, each.place, "places")


def _of_place(analyst: "Analyst", place: Place) -> Iterator[QueueCandidate]:
    for hazard in hazards_of(analyst, place)[:ASKED_DEPTH]:
        if not hazard.reported:
            yield QueueCandidate(Query(hazard.substance.name), place, "hazards")


def _is_specific(place: Place) -> bool:
    return place.kind == "shelf" or place.position is None or is_specific(FOODS[place.position])


@lru_cache(maxsize=2)  # an import gives new `models`, never changed ones
def leading_candidates(models: Checkpoints, encoder: Encoder) -> list[QueueCandidate]:
    """Return the highly ranked pairs of substance and food that have no record, in queue order.

    They come in rounds, in each of which a family of substances and a food come up once at most.
    Within a round, the pair that is expected to have the most incidents comes first. A pair is left
    out if a relative has the record that it lacks, as with one more Salmonella in chicken.
    """
    substances, reported = models.substances, models.records.reported
    family = np.unique([each.family or each.id for each in substances], return_inverse=True)[1]
    rows, columns = np.nonzero(reported)
    taken = set(zip(family[rows].tolist(), columns.tolist(), strict=True))
    stated = models.model(HazardModel.load).basis.kinds
    kinds = {at: KINDS[kind] for at, kind in enumerate(stated.tolist()) if kind != UNKNOWN}
    used: Counter[tuple[int, str, object]] = Counter()
    rounds: list[tuple[int, QueueCandidate]] = []
    for _, at, food, among in sorted(_expected(models, encoder), reverse=True):
        kind = kinds.get(at, "other")
        if kind in _SKIPPED_KINDS or (family[at], food) in taken:
            continue
        taken.add((family[at], food))
        limits = {("family", family[at]): 1, ("food", food): 1, ("kind", kind): OF_A_KIND}
        turn = next(
            turn
            for turn in count()
            if all(used[turn, *key] < limit for key, limit in limits.items())
        )
        used.update((turn, *key) for key in limits)
        place = Place("food", FOODS[food].id)
        rounds.append((turn, QueueCandidate(Query(substances[at].name), place, among)))
    return [candidate for _, candidate in sorted(rounds, key=lambda each: each[0])]


def _expected(models: Checkpoints, encoder: Encoder) -> Iterator[tuple[float, int, int, Among]]:
    """Expected incidents, substance and food, by the model of each side."""
    records = models.records
    specific = np.array([is_specific(food) for food in FOODS])
    hazards = np.flatnonzero(records.incidents >= LEAST_INCIDENTS)
    shares = FOOD_SHRINKAGE.apply(
        models.food_model.predict(models.text_embeddings[hazards]), records.reported[hazards]
    )
    for row, food in np.argwhere((shares >= LEAST_SHARE) & specific).tolist():
        at = int(hazards[row])
        yield shares[row, food] * records.incidents[at], at, food, "places"
    foods = largest(records.reported.sum(axis=0) * specific, FOODS_ASKED).tolist()
    answers = answer_foods([(FOODS[food].name, None) for food in foods], models, encoder, HIGH)
    for food, answer in zip(foods, answers, strict=True):
        for hazard in answer.hazards:
            at = models.substances.position(hazard.substance.id) or 0
            # The ranker counts words in the singular, so "sweets" shares one with "sweet pepper".
            has_grounds = hazard.why != SHARED_WORD
            if hazard.probability >= LEAST_SHARE and not hazard.reported and has_grounds:
                yield hazard.probability * answer.incidents, at, food, "hazards"
