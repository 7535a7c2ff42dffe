"""Work out which food a name means, or why it gets no answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Protocol

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.analysis.food_answer import Reading
from core.arrays import Floats
from core.errors import InputError
from core.models.encoder import Encoder
from core.models.hazard_counts import product_words, word_keys
from core.models.hazard_evidence import Evidence, food_in
from core.models.hazard_kinds import KINDS
from core.models.records import Imported, Records
from core.models.topic_gate import REASONS, Kind, TopicGate
from core.vocabulary.countries import countries
from core.vocabulary.foods import Food, is_specific, resolve_food
from core.vocabulary.query import MAX_NAME, plain
from core.vocabulary.substances import Substance, Substances
from core.vocabulary.tables import entries, phrase_key, read_table, words

_VOTERS = 7
_NEAR = 0.7  # similarity of spelling
# Milk and kratom are hazards in one food, and foods themselves.
_EDIBLE_KINDS = [KINDS.index("allergen"), KINDS.index("novel or modified food")]
_NOT_A_FOOD = "This {} a chemical or a hazard, not a food: look it up as a substance."


class Known(Protocol):
    """What reading needs of `Checkpoints`."""

    @property
    def substances(self) -> Substances: ...
    @property
    def records(self) -> Records: ...
    @property
    def meaning(self) -> Floats: ...
    @property
    def gate(self) -> TopicGate: ...
    @property
    def imported(self) -> Sequence[Imported]: ...


@dataclass(frozen=True, slots=True)
class Understood:
    reading: Reading | None = None  # None for an abstention
    food: int | None = None
    vector: Floats | None = None  # if there is no food
    reason: str | None = None
    suggestions: tuple[Food, ...] = ()


def checked_query(name: str, origin: str | None) -> tuple[str, str | None]:
    """Tidy what a user typed, or refuse it."""
    name = " ".join(plain(name, "name", MAX_NAME).split())
    if not name:
        raise InputError("Give a food's name.")
    return name, resolve_origin(origin)


def resolve_origin(origin: str | None) -> str | None:
    """A country's current name, or None for a blank."""
    origin = plain(origin or "", "origin", MAX_NAME)
    if not origin:
        return None
    found = countries(origin)
    if len(found) > 1:
        raise InputError(f"“{origin}” names {len(found)} countries: give one origin at a time.")
    if not found:
        near = _nearest(origin, _names("countries.csv", "country", "other_names"), 0.6)
        hint = "; did you mean " + " or ".join(near[:3]) + "?" if near else "."
        raise InputError(f"No country is called “{origin}”{hint}")
    return found[0]


def country_names() -> list[str]:
    return sorted(set(_names("countries.csv", "country", "other_names").values()))


def understand(
    names: Sequence[str], known: Known, evidence: Evidence, encoder: Encoder
) -> dict[str, Understood]:
    """A name is encoded only if it names no food, or has a word that no product has had."""
    distinct = list(dict.fromkeys(names))
    imported = {phrase_key(each.product): each.food for each in known.imported}
    edible = set(evidence.hazards[np.isin(evidence.kinds, _EDIBLE_KINDS)].tolist())

    def is_chemical(position: int) -> bool:
        substance: Substance = known.substances[position]
        hazard = known.records.is_adulterant[position] and position not in edible
        return bool(substance.cas or substance.e_number or hazard)

    def familiar(name: str) -> bool:
        stems = product_words(name)
        return bool(stems) and all(evidence.knows(word_keys(stems)))

    def by_words(name: str) -> Understood | None:
        food, key = food_in(name), phrase_key(name)
        if resolve_food(name):
            return Understood("name", food)
        substance = known.substances.resolve(name)
        position = known.substances.position(substance.id) if substance else None
        is_imported = bool(key) and key in imported
        if position is not None and is_chemical(position) and not is_imported:
            return Understood(reason=_NOT_A_FOOD.format("is"), suggestions=near_foods(name))
        if food is None:
            return Understood("imported", imported[key]) if is_imported else None
        return Understood("product", food) if familiar(name) else None

    def by_meaning(name: str, vector: Floats, similarity: Floats) -> Understood:
        kind, food = known.gate.kind(name, vector), food_in(name)
        if food is not None:  # brands and other languages are at home beside a food's name
            refused = kind is Kind.OFF_TOPIC
            return Understood(reason=REASONS[kind]) if refused else Understood("product", food)
        suggestions = near_foods(name)
        if kind is Kind.OFF_TOPIC:
            return Understood(reason=_OFF_TOPIC, suggestions=suggestions)
        if kind is not Kind.ON_TOPIC and not familiar(name):
            return Understood(reason=REASONS[kind], suggestions=suggestions)
        voters = np.argpartition(-similarity, _VOTERS)[:_VOTERS]
        if not familiar(name) and sum(map(is_chemical, voters.tolist())) > _VOTERS - 2:
            return Understood(reason=_NOT_A_FOOD.format("reads as"), suggestions=suggestions)
        return Understood("similar", vector=vector, suggestions=suggestions)

    read = {name: by_words(name) for name in distinct}
    understood = {name: reading for name, reading in read.items() if reading}
    if open_ := [name for name in distinct if name not in understood]:
        for name, vector in zip(open_, encoder.encode(open_), strict=True):
            understood[name] = by_meaning(name, vector, known.meaning @ vector)
    return understood


_OFF_TOPIC = "This does not seem to be a food, so there is no prediction."


def near_foods(name: str) -> tuple[Food, ...]:
    """Foods whose name is a few slips away, or has this one in it."""
    names = _names("foods.csv", "name", "names")
    wanted = " ".join(words(name))
    containing = (food for spelling, food in names.items() if f" {wanted} " in f" {spelling} ")
    found = map(resolve_food, dict.fromkeys([*_nearest(name, names, _NEAR), *containing]))
    return tuple(food for food in found if food and is_specific(food))[:5]


@cache
def _names(table: str, name: str, others: str) -> dict[str, str]:
    return {
        " ".join(words(spelling)): row[name]
        for row in read_table(table)
        for spelling in (row[name], *entries(row[others]))
    }


def _nearest(text: str, names: dict[str, str], least: float) -> list[str]:
    near = process.extract(
        " ".join(words(text)), list(names), scorer=OSA.normalized_similarity, score_cutoff=least
    )
    return list(dict.fromkeys(names[match[0]] for match in near))
