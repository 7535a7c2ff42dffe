"""The nutrient columns of a user's menu: their headings, units and numbers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from core.errors import InputError
from core.sources.lab.wordings import decimal_mark
from core.sources.tables.reader import Row, Table, tidy
from core.vocabulary.tables import entries, words

SALT_PER_SODIUM = 2.5

# A field ends with the unit in which it is kept, and in which a column with no unit is read.
_NAMES = {
    "energy_kcal": "energy|calories|kcal|cal|total calories|kj",
    "protein_g": "protein",
    "fiber_g": "fibre|fiber|dietary fibre|dietary fiber|total fibre|total fiber",
    "sugars_g": "sugars|total sugars|of which sugars",
    "saturated_fat_g": "saturated fat|saturates|sat fat|of which saturates|saturated",
    "cholesterol_mg": "cholesterol",
    "sodium_mg": "sodium",
    "salt_g": "salt",
    "vitamin_a_ug": "vitamin a|vit a|vitamin a rae",
    "vitamin_c_mg": "vitamin c|vit c",
    "calcium_mg": "calcium",
    "iron_mg": "iron",
}
_MASS = {"g": 1.0, "gram": 1.0, "grams": 1.0, "mg": 1e-3, "ug": 1e-6, "mcg": 1e-6, "\u03bcg": 1e-6}
_ENERGY = {"kcal": 1.0, "cal": 1.0, "calories": 1.0, "kj": 1 / 4.184}
_LARGE_UNITS = ("kcal", "cal", "calories", "kj", "mg")  # in which 1,200 is over a thousand
_BASIS = re.compile(r"(?:per|/|\b(?=100 ?(?:g|ml)\b)) ?(?:100 ?(?:g|ml)|serving|portion)")
_UNKNOWN = {"", "-", "\u2013", "\u2014", "n/a", "na", "nan", "null", "?", "unknown"}
_TRACE = {"tr", "trace", "nil"}
_CELL = re.compile(
    r"(?P<below><)? ?(?P<number>[\d.,][\d.,' ]{0,24}?(?:e[-+]?\d\d?)?) ?(?P<unit>[a-z\u03bc]*)"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*(?!\1)(?P<fraction>[.,]\d+)?")

HEADINGS = {
    field: [f"{name} {unit}" for name in entries(names) for unit in ("", *_MASS, *_ENERGY)]
    for field, names in _NAMES.items()
}


@dataclass(frozen=True, slots=True)
class Columns:
    units: Mapping[str, str]  # by field
    headings: Mapping[str, str]
    decimal: str  # the file's decimal mark, if its numbers show it
    notes: tuple[str, ...]

    def amounts(self, row: Row) -> dict[str, float]:
        """Those that the row gives, in the units of the fields, with salt as sodium."""
        given = {}
        for field in self.units:
            cell = tidy(row.cells[field]).casefold()
            if cell not in _UNKNOWN:
                given[field] = 0.0 if cell in _TRACE else self._amount(field, cell)
        if "salt_g" in given:
            given.setdefault("sodium_mg", 1000 * given.pop("salt_g") / SALT_PER_SODIUM)
        _check_energy(given)
        return given

    def _amount(self, field: str, cell: str) -> float:
        kept = field.rpartition("_")[2]
        scale = _ENERGY if kept in _ENERGY else _MASS
        where = f"“{cell[:30]}” under “{self.headings[field]}”"
        match = _CELL.fullmatch(cell)
        if not match or (unit := match["unit"] or self.units[field]) not in scale:
            raise InputError(f"{where} is not an amount of zero or more.")
        digits, grouped = match["number"], _GROUPED.fullmatch(match["number"])
        if grouped and grouped[1] != self.decimal:
            mark = grouped[1]
            certain = self.decimal or grouped["fraction"] or mark in "' "
            if not certain and not (mark == "," and unit in _LARGE_UNITS):
                raise InputError(
                    f"{where} can be read in two ways: remove a digit or the “{mark}”."
                )
            digits = digits.replace(mark, "")
        try:
            value = float(digits.replace(",", "."))
        except ValueError:
            raise InputError(f"{where} is not an amount of zero or more.") from None
        return value * scale[unit] / scale[kept] / (2 if match["below"] else 1)


def nutrient_columns(table: Table) -> Columns:
    units, headings, notes = {}, {}, []
    bases: set[bool] = set()
    for field in filter(table.columns.__contains__, _NAMES):
        heading = tidy(table.header.cells[table.columns[field]])[:60]
        bases.update("100" in basis for basis in _BASIS.findall(heading.casefold()))
        stated = words(_BASIS.sub(" ", heading.casefold()))
        if "%" in heading or {"iu", "dv", "ri"} & set(stated):
            notes.append(f"The column “{heading}” is not used: give the amount by weight.")
            continue
        known = [word for word in stated if word in _MASS or word in _ENERGY]
        units[field], headings[field] = (known or field.split("_"))[-1], heading
    if len(bases) > 1:
        raise InputError("Some nutrients are per 100 g and some per serving: use one for all.")
    places = [table.columns[field] for field in units]
    cells = (line.cells[at] for line in table.lines for at in places if at < len(line.cells))
    return Columns(units, headings, decimal_mark(cells), tuple(notes))


def _check_energy(given: Mapping[str, float]) -> None:
    per_gram = {"protein_g": 4, "sugars_g": 4, "saturated_fat_g": 9}
    least = sum(energy * given.get(field, 0) for field, energy in per_gram.items())
    if least > 1.25 * given.get("energy_kcal", least) + 20:  # the slack is for rounding
        raise InputError(
            f"The protein, sugars and saturated fat alone give {least:,.0f} kcal, which is more "
            f"than the {given['energy_kcal']:,.0f} stated."
        )
