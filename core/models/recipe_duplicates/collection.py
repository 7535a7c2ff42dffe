"""Group the duplicates in a collection of recipes: exact copies by hash, others by the model."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from core.models.recipe_duplicates.features import (
    AUTHOR,
    PHOTO,
    ParsedRecipe,
    author_key,
    text_features,
)
from core.models.recipe_duplicates.model import LIKELY_DIFFERENT, LIKELY_DUPLICATE, DuplicateModel
from core.models.recipe_duplicates.search import find_candidates, find_groups
from core.sources.recipes import Recipe

PROLIFIC = 10  # sharing an author is no evidence if the author has this many of the recipes


@dataclass(frozen=True, slots=True)
class Grouping:
    """The duplicates in a collection. Recipes are given by their positions in it."""

    groups: list[dict[int, float]]  # largest first; each maps a member to its lowest pair score
    pairs_scored: int
    unreadable: list[int]  # recipes that could be matched only word for word


def group_duplicates(
    recipes: Sequence[Recipe],
    model: DuplicateModel,
    photo_similarity: Callable[[Recipe, Recipe], float | None],
) -> Grouping:
    """Find the groups of duplicates.

    `photo_similarity` returns 0 to 1, or None without photos. It is called only for the pairs
    that the text leaves undecided.
    """
    copies = defaultdict(list)
    for at, recipe in enumerate(recipes):
        copies[content_key(recipe)].append(at)
    # One recipe stands for each set of exact copies. `places` holds the positions of the set.
    read = [
        (places, model.lexicon.parse(with_ingredient_list(recipes[places[0]])))
        for places in copies.values()
    ]
    places = [each for each, parsed in read if parsed.readable]
    readable = [parsed for _, parsed in read if parsed.readable]
    authors = [author_key(recipes[each[0]].author) for each in places]
    rare_authors = {
        author for author, count in Counter(authors).items() if author and count < PROLIFIC
    }
    scores: dict[tuple[int, int], float] = {}

    def score(one: int, other: int) -> float:
        if (pair := (min(one, other), max(one, other))) not in scores:
            features = text_features(model.lexicon, readable[one], readable[other])
            if LIKELY_DIFFERENT <= (scored := model.score(features)) < LIKELY_DUPLICATE:
                pictured = recipes[places[one][0]], recipes[places[other][0]]
                features[PHOTO] = photo_similarity(*pictured) or 0
                features[AUTHOR] = authors[one] in rare_authors and authors[one] == authors[other]
                scored = model.score(features)
            scores[pair] = (
                0 if why_not_comparable(readable[one], readable[other]) else float(scored)
            )
        return scores[pair]

    groups = [
        {at: scored for member, scored in group.items() for at in places[member]}
        for group in find_groups(len(readable), find_candidates(model.lexicon, readable), score)
    ]
    grouped = {at for group in groups for at in group}
    exact = (each for each in copies.values() if len(each) > 1 and each[0] not in grouped)
    groups += [dict.fromkeys(each, 1.0) for each in exact]
    groups.sort(key=lambda group: (-len(group), min(group)))
    unreadable = [each[0] for each, parsed in read if not parsed.readable]
    return Grouping(groups, len(scores), unreadable)


def with_ingredient_list(recipe: Recipe) -> Recipe:
    """If a recipe has no list, take the short lines before its first sentence as one."""
    if recipe.ingredients:
        return recipe
    lines = recipe.instructions.splitlines()
    short = tuple(takewhile(lambda line: len(line) < 80 and not line.endswith((".", "!")), lines))
    if len(short) < 2:
        return recipe
    return replace(recipe, ingredients=short, instructions="\n".join(lines[len(short) :]))


def content_key(recipe: Recipe) -> bytes:
    """Hash a recipe so that exact copies agree. The title counts only for an incomplete recipe."""
    whole = len(recipe.ingredients) >= 3 and recipe.instructions
    parts = ["" if whole else recipe.title, *sorted(recipe.ingredients), recipe.instructions]
    text = " ".join(" | ".join(parts).casefold().split())
    return hashlib.sha256(text.encode(errors="replace")).digest()


def why_not_comparable(first: ParsedRecipe, second: ParsedRecipe) -> str:
    """Return the reason why the pair cannot be scored, or "" if it can."""
    for parsed, which in ((first, "first"), (second, "second")):
        if not parsed.readable:
            return f"The {which} text has too few English cooking words to be read as a recipe."
    if not (first.listed and second.listed) and not (len(first.steps) and len(second.steps)):
        return "One recipe has only ingredients and the other only instructions."
    return ""
