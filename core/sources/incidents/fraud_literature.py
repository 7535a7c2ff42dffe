"""Read the USP's records of food fraud in the literature."""

import csv
import html
from dataclasses import dataclass
from pathlib import Path

from core.errors import InputError

_COLUMNS = ("ingredient_category", "ingredient", "adulterant", "year", "detection_method")
_NO_METHOD = ("", "nr", "n/a")  # NR: not reported


@dataclass(frozen=True, slots=True)
class FraudRecord:
    """One adulterant that one publication reports in one ingredient."""

    ingredient_category: str
    ingredient: str
    adulterant: str
    year: int
    method: str | None


def read_fraud_records(data: Path) -> list[FraudRecord]:
    """The records in `incidents/fraud_literature.csv`."""
    path = data / "incidents" / "fraud_literature.csv"
    if not path.is_file():
        raise InputError(f"{path} is missing.")
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            reader = csv.DictReader(file, restval="")
            if missing := [name for name in _COLUMNS if name not in (reader.fieldnames or ())]:
                raise InputError(f"{path} has no column {', '.join(missing)}.")
            return [_record(row, f"Line {reader.line_num} of {path}") for row in reader]
    except (UnicodeDecodeError, csv.Error, OSError) as error:
        raise InputError(f"{path} is not a readable UTF-8 CSV file.") from error


def _record(row: dict[str, str], place: str) -> FraudRecord:
    category, ingredient, adulterant, year, method = (
        html.unescape(row[column]).strip() for column in _COLUMNS
    )
    if not (len(year) == 4 and year.isdecimal()):
        raise InputError(f"{place} has no four-digit year.")
    return FraudRecord(
        ingredient_category=category,
        # An asterisk is the source's footnote mark.
        ingredient=ingredient.replace("*", ""),
        adulterant=adulterant.replace("*", ""),
        year=int(year),
        method=None if method.lower() in _NO_METHOD else method,
    )
