"""How each row of a list was understood: its foods, origins and use."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, cast

from core.analysis.control_plan.ratings import KILL_STEP, READY_TO_EAT, SUPPLIER_TREATED, USES
from core.analysis.food.names import (
    forget_reading,
    read_foods,
    read_statement,
    reading_of,
    remember_reading,
)
from core.analysis.food.origins import near_countries, read_origins, says_nothing
from core.analysis.materials.decisions import CurrentDecisions, about, decide
from core.analysis.materials.identity import Key, folded, key_of
from core.analysis.materials.neighbours import fitting_first, is_out_of_place, surrounding_foods
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.food_reader.reading import FoodReading
from core.sources.materials import Material
from core.vocabulary.foods import FOOD_BY_ID, Food, MaterialKind, is_specific, resolve_food
from core.vocabulary.tables import entries, words
from core.wording import listed, some_of
from core.workspace.database import Database
from core.workspace.materials.store import Decision

# Worst first. interpreted: the reader is sure, though the name is not exactly a food's.
RowStatus = Literal["not screened", "check", "interpreted", "corrected", "exact", "left out"]
MOST_LOTS = 1000

# Only whole phrases count, so that "not ready to eat" is never taken for its opposite.
_USES = {
    **{use: use for use in USES},
    "rte": READY_TO_EAT,
    "treated": SUPPLIER_TREATED,
    "treated by supplier": SUPPLIER_TREATED,
    "treated by the supplier": SUPPLIER_TREATED,
    "kill step on site": KILL_STEP,
}


@dataclass(frozen=True, slots=True)
class ReadRow:
    material: Material
    key: Key
    status: RowStatus
    notes: tuple[str, ...] = ()
    reading: FoodReading | None = None  # of the name; None if the row is faulty or left out
    parts: tuple[FoodReading, ...] = ()  # what it is planned as, each with one food or none
    origins: tuple[str, ...] = ()
    use: str = ""  # one of ratings.USES, if it is stated
    lots: int | None = None  # a year
    near_origin: str = ""  # a country that a misspelt origin may mean
    ingredients: tuple[FoodReading, ...] = ()  # the parts that only its statement names
    out_of_place: bool = False  # its reading is unlike the rows around it, and needs confirming

    def origins_of(self, part: FoodReading) -> tuple[str, ...]:
        """Where a compound was made says nothing of where its ingredients were grown."""
        return () if part in self.ingredients else self.origins

    @property
    def flagged(self) -> bool:
        return self.status in ("not screened", "check")

    @property
    def food(self) -> Food | None:
        """The food, if the name is exactly one."""
        return self.reading.food if self.reading else None

    @property
    def kind(self) -> MaterialKind:
        return "compound" if len(self.parts) > 1 else self.parts[0].kind if self.parts else "other"

    @property
    def alternatives(self) -> tuple[FoodReading, ...]:
        """Up to three other readings of the name, best first."""
        return self.reading.alternatives[:3] if self.reading else ()

    @property
    def read_as(self) -> str:
        """Empty if the row has no plan."""
        if not self.parts:
            return ""
        names = some_of([part.name for part in self.parts], 6)
        return f"{names} from {' or '.join(self.origins) or 'any origin'}"


def read_rows(
    materials: Sequence[Material],
    decisions: CurrentDecisions,
    models: Checkpoints,
    database: Database | None,
) -> list[ReadRow]:
    """One for each material, in order. The team's corrections in `database` apply."""
    keys = [key_of(material) for material in materials]
    corrections = [decisions.find("food", key) for key in keys]
    names = {material.name for material in materials if not material.fault}
    names.update(correction.value for correction in corrections if correction)
    readings = dict(zip(names, read_foods(list(names), models, database), strict=True))
    statements: dict[str, list[FoodReading] | str] = {"": []}
    first_row: dict[Key, int] = {}
    rows = []
    around = surrounding_foods([None if x.fault else readings[x.name] for x in materials])
    for material, key, correction, near in zip(materials, keys, corrections, around, strict=True):
        if left_out := decisions.find("left out", key):
            note = f"Left out by {left_out.author}: {left_out.reason}"
            rows.append(ReadRow(material, key, "left out", (note,)))
            continue
        if material.fault:
            rows.append(ReadRow(material, key, "not screened", (material.fault,)))
            continue
        reading = readings[material.name]
        if correction:
            reading = _corrected(reading, correction, readings[correction.value], models)
        if near and not reading.sure:
            reading = replace(
                reading, alternatives=tuple(fitting_first(reading.alternatives, near))
            )
        statement = decisions.value("ingredients", key) or material.ingredients
        if statement not in statements:
            statements[statement] = _ingredients(statement, models, database)
        row = _with_name(material, key, reading, statements[statement], models)
        if row.status == "interpreted" and is_out_of_place(reading, near):
            row = _out_of_place(row, reading, near[0], models)
        row = _with_use(_with_origin(row, decisions.value("origin", key)), decisions)
        if first_row.setdefault(key, material.row) != material.row:
            row = _noted(row, f"It repeats row {first_row[key]}, and is scheduled once.")
        rows.append(row)
    return rows


