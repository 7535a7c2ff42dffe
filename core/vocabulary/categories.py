"""RASFF's product categories under their current names, and the scope of each."""

from typing import Literal, cast

from core.vocabulary.tables import entries, phrase_key, read_table

Scope = Literal["food", "feed", "food contact", "other"]

_ROWS = read_table("categories.csv")
SCOPE_OF_CATEGORY = {row["category"]: cast(Scope, row["scope"]) for row in _ROWS}
CATEGORIES = tuple(name for name, scope in SCOPE_OF_CATEGORY.items() if scope == "food")
_CURRENT = {
    phrase_key(name): row["category"]
    for row in _ROWS
    for name in (row["category"], *entries(row["former_names"]))
}


def current_category(name: str) -> str | None:
    """The current name of any RASFF product category, whether of food, feed or packaging."""
    return _CURRENT.get(phrase_key(name).removesuffix("obsolete"))
