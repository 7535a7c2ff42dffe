"""The outlines of areas, from a user's GeoJSON file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.sources.tables.reader import tidy

MAX_BYTES = 30_000_000
MAX_AREAS = 10_000


@dataclass(frozen=True, slots=True, eq=False)
class Boundary:
    properties: Mapping[str, str]
    rings: tuple[Floats, ...]  # outlines and holes alike: rows of longitude and latitude


def read_boundaries(data: bytes, name: str) -> list[Boundary]:
    """The features that are polygons. `name` is for messages."""
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    try:
        document = json.loads(data)
        features = [document] if document["type"] == "Feature" else document["features"]
        if len(features) > MAX_AREAS:
            raise InputError(f"{name} has more than the limit of {MAX_AREAS:,} areas.")
        found = [boundary for boundary in map(_boundary, features) if boundary.rings]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name} is not a readable GeoJSON file of features.") from error
    if not found:
        raise InputError(f"{name} has no polygons.")
    if not all((np.abs(ring) <= (180.01, 90)).all() for each in found for ring in each.rings):
        raise InputError(f"{name} is not in longitude and latitude: export it as WGS 84.")
    return found


def _boundary(feature: Any) -> Boundary:
    geometry = feature.get("geometry") or {}
    rings = []
    if geometry.get("type") == "Polygon":
        rings = geometry["coordinates"]
    elif geometry.get("type") == "MultiPolygon":
        rings = [ring for polygon in geometry["coordinates"] for ring in polygon]
    properties = {
        key: tidy(value)
        for key, value in (feature.get("properties") or {}).items()
        if isinstance(value, str | int)
    }
    closed = ([*ring, ring[0]] for ring in rings if len(ring) > 2)
    return Boundary(properties, tuple(np.array(ring, dtype=float)[:, [0, 1]] for ring in closed))