def correct_reading(
    name: str,
    material: Material,
    reading: FoodReading | None,
    models: Checkpoints,
    database: Database,
    *,
    everywhere: bool = True,
) -> None:
    """Read a material of the list `name` as `reading`, or with None as the reader does.

    With `everywhere`, the team's other lists and lab files read this name that way too.
    """
    decision = Decision("food", "")
    if reading:
        cells = reading.kind, "|".join(x.id for x in reading.foods), "|".join(reading.forms)
        decision = Decision("food", reading.name, reading=";".join(cells))
    decide(name, [about(material, decision)], models.substances, database)
    if everywhere and reading:
        remember_reading(material.name, reading, database)
    elif everywhere and read_foods([material.name], models, database)[0].status == "corrected":
        forget_reading(material.name, database)


def _corrected(
    written: FoodReading, correction: Decision, of_value: FoodReading, models: Checkpoints
) -> FoodReading:
    """Version 0.2.0 stored a correction only as a name, which is read like any other."""
    reading = of_value
    if written.name == correction.value:
        reading = written
    elif correction.reading:
        kind, ids, forms = correction.reading.split(";")
        if all(each in FOOD_BY_ID for each in entries(ids)):
            foods = [FOOD_BY_ID[each] for each in entries(ids)]
            reading = reading_of(foods, models, entries(forms), kind=cast(MaterialKind, kind))
    if not reading.sure:
        return reading
    return replace(
        reading, status="corrected", origins=written.origins, alternatives=written.alternatives
    )


def _ingredients(
    statement: str, models: Checkpoints, database: Database | None
) -> list[FoodReading] | str:
    """The readings of a statement's ingredients, or why it cannot be read."""
    try:
        return read_statement(statement, models, database)
    except InputError as error:
        return str(error)


def _with_name(
    material: Material,
    key: Key,
    reading: FoodReading,
    ingredients: list[FoodReading] | str,
    models: Checkpoints,
) -> ReadRow:
    listed_parts = [] if isinstance(ingredients, str) else ingredients
    named = _parts(reading, models)
    stated = [part for each in listed_parts for part in _parts(each, models) if part not in named]
    parts = tuple(dict.fromkeys([*named, *stated]))
    exact = reading.food is not None and resolve_food(material.name) == reading.food
    status: RowStatus = "exact" if exact else "interpreted"
    row = ReadRow(
        material, key, status, (), reading, parts, reading.origins, ingredients=tuple(stated)
    )
    if reading.status == "corrected":
        row = replace(
            _noted(row, f"The name was corrected to “{reading.name}”."), status="corrected"
        )
    if not parts:
        guesses = " or ".join(each.name for each in row.alternatives)
        cause = "It is not a food" if reading.sure else "The name was not read"
        question = f" Did you mean {guesses}?" if guesses and not reading.sure else ""
        row = _noted(row, f"{cause}, so it has no plan.{question}")
        return replace(row, status="not screened")
    if isinstance(ingredients, str):
        return _to_check(row, f"Its ingredient statement was not used. {ingredients}")
    if unread := [each.text for each in ingredients if not each.sure]:
        return _to_check(row, f"These ingredients were not read: {some_of(unread, 8)}.")
    if not ingredients and reading.kind == "food" and not all(map(is_specific, reading.foods)):
        is_chosen = reading.status == "corrected"  # the analyst found no nearer food
        return (_noted if is_chosen else _to_check)(row, "Only its category is recognised.")
    if not ingredients and reading.kind == "compound" and reading.food:
        return _noted(row, "Give its ingredient statement to add its ingredients' hazards.")
    return row


