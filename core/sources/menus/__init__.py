"""A user's menus, and where the restaurants are, under the user's own column names."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from core.errors import InputError
from core.sources.menus import amounts as nutrients
from core.sources.menus import layout
from core.sources.menus.outlets import Locations, distinct_outlets, locations_of
from core.sources.menus.sections import section_headings
from core.sources.tables import (
    Account,
    Choices,
    Line,
    Row,
    Schema,
    Table,
    load_headings,
    read_tables,
    tidy,
)
from core.sources.tables.account import listed

MAX_ITEMS = 50_000
SAMPLE = Path(__file__).with_name("menus_sample.csv")  # invented, like its areas
SAMPLE_AREAS = SAMPLE.with_suffix(".geojson")

# Beside a column that is plainly of dishes, "name" is the restaurant's.
_HEADINGS = load_headings("headings.csv", __file__)
_MENUS = nutrients.MenuSchema(
    "menus",
    _HEADINGS | nutrients.HEADINGS,
    required=[{"dish"}],
    numbers=set(nutrients.HEADINGS),
    repeated=set(nutrients.HEADINGS),
    max_rows=MAX_ITEMS,
)
_LOCATIONS = Schema(
    "locations",
    {role: others for role, others in _HEADINGS.items() if role != "dish"},
    required=[{"restaurant", "area"}, {"restaurant", "latitude", "longitude"}],
)


@dataclass(frozen=True, slots=True)
class Item:
    """A row of a menu."""

    name: str
    restaurant: str = ""
    amounts: Mapping[str, float] = field(default_factory=dict)  # by nutrient, such as "sodium_mg"
    row: int = 0
    fault: str = ""  # why the row cannot be scored


@dataclass(frozen=True, slots=True)
class Menus:
    items: tuple[Item, ...]
    locations: Locations
    account: Account = field(default_factory=Account, compare=False)


def read_menus(data: bytes | str, name: str, choices: Choices | None = None) -> Menus:
    """Read a table with a row for each dish, without its section headings and totals.

    `name` is for messages. Raises InputError if the file is unreadable or needs an answer.
    """
    reading = read_tables(data, name, _MENUS, choices)
    rows: list[Row] = []
    columns: dict[int, Mapping[str, nutrients.NutrientColumn]] = {}  # by row; only for dishes
    headings: dict[Table, dict[Line, str]] = {}
    titles = layout.restaurants_in_titles(reading)
    for _, tables in groupby(reading.tables, lambda table: table.sheet):
        own: list[Row] = []
        for table in tables:
            nutrient_columns = nutrients.choose_nutrient_columns(table, reading)
            layout.skip_totals(table, layout.dish_column(table, _MENUS), reading)
            headings[table] = section_headings(table, reading)
            shared = layout.shared_cells(table, titles.get(table), reading)
            for row in reading.rows(table):
                if row.line not in headings[table]:
                    columns[row.number] = nutrient_columns
                elif len(row.line.filled()) == 1:
                    continue  # any other heading may give the restaurant of the rows below it
                own.append(replace(row, cells={**shared, **row.cells}))
        own, names_only = layout.fill_restaurants(own, reading)
        rows += own
        for number in names_only:
            columns.pop(number, None)
    layout.skip_headings(headings, reading)
    items = [_item(row, columns[row.number]) for row in rows if row.number in columns]
    account = reading.finish()
    if not items:
        raise InputError(f"{name} has no rows with a dish below its header.")
    found = locations_of(row for row in rows if not row.fault)
    return Menus(tuple(items), Locations(distinct_outlets(found.outlets), found.faults), account)


def read_locations(data: bytes | str, name: str, choices: Choices | None = None) -> Locations:
    """Read a table with a row for each outlet, for restaurants that have several."""
    reading = read_tables(data, name, _LOCATIONS, choices)
    rows: list[Row] = []
    for table in reading.tables:
        layout.skip_totals(table, None, reading)
        rows += layout.fill_restaurants(reading.rows(table), reading)[0]
    if not rows:
        raise InputError(f"{name} has no rows with an outlet below its header.")
    places = ("area", "latitude", "longitude")
    if unplaced := [x.place for x in rows if not any(map(x.cells.get, places)) and not x.fault]:
        reading.note(f"{listed(unplaced, 8, '; ')}: no place is given.")
    return replace(locations_of(rows), account=reading.finish())


def _item(row: Row, columns: Mapping[str, nutrients.NutrientColumn]) -> Item:
    name, restaurant = tidy(row.cells.get("dish")), tidy(row.cells.get("restaurant"))
    if row.fault:
        return Item(name, restaurant, row=row.number, fault=row.fault)
    try:
        return Item(name, restaurant, nutrients.amounts_of(row, columns), row.number)
    except InputError as error:
        return Item(name, restaurant, row=row.number, fault=str(error))
