"""The shelf model's reading of a name's words and classes."""

import numpy as np
import pytest

from core import paths
from core.analysis.substance.identify import identify_all
from core.analysis.substance.predictions import model_outputs
from core.arrays import unit
from core.models.checkpoints import Checkpoints
from core.models.common.fitting import TrainingOptions
from core.models.glossary.model import Glossary
from core.models.places.examples import PlaceExamples
from core.models.places.model import SubstanceShelfModel
from core.models.places.name_features import MAX_FEATURES, name_features
from core.models.places.train_shelves import fit_shelf_ensemble
from core.vocabulary.names import name_key
from core.vocabulary.query import Query

RANDOM = np.random.default_rng(0)
NAMES = ["".join(RANDOM.choice(list("bcdfgklmnpr"), 8)) for _ in range(120)]
PLACE = np.arange(120) % 2
GLOSSARY = Glossary(
    {name_key(name): ("herbs", "gums")[at] for name, at in zip(NAMES, PLACE, strict=True)}
    | {name_key("gums"): "thickener", name_key("thickener"): "additive"}
    | {name_key("additive"): "substance"}
)
VECTORS = unit(RANDOM.normal(size=(120, 8))).astype(np.float32)  # these say nothing of the place


@pytest.fixture(scope="module")
def model():
    counts = 30 * np.eye(2, dtype=int)[PLACE]
    examples = PlaceExamples(VECTORS[:100], counts[:100], VECTORS[:2], NAMES[:100])
    return fit_shelf_ensemble(examples, NAMES[:110], GLOSSARY, TrainingOptions())


def test_a_name_has_the_classes_of_its_words_for_three_levels():
    name = NAMES[1]
    assert name_features(f"Dried {name}", GLOSSARY) == [
        "word:dried",
        f"word:{name}",
        f"last:{name}",
        f"pair:dried {name}",
        "class:gums",
        "class:thickener",
        "class:additive",
    ]


@pytest.mark.parametrize("name", ["", "?", " ".join(NAMES)])
def test_any_name_has_a_bounded_number_of_features(model, name):
    assert len(name_features(name, GLOSSARY)) <= MAX_FEATURES
    assert np.isfinite(model.names.of_name(name, GLOSSARY)).all()


def test_an_unseen_name_is_placed_by_its_class(model):
    names = np.array([model.names.of_name(f"dried {name}", GLOSSARY) for name in NAMES[110:]])
    assert model.predict(VECTORS[110:], names).argmax(axis=1).tolist() == PLACE[110:].tolist()


def test_saving_keeps_the_names(model, tmp_path):
    SubstanceShelfModel(**vars(model)).save(tmp_path)
    loaded = SubstanceShelfModel.load(tmp_path)
    typed = np.array([loaded.names.of_name(name, GLOSSARY) for name in NAMES[100:110]])
    expected = model.predict(VECTORS[100:110], model.known_names(range(100, 110)))
    assert loaded.predict(VECTORS[100:110], typed) == pytest.approx(expected, abs=5e-3)
    assert [loaded.names.knows(at) for at in (109, 110)] == [True, False]


def test_a_shipped_name_is_read_alike_whether_known_or_typed(models):
    names, positions = models.shelf_model.names, range(0, len(models.substances), 97)
    typed = [names.of_name(models.substances[at].name, models.glossary) for at in positions]
    assert np.array_equal(typed, names.of_known(positions))


def test_a_known_substance_needs_no_glossary(monkeypatch):
    models = Checkpoints(paths.SHIPPED_CHECKPOINTS)
    monkeypatch.delattr(Checkpoints, "glossary")
    (outputs,) = model_outputs(identify_all([Query("cocoa butter")], models, encoder=None), models)
    assert outputs.shelves.sum() == pytest.approx(1)


def test_an_earlier_shelf_model_that_reads_no_names_still_answers(tmp_path):
    models = Checkpoints(paths.SHIPPED_CHECKPOINTS)
    SubstanceShelfModel(**vars(models.food_model)).save(tmp_path)  # the two had one layout
    models.shelf_model = SubstanceShelfModel.load(tmp_path)
    (outputs,) = model_outputs(identify_all([Query("patulin")], models, encoder=None), models)
    assert outputs.shelves == pytest.approx(outputs.foods)
