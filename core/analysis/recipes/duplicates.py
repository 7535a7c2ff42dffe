"""Whether two recipes are one, and which recipes of a collection are."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from core.analysis.recipes.differences import Difference, differences
from core.analysis.recipes.photos import PhotoCollection
from core.analysis.substance.describe_substance import counted
from core.models.checkpoints import Checkpoints
from core.models.recipe_duplicates.features import (
    AUTHOR,
    INGREDIENTS,
    INSTRUCTIONS,
    PHOTO,
    Profile,
    author_key,
    text_features,
)
from core.models.recipe_duplicates.model import DOUBT, SURE, THRESHOLD, DuplicateModel
from core.models.recipe_duplicates.search import find_candidates, find_groups
from core.sources.photos import Photos
from core.sources.recipes import Recipe

PROLIFIC = 10  # the author of this many recipes of a collection is no evidence about any two


@dataclass(frozen=True, slots=True)
class Similarities:
    """The paper's four, from 0 to 1. None where either recipe lacks that part."""

    instructions: float | None
    ingredients: float | None
    photo: float | None
    author: float | None


@dataclass(frozen=True, slots=True)
class Comparison:
    score: float | None  # from 0 to 1; None for an abstention
    reason: str  # for an abstention
    word_for_word: bool
    similarities: Similarities
    differences: tuple[Difference, ...]
    notes: tuple[str, ...]

    @property
    def duplicate(self) -> bool | None:
        return None if self.score is None else self.score >= THRESHOLD


@dataclass(frozen=True, slots=True)
class GroupMember:
    recipe: Recipe
    score: float  # the lowest against the members that it was checked with


@dataclass(frozen=True, slots=True)
class Duplicates:
    recipes: int
    groups: tuple[tuple[GroupMember, ...], ...]  # the largest first; members in the order given
    pairs_scored: int
    notes: tuple[str, ...]

    @property
    def surplus(self) -> int:
        """How many recipes would go if one of each group were kept."""
        return sum(len(group) - 1 for group in self.groups)


def compare_recipes(
    first: Recipe, second: Recipe, models: Checkpoints, photos: Photos | None = None
) -> Comparison:
    model = models.model(DuplicateModel.load)
    first, second = _with_list(first), _with_list(second)
    one, other = _profile(model, first), _profile(model, second)
    album = PhotoCollection([first, second], photos)
    photo = album.similarity(first, second)
    authors = author_key(first.author), author_key(second.author)
    features = text_features(model.lexicon, one, other)
    features[PHOTO], features[AUTHOR] = photo or 0, all(authors) and authors[0] == authors[1]
    similarities = Similarities(
        float(features[INSTRUCTIONS]) if len(one.steps) and len(other.steps) else None,
        float(features[INGREDIENTS]) if one.listed and other.listed else None,
        photo,
        float(features[AUTHOR]) if all(authors) else None,
    )
    identical = _content_key(first) == _content_key(second)
    reason = "" if identical else _why_not(one, other)
    score = 1.0 if identical else None if reason else float(model.score(features))
    marked = differences(first, second, model.lexicon)
    return Comparison(score, reason, identical, similarities, marked, tuple(album.notes))


def find_duplicates(
    recipes: Sequence[Recipe], models: Checkpoints, photos: Photos | None = None
) -> Duplicates:
    return search(recipes, models.model(DuplicateModel.load), photos)


def search(recipes: Sequence[Recipe], model: DuplicateModel, photos: Photos | None) -> Duplicates:
    album = PhotoCollection(recipes, photos)
    copies = defaultdict(list)
    for at, recipe in enumerate(recipes):
        copies[_content_key(recipe)].append(at)
    read = [(places, _profile(model, _with_list(recipes[places[0]]))) for places in copies.values()]
    places = [each for each, profile in read if profile.readable]
    profiles = [profile for _, profile in read if profile.readable]
    authors = [author_key(recipes[each[0]].author) for each in places]
    telling = {author for author, count in Counter(authors).items() if author and count < PROLIFIC}
    scores: dict[tuple[int, int], float] = {}

    def score(one: int, other: int) -> float:
        if (pair := (min(one, other), max(one, other))) not in scores:
            features = text_features(model.lexicon, profiles[one], profiles[other])
            if DOUBT <= (scored := model.score(features)) < SURE:
                pictured = recipes[places[one][0]], recipes[places[other][0]]
                features[PHOTO] = album.similarity(*pictured) or 0
                features[AUTHOR] = authors[one] in telling and authors[one] == authors[other]
                scored = model.score(features)
            scores[pair] = 0 if _why_not(profiles[one], profiles[other]) else float(scored)
        return scores[pair]

    groups = [
        {at: scored for member, scored in group.items() for at in places[member]}
        for group in find_groups(len(profiles), find_candidates(model.lexicon, profiles), score)
    ]
    grouped = {at for group in groups for at in group}
    exact = (each for each in copies.values() if len(each) > 1 and each[0] not in grouped)
    groups += [dict.fromkeys(each, 1.0) for each in exact]
    groups.sort(key=lambda group: (-len(group), min(group)))
    notes = album.notes
    if unread := [each[0] for each, profile in read if not profile.readable]:
        rows = ", ".join(str(recipes[at].row) for at in unread[:10]) + ", …" * (len(unread) > 10)
        notes.insert(
            0,
            f"Only word-for-word copies were sought for {counted(len(unread), 'recipe')} with too "
            f"few English cooking words (row {rows}).",
        )
    members = (
        tuple(GroupMember(recipes[at], group[at]) for at in sorted(group)) for group in groups
    )
    return Duplicates(len(recipes), tuple(members), len(scores), tuple(notes))


def _with_list(recipe: Recipe) -> Recipe:
    """In a text without headings, the short lines before the first sentence are the list."""
    if recipe.ingredients:
        return recipe
    lines = recipe.instructions.splitlines()
    short = tuple(takewhile(lambda line: len(line) < 80 and not line.endswith((".", "!")), lines))
    if len(short) < 2:
        return recipe
    return replace(recipe, ingredients=short, instructions="\n".join(lines[len(short) :]))


def _profile(model: DuplicateModel, recipe: Recipe) -> Profile:
    return model.lexicon.profile(recipe.title, recipe.ingredients, recipe.instructions)


def _content_key(recipe: Recipe) -> bytes:
    """Alike for word-for-word copies. Only the title tells two scanty recipes apart."""
    whole = len(recipe.ingredients) >= 3 and recipe.instructions
    parts = ["" if whole else recipe.title, *sorted(recipe.ingredients), recipe.instructions]
    text = " ".join(" | ".join(parts).casefold().split())
    return hashlib.sha256(text.encode(errors="replace")).digest()


def _why_not(first: Profile, second: Profile) -> str:
    for profile, which in ((first, "first"), (second, "second")):
        if not profile.readable:
            return f"The {which} text has too few English cooking words to be read as a recipe."
    if not (first.listed and second.listed) and not (len(first.steps) and len(second.steps)):
        return "One recipe has only ingredients and the other only instructions."
    return ""
