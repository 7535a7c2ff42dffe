"""The named foods that the nutrition model learns from, and the splits that it is judged on."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats, Ints
from core.models.common.splits import bucket
from core.models.nutrition.dish_text import plain_name
from core.sources.nutrients.density import (
    NEEDED_FOR_MACRO,
    NUTRIENTS,
    RESTRICTED,
    daily_shares,
    rrr,
    rrr_macro,
)
from core.sources.nutrients.food_tables import (
    read_fndds,
    read_label_nutrients,
    read_menustat,
    read_sr28,
)
from core.vocabulary.names import read_rows
from core.vocabulary.tables import singular, words

TEXTS = Path(__file__).parent / "dish_texts"  # all model-written
FOLDS = 5  # of chains: the first is for validation, and the others for testing
_SLACK = 1.1  # labels round their amounts
_SLIGHT = 0.02  # of a day's restricted nutrients; below it, a gram of protein scores over 1
_TRADE = re.compile(r"^the | (?:bread|donuts|juice|steakhouse)$")  # left off a chain's products


@dataclass(frozen=True)
class DishSplit:
    """Masks over the dishes. All three held-out sets are hidden from one model."""

    train: Bools
    random: Bools
    grouped: Bools
    chains: Bools


def read_dishes(data: Path) -> pd.DataFrame:
    """Read FNDDS, SR28, MenuStat and the written dishes into one table.

    It adds `source`, the plain name `text`, and both scores. A written dish is left out if it is a
    near copy of a measured one, so that it can give away no held-out food.
    """
    tables = {"fndds": read_fndds(data), "sr28": read_sr28(data), "menus": read_menustat(data)}
    tables["written"] = read_written_dishes()
    dishes = pd.concat([table.assign(source=name) for name, table in tables.items()])
    dishes = dishes.assign(
        text=dishes["name"].map(plain_name),
        restaurant=dishes["restaurant"].fillna(""),
        rrr=rrr(amounts(dishes)),
        rrr_macro=rrr_macro(amounts(dishes)),
    )
    usable = dishes["rrr_macro"].notna() & (dishes["text"] != "") & is_consistent(dishes)
    dishes = dishes[usable].reset_index(drop=True)
    written = dishes["source"] == "written"
    copied = written & near_copies(dishes["text"], dishes["text"][~written])
    return dishes[~copied].reset_index(drop=True)


def read_written_dishes() -> pd.DataFrame:
    """Return `name` and the estimated nutrients of a serving, for dishes that US tables lack."""
    columns = ["name", "energy_kcal", "protein_g", "fiber_g", "sugars_g"]
    columns += ["saturated_fat_g", "cholesterol_mg", "sodium_mg"]
    table = pd.DataFrame(read_rows(TEXTS / "written_dishes.txt"), columns=columns)
    return table.astype(dict.fromkeys(NEEDED_FOR_MACRO, float))


def read_products(data: Path, dishes: pd.DataFrame) -> pd.DataFrame:
    """Return the median nutrients of labelled products, indexed by plain name.

    Near copies of any dish, and products of any chain, are left out, so that one pretrained network
    can be used with every split.
    """
    table = read_label_nutrients(data)
    grams = table[["protein_g", "carbohydrate_g", "fat_g"]].sum(axis=1, skipna=False)
    energy = 4 * grams + 5 * table["fat_g"]
    table = table[
        is_consistent(table)
        & (grams <= 100 * _SLACK)
        & table["energy_kcal"].between(1, 900 * _SLACK)
        & (table["energy_kcal"] <= 1.5 * energy + 50)  # as when kilojoules are entered
        & (table["sodium_mg"] <= 40_000)  # pure salt
        & ~names_chain(table["brand"] + " " + table["name"], dishes["restaurant"])
    ]
    # Makers leave out the fibre and sugars of a product that has next to none.
    table = table.fillna({"fiber_g": 0, "sugars_g": 0})
    columns = [*NUTRIENTS, "fat_g"]
    products = table[columns].groupby(table["name"].map(plain_name)).median()
    return products[~near_copies(products.index, dishes["text"][dishes["source"] != "written"])]


def amounts(table: pd.DataFrame) -> Floats:
    """Return the nutrient columns as an array (rows, `NUTRIENTS`)."""
    return table[list(NUTRIENTS)].to_numpy(dtype=float)


def is_consistent(table: pd.DataFrame) -> Bools:
    """Mask the rows with no negative amount, no part above its whole, and enough energy."""
    least_energy = 4 * (table["protein_g"] + table["sugars_g"]) + 9 * table["fat_g"]
    impossible = (
        (table[list(NUTRIENTS)] < 0).any(axis=1)
        | (table["saturated_fat_g"] > _SLACK * table["fat_g"] + 1)
        | (table[["sugars_g", "fiber_g"]].max(axis=1) > _SLACK * table["carbohydrate_g"] + 2)
        | (least_energy > 1.25 * table["energy_kcal"] + 20)
    )
    return ~impossible.to_numpy()


def is_rounding_artefact(dishes: pd.DataFrame) -> Bools:
    """Mask the menu items so slight that a gram, which is how menus round, makes a high score.

    A tea listed with 10 kcal and 1 g of protein outscores lentils, and its words would carry that
    to every name that shares them.
    """
    restricted = daily_shares(amounts(dishes))[:, RESTRICTED].sum(axis=1)
    slight = (dishes["source"] == "menus") & (restricted < _SLIGHT)
    return (slight & (dishes["rrr_macro"] > 0)).to_numpy()


def names_chain(texts: "pd.Series[str]", chains: Iterable[str]) -> Bools:
    """Mask the texts that name a chain, in any punctuation: T.G.I. FRIDAY'S is TGI Friday's."""
    names = ("".join(words(_TRADE.sub("", chain.lower()))) for chain in sorted(set(chains)))
    pattern = "|".join("[^a-z]{0,2}".join(name) for name in names if name)
    if not pattern:
        return np.zeros(len(texts), dtype=bool)
    return texts.str.lower().str.contains(rf"\b(?:{pattern})\b").to_numpy()


def near_copies(texts: Iterable[str], originals: Iterable[str]) -> Bools:
    """Mask the texts with an original's words in any order, or one word off if over three."""
    whole = set(map(_stems, originals))
    known = whole | {shorter for stems in whole for shorter in _shortened(stems)}
    return np.array(
        [stems in known or not whole.isdisjoint(_shortened(stems)) for stems in map(_stems, texts)]
    )


