"""Compare two recipes, or find the groups of duplicates in a collection."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.analysis.recipes.differences import Difference, differences
from core.analysis.recipes.photos import PhotoCollection
from core.models.checkpoints import Checkpoints
from core.models.recipe_duplicates.collection import (
    content_key,
    group_duplicates,
    why_not_comparable,
    with_ingredient_list,
)
from core.models.recipe_duplicates.features import (
    AUTHOR,
    INGREDIENTS,
    INSTRUCTIONS,
    PHOTO,
    author_key,
    text_features,
)
from core.models.recipe_duplicates.model import LIKELY_DUPLICATE, THRESHOLD, DuplicateModel
from core.sources.photos import Photos
from core.sources.recipes import Recipe
from core.wording import counted


@dataclass(frozen=True, slots=True)
class Similarities:
    """The paper's four similarities, from 0 to 1. None where either recipe lacks that part."""

    instructions: float | None
    ingredients: float | None
    photo: float | None
    author: float | None


@dataclass(frozen=True, slots=True)
class Comparison:
    """How likely two recipes are to be duplicates, and how they differ."""

    score: float | None  # from 0 to 1; None for an abstention
    reason: str  # for an abstention
    word_for_word: bool
    similarities: Similarities
    differences: tuple[Difference, ...]
    notes: tuple[str, ...]

    @property
    def duplicate(self) -> bool | None:
        """Whether the score reaches the threshold, or None for an abstention."""
        return None if self.score is None else self.score >= THRESHOLD


@dataclass(frozen=True, slots=True)
class GroupMember:
    """A recipe in a group of duplicates."""

    recipe: Recipe
    score: float  # the lowest against the members that it was checked with

    @property
    def doubtful(self) -> bool:
        """Whether the score is too low to trust the match without reading the recipes."""
        return self.score < LIKELY_DUPLICATE


@dataclass(frozen=True, slots=True)
class Duplicates:
    """The groups of duplicates found among a number of `recipes`."""

    recipes: int
    groups: tuple[tuple[GroupMember, ...], ...]  # the largest first; members in the order given
    pairs_scored: int
    notes: tuple[str, ...]

    @property
    def surplus(self) -> int:
        """The number of recipes that would be removed if one of each group were kept."""
        return sum(len(group) - 1 for group in self.groups)

    @property
    def doubtful(self) -> tuple[tuple[GroupMember, ...], ...]:
        """The groups that have a doubtful member."""
        return tuple(group for group in self.groups if any(each.doubtful for each in group))


def compare_recipes(
    first: Recipe, second: Recipe, models: Checkpoints, photos: Photos | None = None
) -> Comparison:
    """Score a pair from 0 to 1, or abstain if it cannot be compared.

    `photos` maps a recipe's photo name to the file's bytes. Without it, only text and authors
    count.
    """
    model = models.model(DuplicateModel.load)
    first, second = with_ingredient_list(first), with_ingredient_list(second)
    one, other = model.lexicon.parse(first), model.lexicon.parse(second)
    photo_collection = PhotoCollection([first, second], photos)
    photo = photo_collection.similarity(first, second)
    authors = author_key(first.author), author_key(second.author)
    features = text_features(model.lexicon, one, other)
    features[PHOTO], features[AUTHOR] = photo or 0, all(authors) and authors[0] == authors[1]
    similarities = Similarities(
        float(features[INSTRUCTIONS]) if len(one.steps) and len(other.steps) else None,
        float(features[INGREDIENTS]) if one.listed and other.listed else None,
        photo,
        float(features[AUTHOR]) if all(authors) else None,
    )
    identical = content_key(first) == content_key(second)
    reason = "" if identical else why_not_comparable(one, other)
    score = 1.0 if identical else None if reason else float(model.score(features))
    marked = differences(first, second, model.lexicon)
    return Comparison(score, reason, identical, similarities, marked, tuple(photo_collection.notes))


def find_duplicates(
    recipes: Sequence[Recipe], models: Checkpoints, photos: Photos | None = None
) -> Duplicates:
    """Group the duplicates among `recipes`. `photos` maps a photo's name to the file's bytes."""
    photo_collection = PhotoCollection(recipes, photos)
    found = group_duplicates(
        recipes, models.model(DuplicateModel.load), photo_collection.similarity
    )
    notes = photo_collection.notes
    if unread := found.unreadable:
        rows = ", ".join(str(recipes[at].row) for at in unread[:10])
        if len(unread) > 10:
            rows += ", …"
        notes.insert(
            0,
            f"Only word-for-word copies were sought for {counted(len(unread), 'recipe')} with too "
            f"few English cooking words (row {rows}).",
        )
    members = (
        tuple(GroupMember(recipes[at], group[at]) for at in sorted(group)) for group in found.groups
    )
    return Duplicates(len(recipes), tuple(members), found.pairs_scored, tuple(notes))
