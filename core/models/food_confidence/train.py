"""The training step: fit the confidence model to model-labelled names, and cross-validate it.

`labelled_names.csv` was labelled before the reader saw it, and shares no name with the reader's
training, development or test names. Its RASFF products were first notified in 2022 or later.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold

from core.arrays import Bools, Floats
from core.models.food_confidence.features import reading_features
from core.models.food_confidence.model import INTERCEPT, FoodConfidence
from core.models.food_reader.labelled_names import LabelledName, read_labelled_names
from core.models.food_reader.model import SURE, FoodReader, RankedName, is_estimated
from core.models.food_reader.train.step import DEVELOPMENT_NAMES
from core.models.records.incident_foods import trained_reader
from core.models.training_context import Metrics, TrainingContext

LABELLED_NAMES = Path(__file__).with_name("labelled_names.csv")
FOLDS = 5
_INVERSE_PENALTY = 0.3  # chosen by cross-validation


class JudgedName(NamedTuple):
    text: str
    ranked: RankedName
    right: bool  # whether its best guess is


def train_food_confidence(context: TrainingContext, out: Path) -> Metrics:
    """Write the model to `out`, and compare it with the reader's own calibration.

    The reader was developed on its development names, so they are fitted to but never scored.
    """
    reader = trained_reader(context)
    names, development = (
        judge(reader, read_labelled_names(path, context.data))
        for path in (LABELLED_NAMES, DEVELOPMENT_NAMES)
    )
    fit_confidence(reader, names + development).save(out)
    held_out = np.zeros(len(names))
    for fitted, scored in KFold(FOLDS, shuffle=True, random_state=context.options.seed).split(
        names
    ):
        model = fit_confidence(reader, [names[at] for at in fitted] + development)
        held_out[scored] = [
            reader.confidence(names[at].text, names[at].ranked, model) for at in scored
        ]
    own = np.array([reader.confidence(each.text, each.ranked) for each in names])
    right = np.array([each.right for each in names])
    silently_wrong = int((~right & (held_out >= SURE)).sum())
    as_careful = np.sort(own[~right])[::-1][min(silently_wrong, (~right).sum() - 1)]
    return {
        "names": len(names),
        **_scores("cross_validated", held_out, right),
        **_scores("reader", own, right),
        "reader_right_at_equal_errors": float((right & (own > as_careful)).mean()),
    }


def judge(reader: FoodReader, names: Sequence[LabelledName]) -> list[JudgedName]:
    """Rank each name's readings, and check the best against the name's label."""
    ranked = reader.rank([(each.text, None) for each in names])
    return [
        JudgedName(name.text, each, bool(each.guesses) and name.accepts(each.guesses[0][0].labels))
        for name, each in zip(names, ranked, strict=True)
    ]


def fit_confidence(reader: FoodReader, names: Sequence[JudgedName]) -> FoodConfidence:
    """Fit to the names whose confidence is estimated. Some must be right, and some wrong."""
    names = [each for each in names if is_estimated(each.text, each.ranked)]
    columns = DictVectorizer(sparse=False)
    features = columns.fit_transform([reading_features(x.ranked, reader.lexicon) for x in names])
    regression = LogisticRegression(C=_INVERSE_PENALTY, solver="liblinear", random_state=0)
    regression.fit(features, [each.right for each in names])
    weights = dict(zip(columns.feature_names_, regression.coef_[0].tolist(), strict=True))
    return FoodConfidence(weights | {INTERCEPT: float(regression.intercept_[0])})


def _scores(method: str, confidence: Floats, right: Bools) -> Metrics:
    unasked = confidence >= SURE
    return {
        f"{method}_right": float((right & unasked).mean()),
        f"{method}_silently_wrong": float((~right & unasked).mean()),
        f"{method}_brier": float(((confidence - right) ** 2).mean()),
    }
