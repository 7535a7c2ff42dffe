"""How often the food reader is right, asks, or is silently wrong, on names that it never saw."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from core import paths
from core.models.common.metrics import calibration, mean_score
from core.models.common.results import Result, ResultRow, ResultTable, Role, Target
from core.models.food_confidence.model import FILE, FoodConfidence
from core.models.food_reader.labelled_names import LabelledName, name_hash, read_labelled_names
from core.models.food_reader.lexicon import NOT_FOOD, PACKAGING, Lexicon
from core.models.food_reader.reading import FoodReading
from core.models.food_reader.tokens import key_words
from core.models.records.incident_foods import trained_reader
from core.models.training_context import TrainingContext
from core.vocabulary.foods import FOOD_BY_ID, broader_ids

TEST_NAMES = Path(__file__).with_name("test_names.csv")
# Written by `python -m benchmarks.earlier_food_reader`: each test name's hash and its food.
EARLIER_READINGS = Path(__file__).with_name("readings_0_2_0.csv")
OURS, EARLIER, NEAREST = "foodrisk", "foodrisk 0.2.0", "Nearest name"
SOURCES = {"rasff": "RASFF products", "fda": "FDA descriptions", "purchasing": "Purchasing lists"}
RIGHT, WRONG = "right without a question", "silently wrong"
_NEAREST_COSINE = 0.8  # below which the baseline asks
_UNSCORED_FORMS = frozenset({"fresh", "raw", "liquid", "skimmed"})  # the labels do not give these

EXPLANATION = (
    "Each name is read alone, with no category. It is right if nothing is asked and the food, or "
    "“packaging” or “not a food”, is one that its label accepts; a broader food is wrong. It is "
    "silently wrong if nothing is asked and it is not right. The names are RASFF products first "
    "seen in 2022-2024, FDA recalls and refusals, and model-written item lists in six languages. "
    "They were model-labelled apart from the reader, and played no part in building it. They "
    "have been scored three times, and the first scores prompted the confidence model, which is "
    "fitted to other names, with its threshold chosen by cross-validation. The "
    "baseline takes the nearest of the reader's own names by character n-grams. foodrisk 0.2.0 "
    "counts as asking when it names no food, as right when it abstains on packaging or a non-food, "
    "and as right when it gives the parent or raw commodity of a food that it lacked."
)


@dataclass(frozen=True, slots=True)
class Attempt:
    asked: bool
    right: bool  # its answer, or the first guess of its question


def run(context: TrainingContext, names_file: Path = TEST_NAMES) -> Result:
    reader, names = trained_reader(context), read_labelled_names(names_file, context.data)
    trained = (context.folder / FILE).exists()
    estimator = FoodConfidence.load(context.folder if trained else paths.SHIPPED_CHECKPOINTS)
    texts = [each.text for each in names]
    readings = reader.read(texts, context.substances, estimator=estimator)
    guesses = [_guesses(each) for each in readings]
    ours = [
        Attempt(not reading.sure, bool(own) and name.accepts(_labels(own[0])))
        for name, reading, own in zip(names, readings, guesses, strict=True)
    ]
    nearest = _nearest_names(names, reader.lexicon)
    methods: dict[tuple[str, Role], list[Attempt]] = {
        (f"{NEAREST}, never asking", "baseline"): [Attempt(False, each.right) for each in nearest],
        (f"{NEAREST}, asking below a cosine of {_NEAREST_COSINE}", "baseline"): nearest,
        (EARLIER, "baseline"): _earlier_release(names),
        (f"{OURS}, never asking", "variant"): [Attempt(False, each.right) for each in ours],
        (f"{OURS}, without the confidence model", "variant"): [
            Attempt(not reading.sure, each.right)
            for reading, each in zip(reader.read(texts), ours, strict=True)
        ],
        (OURS, "ours"): ours,
    }
    tables = [_table("All names", methods, [True] * len(names), _note(names, readings))]
    for source, title in SOURCES.items():
        tables.append(_table(title, methods, [each.source == source for each in names]))
    scores = tables[0].rows[-1].scores
    return Result(
        "Reading the names of foods",
        EXPLANATION,
        tables,
        (
            Target("Right without a question", 0.85, scores[RIGHT].value),
            Target("Not silently wrong", 0.98, 1 - scores[WRONG].value),
        ),
        calibration(
            np.array([each.confidence for each in readings]), np.array([a.right for a in ours])
        ),
    )


def _labels(reading: FoodReading) -> list[str]:
    return [food.id for food in reading.foods] or [reading.kind]


def _guesses(reading: FoodReading) -> tuple[FoodReading, ...]:
    return (reading,) if reading.sure else reading.alternatives


def _table(
    title: str, methods: dict[tuple[str, Role], list[Attempt]], kept: list[bool], note: str = ""
) -> ResultTable:
    rows = []
    for (name, role), attempts in methods.items():
        asked, right = np.array([(each.asked, each.right) for each in attempts])[kept].T
        shares = {RIGHT: right & ~asked, WRONG: ~right & ~asked, "asked": asked}
        rows.append(ResultRow(name, role, {key: mean_score(each) for key, each in shares.items()}))
    return ResultTable(title, rows, f"{sum(kept)} names. {note}".strip())


def _note(names: Sequence[LabelledName], readings: Sequence[FoodReading]) -> str:
    pairs = list(zip(names, readings, strict=True))
    offered = [
        any(name.accepts(_labels(each)) for each in reading.alternatives)
        for name, reading in pairs
        if not reading.sure
    ]
    forms = [
        (name.forms - implied) == {*reading.forms} - implied
        for name, reading in pairs
        if reading.food and name.accepts(_labels(reading))
        for implied in [_UNSCORED_FORMS.union(reading.food.forms)]
    ]
    return (
        f"{sum(each.unknowable for each in names)} of them may be unknowable from the name alone, "
        f"and a question is never counted as right. Of foodrisk's {len(offered)} questions, "
        f"{sum(offered)} offer a right reading. Of the {len(forms)} names that it reads as the "
        f"right food, {sum(forms)} have exactly the labelled forms."
    )


def _nearest_names(names: Sequence[LabelledName], lexicon: Lexicon) -> list[Attempt]:
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True)
    known = grams.fit_transform([entry.key for entry in lexicon.entries])
    similarity = grams.transform([" ".join(key_words(each.text)) for each in names]) @ known.T
    nearest, cosines = np.ravel(similarity.argmax(axis=1)), similarity.max(axis=1).toarray().ravel()
    return [
        Attempt(bool(cosine < _NEAREST_COSINE), name.accepts([lexicon.entries[at].label]))
        for name, at, cosine in zip(names, nearest, cosines, strict=True)
    ]


def _earlier_release(names: Sequence[LabelledName]) -> list[Attempt]:
    with EARLIER_READINGS.open(encoding="utf-8", newline="") as file:
        readings = {row["name"]: row["reading"] for row in csv.DictReader(file)}
    lacked = list(FOOD_BY_ID)[list(FOOD_BY_ID).index("other-wine-products") + 1 :]
    attempts = []
    for name in names:
        reading = readings.get(name_hash(name.text), "inferred")
        stands_for = [reading, *(each for each in lacked if reading in broader_ids(each))]
        if reading == "abstained":
            stands_for = [PACKAGING, NOT_FOOD]
        right = any(name.accepts([each]) for each in stands_for)
        attempts.append(Attempt(reading in ("inferred", "abstained") and not right, right))
    return attempts
