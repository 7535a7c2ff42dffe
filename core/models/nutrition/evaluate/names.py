"""Tests on model-written names: which are refused, and how dishes from outside the US rank."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from core.models.common.metrics import mean_score
from core.models.common.results import ResultRow, ResultTable, Score
from core.models.gate.evaluate import ABSTENTION_TEXTS
from core.models.gate.examples import read_lines
from core.models.gate.model import TextKind, TopicGate
from core.models.nutrition.dish_gate import DishGate
from core.models.nutrition.dish_text import head_word, plain_name
from core.models.nutrition.evaluate.methods import METHODS
from core.models.nutrition.train_gate import read_written
from core.models.training_context import TrainingContext
from core.vocabulary.names import read_rows

NO_DISH = "no dish"
_LEVELS = (("low", "high"), ("low", "middle"), ("middle", "high"))


def read_test_names() -> pd.DataFrame:
    """Return the columns `text` and `label`, which is `NO_DISH`, low, middle or high."""
    rows = read_rows(Path(__file__).with_name("test_names.txt"))
    pairs = [(plain_name(name), label) for label, *names in rows for name in names]
    return pd.DataFrame(pairs, columns=["text", "label"])


def ranking_table(found: pd.DataFrame) -> ResultTable:
    """Compare the methods on how often they put two dishes of different labels in order."""

    def scores(rows: pd.DataFrame) -> dict[str, Score]:
        predicted = {
            label: each.to_numpy() for label, each in rows.groupby("label")["rrr_macro predicted"]
        }
        return {
            f"{lower.capitalize()} below {higher}": mean_score(
                (predicted[lower][:, None] < predicted[higher]).mean(axis=1)
            )
            for lower, higher in _LEVELS
        }

    return ResultTable(
        "Dishes from outside the US",
        [
            ResultRow(each.name, each.role, scores(found[found["method"] == each.name]))
            for each in METHODS
        ],
        f"The share of pairs in the right order, among {found['text'].nunique()} dishes that are "
        "model-labelled low, middle or high; chance is 0.5. Near copies of training dishes are "
        "left out. The names and labels were fixed first, but the same model then wrote about 550 "
        "training dishes, perhaps with them in view, so the figures may be too high.",
    )


def abstention_table(
    context: TrainingContext, gate: DishGate, menu_items: Iterable[str], names: pd.DataFrame
) -> ResultTable:
    """Compare `gate` with the substances' gate, on menu items and on the test `names`."""
    is_dish = names["label"] != NO_DISH
    listed = names["text"].map(head_word).isin(read_written("inedible_nouns.txt"))
    unlisted = names["text"][~is_dish & ~listed].tolist()
    others = map(plain_name, read_lines(ABSTENTION_TEXTS / "off_topic_names.txt"))
    tests = {
        "Menu items answered": (sorted(set(menu_items)), True),
        "Dishes from outside the US answered": (names["text"][is_dish].tolist(), True),
        "Non-dishes with a food word refused": (names["text"][~is_dish].tolist(), False),
        "The same, with an unlisted head word": (unlisted, False),
        "Other names refused": (sorted(set(others) - {""}), False),
    }
    for_substances = TopicGate.load(context.folder)
    baseline, ours = {}, {}
    for measure, (texts, wanted) in tests.items():
        vectors = context.encoder.encode(texts)
        baseline[measure] = _right(map(for_substances.kind, texts, vectors), answer=wanted)
        ours[measure] = _right(gate.kinds(texts, vectors, context.encoder), answer=wanted)
    return ResultTable(
        "Is it a dish at all?",
        [
            ResultRow("The check made for substances", "baseline", baseline),
            ResultRow("The check made for dishes", "ours", ours),
        ],
        "The menu items are those of one fold of unseen chains. The other names are model-written "
        f"and model-labelled. {is_dish.sum()} dishes and {(~is_dish).sum()} non-dishes with a food "
        "word remain once training examples are left out. The check learns from foods joined to "
        f"a list of inedible nouns, and {len(unlisted)} of the non-dishes have a head word that is "
        "not on it. The same model wrote that list, without the test names in view.",
    )


def _right(kinds: Iterable[TextKind], *, answer: bool) -> Score:
    return mean_score(np.array([(kind is TextKind.ON_TOPIC) == answer for kind in kinds]))
