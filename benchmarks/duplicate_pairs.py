"""The seeded draw of near pairs that the duplicate model's `duplicate_pairs.csv` labels."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

EDGES = (0.25, 0.4, 0.55, 0.7, 0.85)  # cosines of the whole texts
QUOTAS = (5, 10, 12, 18, 26, 32)  # for each source and band; the first band is a shared title only
BLOCK = 1000


def near_pairs(recipes: pd.DataFrame) -> pd.DataFrame:
    """By a measure that no duplicate model uses: TF-IDF of the words and word pairs."""
    texts = recipes["title"] + " " + recipes["ingredients"].map(" ".join)
    words = TfidfVectorizer(
        ngram_range=(1, 2), min_df=2, max_df=0.02, sublinear_tf=True, token_pattern="[a-z]{2,}"
    ).fit_transform(texts + " " + recipes["instructions"])
    by_word, found = words.T.tocsr(), []
    for start in range(0, len(recipes), BLOCK):
        cosines = (words[start : start + BLOCK] @ by_word).tocoo()
        near = cosines.data >= EDGES[0]
        bands = np.digitize(cosines.data[near], EDGES)
        first, second = cosines.row[near] + start, cosines.col[near]
        found.append(pd.DataFrame({"first": first, "second": second, "band": bands}))
    titles = pd.DataFrame({"title": recipes["title"].str.lower(), "at": range(len(recipes))})
    same = titles.merge(titles, on="title")
    found.append(pd.DataFrame({"first": same["at_x"], "second": same["at_y"], "band": 0}))
    pairs = pd.concat(found).query("first < second").drop_duplicates(["first", "second"])
    return pairs.sort_values(["first", "second"])


def draw(recipes: pd.DataFrame) -> pd.DataFrame:
    """No recipe is drawn twice, and three in ten of each source and band are for development."""
    pairs = near_pairs(recipes).sample(frac=1, random_state=0)
    ids, sources = recipes["id"].to_numpy(), recipes["source"].to_numpy()
    used: set[int] = set()
    drawn: dict[tuple[str, int], int] = {}
    rows = []
    for first, second, band in pairs.sort_values("band", ascending=False, kind="stable").to_numpy():
        cell = (sources[first] if sources[first] == sources[second] else "two sites", band)
        count = drawn.get(cell, 0)
        if count < QUOTAS[band] and used.isdisjoint((first, second)):
            used.update((first, second))
            drawn[cell] = count + 1
            split = "development" if count % 10 in (2, 5, 8) else "test"
            rows.append((ids[first], ids[second], band, split))
    return pd.DataFrame(rows, columns=["first", "second", "band", "split"]).sort_values("first")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    recipes = pd.read_parquet(parser.parse_args().data / "recipes" / "tagged_recipes.parquet")
    print(draw(recipes).to_csv(index=False), end="")


if __name__ == "__main__":
    main()
