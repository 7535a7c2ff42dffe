"""Substitutes from a user's own food diary. Nothing of it is stored."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.analysis.meals.candidates import candidates, staple
from core.analysis.meals.reading import SUGGESTIONS, american, checked_name, spelt_like
from core.analysis.meals.whole_foods import (
    Alternative,
    Swap,
    WholeFood,
    WholeFoodAnswer,
    in_group,
    swaps_of,
    whole_food,
    why_none,
)
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.models.meals.diary_model import MIN_TIMES, DiaryModel
from core.models.meals.model import NEIGHBOURS, MealModel, Texts, group_swaps, ranking
from core.models.meals.salient_features import family, main_features
from core.sources.meals.diaries import Diary, read_diary
from core.sources.tables import Choices
from core.vocabulary.tables import phrase_key
from core.wording import counted

SAMPLE = Path(__file__).with_name("diary_sample.csv")
FEW_MEALS = 300
COMPANIONS = 3


@dataclass(frozen=True)
class FittedDiary:
    diary: Diary
    model: DiaryModel
    foods: tuple[WholeFood, ...]  # in the model's order

    @property
    def summary(self) -> str:
        meals, foods = counted(self.model.meals, "meal"), counted(len(self.foods), "food")
        text = f"Fitted to {meals} and the {foods} eaten with others {MIN_TIMES} times or more."
        if self.model.meals < FEW_MEALS:
            text += " With so few meals, take the answers as hints."
        return text

    @property
    def groups(self) -> Texts:
        return np.array([food.group for food in self.foods])


def fit_diary(
    data: bytes | str,
    name: str,
    models: Checkpoints,
    encoder: Encoder,
    choices: Choices | None = None,
) -> FittedDiary:
    """Read a diary from a file's bytes or from text, and fit a model to its meals."""
    return fit_meals(read_diary(data, name, choices), models, encoder)


def fit_meals(diary: Diary, models: Checkpoints, encoder: Encoder) -> FittedDiary:
    """Fit a model to a diary. Each food gets the group and score of the USDA food that it names.

    A name that leaves the kind of food open, such as "curry", gets a group and no score.
    """
    model = DiaryModel.fit(diary.meals, encoder)
    catalogue = models.model(MealModel.load)
    foods = []
    for entry, vector in zip(model.names.tolist(), model.text_embeddings, strict=True):
        if not (found := candidates(american(entry), vector, catalogue)):
            foods.append(WholeFood(entry, "Other", None))
        elif chosen := staple(found, catalogue):
            like = whole_food(catalogue.foods, chosen.at)
            foods.append(WholeFood(entry, like.group, like.rrr, like.name))
        else:
            foods.append(WholeFood(entry, str(catalogue.foods.groups[found[0].at]), None))
    return FittedDiary(diary, model, tuple(foods))


def diary_substitutes(
    name: str, fitted: FittedDiary, *, better: bool = False, group: str | None = None
) -> WholeFoodAnswer:
    """Return the diary's other foods that are eaten with the same things, best first."""
    name, model = checked_name(name), fitted.model
    allowed = in_group(fitted.groups, group)
    names, families = model.names.tolist(), model.families.tolist()
    if family(name) not in families:
        main = main_features(name)
        related = [each for each in names if main & main_features(each)]
        suggestions = tuple(dict.fromkeys([*related, *spelt_like(name, names)]))[:SUGGESTIONS]
        reason = f"The diary does not have this food beside others {MIN_TIMES} times or more."
        return WholeFoodAnswer(name, "abstained", suggestions=suggestions, reason=reason)
    at = families.index(family(name))
    food, scores = fitted.foods[at], model.scores(at)
    rrr = np.array([each.rrr for each in fitted.foods], dtype=float)
    substitutes = tuple(
        Alternative(
            fitted.foods[each],
            float(scores[each]),
            float(model.contexts[each] @ model.contexts[at]),
            float(model.text_embeddings[each] @ model.text_embeddings[at]),
            int(model.times[each]),
            tuple(model.companions(at, each, COMPANIONS)),
        )
        for each in ranking(scores, at, allowed & (scores > 0), rrr if better else None)
    )
    same = phrase_key(name) == phrase_key(food.name)
    return WholeFoodAnswer(
        name,
        "known" if same else "inferred",
        food,
        substitutes,
        reason=None if substitutes else why_none(food, better),
        notes=() if same else (f"“{name}” is read as {food.name}.",),
    )


def diary_swaps(fitted: FittedDiary) -> tuple[Swap, ...]:
    """Return how often each pair of food groups replace one another in this diary."""
    # Among few foods, the top ten would be nearly all of them.
    neighbours = min(NEIGHBOURS, max(len(fitted.foods) // 20, 1))
    cosines = fitted.model.contexts @ fitted.model.contexts.T * ~fitted.model.alongside
    return swaps_of(group_swaps(cosines, fitted.groups, neighbours), fitted.groups)
