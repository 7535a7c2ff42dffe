import csv

import pytest

from core.analysis.food.names import read_foods
from core.models.food_confidence.model import INTERCEPT, FoodConfidence
from core.models.food_confidence.train import LABELLED_NAMES, fit_confidence, judge
from core.models.food_reader.evaluate import TEST_NAMES
from core.models.food_reader.labelled_names import name_hash, read_labelled_names
from core.models.food_reader.model import FoodReader
from core.models.food_reader.train.step import DEVELOPMENT_NAMES
from core.vocabulary.foods import FOODS

NEVER_SURE, ALWAYS_SURE = FoodConfidence({INTERCEPT: -9.0}), FoodConfidence({INTERCEPT: 9.0})


@pytest.fixture(scope="module")
def reader(models):
    return models.model(FoodReader.load)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """The purchasing names, which need no data."""
    return read_labelled_names(LABELLED_NAMES, tmp_path_factory.mktemp("no data"))


def first_guess(reading):
    return reading.name if reading.sure else [*(x.name for x in reading.alternatives), None][0]


def hashes(path):
    with path.open(encoding="utf-8", newline="") as file:
        return {
            name_hash(row["name"]) if row["source"] == "purchasing" else row["name"]
            for row in csv.DictReader(file)
        }


def test_its_names_are_neither_development_nor_test_names():
    assert not hashes(LABELLED_NAMES) & (hashes(DEVELOPMENT_NAMES) | hashes(TEST_NAMES))


def test_it_changes_what_is_asked_but_not_the_best_reading(reader, models, written):
    texts = [each.text for each in written[::5]]
    own, judged = (
        reader.read(texts),
        reader.read(texts, None, None, models.model(FoodConfidence.load)),
    )
    assert list(map(first_guess, own)) == list(map(first_guess, judged))
    changes = {(before.sure, after.sure) for before, after in zip(own, judged, strict=True)}
    assert changes >= {(True, False), (False, True)}


def test_an_exact_name_is_never_asked_about(reader):
    names = [*(food.name for food in FOODS), "Oil, palm", "cumin and peanut blend"]
    assert all(each.sure for each in reader.read(names, estimator=NEVER_SURE))
    assert not reader.read(["SALT PDV"], estimator=NEVER_SURE)[0].sure


@pytest.mark.parametrize("name", ["", "qwxzt vbnmk", "turmerik", "hony", "hony 25"])
def test_a_mere_suggestion_is_always_asked_about(reader, name):
    assert not reader.read([name], estimator=ALWAYS_SURE)[0].sure


def test_incidents_are_counted_by_the_readers_own_calibration(reader, models):
    name = "PARMIGIANO REGG DOP GRATED"
    (counted,) = read_foods([name], models, categories=[None])
    assert counted.confidence == reader.read([name])[0].confidence
    assert (counted.sure, read_foods([name], models)[0].sure) == (False, True)


def test_fitting_beats_the_readers_own_calibration_on_other_names(reader, written):
    names = judge(reader, written)

    def squared_error(model):
        return sum(
            (reader.confidence(text, ranked, model) - right) ** 2
            for text, ranked, right in names[1::2]
        )

    assert squared_error(fit_confidence(reader, names[::2])) < 0.9 * squared_error(None)
