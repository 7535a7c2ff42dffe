"""Match the names in the law with the substance that someone asks about, by identity."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, Literal, TypeVar

from core.models.limits.analytes import Analyte
from core.vocabulary.names import name_key
from core.vocabulary.substances import Substances

Entry = TypeVar("Entry")
Relation = Literal["same", "sum", "part"]
"""What is limited is the substance itself, a sum that includes it, or only a part of it."""


def identity(name: str, substances: Substances) -> str:
    """One key for all the names of a substance, whether or not the vocabulary has it."""
    substance = substances.resolve(name)
    return name_key(substance.name if substance else name)


class AnalyteIndex(Generic[Entry]):
    """Finds the entries whose analyte is a substance, includes it or is a part of it."""

    def __init__(self, entries: Iterable[tuple[Analyte, Entry]], substances: Substances) -> None:
        self._substances = substances
        by_analyte: dict[Analyte, list[Entry]] = defaultdict(list)
        for analyte, entry in entries:
            by_analyte[analyte].append(entry)
        self._found: dict[str, list[tuple[Entry, Relation]]] = defaultdict(list)
        for analyte, grouped in by_analyte.items():
            relations: dict[str, Relation] = {}
            relations |= dict.fromkeys(map(self._key, analyte.wholes), "part")
            relations |= dict.fromkeys(map(self._key, analyte.parts), "sum")
            relations |= dict.fromkeys(map(self._key, analyte.names), "same")
            for key, relation in relations.items():
                self._found[key] += [(entry, relation) for entry in grouped]

    def find(self, name: str) -> list[tuple[Entry, Relation]]:
        """The entries for a substance's id or name."""
        substance = self._substances.resolve(name)
        genus, _, species = (substance.name if substance else name).strip().partition(" ")
        of_genus = self._found.get(f"{genus.lower()} *", []) if species else []
        return [*self._found.get(identity(name, self._substances), ()), *of_genus]

    def _key(self, name: str) -> str:
        return name.lower() if name.endswith(" *") else identity(name, self._substances)
