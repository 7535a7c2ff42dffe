"""Read a name as a food of the USDA catalogue, or ask which food is meant."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz import fuzz, process, utils

from core.analysis.food.names import read_foods
from core.analysis.meals.candidates import (
    SHORTLIST,
    UNREMARKABLE,
    CatalogueCandidate,
    candidates,
    head_noun,
    staple,
    stems,
)
from core.analysis.substance.identify import Status
from core.arrays import Floats, largest
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.models.meals.model import MealModel, WholeFoods, one_of_each
from core.models.meals.salient_features import (
    described,
    main_features,
    other_words,
    salient_features,
)
from core.vocabulary.names import read_rows
from core.vocabulary.query import MAX_NAME, plain
from core.vocabulary.tables import phrase_key, words

SUGGESTIONS = 4
_RUNNER_UP = 0.4  # how far a candidate's score may lie below the best for it to be suggested
_SELDOM_MEANT = {"Mixed dishes", "Sandwiches", "Baby foods"}  # by the name of a plain food
_HELPINGS = stems("slice piece chunk cube stick wedge floret leaf fillet portion serving")
_UNKNOWN = "No whole food that foodrisk knows is close to this: try a plainer English name."
_PARTLY_KNOWN = "Only part of this name is a food that foodrisk knows."
_NOT_LISTED = "This food is not in the catalogue: choose a similar one."
_AMBIGUOUS = "This name fits several foods: choose one."
_BRITISH = [
    (other, name)
    for name, *others in read_rows(Path(__file__).with_name("british_names.txt"))
    for other in others
]
_AMERICAN = {tuple(words(other)): name for other, name in _BRITISH if "?" not in other}
_ALSO_MEANS = {phrase_key(other): name for other, name in _BRITISH if "?" in other}


@dataclass(frozen=True, slots=True)
class WholeFoodMatch:
    status: Status  # 'inferred' if a food of another name is taken for it
    at: int | None = None  # the food's position in the catalogue
    suggestions: tuple[str, ...] = ()
    reason: str | None = None  # for abstaining
    notes: tuple[str, ...] = ()  # on how the name was read


def checked_name(name: str) -> str:
    """Return a name with single spaces. Raises InputError if it is empty, too long or markup."""
    if not (name := " ".join(plain(name, "name", MAX_NAME).split())):
        raise InputError("Give the name of a food.")
    return name


def american(name: str) -> str:
    """Return the American name for a British one, and any other name as it is."""
    return _AMERICAN.get(tuple(words(described(name))), name)


def read_whole_food(name: str, models: Checkpoints, encoder: Encoder) -> WholeFoodMatch:
    """Match a name to the catalogue, or abstain with suggestions."""
    model = models.model(MealModel.load)
    foods = model.foods
    british = tuple(filter(None, [_ALSO_MEANS.get(phrase_key(name))]))
    notes = [f"This is the American meaning. For the British one, ask for {x}." for x in british]
    if (at := foods.position(name)) is not None:
        return WholeFoodMatch("known", at, british, notes=tuple(notes))
    text = american(described(name))
    vector = encoder.encode([text])[0]
    found = candidates(text, vector, model)
    if chosen := staple(found, model) if found else None:
        found = [chosen, *(each for each in found if each is not chosen)]
    best = str(foods.names[found[0].at]) if found else ""
    unexplained = other_words(text) - stems(best)
    # The gate was trained on substances, so it is skipped for a name made of food words.
    is_food = not (unexplained and _is_not_food(text, vector, models))
    if is_food and not found and main_features(text):
        near = foods.names[_nearest(vector, foods)[:SUGGESTIONS]].tolist()
        return WholeFoodMatch("abstained", suggestions=tuple(near), reason=_NOT_LISTED)
    if not (is_food and found):
        spelt = spelt_like(text, foods.names.tolist())
        return WholeFoodMatch("abstained", suggestions=spelt, reason=_UNKNOWN)
    unexplained -= _HELPINGS | UNREMARKABLE
    if head_noun(text) in unexplained:  # as in "chicken wire"
        return WholeFoodMatch("abstained", suggestions=(best,), reason=_PARTLY_KNOWN)
    others = _other_readings(found, vector, foods)
    if not chosen:
        return WholeFoodMatch("abstained", None, (best, *others)[:SUGGESTIONS], _AMBIGUOUS)
    missing = _missing_words(text, best, unexplained)
    if any(main_features(word) for word in missing):
        return WholeFoodMatch("abstained", None, (best, *others)[:SUGGESTIONS], _PARTLY_KNOWN)
    without = f", without “{' '.join(missing)}”" if missing else ""
    notes.insert(0, f"“{name}” is read as {best}{without}.")
    suggestions = (*british, *others)[:SUGGESTIONS]
    return WholeFoodMatch("inferred", found[0].at, suggestions, notes=tuple(notes))


def spelt_like(text: str, names: list[str]) -> tuple[str, ...]:
    """Return the names, up to their first comma, that are spelt nearly like the text."""
    heads = [name.partition(",")[0] for name in names]
    found = process.extract(
        text, heads, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=80, limit=50
    )
    return tuple(dict.fromkeys(head for head, _, _ in found))[:SUGGESTIONS]


def _is_not_food(text: str, vector: Floats, models: Checkpoints) -> bool:
    (reading,) = read_foods([text], models)
    is_other = reading.sure and reading.kind in ("packaging", "other")
    return is_other or bool(models.gate.refusal(text, vector))


def _missing_words(text: str, name: str, unexplained: frozenset[str]) -> list[str]:
    """Return the text's words that a food's name has neither as they are nor by a synonym."""
    absent = {x for x in main_features(text) - salient_features(name) if not x.broad}
    return [
        word
        for word in text.split()
        if stems(word) & unexplained
        or (not stems(word) <= stems(name) and absent & main_features(word))
    ]


def _other_readings(
    found: Sequence[CatalogueCandidate], vector: Floats, foods: WholeFoods
) -> list[str]:
    """Name the runners-up, one of each kind, and then other foods with a similar name."""
    kinds: dict[object, int] = {}
    for each in found:
        if each.score > found[0].score - _RUNNER_UP:
            kinds.setdefault((each.qualifiers, foods.families[each.at]), each.at)
    shown = {foods.families[at] for at in kinds.values()}
    near = (at for at in _nearest(vector, foods) if foods.families[at] not in shown)
    best, *others = *kinds.values(), *near
    hidden = _SELDOM_MEANT - {foods.groups[best]}
    return [str(foods.names[at]) for at in others if foods.groups[at] not in hidden]


def _nearest(vector: Floats, foods: WholeFoods) -> list[int]:
    """Return the foods whose names are nearest in meaning, one form of each."""
    return one_of_each(largest(foods.text_embeddings @ vector, SHORTLIST), foods.families).tolist()
