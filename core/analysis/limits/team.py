"""The limits that a team has imported, which come before the shipped copy of the law."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache, cached_property

from core.analysis.limits.answer import FoodItem
from core.analysis.limits.identity import AnalyteIndex, Relation, identity
from core.analysis.limits.law import Law
from core.analysis.suppliers.matching import supplier_key
from core.models.limits.analytes import Analyte, analyte_of
from core.models.limits.limit import Limit
from core.sources.limits.entries import ResidueLevel, Specification
from core.vocabulary.foods import FOOD_BY_ID
from core.vocabulary.tables import words
from core.vocabulary.units import read_unit
from core.workspace.limits.store import LimitImport, LimitStore

_KEEPING = frozenset({"fresh", "raw", "frozen", "pasteurised"})  # these leave a food the same food
_AS_SULPHUR_DIOXIDE = "sulphites", "sulphur dioxide"  # one test, which labs call by either name
_Stored = tuple[Specification, LimitImport]


def text_key(text: str) -> str:
    """The same for a name, code or supplier in any letter case, spacing or accents."""
    return "".join(words(text)) or text


def company_key(supplier: str) -> str:
    """The same for "Acme Pvt. Ltd." and "ACME", as results are matched to a list's suppliers."""
    return text_key(supplier_key(supplier))


def subject_key(specification: Specification) -> tuple[str, str, str]:
    """What a specification is for: an item code, a food in its forms, or a material's name."""
    if specification.code:
        return "code", _code_key(specification.code), ""
    if specification.food:
        return "food", specification.food, "|".join(specification.forms)
    return "name", text_key(specification.material), ""


