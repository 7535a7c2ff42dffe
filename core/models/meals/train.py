"""Build the catalogue of whole foods, and fit the signals' weights to experts' substitutes."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from core.arrays import Bools, Floats, Ints, shares
from core.models.common.splits import bucket
from core.models.meals.catalogue import read_catalogue, times_eaten
from core.models.meals.meal_foods import MealSurvey, build_catalogue
from core.models.meals.model import MealModel, WholeFoods, group_swaps, one_of_each
from core.models.meals.substitute_groups import SubstituteGroups
from core.models.training_context import Metrics, TrainingContext
from core.sources.meals.survey import read_candidates, read_expert_substitutes, read_survey_meals
from core.sources.nutrients.food_tables import AMOUNTS, read_fndds_ingredients, read_sr28


@dataclass(frozen=True)
class ExpertJudgements:
    """The experts' candidates, and what they accept for each query food."""

    foods: WholeFoods
    queries: Ints  # positions among the candidates
    accepted: Bools  # queries by candidates
    tested: Bools  # of the queries; a family is on one side only

    @classmethod
    def read(cls, context: TrainingContext, survey: MealSurvey) -> Self:
        """Read the experts' pairs, and hold out about three in five of the queries' families."""
        candidates, pairs = read_candidates(context.data), read_expert_substitutes(context.data)
        amounts = read_sr28(context.data).set_index("code")[list(AMOUNTS)]
        table = candidates.rename(columns={"food": "name", "category": "group"})
        foods = build_catalogue(
            table.join(amounts, on="food_id").assign(vague=False), survey, context.encoder
        )
        position = {code: at for at, code in enumerate(candidates["food_id"])}
        queries, row = np.unique(pairs["food_id"].map(position), return_inverse=True)
        accepted = np.zeros((len(queries), len(candidates)), dtype=bool)
        accepted[row, pairs["substitute_id"].map(position)] = True
        return cls(foods, queries, accepted, bucket(foods.families[queries], "meals", 5) >= 2)

    @cached_property
    def training_pairs(self) -> Bools:
        """A mask (queries, candidates) of the pairs that may be used for training.

        It leaves out the test queries, and the reverse of each pair accepted for a test query.
        """
        training_pairs = np.ones_like(self.accepted)
        training_pairs[:, self.queries[self.tested]] = ~self.accepted[self.tested][
            :, self.queries
        ].T
        training_pairs[np.arange(len(training_pairs)), self.queries] = False
        training_pairs[self.tested] = False
        return training_pairs

    @cached_property
    def in_training(self) -> Bools:
        """A mask of the queries that have an accepted training pair."""
        return (self.accepted & self.training_pairs).sum(axis=1) > 0

    @cached_property
    def substitute_groups(self) -> SubstituteGroups:
        """One group for each training query: itself and its accepted substitutes."""
        membership = self.accepted & self.training_pairs
        membership[np.arange(len(membership)), self.queries] = True
        return SubstituteGroups.of(membership[self.in_training], self.foods.text_embeddings)

    def signals(self, queries: Ints) -> Floats:
        """Return (queries, candidates, `SIGNALS`).

        The groups of a query's own family are left out, since they contain its answers.
        """
        group_similarity, families = (
            self.substitute_groups.group_similarity(self.foods.text_embeddings),
            self.foods.families,
        )
        group_families = families[self.queries[self.in_training]]
        return np.stack(
            [
                self.foods.signals(at, group_similarity[group_families != families[at]])
                for at in queries
            ]
        )


def fit_weights(judged: ExpertJudgements, signals: list[int] | slice = slice(None)) -> Floats:
    """Fit a conditional logit over the candidates. Returns a weight for each chosen signal."""
    training_pairs = judged.training_pairs[judged.in_training]
    targets = shares((judged.accepted[judged.in_training] & training_pairs).astype(float))
    inputs = judged.signals(judged.queries[judged.in_training])[..., signals]
    spread = np.maximum(inputs.std(axis=(0, 1), dtype=float), 1e-6)
    flat = (inputs / spread).reshape(-1, len(spread))

    def loss(weights: Floats) -> tuple[float, Floats]:
        sums = np.where(training_pairs, (flat @ weights).reshape(training_pairs.shape), -1e4)
        logs = log_softmax(sums, axis=1)
        gradient = (np.exp(logs) - targets).ravel() @ flat + weights
        return float(weights @ weights / 2 - (targets * logs).sum()), gradient

    return minimize(loss, np.zeros(len(spread)), jac=True, method="L-BFGS-B").x / spread


def train_meal_model(context: TrainingContext, out: Path) -> Metrics:
    """Write the catalogue and the fitted weights to `out`."""
    entries, recipes = read_survey_meals(context.data), read_fndds_ingredients(context.data)
    catalogue = read_catalogue(context.data, recipes)
    survey = MealSurvey.of(entries)
    foods = build_catalogue(catalogue, survey, context.encoder)
    times = times_eaten(catalogue, foods.text_embeddings, entries, recipes, context.encoder)
    surveyed = np.log1p(times)
    # Each food counts once in the map of groups, however many wordings it has.
    commonest = np.argsort(-foods.eaten, kind="stable")
    counted = one_of_each(commonest, np.char.add(foods.families, foods.groups))
    contexts = foods.contexts[counted]
    swaps = group_swaps(contexts @ contexts.T, foods.groups[counted])
    judged = ExpertJudgements.read(context, survey)
    MealModel(foods, judged.substitute_groups, fit_weights(judged), swaps, surveyed).save(out)
    return {
        "foods": len(foods.names),
        "surveyed_foods": len(survey.foods),
        "entries_recognised": survey.recognised,
    }
