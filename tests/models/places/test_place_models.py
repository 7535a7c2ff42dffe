"""One contract for every model from a text to places."""

import numpy as np
import pytest

from core.arrays import unit
from core.models.common.fitting import TrainingOptions
from core.models.places.examples import PlaceExamples
from core.models.places.model import SubstanceShelfModel
from core.models.places.train_networks import fit_dual_encoder, fit_kernel_ridge, fit_uncalibrated

RANDOM = np.random.default_rng(0)
CENTRES = unit(RANDOM.normal(size=(4, 16)))
PLACE = np.arange(240) % 4
VECTORS = unit(CENTRES[PLACE] + 0.15 * RANDOM.normal(size=(240, 16))).astype(np.float32)
COUNTS = 1 + 30 * np.eye(4, dtype=int)[PLACE]
EXAMPLES = PlaceExamples(VECTORS[:200], COUNTS[:200], unit(RANDOM.normal(size=(4, 16))))


@pytest.mark.parametrize("fit", [fit_dual_encoder, fit_kernel_ridge, fit_uncalibrated])
def test_it_learns_and_is_seeded(fit):
    predictions = fit(EXAMPLES, TrainingOptions()).predict(VECTORS[200:])
    assert (predictions.argmax(axis=1) == PLACE[200:]).mean() > 0.9
    assert predictions.min() > 0
    assert predictions.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert fit(EXAMPLES, TrainingOptions()).predict(VECTORS[200]) == pytest.approx(
        predictions[0], abs=1e-5
    )


def test_calibration_undoes_the_flattened_targets():
    assert (
        2.3
        < fit_uncalibrated(EXAMPLES, TrainingOptions()).best_sharpness(VECTORS[200:], COUNTS[200:])
        < 3.4
    )


def test_saving_keeps_the_predictions(tmp_path):
    fitted = fit_uncalibrated(EXAMPLES, TrainingOptions())
    model = SubstanceShelfModel(fitted.dual, fitted.kernel, sharpness=1.5)
    model.save(tmp_path)
    loaded = SubstanceShelfModel.load(tmp_path)
    assert loaded.predict(VECTORS) == pytest.approx(model.predict(VECTORS), abs=2e-3)
