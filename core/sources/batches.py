"""Read the file given to a command's --batch option, which has one question in each row."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from core.errors import InputError
from core.sources.tables import Account, Choices, Row, Schema, read_tables

# The headings that are accepted for a column of names, descriptions or ingredient statements.
NAME = (
    "substance",
    "substance name",
    "stoff",
    "nom",
    "nombre",
    "nome",
    "naam",
    "cas",
    "cas number",
)
TEXT = ("description", "beschreibung", "texte", "texto", "descripción", "testo", "descrizione",
        "tekst", "omschrijving")  # fmt: skip
STATEMENT = ("ingredients", "ingredient statement", "ingredient list", "ingredients text",
             "zutaten", "texte", "ingredientes", "texto", "ingredienti", "testo", "ingrediënten",
             "tekst")  # fmt: skip

_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-0(\d)")


@dataclass(frozen=True, slots=True)
class Batch:
    """The rows of a batch file, and a report of how the file was read."""

    rows: Sequence[Row]
    account: Account


def read_batch(
    data: bytes | str,
    name: str,
    headings: Mapping[str, Sequence[str]],
    choices: Choices | None = None,
) -> Batch:
    """Read a batch file from its bytes or text. `name` is the file's name, for messages.

    `headings` maps each column's role to the headings that are accepted for it. If "name" or "text"
    are among the roles, the file must have a column for one of them.
    """
    required = [{role} for role in ("name", "text") if role in headings]
    reading = read_tables(data, name, Schema("batch", headings, required), choices)
    rows = reading.rows()
    for at, row in enumerate(rows):
        if number := _cas_number(row.cells.get("name", "")):
            reading.note(f"The date {row.cells['name']} was read as the CAS number {number}.")
            rows[at] = replace(row, cells={**row.cells, "name": number})
    account = reading.finish()
    if not rows:
        raise InputError(f"{name} has no rows below its header.")
    return Batch(rows, account)


def _cas_number(text: str) -> str | None:
    """Return the CAS number that a spreadsheet turned into this date: 79-06-1 for 1979-06-01.

    The check digit tells whether the century belongs to the number.
    """
    if not (match := _ISO_DATE.fullmatch(text)):
        return None
    year, month, check = match.groups()
    for first in (year, year[2:]):
        weighted = enumerate(reversed(first + month), start=1)
        if sum(weight * int(digit) for weight, digit in weighted) % 10 == int(check):
            return f"{first}-{month}-{check}"
    return None
