"""A user's menus, and where the restaurants are, under the user's own column names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from core.errors import InputError
from core.sources.menus import amounts as menu_amounts
from core.sources.tables.reader import Row, parse_table, tidy
from core.vocabulary.tables import entries, words

MAX_ITEMS = 50_000
SAMPLE = Path(__file__).with_name("menus_sample.csv")  # invented, like its areas
SAMPLE_AREAS = SAMPLE.with_suffix(".geojson")

# Likeliest first. Beside a column that is plainly of dishes, "name" is the restaurant's.
_DISH = entries("dish name|item name|menu item|food name|name|item|food|product|title|description")
_RESTAURANT = entries("restaurant name|chain|brand|business name|business|venue|outlet|dba|name")
_PLACE = {
    "area": entries(
        "neighbourhood|neighborhood|zip code|zip|postcode|postal code|district|ward|borough|town"
        "|city|region"
    ),
    "latitude": ["lat"],
    "longitude": ["lon", "lng", "long"],
}
_DEGREES = re.compile(r"[-+]?\d{1,3}(?:\.\d*)?(?:[eE][-+]?\d\d?)?")
_TOTAL = re.compile(r"(?:grand |sub)?totals?|sum|average|mean", re.IGNORECASE)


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


@dataclass(frozen=True, slots=True)
class Menus:
    items: tuple[Item, ...]
    locations: Locations
    notes: tuple[str, ...]


def read_menus(data: bytes | str, name: str) -> Menus:
    """A CSV or XLSX table with a row a dish. `name` is for messages."""
    headings = {"dish": _DISH, "restaurant": _RESTAURANT, **_PLACE, **menu_amounts.HEADINGS}
    table = parse_table(data, name, headings, MAX_ITEMS)
    if "dish" not in table.columns:
        raise InputError(f"{name} has no column headed “name” or “dish”.")
    if not (rows := table.rows()):
        raise InputError(f"{name} has no rows below its header.")
    columns = menu_amounts.nutrient_columns(table)
    others = [f"The sheet “{tidy(sheet)}” is not read." for sheet in table.other_sheets]
    found = _locations([row for row in rows if not row.fault])
    # Each row may repeat its restaurant's place, in whole or in part.
    outlets: dict[tuple[object, ...], Outlet] = {}
    exact = {_place(each) for each in found.outlets if each.point}
    for each in found.outlets:
        if each.point or _place(each) not in exact:
            outlets.setdefault((_place(each), each.point), each)
    return Menus(
        tuple(_item(row, columns) for row in rows),
        Locations(tuple(outlets.values()), found.faults),
        (*columns.notes, *others),
    )


def read_locations(data: bytes | str, name: str) -> Locations:
    """A table with a row an outlet, for restaurants that have several."""
    table = parse_table(data, name, {"restaurant": _RESTAURANT, **_PLACE})
    if "restaurant" not in table.columns:
        raise InputError(f"{name} has no column headed “restaurant”.")
    if "area" not in table.columns and not {"latitude", "longitude"} <= set(table.columns):
        raise InputError(f"{name} needs a column “area”, or “latitude” and “longitude”.")
    return _locations(table.rows())


def name_key(name: str) -> str:
    """Case, accents and punctuation do not make another restaurant or area."""
    return "".join(words(name)) or name


def _place(outlet: Outlet) -> tuple[str, str]:
    return name_key(outlet.restaurant), name_key(outlet.area)


def _item(row: Row, columns: menu_amounts.Columns) -> Item:
    name, restaurant = tidy(row.cells["dish"]), tidy(row.cells.get("restaurant"))
    if row.fault:
        return Item(name, restaurant, row=row.number, fault=row.fault)
    if _TOTAL.fullmatch(name.rstrip(":")):
        return Item(name, restaurant, row=row.number, fault="This row sums up others.")
    try:
        return Item(name, restaurant, columns.amounts(row), row.number)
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
            faults.append(f"Row {row.number}: {error}")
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
