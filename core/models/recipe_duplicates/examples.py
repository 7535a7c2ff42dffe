"""Training pairs of recipes: generated edits, and real recipes for a similar dish."""

import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

from core.arrays import Bools, Floats
from core.models.recipe_duplicates.edits import RecipeEditor
from core.models.recipe_duplicates.features import (
    AMOUNTS_APART,
    AUTHOR,
    PHOTO,
    SHARED_FOODS,
    SHARED_PHRASES,
    SHARED_TITLE,
    WordStatistics,
    photo_similarity,
    text_features,
)
from core.models.recipe_duplicates.ingredient_lines import stems
from core.models.recipe_duplicates.photo_encoder import encode_photo
from core.models.recipe_duplicates.search import find_candidates
from core.sources.recipes import Recipe
from core.vocabulary.tables import read_table

COPY = "An edited copy"
MAIN = "Another main ingredient"
MANY = "Three to five ingredients changed"
PROPORTIONS = "Other proportions"
PART = "A part of another dish"
METHOD = "Another method"
SAME_DISH = "Another recipe for a like dish"
UNRELATED = "An unrelated recipe"
SHARES = {
    COPY: 42,
    MAIN: 14,
    MANY: 7,
    PROPORTIONS: 4,
    PART: 3,
    METHOD: 2,
    SAME_DISH: 34,
    UNRELATED: 2,
}


@dataclass(frozen=True, slots=True)
class JudgedPair:
    """Two real recipes' ids, and a model-labelled verdict as duplicate_pairs.md defines it."""

    first: int
    second: int
    split: str
    duplicate: bool


@dataclass(frozen=True)
class PhotoCosines:
    """Cosines between photo embeddings, from which generated pairs draw their photo feature."""

    edited: Floats  # of a photo and an edit of it
    others: Floats  # of a photo and the few most similar photos of other dishes


@dataclass(frozen=True)
class PairExamples:
    """Features (pairs, features), and the key of `SHARES` that says how each pair was made."""

    features: Floats
    kinds: list[str]

    @property
    def duplicate(self) -> Bools:
        """Whether each pair is a duplicate (pairs,)."""
        return np.array(self.kinds) == COPY


def judged_pairs() -> list[JudgedPair]:
    """Read duplicate_pairs.csv."""
    rows = read_table("duplicate_pairs.csv", __file__)
    return [
        JudgedPair(
            int(row["first"]), int(row["second"]), row["split"], row["verdict"] == "duplicate"
        )
        for row in rows
    ]


def photo_cosines(photos: Sequence[Image.Image], random: Random) -> PhotoCosines:
    """Embed each photo and a random edit of it, and collect their cosines."""
    originals = np.array([encode_photo(photo) for photo in photos])
    edits = np.array([encode_photo(_edited(photo, random)) for photo in photos])
    among = originals @ originals.T - 2 * np.eye(len(photos))
    return PhotoCosines((originals * edits).sum(axis=1), np.sort(among)[:, -5:].ravel())


def _edited(photo: Image.Image, random: Random) -> Image.Image:
    """Crop, perhaps mirror, lighten or darken, shrink and compress a photo."""
    left, top, right, bottom = (side * random.uniform(0, 0.15) for side in photo.size * 2)
    photo = photo.crop((left, top, photo.width - right, photo.height - bottom))
    photo = ImageOps.mirror(photo) if random.random() < 0.2 else photo
    photo = ImageEnhance.Brightness(photo).enhance(random.uniform(0.75, 1.25))
    saved = io.BytesIO()
    ImageOps.scale(photo, random.uniform(0.5, 1)).save(
        saved, "JPEG", quality=random.randint(30, 90)
    )
    return Image.open(saved)


