"""The food branch of FoodEx2's reporting hierarchy: names, parents and raw commodities."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq

from core.models.common.stored_model import StoredModel
from core.vocabulary.foods import FOOD_COVERING, Food

FILE = "food_catalogue.parquet"


@dataclass(frozen=True, slots=True)
class FoodTerm:
    code: str  # such as "A003J"
    name: str  # such as "Rye flour"
    parent: str | None  # None for the root, "Food"
    raw: tuple[str, ...]  # the raw commodities (facet F27); a raw commodity's is itself
    pesticide_code: str | None  # of a raw commodity, its product in Regulation 396/2005: "0500070"
    forms: tuple[str, ...]


class FoodCatalogue(StoredModel):
    FILES = (FILE,)
    USES_VOCABULARY = False

    def __init__(self, terms: Iterable[FoodTerm]) -> None:
        self.terms = {term.code: term for term in terms}

    def ancestors(self, code: str) -> tuple[str, ...]:
        """The term's own code, then its parent's, and so on up to "Food"."""
        parent = self.terms[code].parent
        return (code, *self.ancestors(parent)) if parent else (code,)

    def lineage(self, code: str) -> tuple[str, ...]:
        """`ancestors` of the term and then of its raw commodities, each code once."""
        starts = (code, *self.terms[code].raw)
        return tuple(dict.fromkeys(each for start in starts for each in self.ancestors(start)))

    def food(self, code: str) -> Food:
        """The food that the term is counted under, which may be the remainder of a category."""
        return next(FOOD_COVERING[each] for each in self.ancestors(code) if each in FOOD_COVERING)

    def with_forms(self, code: str, forms: Collection[str]) -> str:
        """The term for a raw commodity in these forms, such as dried figs, or else `code`."""
        fitting = [term for term in self._derived.get(code, ()) if set(term.forms) <= set(forms)]
        best = max(fitting, key=lambda term: (len(term.forms), -len(term.name)), default=None)
        return best.code if best else code

    @cached_property
    def _derived(self) -> dict[str, list[FoodTerm]]:
        derived = defaultdict(list)
        for term in self.terms.values():
            if len(term.raw) == 1 and term.raw[0] != term.code and term.forms:
                derived[term.raw[0]].append(term)
        return derived

    def save(self, folder: Path) -> None:
        table = pa.Table.from_pylist([asdict(term) for term in self.terms.values()])
        pq.write_table(table, folder / FILE, compression="zstd")

    @classmethod
    def load(cls, folder: Path) -> Self:
        with pq.ParquetFile(folder / FILE) as file:
            columns = file.read(use_threads=False).to_pydict()
        return cls(
            FoodTerm(code, name, parent, tuple(raw), pesticide_code, tuple(forms))
            for code, name, parent, raw, pesticide_code, forms in zip(
                *columns.values(), strict=True
            )
        )
