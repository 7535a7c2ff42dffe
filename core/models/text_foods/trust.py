"""Weigh the foods that a description names against the prediction from its sentence embedding.

This is not in the thesis. It is a mixture of experts: one expert is the prediction itself, and each
mention adds three, for its own foods, for those made from them, and for their categories. A softmax
over the experts' features gives their weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from core.arrays import Bools, Floats, shares, softmax
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel
from core.models.text_foods.mentions import FoodMention
from core.vocabulary.foods import FOOD_BY_ID, FOODS, broader_ids

FILE = "text_food_trust.safetensors"
REACHES = 3  # experts for each mention
FEATURES = 2 * REACHES + 3
# The encoder ignores a denial, so a denied food's share is cut by this factor. It is not learned,
# because the real descriptions hold too few denials.
DENIED = 0.05


@dataclass(frozen=True, slots=True)
class Experts:
    """What a text's mentions predict, in `REACHES` rows for each."""

    features: Floats  # (experts, FEATURES)
    shares: Floats  # (experts, foods)


@dataclass(frozen=True)
class MentionTrust(StoredModel):
    """The weights of the experts' features. The prediction itself has the logit zero."""

    FILES = (FILE,)
    USES_VOCABULARY = False

    weights: Floats  # (FEATURES,)

    def predict(self, prior: Floats, mentions: Sequence[FoodMention]) -> Floats:
        """Return shares of `FOODS`, given those (foods,) predicted from the sentence embedding."""
        experts = experts_of(prior, [each for each in mentions if not each.denied])
        gates = softmax(np.concatenate([[0], experts.features @ self.weights]))
        mixed = gates[0] * prior + gates[1:] @ experts.shares
        return shares(np.where(denied_foods(mentions), DENIED, 1) * mixed)

    def save(self, folder: Path) -> None:
        save_arrays(folder / FILE, {"weights": self.weights})

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(load_arrays(folder / FILE)["weights"])


def experts_of(prior: Floats, mentions: Sequence[FoodMention]) -> Experts:
    """Build the mentions' experts. Each divides its share among its foods as `prior` does."""
    features, masks = [], []
    for mention in mentions:
        reach = reach_of(mention.foods)
        is_group = reach[0].sum() > 1
        shared = [min(mention.food_sense, 3) - 3, np.log(len(mentions)), is_group]
        features += [[*level, *level * mention.stated, *shared] for level in np.eye(REACHES)]
        masks += list(reach)
    return Experts(
        np.array(features, dtype=float).reshape(-1, FEATURES),
        shares(np.array(masks).reshape(-1, len(FOODS)) * prior),
    )


def denied_foods(mentions: Sequence[FoodMention]) -> Bools:
    """Return a mask (foods,) of what a text denies, apart from what it also names as affected."""
    denied, affirmed = np.zeros((2, len(FOODS)), dtype=bool)
    for mention in mentions:
        own, derived, _ = reach_of(mention.foods)
        if mention.denied:
            denied |= derived
        elif own.sum() == 1:
            affirmed |= own
    return denied & ~affirmed


@lru_cache(maxsize=4096)
def reach_of(ids: tuple[str, ...]) -> Bools:
    """Return masks (REACHES, foods) of these foods, their sorts and products, and categories."""
    categories = {FOOD_BY_ID[each].category for each in ids}
    own = np.array([food.id in ids for food in FOODS])
    derived = np.array([not set(ids).isdisjoint(broader_ids(food.id)) for food in FOODS])
    return np.array([own, own | derived, [food.category in categories for food in FOODS]])
