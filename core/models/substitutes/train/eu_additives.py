"""Compile the EU's table of permitted uses into one status for each E number."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from core.models.substitutes.eu_status import EuAdditives
from core.models.substitutes.word_tables import TABLES, ENumber, TagTable, e_range
from core.models.training_context import Metrics, TrainingContext
from core.vocabulary.names import read_rows

AS_OF = "2020-11"  # of the copy, which therefore still permits E171
LAW = "Regulation (EC) 1333/2008, Annex II"
WIDEST_RANGE = 25
_NUMBERS = re.compile(r"(\d{3,4})([a-h]?)(?:\s*-\s*(\d{3,4}))?")


def compile_eu_additives(context: TrainingContext, out: Path) -> Metrics:
    """Write the status of every additive that the table of permissions names."""
    permissions = pd.read_parquet(context.data / "limits" / "eu_additive_permissions.parquet")
    additives = eu_additives(permissions["E-number"].dropna().unique())
    additives.save(out)
    return {"additives": len(additives.table["number"])}


def eu_additives(cells: Iterable[str]) -> EuAdditives:
    """Build the statuses from cells such as "E 200-202; 214-219", and the later withdrawals."""
    rows = read_rows(TABLES / "eu_additives.txt")
    notes = TagTable(row for row in rows if row[0] != "withdrawn")
    listed = set()
    for first, letter, last in (found for cell in cells for found in _NUMBERS.findall(cell)):
        listed.add((int(first), letter))
        if last:
            # The phosphates' range, E 338-452, spans a hundred numbers that are no part of it.
            inner = range(int(first), int(last)) if int(last) - int(first) < WIDEST_RANGE else ()
            listed |= {(number, "") for number in (*inner, int(last))}
    listed = {key for key in listed if "not in range" not in notes.of_number(ENumber(*key))}
    statuses = dict.fromkeys(listed, ("authorised", AS_OF, LAW))
    for kind, *entries in rows:
        if kind == "group member":
            statuses |= dict.fromkeys(_numbers(entries), ("authorised", AS_OF, LAW))
        elif kind == "withdrawn":
            statuses |= dict.fromkeys(_numbers(entries[:1]), (kind, entries[1], entries[2]))
    columns = zip(*((*key, *status) for key, status in sorted(statuses.items())), strict=True)
    names = "number", "letter", "status", "as_of", "law"
    return EuAdditives(dict(zip(names, map(np.array, columns), strict=True)))


def _numbers(entries: list[str]) -> Iterator[tuple[int, str]]:
    for first, last in filter(None, map(e_range, entries)):
        yield from ((number, first.letter) for number in range(first.number, last.number + 1))
