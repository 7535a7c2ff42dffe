"""The published tables of legal limits in a data folder's `limits`, as rows of text."""

import csv
from datetime import date
from pathlib import Path

import pyarrow.parquet as pq

Row = dict[str, str]

# Each table's file, and the date of the law that it copies.
PUBLISHED = {
    "contaminants": ("eu_contaminant_levels.csv", date(2025, 1, 1)),
    "criteria": ("eu_microbiological_criteria.csv", date(2019, 2, 28)),
    "veterinary": ("eu_veterinary_mrls.csv", date(2026, 5, 14)),
    "border": ("eu_border_controls.csv", date(2026, 2, 18)),
    "pesticides": ("eu_pesticide_mrls_c_to_o.parquet", date(2022, 8, 14)),
    "approvals": ("eu_active_substances.parquet", date(2026, 4, 1)),
    "us-contaminants": ("us_contaminant_levels.csv", date(2025, 3, 20)),
    "us-pesticides": ("us_pdp_tolerances_2022.parquet", date(2022, 12, 31)),
}


def as_of(table: str) -> date:
    return PUBLISHED[table][1]


def read_published(data: Path, table: str) -> list[Row]:
    """The rows of one of PUBLISHED, with "" for an empty cell and single spaces in the text."""
    path = data / "limits" / PUBLISHED[table][0]
    if path.suffix == ".parquet":
        rows = pq.read_table(path).to_pylist()
    else:
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
    return [{key: _text(value) for key, value in row.items()} for row in rows]


def _text(value: object) -> str:
    # The FDA's file has lost its no-break spaces, and the micro sign of its tableware levels.
    text = "" if value is None else str(value).replace("\N{REPLACEMENT CHARACTER}", " ")
    return " ".join(text.replace("\N{GREEK SMALL LETTER MU}", "\N{MICRO SIGN}").split())
