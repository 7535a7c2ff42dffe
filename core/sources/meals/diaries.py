"""A user's food diary: a table with a row for each food eaten."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from core.errors import InputError
from core.sources.tables.dates import date_order, read_date
from core.sources.tables.reader import Rejection, parse_table, tidy
from core.vocabulary.query import MAX_NAME
from core.vocabulary.tables import phrase_key, words

HEADINGS = {
    "food": ("food name", "food description", "food item", "food entry", "item", "dish", "entry",
             "description", "name"),
    "meal": ("meal id", "meal name", "meal type", "occasion", "eating occasion", "time", "group"),
    "date": ("day", "date time", "timestamp"),
    "person": ("person id", "user", "user id", "participant", "participant id"),
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Diary:
    meals: tuple[tuple[str, ...], ...]  # the entries of each
    rejected: tuple[Rejection, ...] = ()
    notes: tuple[str, ...] = ()  # on how the table was read


def read_diary(data: bytes | str, name: str) -> Diary:
    """Rows with the same person, date and meal are one meal."""
    table = parse_table(data, name, HEADINGS)
    if "food" not in table.columns:
        raise InputError(f"{name} has no column headed “food”.")
    if not {"meal", "date"} & set(table.columns):
        raise InputError(f"{name} needs a column “meal” or “date” to say what was eaten together.")
    rows = table.rows()
    order = date_order((row.cells.get("date", "") for row in rows), "day-first")

    @cache
    def day(text: str) -> str:
        try:
            return read_date(text, order).isoformat()
        except InputError:  # a label such as 'Day 3' groups rows just as well
            return _label(text)

    readers: dict[str, Callable[[str], str]] = {"person": _label, "date": day, "meal": _label}
    fields = [field for field in readers if field in table.columns]
    meals, rejected, continued = defaultdict(list), [], 0
    current: dict[str, str] = {}
    for row in rows:
        if row.fault:
            rejected.append(Rejection(row.number, row.fault))
            continue
        given = {field: readers[field](row.cells[field]) for field in fields if row.cells[field]}
        current |= given
        food = tidy(row.cells["food"])
        if missing := [field for field in fields if field not in current]:
            rejected.append(Rejection(row.number, f"It has no {missing[0]}."))
        elif not any(map(str.isalpha, food)):
            rejected.append(Rejection(row.number, "It names no food."))
        elif len(food) > MAX_NAME:
            rejected.append(Rejection(row.number, f"Its food has over {MAX_NAME} characters."))
        elif phrase_key(food) != "total":
            continued += len(given) < len(fields)
            meals[tuple(current[field] for field in fields)].append(food)
    notes = [
        *["There is no column “meal”, so each day counts as one meal."] * ("meal" not in fields),
        *["An empty date, meal or person is read as the one above it."] * bool(continued),
        *(f"The sheet “{sheet}” is not read." for sheet in table.other_sheets),
    ]
    return Diary(tuple(map(tuple, meals.values())), tuple(rejected), tuple(notes))


def _label(text: str) -> str:
    return " ".join(words(text))
