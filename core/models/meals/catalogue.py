"""Choose the USDA foods of the catalogue, and count how often the survey has each."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from core.arrays import Floats
from core.models.common.encoder import Encoder
from core.models.meals.meal_foods import food_group
from core.models.meals.salient_features import family, main_features
from core.sources.nutrients.food_tables import read_fndds, read_sr28
from core.vocabulary.tables import singular, words

MIN_RECIPES = 3  # of FNDDS that must use a further form of a grain product
MIN_ENTRIES = 20  # for a code that FNDDS has dropped to be counted under a current food
_UNSPECIFIED = re.compile(r",? (?:NFS|NS as to[^,]*)")
_FORM_OF_ANOTHER = re.compile(
    r"as ingredient|for use |(?:dry|instant|powdered).* not reconstituted|, dry$"
)
_BRAND = r"[A-Z]{3}"
_PLAIN_GROUPS = (
    "Vegetables|Fruits|Finfish|Spices|Cereal Grains|Legumes|Nut and|Dairy|Poultry|Lamb|Fats"
)


def read_catalogue(data: Path, recipes: pd.DataFrame) -> pd.DataFrame:
    """Return the foods of FNDDS, and those of SR28 that it lacks, in order of name.

    FNDDS has foods as they are eaten. SR28 adds the shortest-named form of each other food, and
    the grain products that FNDDS has only in its `recipes`, such as wheat flour, in the forms that
    these use. The columns are name, an integer code, group, vague and the nutrients' amounts.
    """
    fndds, plain = read_fndds(data), read_sr28(data)
    is_part = fndds["group"].str.startswith("Not included")  # such as yeast, or a filling
    eaten, parts = fndds[~is_part], fndds[is_part & ~fndds["name"].str.contains(_FORM_OF_ANOTHER)]
    plain = plain[plain["group"].str.match(_PLAIN_GROUPS) & ~plain["name"].str.contains(_BRAND)]
    plain = plain.assign(code=plain["code"].astype(int), family=_grouped_families(plain))
    plain = plain.sort_values("name", key=lambda names: names.str.len(), kind="stable")
    others = plain[~plain["family"].isin(_grouped_families(eaten))].drop_duplicates("family")
    table = pd.concat([eaten, others, _grain_products(plain, eaten["name"], recipes)])
    parts = parts[~parts["name"].map(_head).isin(set(table["name"].map(_head)))]
    table = pd.concat([table, parts], ignore_index=True)
    names = table["name"].str.replace(_UNSPECIFIED, "", regex=True)
    broad = names.map(lambda name: all(each.broad for each in main_features(name)))
    shortened = names != table["name"]
    table = table.assign(name=names, vague=broad & shortened)
    table = table.iloc[np.argsort(shortened, kind="stable")]  # a name stays with its first owner
    return table.drop_duplicates("name").sort_values("name", ignore_index=True)


def times_eaten(
    catalogue: pd.DataFrame,
    text_embeddings: Floats,
    entries: pd.DataFrame,
    recipes: pd.DataFrame,
    encoder: Encoder,
) -> Floats:
    """Count, for each food (foods,), the survey's entries that are of it or of a dish made with it.

    The survey is older than FNDDS, and a quarter of its entries have codes that were dropped since.
    Each of those counts for the food whose name has the nearest text embedding.
    """
    codes = entries["food_code"].astype(int)
    counts = codes.value_counts()
    own = catalogue["code"].map(counts).fillna(0).to_numpy(float, copy=True)
    dropped = counts[~counts.index.isin(recipes["code"]) & (counts >= MIN_ENTRIES)]
    descriptions = entries["food_description"].groupby(codes).first()[dropped.index]
    vectors = encoder.encode(descriptions.str.replace(_UNSPECIFIED, "", regex=True).tolist())
    np.add.at(own, (vectors @ text_embeddings.T).argmax(axis=1), dropped.to_numpy())
    dishes = recipes["code"].map(pd.Series(own, catalogue["code"])).fillna(0)
    within = dishes.groupby(recipes["ingredient_code"]).sum()
    return own + catalogue["code"].map(within).fillna(0).to_numpy(float)


def _grain_products(plain: pd.DataFrame, eaten: pd.Series, recipes: pd.DataFrame) -> pd.DataFrame:
    """Return SR28's grain products that no name of FNDDS stands for, most used form first."""
    grains = plain[plain["group"].str.startswith("Cereal Grains")]
    uses = grains["code"].map(recipes.groupby("ingredient_code")["code"].nunique()).fillna(0)
    grains = grains.assign(uses=uses, head=grains["name"].map(_head))
    named = {_stems(name) if name.count(",") == 1 else _head(name) for name in eaten}
    grains = grains[[not any(head <= each for each in named) for head in grains["head"]]]
    grains = grains.sort_values("uses", ascending=False, kind="stable")
    return grains[~grains["head"].duplicated() | (grains["uses"] >= MIN_RECIPES)]


def _grouped_families(table: pd.DataFrame) -> list[str]:
    """Prefix each family with its group, to keep oats as a grain from oats as a cereal."""
    rows = zip(table["group"], table["name"], strict=True)
    return [f"{food_group(group, name)}: {family(name)}" for group, name in rows]


def _head(name: str) -> frozenset[str]:
    return _stems(name.partition(",")[0])


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(singular, words(text)))