def split(dishes: pd.DataFrame, fold: int) -> DishSplit:
    """Split for one fold: 0 is for validation, 1 has the random test set and 2 the grouped one.

    Every fold also holds out a fifth of the chains, with the foods that are named after them.
    Written dishes are never scored, but are hidden like any other by their name and first word.
    """
    is_food = dishes["source"].isin(["fndds", "sr28"]).to_numpy()
    names = bucket((" ".join(sorted(_stems(text))) for text in dishes["text"]), "dish", 10)
    heads = bucket((singular(words(text)[0]) for text in dishes["text"]), "first word", 10)
    nothing = np.zeros(len(dishes), dtype=bool)
    hidden_names = {0: names == 2, 1: names < 2}.get(fold, nothing)
    hidden_heads = {0: heads == 2, 2: heads < 2}.get(fold, nothing)
    scored = is_food & (names >= 2) & (heads >= 2) if fold == 0 else is_food
    chains = _chain_folds(dishes["restaurant"]) == fold
    branded = is_food & names_chain(dishes["name"], dishes["restaurant"][chains])
    return DishSplit(
        train=~(hidden_names | hidden_heads | chains | branded),
        random=scored & hidden_names & ~hidden_heads,
        grouped=scored & hidden_heads,
        chains=chains,
    )


def _chain_folds(restaurants: "pd.Series[str]") -> Ints:
    """Assign chains to folds in turn, in hash order, since 50 would hash into uneven folds."""
    chains = np.array(sorted(set(restaurants) - {""}))
    dealt = chains[np.argsort(bucket(chains, "chain", 2**31))]
    folds = {chain: at % FOLDS for at, chain in enumerate(dealt)}
    return np.array([folds.get(restaurant, -1) for restaurant in restaurants])


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(singular, words(text)))


def _shortened(stems: frozenset[str]) -> Iterator[frozenset[str]]:
    return (stems - {stem} for stem in stems if len(stems) > 3)