def make_examples(
    recipes: Sequence[Recipe],
    lexicon: WordStatistics,
    cosines: PhotoCosines,
    count: int,
    random: Random,
) -> PairExamples:
    """Generate `count` pairs, of each kind in the proportions of `SHARES`."""
    editor = RecipeEditor(recipes, lexicon, random)
    similar = _similar_recipes(recipes, lexicon)
    with_similar = sorted(similar)
    features: list[Floats] = []
    kinds: list[str] = []
    while len(kinds) < count:
        (kind,) = random.choices(list(SHARES), list(SHARES.values()))
        # Every kind starts from the same recipes, so that no style of recipe gives a kind away.
        at = random.choice(with_similar) if editor.chance(0.85) else random.randrange(len(recipes))
        if kind == SAME_DISH and at not in similar:
            continue
        similar_recipe = (
            recipes[random.choice(similar[at])] if at in similar else random.choice(recipes)
        )
        first, second = recipes[at], _second_recipe(editor, kind, recipes[at], similar_recipe)
        row = text_features(lexicon, *(lexicon.parse(each) for each in (first, second)))
        if kind == SAME_DISH and _may_be_a_copy(row):
            continue
        if editor.chance(0.12):
            if not (partial_pair := _with_part_missing(editor, kind, first, second)):
                continue
            row = text_features(lexicon, *(lexicon.parse(each) for each in partial_pair))
        row[PHOTO] = photo_similarity(_photo_cosine(editor, kind, cosines))
        # A cook posts variants almost as readily as copies.
        row[AUTHOR] = editor.chance(0.3 if kind == COPY else 0.22)
        features.append(row)
        kinds.append(kind)
    return PairExamples(np.array(features), kinds)


def _may_be_a_copy(row: Floats) -> bool:
    """Return whether an unlabelled real pair is too alike to be used as a negative example."""
    if row[SHARED_PHRASES] >= 0.5:
        return row[SHARED_FOODS] >= 0.65
    alike = row[SHARED_TITLE] >= 0.25 or row[SHARED_PHRASES] >= 0.3
    return alike and row[SHARED_FOODS] >= 0.7 and row[AMOUNTS_APART] < 0.7


def _similar_recipes(recipes: Sequence[Recipe], lexicon: WordStatistics) -> dict[int, list[int]]:
    """Map each recipe's position to those with its title or that a search would score with it."""
    near = find_candidates(lexicon, [lexicon.parse(each) for each in recipes])
    pairs = list(zip(near.first.tolist(), near.second.tolist(), strict=True))
    last: dict[str, int] = {}
    for at, recipe in enumerate(recipes):
        if (title := recipe.title.casefold()) in last:
            pairs.append((last[title], at))
        last[title] = at
    similar = defaultdict(list)
    for first, second in pairs:
        similar[first].append(second)
        similar[second].append(first)
    return dict(similar)


def _second_recipe(
    editor: RecipeEditor, kind: str, recipe: Recipe, similar_recipe: Recipe
) -> Recipe:
    if kind == SAME_DISH:
        return similar_recipe if editor.chance(0.9) else editor.restyled(similar_recipe, recipe)
    if kind == COPY and editor.chance(0.06):
        return editor.rewritten(recipe, similar_recipe)
    unrelated = editor.random.choice(editor.recipes)
    if kind == UNRELATED:
        return unrelated
    if kind == METHOD:
        named_alike = set(stems(similar_recipe.title)) & set(stems(recipe.title))
        dish = (
            unrelated
            if named_alike or similar_recipe.instructions == recipe.instructions
            else similar_recipe
        )
        return replace(editor.tweaked(recipe), title=dish.title, instructions=dish.instructions)
    change = {
        MAIN: editor.with_other_main,
        MANY: editor.with_many_changes,
        PROPORTIONS: editor.with_other_proportions,
        PART: editor.within_another,
    }.get(kind)
    changed = change(recipe) if change else recipe
    return editor.restyled(editor.tweaked(changed), similar_recipe)


def _with_part_missing(
    editor: RecipeEditor, kind: str, first: Recipe, second: Recipe
) -> list[Recipe]:
    """Return the pair with a part left out, or [] if that part is what makes them differ."""
    both = editor.chance(0.6)
    match editor.random.randrange(4):
        case 0 if kind != METHOD:
            return [
                replace(first, instructions="") if both else first,
                replace(second, instructions=""),
            ]
        case 1 if kind not in (PROPORTIONS, MANY):
            return [
                replace(first, ingredients=()) if both else first,
                replace(second, ingredients=()),
            ]
        case 2:
            return [replace(first, title="") if both else first, replace(second, title="")]
        case 3 if kind != METHOD:
            stub, listed = editor.stub(), editor.chance(0.6) or kind not in (COPY, UNRELATED, MAIN)
            return [
                Recipe(each.title, each.ingredients if listed else (), stub)
                for each in (first, second)
            ]
    return []


def _photo_cosine(editor: RecipeEditor, kind: str, cosines: PhotoCosines) -> float:
    """Draw a cosine. Most pairs have no photos, and different recipes sometimes share one."""
    if editor.chance(0.65):
        return 0
    if not editor.chance(0.7 if kind == COPY else 0.25):
        return editor.random.choice(cosines.others.tolist())
    return 1 if editor.chance(0.4) else editor.random.choice(cosines.edited.tolist())
