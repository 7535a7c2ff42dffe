"""Kinds of hazard: RASFF's hazard categories, merged into those that a laboratory tells apart."""

import csv
from pathlib import Path

from core.vocabulary.tables import entries

with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as _file:
    _ROWS = list(csv.DictReader(_file))

KINDS = tuple(row["kind"] for row in _ROWS)
KIND_OF_CATEGORY = {
    category: position
    for position, row in enumerate(_ROWS)
    for category in entries(row["categories"])
}
