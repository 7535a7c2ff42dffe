"""Substitutes for whole foods (Achananuparp and Weber 2016, Table 2), against experts' choices."""

import numpy as np

from core.arrays import Bools, Floats, largest, unit
from core.models.common.metrics import average_precision, mean_score
from core.models.common.results import Miss, Result, ResultRow, ResultTable, Role, Score, Target
from core.models.meals.evaluate.diary_sizes import diary_table
from core.models.meals.meal_foods import MealSurvey
from core.models.meals.model import SIGNALS
from core.models.meals.train import ExpertJudgements, fit_weights
from core.models.training_context import TrainingContext
from core.sources.meals.survey import read_survey_meals

TOP = 10
HIT = "A right answer in the top 10"
_LAST = -1e30


def ranking_scores(scores: Floats, accepted: Bools) -> dict[str, Score]:
    """Score rankings (queries, candidates). MAP is over all candidates, and NDCG over ten."""
    order = np.argsort(-scores, axis=1, kind="stable")[:, :TOP]
    hits = np.take_along_axis(accepted, order, axis=1)
    discounts = 1 / np.log2(np.arange(hits.shape[1]) + 2)
    ideal = discounts.cumsum()[np.minimum(accepted.sum(axis=1), TOP) - 1]
    return {
        "MAP": mean_score(average_precision(scores, accepted)),
        HIT: mean_score(hits.sum(axis=1) > 0),
        "Precision at 1": mean_score(hits[:, 0]),
        "Precision at 10": mean_score(hits.mean(axis=1)),
        "NDCG": mean_score(hits @ discounts / ideal),
    }


def run(context: TrainingContext) -> Result:
    """Score each ranking of the candidates against the experts' substitutes for the test foods."""
    entries = read_survey_meals(context.data)
    survey = MealSurvey.of(entries)
    judged = ExpertJudgements.read(context, survey)
    foods, queries = judged.foods, judged.queries[judged.tested]
    accepted = judged.accepted[judged.tested]
    itself = queries[:, None] == np.arange(len(foods.names))
    # The candidates come sorted by category, so ties must not keep that order.
    shuffled = np.random.default_rng(0).permutation(len(foods.names))

    def row(name: str, role: Role, scores: Floats) -> ResultRow:
        scores = np.where(itself, _LAST, scores)
        return ResultRow(name, role, ranking_scores(scores[:, shuffled], accepted[:, shuffled]))

    def without(signal: str) -> Floats:
        others = [at for at, name in enumerate(SIGNALS) if name != signal]
        return signals[..., others] @ fit_weights(judged, others)

    signals = judged.signals(queries)
    alone = dict(zip(SIGNALS, np.moveaxis(signals, -1, 0), strict=True))
    neighbours = survey.neighbour_weights(foods.names.tolist())
    ppmi, svd = unit(neighbours @ survey.ppmi), neighbours @ survey.svd
    blend = np.where(itself, _LAST, signals @ fit_weights(judged))
    folded = blend.copy()
    for at, scores in zip(queries, folded, strict=True):
        scores[foods.alternatives(at, largest(scores, len(scores)))] += 1000
    ours = row("Blend of all signals", "ours", blend)
    reported = ("Precision at 1", "Precision at 10", "MAP", "NDCG")
    rows = [
        ResultRow("The expert set's authors", "paper", {"MAP": Score(0.133), HIT: Score(0.4)}),
        row("Any food of the same group", "baseline", alone["group"]),
        row("Meals: PPMI", "reproduction", ppmi[queries] @ ppmi.T),
        row("Meals: SVD, dot product", "reproduction", svd[queries] @ svd.T),
        row("Meals: SVD, cosine", "variant", alone["meals"]),
        row("Taxonomy alone", "variant", alone["subcategory"]),
        row("Nutrients alone", "variant", alone["nutrients"]),
        row("Names alone", "variant", alone["name"]),
        row("Experts' groups alone", "variant", alone["circles"]),
        row("Blend without meals", "variant", without("meals")),
        row("Blend without experts' groups", "variant", without("circles")),
        ours,
        row("Blend, one form of each food", "variant", folded),
    ]
    note = (
        f"{len(queries)} foods with {accepted.sum():,} substitutes that two experts accept, among "
        f"{len(foods.names):,} candidates, each id once. The other {(~judged.tested).sum()} foods "
        "chose the signals, fitted their weights and gave the experts' groups (a food with its "
        "accepted substitutes), less any tested pair the other way round. The set's authors use "
        "another protocol. The tested foods were scored twice: a first blend missed both "
        "targets, and those groups and the plainness of a name were then added, chosen on the "
        "other foods. A pair that nobody judged counts as wrong. Meals are NHANES recalls, with "
        f"{len(survey.foods):,} sets of features; a candidate takes the contexts of the sets most "
        f"like its own, and {(~neighbours.any(axis=1)).mean():.0%} have none. The targets "
        "are on the full ranking, which “Include other forms” shows. By default the list has one "
        "form of each food, as in the last row: it scores lower, since the experts often accept "
        "several forms or another one. The candidates are mostly plain foods, so the product's "
        "ranking of dishes is not measured."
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
    missed = [at for at, scores in enumerate(blend) if not accepted[at, largest(scores, TOP)].any()]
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
                str(foods.names[blend[at].argmax()]),
                str(foods.names[accepted[at].argmax()]),
            )
            for at in missed[:: max(len(missed) // 8, 1)][:8]
        ),
    )
