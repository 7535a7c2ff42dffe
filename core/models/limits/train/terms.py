"""Reduce each FoodEx2 food to the tags that the scopes of limits ask about."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache
from pathlib import Path

import pyarrow.parquet as pq

from core.models.limits.profiles import TermFacts
from core.models.limits.train.tables import table_rows
from core.sources.foodex2 import FOOD_ROOT

# A heading over more terms than this says too little to list what its foods might be.
_BROADEST_HEADING = 100
# A heading with fewer raw commodities under it than this share stands for processed foods.
_LEAST_RAW_SHARE = 0.1
_INFUSIONS, _DRIED_HERBS = "06", "A016T"
_BEE_PRODUCTS, _HONEY = "1040000", "A033J"


class FoodTree:
    """FoodEx2's foods under both its exposure and its reporting hierarchy."""

    def __init__(self, data: Path) -> None:
        rows = pq.read_table(data / "knowledge" / "foodex2.parquet").to_pylist()
        self._all = {row["termCode"]: row for row in rows}
        self.ancestors = cache(self._ancestors)
        self.source_tags = cache(self._source_tags)
        self.codes = [
            code
            for code, row in self._all.items()
            if row["parent_expo"] or FOOD_ROOT in self.ancestors(code)
        ]
        self._under: dict[str, list[str]] = defaultdict(list)
        for code in self.codes:
            for ancestor in self.ancestors(code)[1:]:
                self._under[ancestor].append(code)
        self._listed = {
            code: (tuple(forms.split()), tuple(source))
            for codes, forms, *source in table_rows("term_forms")
            for code in codes.split(",")
        }

    def name(self, code: str) -> str:
        return self._all[code]["termExtendedName"]

    def facts(self, code: str, asked: Collection[str]) -> TermFacts:
        """The facts of one term, keeping only the tags in `asked`."""
        made_of, might_be_of = self.source_tags(code)
        sure = {*self.ancestors(code), *made_of}
        possible = set(might_be_of)
        under = self._under[code]
        if self._all[code]["termType"] == "g" and len(under) > _BROADEST_HEADING:
            under = []
        for each in under:
            possible.update(self.ancestors(each))
            if self._all[each]["termType"] in "rd":
                possible.update(self.source_tags(each)[0])
        return TermFacts(
            self.name(code),
            tuple(sorted(tag for tag in sure if tag in asked)),
            tuple(sorted(tag for tag in possible - sure if tag in asked)),
            self._forms(code),
            self._all_sources(code),
            self._product(code),
        )

    def _ancestors(self, code: str) -> tuple[str, ...]:
        """The code itself and those above it, nearest first."""
        found = [code]
        for column in ("parent_expo", "parent_report"):
            parent = self._all[code][column]
            while parent in self._all:
                found.append(parent)
                parent = self._all[parent][column]
        return tuple(dict.fromkeys(found))

    def _listing(self, code: str) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
        return next((self._listed[a] for a in self.ancestors(code) if a in self._listed), None)

    def _forms(self, code: str) -> tuple[str, ...]:
        kind, listing = self._all[code]["termType"], self._listing(code)
        if listing:
            return listing[0]
        if kind == "r":
            return ()
        raw = [self._all[each]["termType"] == "r" for each in self._under[code]]
        if kind == "g" and raw and sum(raw) >= _LEAST_RAW_SHARE * len(raw):
            return () if all(raw) else ("unspecified",)
        return ("processed",)

    def _sources(self, code: str) -> tuple[str, ...]:
        """What a food is made from: its raw commodities (F27), or else its ingredients (F04)."""
        row = self._all[code]
        if row["termType"] == "r":
            return ()
        if code in self._listed and self._listed[code][1]:
            return self._listed[code][1]
        facets = (row["allFacets"] or "").partition("#")[2].split("$")
        for group in ("F27", "F04"):
            if found := tuple(f[4:] for f in facets if f.startswith(group) and f[4:] != code):
                return found
        listing = self._listing(code)
        return listing[1] if listing else ()

    def _all_sources(self, code: str) -> tuple[str, ...]:
        found = list(self._sources(code))
        for source in found:
            found += [each for each in self._sources(source) if each not in found]
        return tuple(found)

    def _own_product(self, code: str) -> str:
        row = self._all[code]
        product = (row["matrixCode"] or "")[1:8]
        # FoodEx2 files some dried herbs under infusions or spices; the law has them as herbs.
        derived = row["termType"] != "r" and not product.startswith(_INFUSIONS)
        herb = _DRIED_HERBS in self.ancestors(code)
        # Regulation 396/2005, Annex I, sets no level for bee products other than honey.
        not_honey = product == _BEE_PRODUCTS and _HONEY not in self.ancestors(code)
        return "" if derived or herb or not_honey or not product.isdigit() else product

    def _product(self, code: str) -> str:
        products = {self._product(each) for each in self._sources(code)}
        return self._own_product(code) or (products.pop() if len(products) == 1 else "")

    def _source_tags(self, code: str) -> tuple[frozenset[str], frozenset[str]]:
        """The tags of source that surely hold for a term, and those that may."""
        product = self._own_product(code)
        sure = {f"of:{each}" for each in self.ancestors(code)}
        sure |= {f"P{product[:length]}" for length in range(2, len(product) + 1)}
        matrix_codes = (self._all[each]["matrixCode"] for each in self.ancestors(code))
        if f"P{product}-000" in matrix_codes:
            sure.add("main")
        possible: set[str] = set()
        if sources := self._sources(code):
            sure |= frozenset.intersection(*(self.source_tags(each)[0] for each in sources))
        for source in sources:
            possible.update(*self.source_tags(source))
            for each in self._under[source]:
                if self._all[each]["termType"] == "r":
                    possible |= self.source_tags(each)[0]
        return frozenset(sure), frozenset(possible)
