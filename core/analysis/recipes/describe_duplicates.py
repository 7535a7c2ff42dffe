"""Answers about duplicate recipes in plain words, the same on a page and in a terminal."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

import pandas as pd

from core.analysis.recipes.differences import plain
from core.analysis.recipes.duplicates import Comparison, Duplicates, GroupMember
from core.models.recipe_duplicates.collection import content_key
from core.models.recipe_duplicates.model import LIKELY_DIFFERENT, LIKELY_DUPLICATE
from core.sources.recipes import Recipe
from core.wording import counted, listed

DOUBTFUL = "doubtful: check"
MEANING = (
    "Duplicates make the same dish: the same main ingredients, in about the same proportions, by "
    "the same method. A score is a prediction from 0 to 1, and not a finding of plagiarism."
)


def name_of(recipe: Recipe) -> str:
    """Return the recipe's title, or "Untitled"."""
    return recipe.title or "Untitled"


def verdict(comparison: Comparison) -> str:
    """Return a sentence that gives the comparison's outcome."""
    if comparison.score is None:
        return comparison.reason
    if comparison.word_for_word:
        return "Duplicates: the ingredients and instructions are the same, word for word."
    if comparison.duplicate:
        said = (
            "duplicates"
            if comparison.score >= LIKELY_DUPLICATE
            else "probably duplicates, but check"
        )
    else:
        said = (
            "probably different, but check"
            if comparison.score >= LIKELY_DIFFERENT
            else "different recipes"
        )
    return f"Predicted: {said} (score {comparison.score:.2f})."


def similarities(comparison: Comparison) -> dict[str, float | None]:
    """Return the four similarities by their display names."""
    return {name.capitalize(): value for name, value in asdict(comparison.similarities).items()}


def changes(comparison: Comparison) -> str:
    """Return a sentence that counts the ingredient lines by how they differ."""
    kinds = Counter(each.change for each in comparison.differences if each.part == "ingredient")
    parts = {
        "alike": kinds["same"] + kinds["wording"],
        "scaled by one factor": kinds["scaled"],
        "in another amount": kinds["amount"],
        "only in the first": kinds["only first"],
        "only in the second": kinds["only second"],
    }
    said = [f"{count:,} {how}" for how, count in parts.items() if count]
    return f"Ingredient lines: {listed(said)}." if said else "Neither recipe lists its ingredients."


def headline(found: Duplicates) -> str:
    """Return a sentence or two that sum up a search."""
    among = f"among {counted(found.recipes, 'recipe')}"
    if not found.groups:
        return f"Predicted: no duplicates {among}."
    groups = f"Predicted: {counted(len(found.groups), 'group')} of duplicates {among}."
    if not (doubtful := found.doubtful):
        return f"{groups} Keeping one of each would remove {found.surplus:,}."
    check = f"{groups} {len(doubtful):,} {'is' if len(doubtful) == 1 else 'are'} doubtful"
    if not (sure := found.surplus - sum(len(group) - 1 for group in doubtful)):
        return f"{check}: read the recipes before you remove any."
    return f"{check}, to be read first. Keeping one of each of the others would remove {sure:,}."


def group_verdict(group: Sequence[GroupMember]) -> str:
    """Return "exact copies", "duplicates" or `DOUBTFUL`."""
    if any(each.doubtful for each in group):
        return DOUBTFUL
    is_exact = len({content_key(each.recipe) for each in group}) == 1
    return "exact copies" if is_exact else "duplicates"


def group_table(found: Duplicates) -> pd.DataFrame:
    """Return one row for each recipe that is in a group."""
    verdicts = map(group_verdict, found.groups)
    rows = [
        (number, recipe.source, recipe.row, recipe.title, recipe.author, round(score, 2), said)
        for number, (group, said) in enumerate(zip(found.groups, verdicts, strict=True), start=1)
        for recipe, score in ((each.recipe, each.score) for each in group)
    ]
    columns = ["Group", "File", "Row", "Title", "Author", "Predicted score", "Verdict"]
    return pd.DataFrame(rows, columns=columns)


def difference_table(comparison: Comparison) -> pd.DataFrame:
    """Return one row for each part of the two recipes, side by side."""
    rows = [
        (each.part, each.change, plain(each.first), plain(each.second))
        for each in comparison.differences
    ]
    return pd.DataFrame(rows, columns=["Part", "Change", "First", "Second"])
