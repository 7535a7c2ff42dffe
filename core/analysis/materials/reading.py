"""How each row of a list was understood, and the hazards that it was given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.analysis.control_plan.ratings import RECORD_CAPS
from core.analysis.food import answer_foods
from core.analysis.food.answer import FoodAnswer
from core.analysis.food.origins import read_origins, says_nothing
from core.analysis.food.reading import near_countries
from core.analysis.materials.decisions import CurrentDecisions, hazard_of
from core.analysis.materials.identity import Key, key_of
from core.analysis.substance.describe_substance import counted, listed
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.sources.materials import Material
from core.vocabulary.foods import Food, is_specific
from core.workspace.materials.store import Topic

CANDIDATES = 25  # hazards rated for each material, of which the plan keeps a few

# Worst first. interpreted: a food was found inside a longer name.
RowStatus = Literal["not screened", "check", "interpreted", "corrected", "exact", "left out"]
Asked = tuple[str, str | None]


@dataclass(frozen=True, slots=True)
class ReadRow:
    material: Material
    key: Key
    status: RowStatus
    food: Food | None
    origins: tuple[str, ...]
    notes: tuple[str, ...]
    answers: tuple[FoodAnswer, ...]  # one for each origin; none if it is not screened
    suggestions: tuple[tuple[Topic, str], ...] = ()  # near foods and countries

    @property
    def flagged(self) -> bool:
        return self.status in ("not screened", "check")

    @property
    def read_as(self) -> str:
        if not self.answers:
            return ""
        food = self.food.name if self.food else "an unknown food"
        return f"{food} from {' or '.join(self.origins) or 'any origin'}"


def record_size(answer: FoodAnswer) -> int:
    """The remainder of a category, such as 'other spices', has no record of its own."""
    return answer.incidents if answer.food and is_specific(answer.food) else 0


def read_rows(
    materials: Sequence[Material], standing: CurrentDecisions, models: Checkpoints, encoder: Encoder
) -> list[ReadRow]:
    """One for each material, in order."""
    keys = [key_of(material) for material in materials]
    asked = [_asked(material, standing) for material in materials]
    # A hazard that the analyst has rated may lie far down the ranking.
    deep = {q for key, each in zip(keys, asked, strict=True) if standing.kept(key) for q in each}
    answers: dict[Asked, FoodAnswer] = {}

    def ask(wanted: set[Asked], top: int) -> None:
        if queries := sorted(wanted, key=str):
            answers.update(zip(queries, answer_foods(queries, models, encoder, top), strict=True))

    def lines(answer: FoodAnswer) -> int:
        found = (each.substance for each in answer.hazards)
        return len({hazard_of(each.name, each.id, models.substances).id for each in found})

    ask(deep, 0)
    waiting, top = {q for each in asked for q in each} - deep, CANDIDATES
    while waiting:  # Salmonella serovars can fill a ranking, and make only one line
        ask(waiting, top)
        cut = (query for query in waiting if len(answers[query].hazards) == top)
        waiting = {query for query in cut if lines(answers[query]) < standing.settings.hazards}
        top *= 4
    first: dict[Key, int] = {}
    return [
        _row(
            material, key, [answers[q] for q in each], first.setdefault(key, material.row), standing
        )
        for material, key, each in zip(materials, keys, asked, strict=True)
    ]


def corrections(material: Material, standing: CurrentDecisions) -> tuple[str, str]:
    """The analyst's name and origin for a row; each is empty if it stands as written."""
    key = key_of(material)
    return standing.value("food", key), standing.value("origin", key)


def _asked(material: Material, standing: CurrentDecisions) -> list[Asked]:
    if material.fault or standing.find("left out", key_of(material)):
        return []
    food, origin = corrections(material, standing)
    origins: Sequence[str | None] = read_origins(origin or material.origin).countries or [None]
    return [(food or material.name, each) for each in origins]


def _row(
    material: Material, key: Key, answers: list[FoodAnswer], first: int, standing: CurrentDecisions
) -> ReadRow:
    if left_out := standing.find("left out", key):
        note = f"Left out by {left_out.author}: {left_out.reason}"
        return ReadRow(material, key, "left out", None, (), (note,), ())
    if material.fault:
        return ReadRow(material, key, "not screened", None, (), (material.fault,), ())
    food, origin = corrections(material, standing)
    answer, origins = answers[0], read_origins(origin or material.origin)
    notes = [f"The name was corrected to “{food}”."] * bool(food)
    notes += [f"The origin was corrected to {origin}."] * bool(origin)
    status: RowStatus = "corrected" if notes else "exact"
    if answer.abstained:
        status = "not screened"
        notes.append(answer.reason or "")
    elif not answer.food:
        status = "check"
        similar = listed([each.name for each in answer.similar])
        notes.append(f"Not a known food, so the prediction leans on {similar or 'its words'}.")
    elif not is_specific(answer.food):
        status = "check"
        notes.append("Only its category is recognised.")
    elif answer.reading != "name":
        status = "corrected" if food or origin else "interpreted"
    suggestions: list[tuple[Topic, str]] = []
    if foods := [each.name for each in answer.suggestions[:3]]:
        notes.append(f"Did you mean {' or '.join(foods)}?")
        suggestions += [("food", name) for name in foods]
    if says_nothing(origin or material.origin):
        notes.append("No country is stated, so every origin counts.")
    elif not origins.whole:
        status = "not screened" if answer.abstained else "check"
        notes.append(
            f"Of the origin, only {listed(origins.countries)} is recognised."
            if origins.countries
            else "The origin is not a known country, so it was not used."
        )
        if not origins.countries and (near := near_countries(material.origin)[:1]):
            notes.append(f"Did you mean {near[0]}?")
            suggestions.append(("origin", near[0]))
    if answer.food and is_specific(answer.food) and answer.incidents < RECORD_CAPS[-2][0]:
        notes.append(f"Thin record: {counted(answer.incidents, 'notification')} for this food.")
    if first != material.row:
        notes.append(f"Same name, origin and supplier as row {first}.")
    screened = () if answer.abstained else tuple(answers)
    read = answer.food, origins.countries
    return ReadRow(material, key, status, *read, tuple(notes), screened, tuple(suggestions))
