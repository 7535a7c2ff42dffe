"""EFSA's FoodEx2 catalogue (MTX), as one Parquet table."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq

FOOD_ROOT = "A0B6Z"  # "Food", in the reporting hierarchy


@dataclass(frozen=True, slots=True)
class FoodEx2Row:
    code: str
    name: str
    common_names: tuple[str, ...]
    scientific_names: tuple[str, ...]  # with their authors: "Curcuma longa L."
    parent: str | None  # in the reporting hierarchy
    source_parent: str | None  # in the hierarchy of living things
    facets: tuple[str, ...]  # such as "F27.A001K"
    matrix_code: str  # such as "P0401020-000"

    def facet(self, group: str) -> tuple[str, ...]:
        """The codes under one facet: F01 is the living source, F27 the raw commodity."""
        return tuple(each[4:] for each in self.facets if each.startswith(group))


def read_foodex2(data: Path) -> dict[str, FoodEx2Row]:
    """Every term that is not deprecated, by code."""
    rows = pq.read_table(data / "knowledge" / "foodex2.parquet").to_pylist()
    return {
        row["termCode"]: FoodEx2Row(
            row["termCode"],
            row["termExtendedName"],
            _values(row["commonNames"]),
            _values(row["scientificNames"]),
            row["parent_report"],
            row["parent_source"],
            _values((row["allFacets"] or "").partition("#")[2]),
            row["matrixCode"] or "",
        )
        for row in rows
        if row["status"] != "DEPRECATED"
    }


def _values(cell: str | None) -> tuple[str, ...]:
    return tuple(cell.split("$")) if cell else ()
