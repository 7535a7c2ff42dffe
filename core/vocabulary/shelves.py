"""Shelves: categories of retail product, merged from those of USDA's Branded Foods.

The table is model-written. It keeps the thesis's names where they fit. USDA categories that are not
food (gardening) or are too vague (variety packs) are on no shelf.
"""

from dataclasses import dataclass

from core.vocabulary.tables import entries, phrase_key, read_table


@dataclass(frozen=True, slots=True)
class Shelf:
    """A category of product, and the broader group of shelves, or aisle, that it is in."""

    name: str
    aisle: str


_ROWS = read_table("shelves.csv")
SHELVES = tuple(Shelf(row["shelf"], row["aisle"]) for row in _ROWS)


def _index(column: str) -> dict[str, Shelf]:
    return {
        phrase_key(name): shelf
        for shelf, row in zip(SHELVES, _ROWS, strict=True)
        for name in (shelf.name, *entries(row[column]))
    }


_BY_CATEGORY = _index("usda_categories")
_BY_NAME = _index("synonyms")


def shelf_of_category(usda_category: str) -> Shelf | None:
    """Return the shelf of a USDA category, or None if the category is on no shelf."""
    return _BY_CATEGORY.get(phrase_key(usda_category))


def resolve_shelf(name: str) -> Shelf | None:
    """Return the shelf with this name or synonym, or None. Similar names do not match."""
    return _BY_NAME.get(phrase_key(name))
