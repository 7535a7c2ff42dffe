"""Where restaurants are: a place for each row that gives coordinates or an area."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from core.errors import InputError
from core.sources.tables import Account, Row, tidy
from core.vocabulary.tables import words

_DEGREES = re.compile(
    r"(?P<number>[-+]?\d{1,3}(?:\.\d*)?(?:E[-+]?\d\d?)?) ?°? ?(?P<side>[NSEW]?)", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Outlet:
    restaurant: str
    area: str
    point: tuple[float, float] | None  # longitude and latitude


@dataclass(frozen=True, slots=True)
class Locations:
    outlets: tuple[Outlet, ...]
    faults: tuple[str, ...]  # a sentence for each row whose place cannot be read
    account: Account = field(default_factory=Account, compare=False)


@lru_cache(maxsize=65_536)
def name_key(name: str) -> str:
    """Return a name without case, accents or punctuation, for matching."""
    return "".join(words(name)) or name


def locations_of(rows: Iterable[Row]) -> Locations:
    """Return an outlet for each row that has a place, and a fault for each row that should."""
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


def distinct_outlets(outlets: tuple[Outlet, ...]) -> tuple[Outlet, ...]:
    """Return each outlet once, where the rows of a menu repeat its place in whole or in part."""
    distinct: dict[tuple[object, ...], Outlet] = {}
    points = {(name_key(x.restaurant), x.point) for x in outlets if x.point and x.area}
    areas = {(name_key(x.restaurant), name_key(x.area)) for x in outlets if x.point}
    for each in outlets:
        restaurant, area = name_key(each.restaurant), name_key(each.area)
        lacks_point = not each.point and (restaurant, area) in areas
        lacks_area = not each.area and (restaurant, each.point) in points
        if not (lacks_point or lacks_area):
            distinct.setdefault((restaurant, area, each.point), each)
    return tuple(distinct.values())


def _point(longitude_cell: str, latitude_cell: str) -> tuple[float, float] | None:
    if not (longitude_cell or latitude_cell):
        return None
    longitude, latitude = _degrees(longitude_cell, "E", "W"), _degrees(latitude_cell, "N", "S")
    cells = f"“{tidy(latitude_cell)[:20]}” and “{tidy(longitude_cell)[:20]}”"
    if longitude is not None and latitude is not None:
        if abs(longitude) <= 180 and abs(latitude) <= 90:
            return (longitude, latitude) if longitude or latitude else None  # 0, 0 is a blank
        if abs(latitude) <= 180 and abs(longitude) <= 90:
            raise InputError(f"the latitude and longitude, {cells}, seem to be swapped.")
    raise InputError(f"{cells} are not a latitude and a longitude in decimal degrees.")


def _degrees(cell: str, positive: str, negative: str) -> float | None:
    """Read "-1.53", "-1,53" or "1.53° W". `positive` and `negative` are the compass letters."""
    cell = unicodedata.normalize("NFKC", cell.replace("º", "°"))
    match = _DEGREES.fullmatch(cell.replace(",", ".").replace("\u2212", "-"))
    if not match or match["side"].upper() not in ("", positive, negative):
        return None
    number = float(match["number"])
    return -abs(number) if match["side"].upper() == negative else number
