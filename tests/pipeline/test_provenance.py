import json
import shutil
import sys
from types import SimpleNamespace

import pytest

from core import paths
from core.files import file_digest
from core.models.common.fitting import TrainingOptions
from core.models.common.results import Provenance, Result
from core.models.training_context import TrainingContext
from core.pipeline import experiments
from core.pipeline.runner import Pipeline


@pytest.mark.parametrize("name", experiments.EXPERIMENTS)
def test_each_shipped_result_measured_the_shipped_model_and_data(models, name):
    measured = Result.load(models.folder / "evaluation" / f"{name}.json").measured
    remedy = f"run `foodrisk evaluate --data DIR --only {name} --out checkpoints`"
    assert measured, remedy
    assert measured.model, remedy
    assert measured.model == experiments.DEFINITIONS[name].model_files(models.manifest.files), (
        remedy
    )
    assert measured.data, remedy
    trained_on = models.manifest.data
    assert not [file for file, sha in measured.data.items() if trained_on.get(file, sha) != sha]


def test_evaluating_records_the_model_and_the_data(tmp_path, monkeypatch):
    out = shutil.copytree(paths.SHIPPED_CHECKPOINTS, tmp_path / "out")
    (tmp_path / "knowledge").mkdir()
    (tmp_path / "knowledge" / "terms.csv").write_text("salt")
    experiment = SimpleNamespace(run=lambda context: Result("Title", "Why", []))
    monkeypatch.setitem(sys.modules, "core.models.gate.evaluate", experiment)
    monkeypatch.setattr(experiments, "_PREPARATION", ())
    pipeline = Pipeline({}, TrainingContext(tmp_path, tmp_path / "work", TrainingOptions()))
    experiments.evaluate(pipeline, out, ["abstention"])
    assert experiments.load_results(out)["abstention"].measured == Provenance(
        {"gate.safetensors": file_digest(out / "gate.safetensors")},
        {"knowledge/terms.csv": file_digest(tmp_path / "knowledge" / "terms.csv")},
    )


def test_a_result_saved_without_provenance_still_loads(tmp_path):
    Result("Title", "Why", []).save(tmp_path / "result.json")
    assert "measured" not in json.loads((tmp_path / "result.json").read_text())
    assert Result.load(tmp_path / "result.json").measured is None
