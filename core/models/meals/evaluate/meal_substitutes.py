"""Substitutes for whole foods (Achananuparp and Weber 2016, Table 2), against experts' choices."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Bools, Floats, Ints, unit
from core.models.common.metrics import mean_score
from core.models.common.results import Miss, Result, ResultRow, ResultTable, Role, Score, Target
from core.models.meals.evaluate.diary_sizes import diary_table
from core.models.meals.meal_foods import MealSurvey
from core.models.meals.model import SIGNALS, ranking, scaled_scores
from core.models.meals.train import ExpertJudgements, fit_weights
from core.models.training_context import TrainingContext
from core.sources.meals.survey import read_survey_meals

TOP = 10
HIT = "A right answer in the top 10"


def ranking_scores(lists: Sequence[Ints], accepted: Bools) -> dict[str, Score]:
    """Score each query's list of candidates against the mask `accepted` (queries, candidates).

    MAP is over the whole list, and a substitute that it lacks counts as zero. NDCG is over ten.
    """
    hits: Floats = np.zeros_like(accepted, dtype=float)
    for row, listed in enumerate(lists):
        hits[row, : len(listed)] = accepted[row, listed]
    precision = hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)
    top, total = hits[:, :TOP], accepted.sum(axis=1)
    discounts = 1 / np.log2(np.arange(top.shape[1]) + 2)
    return {
        HIT: mean_score(top.max(axis=1)),
        "MAP": mean_score((hits * precision).sum(axis=1) / total),
        "Precision at 1": mean_score(top[:, 0]),
        "Precision at 10": mean_score(top.mean(axis=1)),
        "NDCG": mean_score(top @ discounts / discounts.cumsum()[np.minimum(total, TOP) - 1]),
    }


def run(context: TrainingContext) -> Result:
    """Score each ranking of the candidates against the experts' substitutes for the test foods."""
    entries = read_survey_meals(context.data)
    survey = MealSurvey.of(entries)
    judged = ExpertJudgements.read(context, survey)
    foods, queries = judged.foods, judged.queries[judged.tested]
    accepted = judged.accepted[judged.tested]
    # The candidates come sorted by category, so ties must not keep that order.
    shuffled = np.random.default_rng(0).permutation(len(foods.names))

    def row(name: str, role: Role, scores: Floats, *, one_form: bool = False) -> ResultRow:
        lists = []
        for at, each in zip(queries, scores, strict=True):
            ranked = shuffled[np.argsort(-each[shuffled], kind="stable")]
            lists.append(foods.alternatives(at, ranked) if one_form else ranked[ranked != at])
        return ResultRow(name, role, ranking_scores(lists, accepted))

    def without(signal: str) -> Floats:
        others = [at for at, name in enumerate(SIGNALS) if name != signal]
        return signals[..., others] @ fit_weights(judged, others)

    signals = judged.signals(queries)
    alone = dict(zip(SIGNALS, np.moveaxis(signals, -1, 0), strict=True))
    neighbours = survey.neighbour_weights(foods.names.tolist())
    ppmi, svd = unit(neighbours @ survey.ppmi), neighbours @ survey.svd
    weights = fit_weights(judged)
    blend = np.array([scaled_scores(each, weights) for each in signals])
    shown = [
        foods.alternatives(at, ranking(scores, at, foods.close_enough(at, scores)))
        for at, scores in zip(queries, blend, strict=True)
    ]
    ours = ResultRow("Blend, the default list", "ours", ranking_scores(shown, accepted))
    reported = ("Precision at 1", "Precision at 10", "MAP", "NDCG")
    rows = [
        ResultRow("The expert set's authors", "paper", {HIT: Score(0.4), "MAP": Score(0.133)}),
        row("Any food of the same group", "baseline", alone["group"]),
        row("Nearest name", "baseline", alone["name"]),
        row("Nearest name, one form of each food", "baseline", alone["name"], one_form=True),
        row("Meals: PPMI", "reproduction", ppmi[queries] @ ppmi.T),
        row("Meals: SVD, dot product", "reproduction", svd[queries] @ svd.T),
        row("Meals: SVD, cosine", "variant", alone["meals"]),
        row("Taxonomy alone", "variant", alone["subcategory"]),
        row("Nutrients alone", "variant", alone["nutrients"]),
        row("Experts' groups alone", "variant", alone["circles"]),
        row("Blend without meals", "variant", without("meals")),
        row("Blend without experts' groups", "variant", without("circles")),
        row("Blend, every form of each food", "variant", blend),
        ours,
    ]
    note = (
        f"{len(queries)} foods with {accepted.sum():,} substitutes that two experts accept, among "
        f"{len(foods.names):,} mostly plain foods; rankings of dishes are not measured. Signals "
        f"and weights were chosen on {(~judged.tested).sum()} other foods. The test foods have "
        "been scored several times, and two signals were added after the first. An unjudged pair "
        "counts as wrong. The default list has one form of each close food and no other form of "
        "the food itself, although experts often accept these. The set's authors use another "
        "protocol."
    )
    rated = [
        ResultRow(name, "paper", dict(zip(reported, map(Score, figures), strict=True)))
        for name, figures in (
            ("PPMI", (0.75, 0.777, 0.826, 0.811)),
            ("SVD", (0.77, 0.777, 0.823, 0.772)),
        )
    ]
    rated_note = (
        "Not comparable with the table above: crowd workers rated each method's own top ten for "
        "100 entries of private diaries, and another wording of the same food counted as right."
    )
    missed = [at for at, x in enumerate(shown) if len(x) and not accepted[at, x[:TOP]].any()]
    return Result(
        "Substitutes for whole foods",
        "What can be eaten in place of a food? Each method ranks the candidates, and is right "
        "where experts accept the substitute. Precision is the share of the top 1 or 10 that is "
        "right. MAP and NDCG are 1 when every accepted substitute comes first.",
        [
            ResultTable("Experts' substitutes", rows, note),
            ResultTable("The paper's own ratings", rated, rated_note),
            diary_table(entries, context.encoder),
        ],
        (
            Target("Whole-food substitutes: MAP", 0.25, ours.scores["MAP"].value),
            Target(
                "Whole-food substitutes: a right answer in the top 10", 0.6, ours.scores[HIT].value
            ),
        ),
        misses=tuple(
            Miss(
                str(foods.names[queries[at]]),
                str(foods.names[shown[at][0]]),
                str(foods.names[accepted[at].argmax()]),
            )
            for at in missed[:: max(len(missed) // 8, 1)][:8]
        ),
    )
