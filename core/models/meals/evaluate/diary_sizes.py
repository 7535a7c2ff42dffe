"""Measure substitutes from diaries of several sizes, simulated by consecutive surveyed meals."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.models.common.encoder import Encoder
from core.models.common.metrics import mean_score
from core.models.common.results import ResultRow, ResultTable, Role, Score
from core.models.meals.diary_model import DiaryModel
from core.models.meals.salient_features import described

SIZES = (100, 1000, 10_000)  # meals
DIARIES = 5  # of each size
METHODS: dict[str, Role] = {
    "Any food of the diary": "baseline",
    "Meals alone": "reproduction",
    "Names alone": "baseline",
    "Meals and names": "ours",
}


def diary_table(entries: pd.DataFrame, encoder: Encoder) -> ResultTable:
    """Score how often a food's first substitute is in its own major group, by diary size."""
    texts = entries["food_description"]
    distinct = entries.drop_duplicates("food_description")
    group_of = dict(
        zip(distinct["food_description"].map(described), distinct["major_group"], strict=True)
    )
    grouped = defaultdict(list)
    for meal, text in zip(entries["meal_id"].tolist(), texts.tolist(), strict=True):
        grouped[meal].append(text)
    meals = list(grouped.values())
    scores: dict[str, dict[str, Score]] = {name: {} for name in METHODS}
    for size in SIZES:
        starts = np.linspace(0, max(len(meals) - size, 0), DIARIES, dtype=int)
        fitted = (DiaryModel.fit(meals[start : start + size], encoder) for start in starts)
        right = np.array([each for model in fitted for each in _right(model, group_of)])
        for name, column in zip(METHODS, right.T, strict=True):
            scores[name][f"{size:,} meals"] = mean_score(column)
    note = (
        "How often a food's first substitute is in the same one of USDA's nine major groups, in "
        f"{DIARIES} runs of NHANES meals of each size, each from many people. This measure favours "
        "names, no expert has judged it, and nothing is tuned on it."
    )
    return ResultTable(
        "A diary of your own", [ResultRow(n, r, scores[n]) for n, r in METHODS.items()], note
    )


def _right(model: DiaryModel, group_of: dict[str, str]) -> Iterator[list[float]]:
    """Yield, for each food, whether each of `METHODS` picks a food of the same group."""
    groups = np.array([group_of[name] for name in model.names.tolist()])
    for at in range(len(groups)):
        others = np.arange(len(groups)) != at
        same = (groups == groups[at])[others]
        rankings = (
            model.contexts @ model.contexts[at],
            model.text_embeddings @ model.text_embeddings[at],
            model.scores(at),
        )
        yield [same.mean(), *(same[scores[others].argmax()] for scores in rankings)]
