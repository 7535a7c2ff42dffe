"""A user's menus, and where the restaurants are, under the user's own column names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.errors import InputError
from core.sources.menus import amounts as nutrients
from core.sources.tables import (
    Account,
    Choices,
    Reading,
    Row,
    Schema,
    Table,
    is_total,
    load_headings,
    read_tables,
    tidy,
)
from core.vocabulary.tables import words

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
_DEGREES = re.compile(r"[-+]?\d{1,3}(?:\.\d*)?(?:[eE][-+]?\d\d?)?")


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    restaurant: str = ""
    amounts: Mapping[str, float] = field(default_factory=dict)
    row: int = 0
    fault: str = ""


@dataclass(frozen=True, slots=True)
class Outlet:
    restaurant: str
    area: str
    point: tuple[float, float] | None  # longitude and latitude


@dataclass(frozen=True, slots=True)
class Locations:
    outlets: tuple[Outlet, ...]
    faults: tuple[str, ...]
    account: Account = field(default_factory=Account, compare=False)


@dataclass(frozen=True, slots=True)
class Menus:
    items: tuple[Item, ...]
    locations: Locations
    account: Account = field(default_factory=Account, compare=False)


def read_menus(data: bytes | str, name: str, choices: Choices | None = None) -> Menus:
    """Read a table with a row a dish. `name` is for messages."""
    reading = read_tables(data, name, _MENUS, choices)
    items: list[Item] = []
    rows: list[Row] = []
    for table in reading.tables:
        columns = nutrients.choose_nutrient_columns(table, reading)
        shared = _shared_cells(table, reading)
        dish = table.column("dish")
        for line in table.lines:
            if is_total((dish and line[dish.at].text) or line[line.filled()[0]].text):
                reading.skip(table, line, "a total or average, which was not read")
        own = [replace(row, cells={**shared, **row.cells}) for row in reading.rows(table)]
        items += (_item(row, columns) for row in own)
        rows += own
    account = reading.finish()
    if not rows:
        raise InputError(f"{name} has no rows below its header.")
    found = _locations([row for row in rows if not row.fault])
    # Each row may repeat its restaurant's place, in whole or in part.
    outlets: dict[tuple[object, ...], Outlet] = {}
    exact = {_place(each) for each in found.outlets if each.point}
    for each in found.outlets:
        if each.point or _place(each) not in exact:
            outlets.setdefault((_place(each), each.point), each)
    return Menus(tuple(items), Locations(tuple(outlets.values()), found.faults), account)


def read_locations(data: bytes | str, name: str, choices: Choices | None = None) -> Locations:
    """Read a table with a row an outlet, for restaurants that have several."""
    reading = read_tables(data, name, _LOCATIONS, choices)
    return replace(_locations(reading.rows()), account=reading.finish())


def _shared_cells(table: Table, reading: Reading) -> dict[str, str]:
    """Return the restaurant and area that a line above a table, or its sheet's name, gives."""
    stated = filter(None, map(table.stated_above, ("restaurant", "area")))
    shared = {each.role: each.value.text for each in stated}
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


def name_key(name: str) -> str:
    """Return a name without case, accents or punctuation, for matching."""
    return "".join(words(name)) or name


def _place(outlet: Outlet) -> tuple[str, str]:
    return name_key(outlet.restaurant), name_key(outlet.area)


def _item(row: Row, columns: Mapping[str, nutrients.NutrientColumn]) -> Item:
    name, restaurant = tidy(row.cells.get("dish")), tidy(row.cells.get("restaurant"))
    if row.fault:
        return Item(name, restaurant, row=row.number, fault=row.fault)
    try:
        return Item(name, restaurant, nutrients.amounts_of(row, columns), row.number)
    except InputError as error:
        return Item(name, restaurant, row=row.number, fault=str(error))


def _locations(rows: list[Row]) -> Locations:
    outlets, faults = [], []
    for row in rows:
        if row.fault:
            faults.append(row.fault)
            continue
        point, area = None, tidy(row.cells.get("area"))
        try:
            point = _point(row.cells.get("longitude", ""), row.cells.get("latitude", ""))
        except InputError as error:
            faults.append(f"{row.place}: {error}")
        if point or area:
            outlets.append(Outlet(tidy(row.cells.get("restaurant")), area, point))
    return Locations(tuple(outlets), tuple(faults))


def _point(*cells: str) -> tuple[float, float] | None:
    if not any(cells):
        return None
    written = [cell.replace(",", ".").replace("\u2212", "-").rstrip("°") for cell in cells]
    if all(map(_DEGREES.fullmatch, written)):
        longitude, latitude = map(float, written)
        if abs(longitude) <= 180 and abs(latitude) <= 90:
            return (longitude, latitude) if longitude or latitude else None  # 0, 0 is a blank
    latitude_cell, longitude_cell = (tidy(cell)[:20] for cell in reversed(cells))
    raise InputError(
        f"“{latitude_cell}” and “{longitude_cell}” are not a latitude and a longitude in decimal "
        "degrees."
    )
