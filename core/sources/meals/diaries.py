"""A user's food diary: a table with a row for each food eaten."""

from collections import defaultdict
from dataclasses import dataclass, field

from core.sources.tables import (
    Account,
    Choices,
    Rejection,
    Schema,
    is_total,
    load_headings,
    read_tables,
    tidy,
)
from core.vocabulary.query import MAX_NAME
from core.vocabulary.tables import words

_SCHEMA = Schema(
    "diary",
    load_headings("diary_headings.csv", __file__),
    required=[{"food", "meal"}, {"food", "date"}],
    dates={"date"},
)
_MEAL_ROLES = ("person", "date", "meal")


@dataclass(frozen=True, slots=True)
class Diary:
    """A food diary's meals, its rejected rows, and a report of how the file was read."""

    meals: tuple[tuple[str, ...], ...]  # for each meal, the names of its foods
    rejected: tuple[Rejection, ...] = ()
    account: Account = field(default_factory=Account, compare=False)


def read_diary(data: bytes | str, name: str, choices: Choices | None = None) -> Diary:
    """Read a diary. Rows with the same person, date and meal are one meal."""
    reading = read_tables(data, name, _SCHEMA, choices)
    meals: dict[tuple[str, ...], list[str]] = defaultdict(list)
    rejected = []
    for table in reading.tables:
        if dates := table.column("date"):  # either order groups the rows alike, so do not ask
            reading.date_order(table, dates, usual="day-first")
        roles = [role for role in _MEAL_ROLES if role in table.roles]
        if "meal" not in roles:
            reading.note("There is no column “meal”, so each day counts as one meal.")
        # Without a column for them, a sheet may hold one person or one day.
        sheet = "" if {"person", "date"} <= table.roles else table.sheet
        # A person, date or meal may also be stated once, in a line above the table.
        above = [x.value.text for x in map(table.stated_above, _MEAL_ROLES) if x]
        current: dict[str, str] = {}  # the last person, date and meal given, to fill empty cells
        for row in reading.rows(table):
            given = {role: _label(row.cells[role]) for role in roles if row.cells[role]}
            current |= {} if row.fault else given
            food = tidy(row.cells.get("food"))
            if fault := row.fault or _fault(food, [x for x in roles if x not in current]):
                rejected.append(Rejection(row.number, fault))
            elif is_total(food):
                reading.skip(table, row.line, "a total, which was not read")
            else:
                if len(given) < len(roles):
                    reading.note("An empty date, meal or person is read as the one above it.")
                meals[sheet, *above, *(current[role] for role in roles)].append(food)
    return Diary(tuple(map(tuple, meals.values())), tuple(rejected), reading.finish())


def _fault(food: str, missing_roles: list[str]) -> str | None:
    if missing_roles:
        return f"It has no {missing_roles[0]}."
    if not any(map(str.isalpha, food)):
        return "It names no food."
    return f"Its food has over {MAX_NAME} characters." if len(food) > MAX_NAME else None


def _label(text: str) -> str:
    return " ".join(words(text))
