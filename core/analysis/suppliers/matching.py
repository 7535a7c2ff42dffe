"""Which rows of a list of materials a result belongs to.

A result goes to the rows that fit it most exactly: by item code, then by name, then by food and
form. It must not contradict a row's supplier or origin. If it fits no row that well, it goes to
the nearest rows as "unstated", so that a breach is never lost to a loose description.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple

from core.analysis.food.origins import read_origins, says_nothing
from core.analysis.limits.answer import FoodItem
from core.analysis.observations.tested_food import broader_foods
from core.vocabulary.foods import FOOD_BY_ID
from core.vocabulary.tables import words

Match = Literal["own", "unstated", "other"]
"""own: this material, from this supplier and origin. unstated: it may be, but the result leaves
its supplier or form open. other: the same food from another supplier or origin, or another item."""

_COMPANY_FORM = re.compile(
    r"(?: (?:ltd|limited|plc|inc|llc|co|corp|gmbh|ag|kg|s ?a|sas|sarl|srl|spa|b ?v|n ?v|pvt))+$"
)


@dataclass(frozen=True, slots=True)
class SuppliedMaterial:
    """A row of a list, as it was read."""

    name: str
    code: str = ""
    supplier: str = ""
    origins: tuple[str, ...] = ()  # countries
    foods: tuple[str, ...] = ()  # ids
    forms: tuple[str, ...] = ()


class _Identity(NamedTuple):
    code: str
    name: str
    supplier: str
    origins: frozenset[str]
    food: str | None
    forms: frozenset[str]


class _ItemFit(IntEnum):
    NONE = 0
    LOOSE = 1  # one of the two is a broader food, or leaves out a form
    FOOD = 2
    NAME = 3
    CODE = 4


def supplier_key(name: str) -> str:
    """Equal for "Acme Ltd." and "ACME". Empty if no supplier is stated."""
    if says_nothing(name):
        return ""
    return _COMPANY_FORM.sub("", " ".join(re.findall(r"\w+", name.casefold())))


class MaterialMatcher:
    """Finds the rows of one list that a result bears on."""

    def __init__(self, materials: Sequence[SuppliedMaterial]) -> None:
        self._rows = [_of_material(each) for each in materials]
        self._index: dict[tuple[str, str], list[int]] = defaultdict(list)
        for at, (row, material) in enumerate(zip(self._rows, materials, strict=True)):
            keys = {("code", row.code), ("name", row.name)}
            keys |= {("food", food) for food in material.foods}
            keys |= {("under", each) for food in material.foods for each in broader_foods(food)}
            for key in keys:
                if key[1]:
                    self._index[key].append(at)

    def matches(self, item: FoodItem, origin: str) -> dict[int, Match]:
        """For a result in `item` from `origin`, the match of each related row, by position."""
        code = _code_key(item.code)
        if not code and ("code", _code_key(item.material)) in self._index:
            code = _code_key(item.material)  # the result names its material by its item code
        result = _Identity(
            code,
            _name_key(item.material),
            supplier_key(item.supplier),
            frozenset(read_origins(origin).countries),
            item.food,
            frozenset(item.forms),
        )
        keys = [("code", result.code), ("name", result.name)]
        if item.food:
            keys += [("under", item.food), *(("food", each) for each in broader_foods(item.food))]
        related = {at: self._rows[at] for key in keys for at in self._index.get(key, ())}
        fits = {
            at: fit
            for at, row in related.items()
            if not (row.supplier and result.supplier and row.supplier != result.supplier)
            and (fit := _item_fit(result, row))
        }
        same_origin = {at: fit for at, fit in fits.items() if _share_origin(result, related[at])}
        if not same_origin:  # the supplier may since have changed its source
            fits = {
                at: fit
                for at, fit in fits.items()
                if fit == _ItemFit.CODE or (result.supplier and related[at].supplier)
            }
        candidates = same_origin or fits
        best = max(candidates.values(), default=_ItemFit.NONE)
        chosen = {at: related[at] for at, fit in candidates.items() if fit == best}
        found: dict[int, Match] = dict.fromkeys(related, "other")
        settled = bool(same_origin) and best > _ItemFit.LOOSE
        if not result.origins and len({row.origins for row in chosen.values()}) > 1:
            settled = False
        if best == _ItemFit.FOOD and len({row.name for row in chosen.values()}) > 1:
            settled = False  # it is of one of these items, and does not say which
        only_source = best == _ItemFit.CODE and len({row.supplier for row in chosen.values()}) == 1
        for at, row in chosen.items():
            same_supplier = bool(result.supplier) or not row.supplier or only_source
            found[at] = "own" if settled and same_supplier else "unstated"
        return found


def _of_material(material: SuppliedMaterial) -> _Identity:
    food = material.foods[0] if len(material.foods) == 1 else None
    implied = FOOD_BY_ID[food].forms if food in FOOD_BY_ID and food else ()
    return _Identity(
        _code_key(material.code),
        _name_key(material.name),
        supplier_key(material.supplier),
        frozenset(material.origins),
        food,
        frozenset([*material.forms, *implied]),
    )


def _code_key(code: str) -> str:
    return "" if says_nothing(code) else "".join(code.casefold().split())


def _name_key(name: str) -> str:
    return " ".join(words(name)) or name.casefold().strip()


def _share_origin(result: _Identity, row: _Identity) -> bool:
    return not (result.origins and row.origins) or not result.origins.isdisjoint(row.origins)


def _item_fit(result: _Identity, row: _Identity) -> _ItemFit:
    if row.code and row.code == result.code:
        return _ItemFit.CODE
    fit, thawed = _ItemFit.NONE, row.forms - {"frozen"}  # labs seldom say that it came frozen
    if result.name and result.name == row.name:
        fit = _ItemFit.NAME
    elif result.food and result.food == row.food and result.forms in (row.forms, thawed):
        fit = _ItemFit.FOOD
    elif _describes(result, row) or _describes(row, result):
        fit = _ItemFit.LOOSE
    return min(fit, _ItemFit.LOOSE) if row.code and result.code else fit


def _describes(broad: _Identity, exact: _Identity) -> bool:
    """Whether `broad` could be a shorter description of `exact`, as cocoa is of cocoa powder."""
    return (
        bool(exact.food and broad.food in broader_foods(exact.food)) and broad.forms <= exact.forms
    )
