"""Model-labelled names, for calibrating and for testing the reader.

A file has the columns source, name, label and forms. A name from RASFF or the FDA is given by its
hash, and is found again in the data. A label lists every acceptable reading between "|"; a blend
joins food ids with "+"; and "?" means that the name alone does not say what it is.
"""

import csv
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq

from core.models.food_reader.lexicon import NOT_FOOD, UNKNOWN

_HASHED_COLUMNS = {
    "incidents/rasff.parquet": "product",
    "recalls/fda_recalls.parquet": "Product Description",
    "recalls/fda_import_refusals_in_vn_ec.parquet": "PRDCT_CODE_DESC_TEXT",
}
_WRITTEN = "purchasing"


@dataclass(frozen=True, slots=True)
class LabelledName:
    source: str
    text: str
    readings: frozenset[frozenset[str]]
    forms: frozenset[str]

    @property
    def unknowable(self) -> bool:
        return frozenset([UNKNOWN]) in self.readings

    def accepts(self, labels: Iterable[str]) -> bool:
        """Whether these food ids, or "packaging" or "other", are a right reading."""
        given = frozenset(labels)
        return given in self.readings or (self.unknowable and given == {NOT_FOOD})


def name_hash(text: str) -> str:
    return hashlib.sha256(" ".join(text.casefold().split()).encode()).hexdigest()[:12]


def read_labelled_names(path: Path, data: Path) -> list[LabelledName]:
    """The names of a file, without any whose hash the folder `data` lacks."""
    texts = {
        name_hash(text): text
        for file, column in _HASHED_COLUMNS.items()
        if (data / file).exists()
        for text in pq.read_table(data / file, columns=[column])[column].drop_null().to_pylist()
    }
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [
        LabelledName(
            row["source"],
            row["name"] if row["source"] == _WRITTEN else texts[row["name"]],
            frozenset(frozenset(each.split("+")) for each in row["label"].split("|")),
            frozenset(row["forms"].split()),
        )
        for row in rows
        if row["source"] == _WRITTEN or row["name"] in texts
    ]
