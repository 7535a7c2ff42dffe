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
_RENAMED_HAZARD_CATEGORIES = {
    "biocontaminants": "biological contaminants",
    "biological contaminants (other)": "biological contaminants",
    "biotoxins (other)": "natural toxins (other)",
    "chemical contaminants (other)": "chemical contamination (other)",
    "genetically modified food or feed": "genetically modified",
    "gmo / novel food": "",
    "metals": "heavy metals",
    "microbial contaminants (other)": "",
    "n/a": "",
    "not determined / other": "not determined (other)",
}


def current_category(name: str) -> str | None:
    """The current name of any RASFF product category, whether of food, feed or packaging."""
    return _CURRENT.get(phrase_key(name).removesuffix("obsolete"))


def current_hazard_category(name: str) -> str | None:
    """The current name of a RASFF hazard category; None for a blank or one since split up."""
    name = name.strip().lower()
    return _RENAMED_HAZARD_CATEGORIES.get(name, name) or None
