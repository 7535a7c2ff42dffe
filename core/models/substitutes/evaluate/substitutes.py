"""Do the first substitutes offered do the ingredient's job, and is none another name for it?"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from core.arrays import Floats, largest
from core.models.common.metrics import mean_score
from core.models.common.results import Miss, Result, ResultRow, ResultTable, Role, Target
from core.models.ingredient_embeddings.evaluate import NeighbourAnnotations
from core.models.ingredient_embeddings.model import MIN_PRODUCTS, combine_embeddings
from core.models.substitutes.annotations import SubstituteAnnotation, read_annotations
from core.models.substitutes.ranking import SubstituteRanker, same_job
from core.models.substitutes.train.step import DEVELOPMENT, fit_ranker, fit_weights
from core.models.training_context import TrainingContext
from core.sources.thesis import read_ingredients, read_thesis_table

TEST = Path(__file__).with_name("test_substitutes.txt")
TOP = 3
USABLE, CLEAN = "A usable substitute in the top three", "No other name in the top three"
HIT = "A listed neighbour in the top three"
SIMILARITY, OURS = "Similarity of embeddings, as in 0.2.0", "Function, use and meaning"

Method = Callable[[int], Iterable[int]]
"""From an ingredient's position to those of its substitutes, best first."""


def run(context: TrainingContext) -> Result:
    """Score the ranker on the model-labelled test set, and on the thesis's neighbours."""
    substances, records, ranker = context.substances, context.records, fit_ranker(context)
    embeddings = combine_embeddings(context.text_embeddings, context.ingredient_embeddings)
    families = np.unique([each.family for each in substances], return_inverse=True)[1]
    common = (records.products >= MIN_PRODUCTS) & ~records.is_adulterant

    def by_similarity(at: int) -> list[int]:
        order = largest(embeddings @ embeddings[at], len(substances))
        return list(order[(common & (families != families[at]))[order]])

    def without_other_names(at: int) -> Iterable[int]:
        offered = (other for other in by_similarity(at) if ranker.offered[other])
        return ranker.distinct(offered, ranker.model.profiles[at])

    methods: dict[tuple[str, Role], Method] = {
        (SIMILARITY, "baseline"): by_similarity,
        ("Similarity, with other names hidden", "variant"): without_other_names,
        ("Without the model-written functions", "variant"): _without_functions(
            context, ranker
        ).best,
        (OURS, "ours"): ranker.best,
    }
    test = read_annotations(TEST, substances)
    rows = [_row(*title, method, test) for title, method in methods.items()]
    neighbours = _thesis_table(context, ranker, embeddings)
    before, after = (row.scores[HIT].value for row in neighbours.rows)
    note = (
        f"{len(test)} additives and staples, labelled before the ranker was written. The weights "
        "are fitted to other ingredients, though a pair can recur there in reverse. One model "
        "wrote these labels, the development set and the tables of functions, so they share its "
        "opinions and its mistakes: no food technologist has checked them. An unlisted substitute "
        "counts as wrong, and an unlisted other name goes uncounted."
    )
    return Result(
        "Substitutes that do the same job",
        "For an additive or a staple, is one of the first three substitutes something that a "
        "product developer could use, and is none of them just another name for the same thing?",
        [ResultTable("Additives and staples", rows, note), neighbours],
        (
            Target(
                "Substitutes: a usable one in the top three", 0.9, rows[-1].scores[USABLE].value
            ),
            Target("Substitutes: no other name in the top three", 1, rows[-1].scores[CLEAN].value),
            Target("Substitutes: no loss on the thesis's neighbours", before, after),
        ),
        misses=tuple(_misses(context, ranker.best, test)),
    )


def _top(method: Method, annotation: SubstituteAnnotation) -> list[int]:
    """An ingredient that the vocabulary lacks gets no substitutes, which counts as a miss."""
    return [] if annotation.position is None else list(islice(method(annotation.position), TOP))


def _row(name: str, role: Role, method: Method, test: Sequence[SubstituteAnnotation]) -> ResultRow:
    tops = [(each, _top(method, each)) for each in test]
    values = {
        USABLE: [not each.usable.isdisjoint(top) for each, top in tops],
        CLEAN: [each.other_names.isdisjoint(top) for each, top in tops],
        "Usable share of the top three": [len(x.usable & {*top}) / TOP for x, top in tops],
    }
    return ResultRow(name, role, {title: mean_score(np.array(x)) for title, x in values.items()})


def _without_functions(context: TrainingContext, ranker: SubstituteRanker) -> SubstituteRanker:
    """Refit the ranker with only the public sources' effects to tell it of function."""
    profiles = [replace(each, functions=[]) for each in ranker.model.profiles]
    bare = replace(ranker, model=replace(ranker.model, profiles=profiles))
    weights = fit_weights(bare, read_annotations(DEVELOPMENT, context.substances))
    return replace(bare, model=replace(bare.model, weights=weights))


def _thesis_table(
    context: TrainingContext, ranker: SubstituteRanker, embeddings: Floats
) -> ResultTable:
    names = read_ingredients(context.data, context.substances)
    names = names[(context.records.products[names["substance"]] > 0) & (names["rank"] <= 5000)]
    neighbours = read_thesis_table(context.data, "neighbours.csv")
    annotated, pool = (
        NeighbourAnnotations.among(names, "substance", neighbours),
        names["substance"].unique(),
    )

    def row(name: str, role: Role, scores_of: Callable[[int], Floats]) -> ResultRow:
        hits = []
        for query in annotated.queries:
            scores = scores_of(pool[query])[pool]
            scores[query] = -np.inf
            hits.append(annotated.neighbours[query, largest(scores, TOP)].any())
        return ResultRow(name, role, {HIT: mean_score(np.array(hits))})

    def ours(at: int) -> Floats:
        features = ranker.features(at)
        return np.where(same_job(features), ranker.scores(features), -np.inf)

    return ResultTable(
        "The thesis's neighbours",
        [
            row(SIMILARITY, "baseline", lambda at: embeddings @ embeddings[at]),
            row(OURS, "ours", ours),
        ],
        f"{len(annotated.queries)} ingredients whose neighbours the thesis's author listed, among "
        f"{len(pool):,}. These labels are a person's, and nothing is tuned on them. They count "
        "other forms of a thing as neighbours, so neither method hides those here.",
    )


def _misses(
    context: TrainingContext, method: Method, test: Sequence[SubstituteAnnotation]
) -> Iterable[Miss]:
    def named(positions: Iterable[int]) -> str:
        return ", ".join(context.substances[at].name for at in positions) or "nothing"

    for each in test:
        top = _top(method, each)
        if each.usable.isdisjoint(top) or not each.other_names.isdisjoint(top):
            yield Miss(each.name, named(top), named(sorted(each.usable)[:TOP]))
