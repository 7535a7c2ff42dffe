"""Work out which food a name means, or why it gets no answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Protocol

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.analysis.food.answer import Reading
from core.analysis.food.non_foods import ends_in_non_food, is_code, means_non_food
from core.analysis.food.origins import read_origins
from core.arrays import Floats, unit
from core.errors import InputError
from core.models.common.encoder import Encoder
from core.models.gate.model import REASONS, Kind, TopicGate
from core.models.glossary.model import Glossary
from core.models.hazards.features import HazardFeatures, food_in
from core.models.hazards.hazard_kinds import KINDS
from core.models.hazards.keyed_counts import product_words, word_keys
from core.models.records.model import ImportedIncident, Records
from core.vocabulary.foods import FOODS, Food, is_specific, resolve_food
from core.vocabulary.namesakes import restated
from core.vocabulary.query import MAX_NAME, plain
from core.vocabulary.substances import Substance, Substances
from core.vocabulary.tables import entries, phrase_key, read_table, singular, words

_VOTERS = 7
_VOTING, _LIKE_ITS_FOOD = 0.45, 0.28  # cosines
_SUGGESTIONS = 5
_NEAR, _NEAR_WORD = 0.75, 0.82  # similarity of spelling
# Milk and kratom are hazards in one food, and foods themselves.
_EDIBLE_KINDS = [KINDS.index("allergen"), KINDS.index("novel or modified food")]
_NOT_A_FOOD = "This {} a chemical, additive or hazard, not a food: look it up as a substance."
_OFF_TOPIC = "This does not seem to be a food, so there is no prediction."
_TAKEN_OVER = "This has a food's name in it but may be something else, so there is no prediction."
_CODE = "This reads as a code, so there is no prediction: give the food's name."


class ReaderModels(Protocol):
    """What reading needs of `Checkpoints`."""

    @property
    def substances(self) -> Substances: ...
    @property
    def records(self) -> Records: ...
    @property
    def text_embeddings(self) -> Floats: ...
    @property
    def gate(self) -> TopicGate: ...
    @property
    def glossary(self) -> Glossary: ...
    @property
    def imported(self) -> Sequence[ImportedIncident]: ...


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
    read = read_origins(origin)
    found = read.countries if read.whole else ()
    if len(read.countries) > 1:
        raise InputError(f"“{origin}” names several countries: give one origin at a time.")
    if not found:
        near = list(read.countries) or near_countries(origin)
        hint = "; did you mean " + " or ".join(near[:3]) + "?" if near else "."
        raise InputError(f"No country is called “{origin}”{hint}")
    return found[0]


def near_countries(origin: str) -> list[str]:
    return _nearest(origin, _names("countries.csv", "country", "other_names"), 0.6)


def understand(
    names: Sequence[str], known: ReaderModels, evidence: HazardFeatures, encoder: Encoder
) -> dict[str, Understood]:
    """A name is encoded only if it names no food, or has a word that no product has had."""
    meant = {name: restated(name) for name in names}
    imported = {phrase_key(each.product): each.food for each in known.imported}
    edible = set(evidence.hazards[np.isin(evidence.kinds, _EDIBLE_KINDS)].tolist())

    def is_chemical(position: int) -> bool:
        substance: Substance = known.substances[position]
        hazard = known.records.is_adulterant[position] and position not in edible
        return bool(substance.cas or substance.e_number or hazard)

    def strange(name: str) -> str:
        """The words that no notified product has had."""
        stems = product_words(name)
        seen = dict(zip(stems, evidence.knows(word_keys(stems)), strict=True))
        new = (word for word in words(name) if not seen.get(singular(word), bool(stems)))
        return " ".join(new) if stems else name

    def is_namesake(name: str) -> bool:
        return food_in(name) is not None and known.glossary.is_namesake(name)

    def kinds(name: str) -> str:
        return ", ".join(known.glossary.classes(name))

    def by_words(name: str) -> Understood | None:
        food, key = food_in(name), phrase_key(name)
        if resolve_food(name):
            return Understood("name", food)
        if key and key in imported:
            return (
                Understood("imported", imported[key])
                if food is None
                else Understood("product", food)
            )
        substance = known.substances.resolve(name)
        position = known.substances.position(substance.id) if substance else None
        if substance and position is not None and not resolve_food(substance.name):
            # Psyllium husk has a CAS number, but is declared on labels and names a food.
            ingredient = food is not None and known.records.products[position] > 0
            if is_chemical(position) and (substance.e_number or not ingredient):
                return Understood(reason=_NOT_A_FOOD.format("is"), suggestions=_containing(name))
            if food is None:  # its vector has a description in it, which says more than a name
                return Understood(
                    "similar", vector=known.text_embeddings[position], suggestions=_containing(name)
                )
        if ends_in_non_food(name):
            return Understood(reason=_OFF_TOPIC)
        if is_namesake(name):
            return None
        if food is None and is_code(name):
            return Understood(reason=_CODE)
        return None if food is None or strange(name) else _product(name, food)

    def by_meaning(name: str, vectors: dict[str, Floats]) -> Understood:
        vector, new = vectors[name], strange(name)
        if is_namesake(name):  # lemon balm is read as a herb, not as a lemon
            if known.gate.kind(kinds(name), vectors[kinds(name)]) is Kind.OFF_TOPIC:
                return Understood(reason=_OFF_TOPIC)
            return Understood("similar", vector=unit(vector + 2 * vectors[kinds(name)]))
        if (food := food_in(name)) is not None:
            # Brands and other languages are at home beside a food's name, unless they take it over.
            unlike = evidence.basis.food_vectors[food] @ vector < _LIKE_ITS_FOOD
            judged = new if unlike else name
            if known.gate.kind(judged, vectors[judged]) is Kind.OFF_TOPIC:
                return Understood(reason=_TAKEN_OVER, suggestions=(FOODS[food],))
            return _product(name, food)
        kind, suggestions = known.gate.kind(name, vector), near_foods(name)
        if kind is Kind.OFF_TOPIC or means_non_food(vector, evidence.basis.food_vectors, encoder):
            return Understood(reason=_OFF_TOPIC, suggestions=suggestions)
        if kind is not Kind.ON_TOPIC and new:
            return Understood(reason=REASONS[kind], suggestions=suggestions)
        similarity = known.text_embeddings @ vector
        voters = np.argpartition(-similarity, _VOTERS)[:_VOTERS].tolist()
        if sum(is_chemical(at) and similarity[at] > _VOTING for at in voters) > _VOTERS - 2:
            return Understood(reason=_NOT_A_FOOD.format("reads as"), suggestions=suggestions)
        return Understood("similar", vector=vector, suggestions=suggestions)

    read = {name: by_words(name) for name in dict.fromkeys(meant.values())}
    undecided = [name for name, reading in read.items() if reading is None]
    beside_food = (strange(name) for name in undecided if food_in(name) is not None)
    classes = map(kinds, filter(is_namesake, undecided))
    texts = list(dict.fromkeys([*undecided, *beside_food, *classes]))
    vectors = dict(zip(texts, encoder.encode(texts), strict=True)) if texts else {}
    understood = {name: reading or by_meaning(name, vectors) for name, reading in read.items()}
    return {
        name: replace(understood[text], reading="product")
        if text != name and understood[text].reading == "name"
        else understood[text]
        for name, text in meant.items()
    }


def _product(name: str, food: int) -> Understood:
    """A slip can leave only the category to be read, as in 'corriander seeds'."""
    suggestions = () if is_specific(FOODS[food]) else _slips(name)
    return Understood("product", food, suggestions=suggestions)


def _slips(name: str) -> tuple[Food, ...]:
    """Foods that are one slip away from a word of a longer name."""
    names = _food_names()
    near = (_nearest(word, names, _NEAR_WORD) for word in words(name) if word not in names)
    found = dict.fromkeys(resolve_food(each[0]) for each in near if each)
    return tuple(filter(is_specific, filter(None, found)))[:_SUGGESTIONS]


def near_foods(name: str) -> tuple[Food, ...]:
    """Foods whose name is a slip or two away, or has this one in it."""
    near = map(resolve_food, _nearest(name, _food_names(), _NEAR))
    found = dict.fromkeys([*filter(None, near), *_containing(name), *_slips(name)])
    return tuple(filter(is_specific, found))[:_SUGGESTIONS]


def _containing(name: str) -> tuple[Food, ...]:
    wanted = f" {' '.join(words(name))} "
    found = dict.fromkeys(
        food for spelling, food in _food_names().items() if wanted in f" {spelling} "
    )
    return tuple(filter(is_specific, filter(None, map(resolve_food, found))))[:_SUGGESTIONS]


def _food_names() -> dict[str, str]:
    return _names("foods.csv", "name", "names")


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
