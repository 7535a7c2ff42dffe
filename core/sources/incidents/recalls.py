"""Read the public recalls, import refusals and press reports in the `recalls` data folder."""

import datetime
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from core.errors import InputError
from core.vocabulary.countries import country_codes

_EXPANSION = re.compile(r"[ -]*\(?(?:exp|original).*", re.IGNORECASE)
_TITLE_FRAGMENT = re.compile(
    r"^(?:due|to|may|contains?)\b|undeclared|presence of|allerg|bacteria", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class RecallRecord:
    """One product of one event, in the source's words. Unknown text is empty."""

    source: str  # fda, fsis, cfia, refusals or fraud_news
    event: str  # shared by the rows of one recall or shipment
    reference: str  # the publisher's own number, where the data has one
    date: datetime.date
    product: str
    reasons: tuple[str, ...]  # each is read for hazards on its own
    broad_reason: str = ""  # the source's class of problem, for when `reasons` name none
    category: str = ""  # a RASFF product category, as the source spells it
    origin: str = ""


def read_recalls(data: Path) -> list[RecallRecord]:
    """Return the records of all five sources, given the folder that holds `recalls/`."""
    folder = data / "recalls"
    readers = _fda_recalls, _fsis_recalls, _cfia_recalls, _refusals, _press_reports
    try:
        return [record for read in readers for record in read(folder)]
    except (OSError, KeyError, ValueError) as error:
        raise InputError(f"The files in {folder} cannot be read: {error}.") from error


def _rows(path: Path) -> list[dict[Any, str]]:
    table = pd.read_csv(path, dtype=str) if path.suffix == ".csv" else pd.read_parquet(path)
    rows = table.fillna("").to_dict("records")
    return [{name: " ".join(str(cell).split()) for name, cell in row.items()} for row in rows]


def _day(text: str, layout: str = "%Y-%m-%d") -> datetime.date:
    return datetime.date(*time.strptime(text, layout)[:3])


def _fda_recalls(folder: Path) -> Iterator[RecallRecord]:
    """The event number is the one that openFDA calls `event_id`."""
    for row in _rows(folder / "fda_recalls.parquet"):
        event, date = row["Event ID"], _day(row["Center Classification Date"])
        reasons = (row["Reason for Recall"],)
        yield RecallRecord("fda", event, event, date, row["Product Description"], reasons)


def _fsis_recalls(folder: Path) -> Iterator[RecallRecord]:
    """An expansion, such as 059-2015-EXP, belongs to the recall that it expands."""
    for row in _rows(folder / "fsis_recalls.parquet"):
        event, date = _EXPANSION.sub("", row["id"]).upper(), _day(row["start_date"])
        yield RecallRecord(
            "fsis", event, event, date, row["product"], (row["problem"],), row["reasons"]
        )


def _cfia_recalls(folder: Path) -> Iterator[RecallRecord]:
    """Rows have no number, so an event is numbered by the first row that reads exactly as it."""
    events: dict[tuple[str, ...], int] = {}
    for number, row in enumerate(_rows(folder / "cfia_recalls.parquet"), start=1):
        event = events.setdefault(tuple(row.values()), number)
        # Many a product is a fragment of the title, such as 'To undeclared milk', which is no milk.
        product = row["product"]
        if _TITLE_FRAGMENT.search(product):
            product = product.partition(" in ")[2]
        # An allergen is given by its bare name.
        cue = "Undeclared " if row["hazard_type"] == "Allergen" else ""
        reasons = (cue + row["hazard"],)
        yield RecallRecord(
            "cfia", str(event), "", _day(row["date"]), product, reasons, row["hazard_type"]
        )


def refusal_charges(folder: Path) -> dict[str, str]:
    """Return the statement of each FDA import charge, by its number."""
    rows = _rows(folder / "fda_refusal_charges.csv")
    return {row["ASC_ID"]: row["CHRG_STMNT_TEXT"] for row in rows}


def _refusals(folder: Path) -> Iterator[RecallRecord]:
    charges = refusal_charges(folder)
    for row in _rows(folder / "fda_import_refusals_in_vn_ec.parquet"):
        yield RecallRecord(
            "refusals",
            row["shipment"],
            "",
            _day(row["REFUSAL_DATE"], "%d-%b-%y"),
            row["PRDCT_CODE_DESC_TEXT"],
            tuple(charges[number.strip()] for number in row["REFUSAL_CHARGES"].split(",")),
            origin=country_codes().get(row["ISO_CNTRY_CODE"], ""),
        )


def _press_reports(folder: Path) -> Iterator[RecallRecord]:
    """A report's country is where the fraud was found, and so is no origin."""
    events: dict[str, str] = {}
    for row in _rows(folder / "food_fraud_news.parquet"):
        summary, date = row["OBJETFRAU"], _day(row["Date"], "%d/%m/%Y")
        event = events.setdefault(summary or row["ID"], row["ID"])
        yield RecallRecord(
            "fraud_news",
            event,
            "",
            date,
            row["Produit"],
            (summary,),
            row["CATFRAU"],
            row["CATPROD"],
        )