class TeamLimits:
    """The standing imports, as they were when each kind was first asked for."""

    def __init__(self, store: LimitStore, law: Law) -> None:
        self._store, self._law = store, law
        self.levels = cache(self._levels)
        self._index = cache(self._index_of)

    @cached_property
    def _by_subject(self) -> dict[tuple[str, str], list[_Stored]]:
        found = defaultdict(list)
        for stored in self._store.specifications():
            specification = stored[0]
            found[subject_key(specification)[:2]].append(stored)
            if specification.material and (specification.code or specification.food):
                found["name", text_key(specification.material)].append(stored)
            if specification.code and specification.food:
                found["item of", specification.food].append(stored)
        return dict(found)

    def names(self, substance: str) -> bool:
        return bool(self._definitions.find(substance)) or (
            identity(substance, self._law.substances) in self._substances
        )

    @cached_property
    def _substances(self) -> set[str]:
        names = {each.substance for stored in self._by_subject.values() for each, _ in stored}
        return {identity(name, self._law.substances) for name in names}

    def specified(self, substance: str, item: FoodItem) -> list[Limit]:
        """The specifications for a substance, for a sum that includes it or for a part of it."""
        if not self._by_subject or not (limits := self.specifications(item)):
            return []
        return [
            _related(limit, relation) for limit, relation in self._index(limits).find(substance)
        ]

    def specified_for_items(self, substance: str, item: FoodItem) -> list[Limit]:
        """The specifications of the item codes that are this food, the latest for each code."""
        stored, latest = self._by_subject.get(("item of", item.food or ""), []), {}
        for each, source in sorted(stored, key=lambda pair: pair[1].id):
            if company_key(each.supplier) in ("", company_key(item.supplier)):
                key = subject_key(each), identity(each.substance, self._law.substances)
                latest[key] = _limit(each, source)
        found = self._index(tuple(latest.values())).find(substance) if latest else []
        return [_related(limit, relation) for limit, relation in found]

    def specifications(self, item: FoodItem) -> tuple[Limit, ...]:
        """For each substance, the item's most specific specification, and of those the latest.

        An item code is more specific than a material's name, and that than a food. Within each,
        one for the item's supplier comes first.
        """
        code = _code_key(item.code)
        subjects = ("food", item.food or ""), ("name", text_key(item.material)), ("code", code)
        best: dict[str, tuple[tuple[int, bool, int], _Stored]] = {}
        for subject in subjects if self._by_subject else ():
            for specification, source in self._by_subject.get(subject, ()):
                kind, key, _ = subject_key(specification)
                supplier = company_key(specification.supplier)
                if (
                    supplier not in ("", company_key(item.supplier))
                    or (kind == "code" and code not in ("", key))
                    or (subject[0] == "food" and not self._is_food_of(specification, item))
                ):
                    continue
                rank = ("food", "name", "code").index(kind), bool(supplier), source.id
                substance = identity(specification.substance, self._law.substances)
                if substance not in best or rank > best[substance][0]:
                    best[substance] = rank, (specification, source)
        return tuple(_limit(*stored) for _, stored in best.values())

    def _is_food_of(self, specification: Specification, item: FoodItem) -> bool:
        """One for cinnamon holds for ground cinnamon, but one for apple not for dried apple."""
        food = FOOD_BY_ID.get(item.food or "")
        forms = {*item.forms, *(food.forms if food else ())}
        if item.in_blend or not forms >= set(specification.forms):
            return False
        covered = self._law.covered(item)
        unprocessed = covered and covered.profile.residue_tag in covered.profile.sure
        return bool(unprocessed) or forms - set(specification.forms) <= _KEEPING

    def _index_of(self, limits: tuple[Limit, ...]) -> AnalyteIndex[Limit]:
        return AnalyteIndex(((self._analyte(x.substance), x) for x in limits), self._law.substances)

    def _analyte(self, name: str) -> Analyte:
        """A specification covers the parts that the law gives its sum, and a genus its species."""
        same = (each.analyte for each, how in self._law.provisions.find(name) if how == "same")
        parts = dict.fromkeys(part for analyte in same for part in analyte.parts)
        known = self._law.substances.resolve(name)
        if known and known.name.isalpha() and known.name.istitle():
            parts[f"{known.name} *"] = None
        is_sulphite = known and known.name in _AS_SULPHUR_DIOXIDE
        return Analyte(name, _AS_SULPHUR_DIOXIDE if is_sulphite else (name,), tuple(parts))

    @cached_property
    def _definitions(self) -> AnalyteIndex[tuple[int, LimitImport]]:
        stored = self._store.definitions()
        entries = ((analyte_of(text), (number, source)) for number, text, source in stored)
        return AnalyteIndex(entries, self._law.substances)

    def _levels(
        self, substance: str
    ) -> dict[str, list[tuple[ResidueLevel, Relation, LimitImport]]]:
        """By product code, a pesticide's levels in the latest import that has any for it."""
        found: dict[str, list[tuple[ResidueLevel, Relation, LimitImport]]] = {}
        entries = self._definitions.find(substance)
        for (number, source), relation in sorted(entries, key=lambda each: each[0][0]):
            for level in self._store.levels([number]):
                kept = [each for each in found.get(level.product, ()) if each[2] == source]
                found[level.product] = [*kept, (level, relation, source)]
        return found


def _code_key(code: str) -> str:
    """Equal in any letter case or spacing, and for 10013 exported from a table as 10013.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", "".join(code.casefold().split()))


def _limit(specification: Specification, source: LimitImport) -> Limit:
    names = dict.fromkeys(filter(None, (specification.code, specification.material)))
    supplier = f" from {specification.supplier}" if specification.supplier else ""
    unit = read_unit(specification.unit)
    return Limit(
        specification.substance,
        specification.value,
        specification.unit,
        " ".join(names) + supplier,
        "Team specification",
        source.name,
        source.as_of,
        "specification",
        basis=unit.basis if unit else "",
    )


def _related(limit: Limit, relation: Relation) -> Limit:
    return replace(limit, is_sum=relation == "sum", is_part=relation == "part")
