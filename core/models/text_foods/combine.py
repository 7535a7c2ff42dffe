"""Add a substance's classes, legal limits and named foods to the prediction from its text.

Each function takes and returns shares of `FOODS`. The weights were chosen by cross-validation over
the families that the experiments train on.
"""

from collections.abc import Collection, Sequence

import numpy as np

from core.arrays import Bools, Floats, largest, shares
from core.models.text_foods.limited_foods import LegalEntry
from core.models.text_foods.mentions import FoodMention
from core.models.text_foods.trust import MentionTrust, denied_foods, reach_of
from core.vocabulary.foods import FOODS

CLASS_WEIGHT = 0.5
# A contaminant is limited where it occurs. A pesticide or drug is limited where it may be used, but
# is mostly notified elsewhere, so its limits get no weight beyond being put first.
CONTAMINANT_WEIGHT = 0.7
LEADERS = 3  # foods that are put first
_MARGIN = 1.05


def with_classes(predicted: Floats, profile: Floats | None) -> Floats:
    """Average the prediction with the substance's profile from `ClassProfiles`, if it has one."""
    return predicted if profile is None else (1 - CLASS_WEIGHT) * predicted + CLASS_WEIGHT * profile


def with_limits(predicted: Floats, entry: LegalEntry) -> Floats:
    """Move the prediction towards the foods that have a limit, and put the likeliest first."""
    limited = _mask(entry.foods)
    if limited.any() and {"pesticide", "veterinary"}.isdisjoint(entry.classes):
        weight = CONTAMINANT_WEIGHT
        predicted = (1 - weight) * predicted + weight * shares(predicted * limited)
    return put_first(predicted, limited)


def with_mentions(
    predicted: Floats, mentions: Sequence[FoodMention], trust: MentionTrust
) -> Floats:
    """Mix in the foods that a text names, and put first those that it says the substance is in."""
    mixed, denied = trust.predict(predicted, mentions), denied_foods(mentions)
    stated = [reach_of(each.foods)[0] & ~denied for each in mentions if each.stated]
    # Beside other mentions, a group such as "citrus" is represented by its likeliest food.
    if len(stated) > 1:
        stated = [own & (mixed == (mixed * own).max()) for own in stated]
    return put_first(mixed, np.any(stated, axis=0)) if stated else mixed


def put_first(predicted: Floats, chosen: Bools) -> Floats:
    """Add the least share to the `LEADERS` likeliest chosen foods that ranks them above the rest.

    This is a rule and not an estimate: an analyst who is told of a food expects it to lead.
    """
    if not chosen.any() or chosen.all():
        return predicted
    leaders = np.flatnonzero(chosen)[largest(predicted[chosen], LEADERS)]
    raised = predicted.copy()
    raised[leaders] += max(_MARGIN * predicted[~chosen].max() - predicted[leaders].min(), 0)
    return shares(raised)


def _mask(ids: Collection[str]) -> Bools:
    wanted = set(ids)
    return np.array([food.id in wanted for food in FOODS])
