"""Learn the origins of names from product labels. This runs in training.

Labels say which bought foods hold an animal, as marshmallows do, and which only sound so, as hot
dog buns do.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import pyarrow.parquet as pq

from core.models.recipe_classes.ingredient_names import (
    NEVER_VEGETARIAN,
    NOT_ALWAYS_VEGETARIAN,
    PLANTS,
    USUALLY_DAIRY,
    IngredientNames,
    NameOrigin,
    OriginKind,
    Origins,
    name_stems,
)

_MIN_PRODUCTS, _MIN_TO_ADD = (
    3,
    5,
)  # products with one name: to clear an animal's name, or to add one
_STAPLE = 10  # vegetarian recipes
_NEVER, _OFTEN, _USUALLY, _ALWAYS = 0.1, 0.4, 0.6, 0.9  # shares of the products with one name
_JOINING = frozenset({"and", "with", "in", "on", "for"})
_ITEM_END = re.compile(r"[,.:;()\[\]]")


def read_products(data: Path) -> Iterator[tuple[str, str]]:
    """Yield the name and ingredient statement of each product whose name has no comma."""
    columns = ["description", "ingredients"]
    table = pq.read_table(data / "labels" / "usda_branded.parquet", columns=columns).drop_null()
    products = dict(zip(*table.to_pydict().values(), strict=True))
    return ((name, statement) for name, statement in products.items() if "," not in name)


def label_names(
    names: IngredientNames, products: Iterable[tuple[str, str]], uses: Counter[str]
) -> Origins:
    """Judge the last one to three words of products' names by what those products list.

    `uses` counts the vegetarian recipes that list each name.
    """

    @cache
    def kinds_in(item: str) -> set[str]:
        origins = (each.origin for each in names.match(name_stems(item)))
        kinds: set[str] = {x.kind for x in origins if x and not (x.ambiguous or x.rare)}
        return kinds if kinds.isdisjoint(NEVER_VEGETARIAN) else {*kinds, "animal"}

    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, statement in products:
        kinds = {"products"}.union(*map(kinds_in, _ITEM_END.split(statement)))
        text = name_stems(name)
        for start in range(max(len(text) - 3, 0), len(text)):
            counts[" ".join(text[start:])].update(kinds)
        if len(text) > 1 and "animal" in kinds_in(text[-2]):
            counts[text[-1]]["after an animal"] += 1
    common = (name for name, each in counts.items() if each["products"] >= _MIN_PRODUCTS)
    judged = ((name, _judged(names, name.split(), counts[name], uses[name])) for name in common)
    return {name: origin for name, origin in judged if origin}


def _judged(
    names: IngredientNames, name: Sequence[str], counts: Counter[str], uses: int
) -> NameOrigin | None:
    """Return a product name's origin, or None if its words already tell it."""
    products = counts["products"]
    animal, dairy = counts["animal"] / products, counts["dairy"] / products
    *before, last = matches = list(names.match(name))
    kinds = {each.kind for each in matches}
    is_part = (
        counts["after an animal"] >= _USUALLY * products
    )  # such as "wing", "jerky" and "cutlet"
    if not before and last.origin and (last.kind, last.origin.names) == ("meat", "species"):
        return last.origin._replace(names="shape") if is_part and products >= _MIN_TO_ADD else None
    if (before and not _JOINING.isdisjoint(name)) or last.kind in NOT_ALWAYS_VEGETARIAN:
        return None
    meatless = USUALLY_DAIRY if dairy >= _USUALLY else NameOrigin("plant")
    if not kinds.isdisjoint(NEVER_VEGETARIAN):
        if last.kind not in PLANTS or before[0].kind not in NEVER_VEGETARIAN or animal >= _OFTEN:
            return None
        return meatless if animal <= _NEVER else NameOrigin("often")
    if products < _MIN_TO_ADD:
        return None
    if not before and not last.origin:
        if animal >= _ALWAYS or (is_part and animal >= _USUALLY):
            kind: OriginKind = "fish" if counts["fish"] > counts["meat"] else "meat"
            return NameOrigin(kind, "shape", rare=True)
        return meatless if animal <= _NEVER else None
    if last.origin != NameOrigin("plant", "product"):
        return None
    if animal >= (_USUALLY if uses else _OFTEN) and uses < _STAPLE:
        return NameOrigin("often", "product", ambiguous_in_method=True)
    return meatless if dairy >= _USUALLY and "dairy" not in kinds else None
