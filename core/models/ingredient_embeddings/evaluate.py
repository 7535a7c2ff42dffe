"""Ingredient embeddings against the thesis's annotated neighbours (3.3, Tables 3.1 and 3.3)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats, Ints, unit
from core.models.common.metrics import mean_score
from core.models.common.peers import as_sentences, gensim_vectors
from core.models.common.results import Miss, Result, ResultRow, ResultTable, Role, Score, Target
from core.models.ingredient_embeddings.model import combine_embeddings
from core.models.ingredient_embeddings.skip_ingredient import MIN_COUNT, fit_skip_ingredient
from core.models.training_context import TrainingContext
from core.sources.thesis import read_ingredients, read_thesis_table

MEASURES = ("Top-3 hit", "Best rank", "Rank of neighbours", "Rank of own kind")


@dataclass(frozen=True, slots=True)
class _Setting:
    """A column of Tables 3.1 and 3.2. An epoch of ours is one step for each ingredient."""

    names: int
    dimensions: int
    top_k: int
    min_count: int | None
    epochs: int
    paper: dict[str, tuple[float, ...]]


_SETTINGS = (
    _Setting(5000, 30, 12, 500, 100, {"Skip-ingredient": (0.44, 117, 422, 1341)}),
    _Setting(1000, 20, 10, 100, 100, {"Skip-ingredient": (0.41, 37, 133, 287)}),
    _Setting(
        120,
        10,
        4,
        None,
        100,
        {"Skip-ingredient": (0.69, 6, 20, 35), "Pretrained word2vec": (0.56, 10, 36)},
    ),
)


@dataclass(frozen=True)
class NeighbourAnnotations:
    """The neighbours and kinds that the thesis's author marked, within a pool of ingredients."""

    neighbours: Bools  # (pool, pool)
    kinds: Ints  # -1 for none

    @classmethod
    def among(cls, names: pd.DataFrame, identity: str, neighbours: pd.DataFrame) -> Self:
        """Build the annotations for a table of names, in order of rank.

        Names with the same value in the column `identity` are merged into one ingredient.
        """
        member = pd.factorize(names[identity])[0]
        of_name = dict(zip(names["name"], member, strict=True))
        pairs = neighbours[["ingredient", "neighbour"]].map(of_name.get).dropna().to_numpy(int)
        annotated = np.zeros((member.max() + 1,) * 2, dtype=bool)
        annotated[pairs[:, 0], pairs[:, 1]] = True
        np.fill_diagonal(annotated, False)
        return cls(annotated, pd.factorize(names["kind"].groupby(member).first())[0])

    @property
    def queries(self) -> Ints:
        """The positions of the ingredients that have a marked neighbour."""
        return np.flatnonzero(self.neighbours.any(axis=1))

    def row(self, name: str, role: Role, vectors: Floats) -> ResultRow:
        """Score embeddings (pool, dimensions) by the thesis's four measures."""
        ranks, annotated = neighbour_ranks(vectors, self.queries), self.neighbours[self.queries]
        best = ranks.min(axis=1, where=annotated, initial=len(vectors))
        alike = (self.kinds[:, None] == self.kinds) & (self.kinds >= 0)
        np.fill_diagonal(alike, False)
        labelled = np.flatnonzero(alike.any(axis=1))
        values = (
            best <= 3,
            best,
            ranks.mean(axis=1, where=annotated),
            neighbour_ranks(vectors, labelled).mean(axis=1, where=alike[labelled]),
        )
        return ResultRow(name, role, dict(zip(MEASURES, map(mean_score, values), strict=True)))


def neighbour_ranks(vectors: Floats, queries: Ints) -> Ints:
    """Return ranks (queries, vectors) by cosine: 1 is the nearest, and the query itself is last."""
    cosines = unit(vectors[queries]) @ unit(vectors).T
    cosines[np.arange(len(queries)), queries] = -np.inf
    ranks = np.empty(cosines.shape, dtype=int)
    np.put_along_axis(ranks, np.argsort(-cosines, axis=1), np.arange(1, len(vectors) + 1), axis=1)
    return ranks


def published_vectors(context: TrainingContext) -> Floats:
    """Read the thesis's published embeddings, in the order of its table of ingredients."""
    table = read_thesis_table(context.data, "published_embeddings.parquet")
    return table.drop(columns="name").to_numpy(np.float32)


def only_listing(offsets: Ints, ingredients: Ints, pool: Ints) -> tuple[Ints, Ints]:
    """Return the labels' offsets and ingredients, without the ingredients outside `pool`."""
    kept = np.isin(ingredients, pool)
    return np.concatenate([[0], kept.cumsum()])[offsets], ingredients[kept]