def _out_of_place(row: ReadRow, reading: FoodReading, near: Food, models: Checkpoints) -> ReadRow:
    """Offer the neighbours' food, and the reading itself to confirm."""
    offered = reading_of([near], models), replace(reading, alternatives=())
    row = replace(row, reading=replace(reading, alternatives=offered), out_of_place=True)
    note = f"It was read as {reading.name}, but the rows around it are {near.name}."
    return _to_check(row, note)


def _parts(reading: FoodReading, models: Checkpoints) -> list[FoodReading]:
    """Each food of a reading, without the name's own wording, so that equal foods share a plan."""
    if not reading.sure or (reading.kind == "other" and not reading.foods):
        return []
    if len(reading.foods) > 1:
        return [reading_of([food], models, reading.forms) for food in reading.foods]
    plain = FoodReading(reading.name, "read", reading.kind, reading.foods, reading.terms)
    return [replace(plain, forms=reading.forms, additive=reading.additive)]


def _with_origin(row: ReadRow, corrected: str) -> ReadRow:
    """The origin column comes before a country in the name."""
    written = corrected or row.material.origin
    origins = read_origins(written)
    in_name = row.origins
    row = replace(row, origins=origins.countries or in_name)
    if corrected:
        row = _noted(row, f"The origin was corrected to {corrected}.")
        return row if row.flagged else replace(row, status="corrected")
    if says_nothing(written):
        return row if in_name else _noted(row, "No country is stated, so every origin counts.")
    if origins.countries and not origins.whole:
        return _to_check(row, f"Of the origin, only {listed(origins.countries)} is recognised.")
    if not origins.whole:
        row = _to_check(row, "The origin is not a known country, so it was not used.")
        if near := near_countries(written)[:1]:
            return replace(_noted(row, f"Did you mean {near[0]}?"), near_origin=near[0])
    elif in_name and origins.countries and not set(in_name) <= set(origins.countries):
        return _noted(row, f"The name mentions {listed(in_name)}, but the origin column is used.")
    return row


def _with_use(row: ReadRow, decisions: CurrentDecisions) -> ReadRow:
    material = row.material
    use = decisions.value("use", row.key) or _USES.get(" ".join(words(material.use)), "")
    if not use and material.use and not says_nothing(material.use):
        row = _to_check(row, f"The use “{material.use}” is none of {listed(USES)}.")
    if not use and row.reading and {"cooked", "pasteurised"}.intersection(row.reading.forms):
        row = _noted(row, f"If the supplier's heat step is validated, set its use to {USES[1]}.")
    row = replace(row, use=use)
    if not folded(material.lots) or says_nothing(material.lots):
        return row
    if material.lots.replace(".", "", 1).isdecimal() and 0 < float(material.lots) <= MOST_LOTS:
        return replace(row, lots=math.ceil(float(material.lots)))
    return _to_check(row, f"“{material.lots}” is not from 1 to {MOST_LOTS:,} lots a year.")


def _noted(row: ReadRow, note: str) -> ReadRow:
    return replace(row, notes=(*row.notes, note))


def _to_check(row: ReadRow, note: str) -> ReadRow:
    return replace(_noted(row, note), status="check" if row.parts else "not screened")
