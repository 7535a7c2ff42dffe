"""The step that makes whole-food substitutes: a catalogue, and weights taught by experts' pairs."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from core.arrays import Bools, Floats, Ints, shares
from core.models.common.splits import bucket
from core.models.meals.meal_foods import Survey, describe, read_catalogue
from core.models.meals.model import MealModel, WholeFoods, group_swaps, one_of_each
from core.models.meals.substitute_groups import SubstituteGroups
from core.models.training_context import Metrics, TrainingContext
from core.sources.meals.survey import read_candidates, read_expert_substitutes, read_survey_meals
from core.sources.nutrients.food_tables import AMOUNTS, read_sr28


@dataclass(frozen=True)
class ExpertJudgements:
    """The experts' candidates, and what they accept for each query food."""

    foods: WholeFoods
    queries: Ints  # positions among the candidates
    accepted: Bools  # queries by candidates
    tested: Bools  # of the queries; a family is on one side only

    @classmethod
    def read(cls, context: TrainingContext, survey: Survey) -> Self:
        candidates, pairs = read_candidates(context.data), read_expert_substitutes(context.data)
        amounts = read_sr28(context.data).set_index("code")[list(AMOUNTS)]
        table = candidates.rename(columns={"food": "name", "category": "group"})
        foods = describe(
            table.join(amounts, on="food_id").assign(vague=False), survey, context.encoder
        )
        position = {code: at for at, code in enumerate(candidates["food_id"])}
        queries, row = np.unique(pairs["food_id"].map(position), return_inverse=True)
        accepted = np.zeros((len(queries), len(candidates)), dtype=bool)
        accepted[row, pairs["substitute_id"].map(position)] = True
        return cls(foods, queries, accepted, bucket(foods.families[queries], "meals", 5) >= 2)

    @cached_property
    def offered(self) -> Bools:
        """The pairs that may teach: none of a tested food, nor one of those the other way round."""
        offered = np.ones_like(self.accepted)
        offered[:, self.queries[self.tested]] = ~self.accepted[self.tested][:, self.queries].T
        offered[np.arange(len(offered)), self.queries] = False
        offered[self.tested] = False
        return offered

    @cached_property
    def trained_on(self) -> Bools:
        return (self.accepted & self.offered).sum(axis=1) > 0

    @cached_property
    def circles(self) -> SubstituteGroups:
        membership = self.accepted & self.offered
        membership[np.arange(len(membership)), self.queries] = True
        return SubstituteGroups.of(membership[self.trained_on], self.foods.text_embeddings)

    def signals(self, queries: Ints) -> Floats:
        """Without the circles of a query's own family, which would give its answers away."""
        nearness, families = self.circles.nearness(self.foods.text_embeddings), self.foods.families
        centres = families[self.queries[self.trained_on]]
        return np.stack(
            [self.foods.signals(at, nearness[centres != families[at]]) for at in queries]
        )


def fit_weights(judged: ExpertJudgements, signals: list[int] | slice = slice(None)) -> Floats:
    """A conditional logit over the candidates, for these columns of the signals."""
    offered = judged.offered[judged.trained_on]
    wanted = shares((judged.accepted[judged.trained_on] & offered).astype(float))
    inputs = judged.signals(judged.queries[judged.trained_on])[..., signals]
    spread = np.maximum(inputs.std(axis=(0, 1), dtype=float), 1e-6)
    flat = (inputs / spread).reshape(-1, len(spread))

    def loss(weights: Floats) -> tuple[float, Floats]:
        sums = np.where(offered, (flat @ weights).reshape(offered.shape), -1e4)
        logs = log_softmax(sums, axis=1)
        gradient = (np.exp(logs) - wanted).ravel() @ flat + weights
        return float(weights @ weights / 2 - (wanted * logs).sum()), gradient

    return minimize(loss, np.zeros(len(spread)), jac=True, method="L-BFGS-B").x / spread


def train_meal_model(context: TrainingContext, out: Path) -> Metrics:
    entries, catalogue = read_survey_meals(context.data), read_catalogue(context.data)
    survey = Survey.of(entries)
    foods = describe(catalogue, survey, context.encoder)
    by_code = entries["food_code"].astype(int).value_counts()
    surveyed = np.log1p(catalogue["code"].map(by_code).fillna(0).to_numpy(float))
    # Each food counts once in the map of groups, however many wordings it has.
    commonest = np.argsort(-foods.eaten, kind="stable")
    counted = one_of_each(commonest, np.char.add(foods.families, foods.groups))
    contexts = foods.contexts[counted]
    swaps = group_swaps(contexts @ contexts.T, foods.groups[counted])
    judged = ExpertJudgements.read(context, survey)
    MealModel(foods, judged.circles, fit_weights(judged), swaps, surveyed).save(out)
    return {
        "foods": len(foods.names),
        "surveyed_foods": len(survey.foods),
        "entries_recognised": survey.recognised,
    }
