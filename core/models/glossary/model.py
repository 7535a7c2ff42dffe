"""The classes that public taxonomies give to a name with no record. This is not in the thesis.

The encoder makes little of "isocycloseram", but it does know "acaricide, insecticide".
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq

from core.models.common.stored_model import StoredModel
from core.vocabulary.names import name_key

FILE = "glossary.parquet"
SHORTEST_NAME = 5  # a shorter entry is an abbreviation, and its first class spells it out


@dataclass(frozen=True)
class Glossary(StoredModel):
    """A look-up from a name to its parent classes."""

    FILES = (FILE,)
    USES_VOCABULARY = False

    entries: dict[str, str]  # name key -> its classes, joined by "; "

    def classes(self, name: str) -> tuple[str, ...]:
        """Return the parent classes of exactly this name, or none if no taxonomy has it."""
        found = self.entries.get(name_key(name))
        return tuple(found.split("; ")) if found else ()

    def reading(self, name: str) -> tuple[str, ...]:
        """Return the texts to encode for a name: the name, then its classes if it has any.

        An abbreviation is spelt out. The classes are worded like ChEBI's lists of roles, which the
        models were trained on.
        """
        classes = self.classes(name)
        if classes and len(name) < SHORTEST_NAME:
            name, classes = classes[0], classes[1:]
        return (name, f"{name}. Classes: {', '.join(classes)}") if classes else (name,)

    def save(self, folder: Path) -> None:
        keys, classes = zip(*sorted(self.entries.items()), strict=True)
        table = pa.table({"key": keys, "classes": classes})
        pq.write_table(table, folder / FILE, compression="zstd")

    @classmethod
    def load(cls, folder: Path) -> Self:
        with pq.ParquetFile(folder / FILE) as file:
            columns = file.read().to_pydict()
        return cls(dict(zip(columns["key"], columns["classes"], strict=True)))
