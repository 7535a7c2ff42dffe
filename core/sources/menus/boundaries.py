"""The outlines of areas, from a user's GeoJSON file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from shapely.errors import ShapelyError

from core.arrays import Floats
from core.errors import InputError
from core.sources.tables import tidy

MAX_BYTES = 30_000_000
MAX_AREAS = 10_000
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError, ShapelyError)


@dataclass(frozen=True, slots=True, eq=False)
class Boundary:
    properties: Mapping[str, str]
    polygons: tuple[shapely.Polygon, ...]  # in longitude and latitude

    @property
    def rings(self) -> list[Floats]:
        """Outlines and holes alike, each of shape (corners, 2)."""
        return [shapely.get_coordinates(ring) for ring in shapely.get_rings(self.polygons)]


def read_boundaries(data: bytes, name: str) -> list[Boundary]:
    """Read the features that are polygons. `name` is for messages."""
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    try:
        document = json.loads(data)
        features = [document] if document["type"] == "Feature" else document["features"]
        if len(features) > MAX_AREAS:
            raise InputError(f"{name} has more than the limit of {MAX_AREAS:,} areas.")
        found = [boundary for boundary in map(_boundary, features) if boundary.polygons]
    except _DAMAGE as error:
        raise InputError(f"{name} is not a readable GeoJSON file of features.") from error
    if not found:
        raise InputError(f"{name} has no polygons.")
    if not all((np.abs(ring) <= (180.01, 90)).all() for each in found for ring in each.rings):
        raise InputError(f"{name} is not in longitude and latitude: export it as WGS 84.")
    return found


def _boundary(feature: Any) -> Boundary:
    geometry = feature.get("geometry") or {}
    polygons = []
    if geometry.get("type") == "Polygon":
        polygons = [geometry["coordinates"]]
    elif geometry.get("type") == "MultiPolygon":
        polygons = geometry["coordinates"]
    properties = {
        key: tidy(value)
        for key, value in (feature.get("properties") or {}).items()
        if isinstance(value, str | int)
    }
    flat = (
        [np.array(x, dtype=float)[:, [0, 1]] for x in rings if len(x) > 2] for rings in polygons
    )
    return Boundary(properties, tuple(shapely.Polygon(x[0], x[1:]) for x in flat if x))
