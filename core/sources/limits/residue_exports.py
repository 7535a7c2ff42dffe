"""The residue levels that the EU Pesticides Database exports, as XML, JSON or a table."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from functools import cache
from xml.etree import ElementTree

from core.errors import InputError
from core.sources.limits.entries import NO_LEVEL_REQUIRED, LimitFile, ResidueLevel
from core.sources.tables import Rejection, decode, shorten, tidy
from core.sources.tables.dates import iso_date, read_date

NumberedCells = tuple[int, Mapping[str, str]]
"""A record's number, and its cells by the roles of limit_headings.csv."""

_LEVEL = re.compile(r"(\d+(?:\.\d+)?) ?(\*?)(?: ?\([^()]*\))*")  # footnote marks may follow
_PRODUCT = re.compile(r"\d{6,7}")  # a spreadsheet drops the leading zero
_LONGEST_TEXT = 2000
_JSON_KEYS = {
    "residue": "pesticide_residue_name",
    "code": "product_code",
    "residue level": "mrl_value",
    "application date": "application_date",
    "applicability": "applicability_text",
    "regulation": "regulation_number",
}


def read_levels(records: Iterable[NumberedCells], as_of: date | None = None) -> LimitFile:
    """Keep the levels that apply, or will from a stated day, and count the others."""
    levels: dict[tuple[str, str, date | None], ResidueLevel] = {}
    rejected, left_out, day_of = [], Counter[str](), cache(_day)
    for number, cells in records:
        status, day = cells.get("applicability", "").lower(), cells.get("application date", "")
        if not cells.get("residue level"):
            left_out["give no level"] += 1
        elif status.startswith("no longer"):
            left_out["no longer apply"] += 1
        elif status.startswith("not yet") and not day:
            left_out["are drafts with no date"] += 1
        else:
            try:
                level = _level(cells, day_of(day) if day else None)
                known = levels.setdefault(
                    (level.definition, level.product, level.valid_from), level
                )
                if known.level != level.level:
                    raise InputError(f"An earlier row gives this level as {known.level}.")
            except InputError as error:
                rejected.append(Rejection(number, str(error)))
    notes = tuple(f"Rows left out, since they {why}: {count:,}." for why, count in left_out.items())
    return LimitFile(
        levels=tuple(levels.values()), as_of=as_of, rejected=tuple(rejected), notes=notes
    )


def _day(text: str) -> date:
    """The day from which a level applies, which may lie in the future."""
    if not (iso := iso_date(text, "day-first")):
        raise InputError(f"“{shorten(text)}” is not a date.")
    return date.fromisoformat(iso)


def _level(cells: Mapping[str, str], valid_from: date | None) -> ResidueLevel:
    definition, code, text = cells.get("residue", ""), cells.get("code", ""), cells["residue level"]
    if not 0 < len(definition) <= _LONGEST_TEXT:
        raise InputError("The row names no pesticide residue.")
    if not _PRODUCT.fullmatch(code):
        raise InputError(f"“{shorten(code)}” is not a product code of Regulation 396/2005.")
    if text.lower().startswith(NO_LEVEL_REQUIRED.lower()):
        level = NO_LEVEL_REQUIRED
    elif number := _LEVEL.fullmatch(text.replace(",", ".")[:40]):  # no level has thousands marks
        level = number[1] + number[2]
    else:
        raise InputError(f"“{shorten(text)}” is not a level in mg/kg.")
    law = cells.get("regulation", "")[:_LONGEST_TEXT]
    return ResidueLevel(definition, code.zfill(7), level, valid_from, law)


def read_xml(data: bytes, name: str) -> LimitFile:
    """One of the database's XML files: Pesticides > Substances > Product."""
    as_of, records = None, list[Mapping[str, str]]()
    try:
        for _, element in ElementTree.iterparse(io.BytesIO(data)):
            if element.tag == "Creation_Date":
                as_of = read_date((element.text or "").strip()[:10])
            elif element.tag == "Substances":
                records += (_xml_cells(element, each) for each in element.iterfind("Product"))
                element.clear()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{name} is not complete, well-formed XML.") from error
    return read_levels(enumerate(records, start=1), as_of)


def _xml_cells(substance: ElementTree.Element, product: ElementTree.Element) -> dict[str, str]:
    return {
        "residue": tidy(substance.findtext("Name")),
        "regulation": tidy(substance.findtext("directive")),
        "code": tidy(product.findtext("Product_code")),
        "residue level": tidy(product.findtext("MRL")),
        "application date": tidy(product.findtext("ApplicationDate")),
    }


def read_json(data: bytes, name: str) -> LimitFile:
    """The download of the database's API: an array of records, or one record a line."""
    try:
        return read_levels(enumerate(_json_cells(decode(data, name).strip()), start=1))
    except (ValueError, AttributeError, RecursionError) as error:
        raise InputError(f"{name} is not the JSON of the EU Pesticides Database.") from error


def _json_cells(text: str) -> Iterator[dict[str, str]]:
    lines = (json.loads(line) for line in text.split("\n") if line.strip())
    for record in json.loads(text) if text.startswith("[") else lines:
        yield {role: tidy(str(record.get(key) or "")) for role, key in _JSON_KEYS.items()}
