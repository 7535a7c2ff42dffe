"""The nutrient columns of a user's menu: their headings, units and numbers."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from core.errors import InputError
from core.sources.tables import Column, Reading, Row, Schema, Table, load_headings, shorten, tidy
from core.sources.tables.numbers import decimal_evidence
from core.vocabulary.tables import words

SALT_PER_SODIUM = 2.5

# A field ends with the unit in which it is kept, and in which a column with no unit is read.
_FIELDS = {
    "energy": "energy_kcal",
    "protein": "protein_g",
    "fibre": "fiber_g",
    "sugars": "sugars_g",
    "saturated fat": "saturated_fat_g",
    "cholesterol": "cholesterol_mg",
    "sodium": "sodium_mg",
    "salt": "salt_g",
    "vitamin A": "vitamin_a_ug",
    "vitamin C": "vitamin_c_mg",
    "calcium": "calcium_mg",
    "iron": "iron_mg",
}
_MASS = {"g": 1.0, "gram": 1.0, "grams": 1.0, "mg": 1e-3, "ug": 1e-6, "mcg": 1e-6, "\u03bcg": 1e-6}
_ENERGY = {"kcal": 1.0, "cal": 1.0, "calories": 1.0, "kj": 1 / 4.184}
_LARGE_UNITS = ("kcal", "cal", "calories", "kj", "mg")  # in which 1,200 is over a thousand
_BASIS = re.compile(
    r"(?:per|pro|par|por|/|\b(?=100 ?(?:g|ml)\b)) ?(?:100 ?(?:g|ml)|serving|portion)"
)
_UNKNOWN = {"", "-", "\u2013", "\u2014", "n/a", "na", "nan", "null", "?", "unknown"}
_TRACE = {"tr", "trace", "nil"}
_CELL = re.compile(
    r"(?P<below><)? ?(?P<number>(?:\d{1,20}\.?\d{0,20}|\.\d{1,20})(?:e[-+]?\d\d?)?) ?"
    r"(?P<unit>[a-z\u03bc]*)"
)

HEADINGS = {
    role: [
        f"{name} {unit}"
        for name in (role, *others)
        for unit in ("", *(_ENERGY if role == "energy" else ("g", "mg", "ug", "mcg", "µg")))
    ]
    for role, others in load_headings("nutrient_headings.csv", __file__).items()
}


class MenuSchema(Schema):
    """Recognises a nutrient's heading with "per 100 g" or "per serving" before or after it."""

    def matches(self, heading: str) -> Mapping[str, int]:
        if found := super().matches(heading):
            return found
        bare = super().matches(_BASIS.sub(" ", heading[:200].casefold()))
        return {role: rank for role, rank in bare.items() if role in HEADINGS}


@dataclass(frozen=True, slots=True)
class NutrientColumn:
    column: Column
    unit: str
    per_100: bool | None  # None if its heading does not say


def amounts_of(row: Row, columns: Mapping[str, NutrientColumn]) -> dict[str, float]:
    """Return the nutrients that a row gives, by field and in its unit, with salt as sodium."""
    given = {}
    for role, nutrient in columns.items():
        cell = unicodedata.normalize("NFKC", tidy(row.cells[role])).casefold()
        if cell not in _UNKNOWN:
            given[_FIELDS[role]] = 0.0 if cell in _TRACE else _amount(cell, role, nutrient)
    if "salt_g" in given:
        given.setdefault("sodium_mg", 1000 * given.pop("salt_g") / SALT_PER_SODIUM)
    _check_energy(given)
    return given


def choose_nutrient_columns(table: Table, reading: Reading) -> dict[str, NutrientColumn]:
    """Leave the table one column for each nutrient, all for the same amount of food."""
    candidates = {role: found for role in _FIELDS if (found := _candidates(table, role, reading))}
    bases = [
        basis
        for basis in (False, True)
        if all(any(x.per_100 in (None, basis) for x in each) for each in candidates.values())
    ]
    if not bases:
        raise InputError("Some nutrients are per 100 g and some per serving: use one for all.")
    chosen = {}
    for role, found in candidates.items():
        usable = [x for x in found if x.per_100 == bases[0]] or [
            x for x in found if x.per_100 is None
        ]
        # Columns in other units repeat the same amounts, as kJ and kcal do.
        usable.sort(key=lambda x: -sum(bool(cell.text) for cell in table.cells(x.column)))
        rivals = {x.column.name: x for x in usable if x.unit == usable[0].unit}
        name = None
        if len(rivals) > 1:
            text = f"More than one column gives the {role}. Which should be used?"
            name = reading.ask(f"{role} column", text, {each: each for each in rivals})
        chosen[role] = kept = rivals.get(name or "", usable[0])
        for each in found:
            each.column.role = role if each is kept else ""
        ambiguous = decimal_evidence(table.cells(kept.column))[1]
        if kept.unit in _LARGE_UNITS and all("," in number for number in ambiguous):
            reading.decimal_mark(table, kept.column, usual=".")
    return chosen


def _candidates(table: Table, role: str, reading: Reading) -> list[NutrientColumn]:
    """Return the columns that give a nutrient by weight, or the one that the user chose."""
    unused = (x for x in table.columns if not x.role and not x.chosen)
    columns = [x for x in table.columns_of(role) if x.chosen][-1:] or [
        *table.columns_of(role),
        *(x for x in unused if role in reading.schema.matches(x.heading)),
    ]
    for column in table.columns_of(role):
        column.role = ""
    found = []
    for column in columns:
        heading = column.heading.casefold()
        bases = ["100" in basis for basis in _BASIS.findall(heading)]
        stated = words(_BASIS.sub(" ", heading))
        if "%" in heading or {"iu", "dv", "ri"} & set(stated):
            column.note = "give the amount by weight"
            continue
        units = [word for word in stated if word in _MASS or word in _ENERGY]
        unit = (units or _FIELDS[role].split("_"))[-1]
        found.append(NutrientColumn(column, unit, bases[0] if bases else None))
    return found


def _amount(cell: str, role: str, nutrient: NutrientColumn) -> float:
    kept = _FIELDS[role].rpartition("_")[2]
    scale = _ENERGY if kept in _ENERGY else _MASS
    match = _CELL.fullmatch(cell)
    if not match or (unit := match["unit"] or nutrient.unit) not in scale:
        where = f"“{shorten(cell, 30)}” under “{nutrient.column.name}”"
        raise InputError(f"{where} is not an amount of zero or more.")
    return float(match["number"]) * scale[unit] / scale[kept] / (2 if match["below"] else 1)


def _check_energy(given: Mapping[str, float]) -> None:
    per_gram = {"protein_g": 4, "sugars_g": 4, "saturated_fat_g": 9}
    least = sum(energy * given.get(field, 0) for field, energy in per_gram.items())
    if least > 1.25 * given.get("energy_kcal", least) + 20:  # the slack is for rounding
        raise InputError(
            f"The protein, sugars and saturated fat alone give {least:,.0f} kcal, which is more "
            f"than the {given['energy_kcal']:,.0f} stated."
        )