def run(context: TrainingContext) -> Result:
    """Score embeddings by how highly they rank the annotated neighbours, for three pool sizes."""
    names = read_ingredients(context.data, context.substances)
    names = names[context.records.products[names["substance"]] > 0]
    neighbours = read_thesis_table(context.data, "neighbours.csv")
    corpus = context.corpus
    word2vec = gensim_vectors(
        as_sentences(corpus.offsets, corpus.substances),
        len(context.substances),
        context.options.seed,
    )
    tables = [_table(context, each, names, neighbours, word2vec) for each in _SETTINGS]
    hit = next(row for row in tables[0].rows if row.role == "ours").scores[MEASURES[0]].value
    return Result(
        "Similar ingredients",
        "The thesis's author listed related ingredients for the commonest hundred, such as canola "
        "oil for soybean oil. Top-3 hit is how often one of them is among the three that a method "
        "finds most alike. The other measures are average places in its ranking, so lower is "
        "better. No method is trained or tuned on these lists.",
        [*tables, _unmerged_table(context, neighbours)],
        (Target("Similar ingredients, N = 5,000: top-3 hit", 0.6, hit),),
        misses=_misses(context, names, neighbours),
    )


def _table(
    context: TrainingContext,
    setting: _Setting,
    names: pd.DataFrame,
    neighbours: pd.DataFrame,
    word2vec: Floats,
) -> ResultTable:
    names = names[names["rank"] <= setting.names]
    annotated = NeighbourAnnotations.among(names, "substance", neighbours)
    commonest = names.drop_duplicates("substance")
    pool = commonest["substance"].to_numpy()
    labels = only_listing(context.corpus.offsets, context.corpus.substances, pool)
    rows = [
        *(
            ResultRow(name, "paper", dict(zip(MEASURES, map(Score, figures), strict=False)))
            for name, figures in setting.paper.items()
        ),
        annotated.row("Random", "baseline", np.random.default_rng(0).normal(size=(len(pool), 30))),
        annotated.row("Word2vec by gensim, on our labels", "baseline", word2vec[pool]),
        annotated.row(
            "The author's vectors", "baseline", published_vectors(context)[commonest.index]
        ),
    ]
    for name, min_count in (("with", setting.min_count or MIN_COUNT), ("without", None)):
        vectors = fit_skip_ingredient(
            *labels,
            len(context.substances),
            context.options,
            dimensions=setting.dimensions,
            top_k=setting.top_k,
            min_count=min_count,
            epochs=setting.epochs,
            warm_start=False,
        )
        role: Role = "reproduction" if min_count == setting.min_count else "variant"
        rows.append(
            annotated.row(f"Skip-ingredient, {name} selective dropout", role, vectors[pool])
        )
    rows += [
        annotated.row(
            "Ingredient and text embeddings combined",
            "ours",
            combine_embeddings(context.text_embeddings, context.ingredient_embeddings)[pool],
        ),
        annotated.row(
            "The shipped skip-ingredient embeddings alone",
            "variant",
            context.ingredient_embeddings[pool],
        ),
        annotated.row("Text embeddings alone", "variant", context.text_embeddings[pool]),
    ]
    return ResultTable(
        f"The commonest {setting.names:,} names",
        rows,
        "Our vocabulary merges some of the thesis's names and lacks others, so these are "
        f"{len(pool):,} substances, of which {len(annotated.queries)} have listed neighbours. "
        "Every row but the paper's is scored on the same substances. The reproduction has the "
        "paper's dimensions, context length and dropout, and sees only this pool; it is trained "
        "by AdamW on counts of pairs. The paper's labels were a different set.",
    )


def _unmerged_table(context: TrainingContext, neighbours: pd.DataFrame) -> ResultTable:
    names, vectors = read_thesis_table(context.data, "ingredients.csv"), published_vectors(context)
    return ResultTable(
        "The author's vectors, with no names merged",
        [
            NeighbourAnnotations.among(names[: each.names], "rank", neighbours).row(
                f"The commonest {each.names:,} names", "baseline", vectors[: each.names]
            )
            for each in _SETTINGS
        ],
        "Set beside the same vectors above, this shows how much easier merging makes the test.",
    )


def _misses(
    context: TrainingContext, names: pd.DataFrame, neighbours: pd.DataFrame
) -> tuple[Miss, ...]:
    annotated, pool = (
        NeighbourAnnotations.among(names, "substance", neighbours),
        names["substance"].unique(),
    )
    ranks = neighbour_ranks(
        combine_embeddings(context.text_embeddings, context.ingredient_embeddings)[pool],
        annotated.queries,
    )
    listed = annotated.neighbours[annotated.queries]
    best = ranks.min(axis=1, where=listed, initial=len(pool))
    pool_names = np.array([context.substances[position].name for position in pool])
    return tuple(
        Miss(
            str(pool_names[annotated.queries[row]]),
            ", ".join(pool_names[ranks[row] <= 3]),
            ", ".join(pool_names[listed[row]][:3]),
        )
        for row in np.argsort(-best)[:8]
        if best[row] > 3
    )
