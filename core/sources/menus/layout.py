"""How people lay out a menu: which column has the dishes, and where the restaurant is named."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from core.sources.menus.sections import is_course
from core.sources.tables import (
    Column,
    Line,
    Reading,
    Row,
    Schema,
    Table,
    is_ditto,
    is_total,
    shorten,
)
from core.sources.tables.account import listed

_WORD = re.compile(r"[^\W\d]{3}|[^\x00-\u024f]")  # three letters, or a character of another script
_SAMPLED = 200  # cells that show what a column holds


def skip_totals(table: Table, dish: Column | None, reading: Reading) -> None:
    """Leave out the lines that are labelled as a total, in the dish's cell or else the first."""
    for line in table.lines:
        if is_total((dish and line[dish.at].text) or line[line.filled()[0]].text):
            reading.skip(table, line, "a total or average, which was not read")


def skip_headings(headings: Mapping[Table, Mapping[Line, str]], reading: Reading) -> None:
    """Leave out the section headings, and name them in the account."""
    names = _quoted(text for found in headings.values() for text in found.values())
    for table, lines in headings.items():
        for line in lines:
            reading.skip(table, line, f"taken for section headings, and not scored ({names})")


def _quoted(texts: Iterable[str]) -> str:
    return listed([f"“{shorten(text)}”" for text in dict.fromkeys(texts)], 12)


def dish_column(table: Table, schema: Schema) -> Column | None:
    """Return the column of dishes. "Meal" may hold mealtimes, and "Item" numbers, beside it."""

    def holds_dishes(column: Column) -> bool:
        texts = [cell.text for cell in table.cells(column) if cell.text][:_SAMPLED]
        names = (x for x in texts if _WORD.search(x) and not is_course(x))
        return 5 * sum(1 for _ in names) > len(texts)

    dish = table.column("dish")
    if dish is None or dish.chosen or holds_dishes(dish):
        return dish
    for column in table.columns:
        is_free = not column.role and not column.chosen
        if is_free and "dish" in schema.matches(column.heading) and holds_dishes(column):
            dish.use("", "it does not hold dishes' names")
            column.use("dish")
            return column
    return dish


def fill_restaurants(rows: list[Row], reading: Reading) -> tuple[list[Row], set[int]]:
    """Give a row the restaurant above it, if the table names each restaurant only once.

    Also returns the numbers of the rows that name a restaurant for the dishes below, and no dish.
    """
    names = [row.cells.get("restaurant", "") for row in rows]
    given = [name for name in names if name and not is_ditto(name)]
    repeats = len(set(given)) < len(given)
    filled, titles, above = [], set(), None
    for row, name in zip(rows, names, strict=True):
        if above and (is_ditto(name) or not (name or repeats)):
            reading.note("An empty restaurant is read as the one above it.")
            filled.append(
                replace(row, cells={**row.cells, "restaurant": above.cells["restaurant"]})
            )
            if not above.cells.get("dish"):
                titles.add(above.number)
        else:
            filled.append(row)
            above = row if name else None
    return filled, titles


def restaurants_in_titles(reading: Reading) -> dict[Table, str]:
    """Return each table's title, if a sheet has several and the user says they are restaurants."""
    tables = reading.tables
    if any("restaurant" in x.roles or x.stated_above("restaurant") for x in tables):
        return {}
    titles, title = {}, ""
    for table in tables:
        title = next((x for x in reversed(table.titles) if not is_course(x)), title)
        titles[table] = title
    if len(set(titles.values()) - {""}) <= len({table.sheet for table in tables}):
        return {}
    text = f"Are these titles restaurants, or sections of one menu? {_quoted(titles.values())}."
    options = {"restaurants": "Restaurants", "sections": "Sections"}
    return titles if reading.ask("titles", text, options) == "restaurants" else {}


def shared_cells(table: Table, title: str | None, reading: Reading) -> dict[str, str]:
    """Return the restaurant and area that a line above a table, or its sheet's name, gives."""
    stated = filter(None, map(table.stated_above, ("restaurant", "area")))
    shared = {each.role: each.value.text for each in stated}
    if title:
        shared["restaurant"] = title
    for role in shared:
        reading.note(f"A line above a table gives the {role} of its rows.")
    if "restaurant" not in {*shared, *table.roles}:
        if reading.tables[0].sheet == reading.tables[-1].sheet:
            reading.note("No column gives the restaurant, so all dishes count as one menu.")
        elif _sheets_are_restaurants(reading):
            shared["restaurant"] = table.sheet
    return shared


def _sheets_are_restaurants(reading: Reading) -> bool:
    text = "No column gives the restaurant. Is each sheet the menu of another restaurant?"
    options = {"yes": "Yes, named as the sheet", "no": "No, they make one menu"}
    return reading.ask("restaurants by sheet", text, options) == "yes"
