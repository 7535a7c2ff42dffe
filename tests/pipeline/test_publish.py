import pandas as pd
import pytest

from core.errors import InputError
from core.models.common.fitting import TrainingOptions
from core.models.common.manifest import Manifest
from core.models.training_context import TrainingContext
from core.pipeline.publish import publish_all, publish_steps
from core.pipeline.runner import Pipeline, Step


@pytest.fixture
def trained(tmp_path):
    """Train all steps in a new folder, each writing its own name unless given other content."""

    def train(folder, **content):
        def step(name, file, *after):
            def make(context, out):
                (out / file).write_text(content.get(name, name))
                if name == "vocabulary":
                    dates = {"date": [pd.Timestamp("2024-05-06")]}
                    pd.DataFrame(dates).to_parquet(out / "incidents.parquet")
                return {"size": len(content.get(name, name))}

            return Step(make, after, ships=(file,))

        steps = {
            "vocabulary": step("vocabulary", "substances.parquet"),
            "counts": step("counts", "counts.json", "vocabulary"),
            "ranker": step("ranker", "ranker.json", "counts"),
            "gate": step("gate", "gate.json"),
        }
        pipeline = Pipeline(steps, TrainingContext(tmp_path, tmp_path / folder, TrainingOptions()))
        pipeline.run(steps)
        return pipeline

    publish_all(train("first"), tmp_path / "out")
    return train


def test_only_the_named_steps_are_replaced(trained, tmp_path):
    out = tmp_path / "out"
    publish_steps(trained("second", ranker="new", gate="new"), ["ranker"], out)
    assert [(out / name).read_text() for name in ("ranker.json", "gate.json")] == ["new", "gate"]
    metrics = Manifest.load(out).metrics
    assert (metrics["ranker"], metrics["gate"]) == ({"size": 3}, {"size": 4})


@pytest.mark.parametrize(
    ("changed", "names", "message"),
    [
        ("vocabulary", ["ranker"], "another vocabulary"),
        ("vocabulary", ["vocabulary"], "another vocabulary"),
        ("counts", ["ranker"], "add “counts” to --only"),
    ],
)
def test_steps_built_on_other_files_are_refused(trained, tmp_path, changed, names, message):
    before = Manifest.load(tmp_path / "out")
    with pytest.raises(InputError, match=message):
        publish_steps(trained("second", ranker="new", **{changed: "new"}), names, tmp_path / "out")
    assert Manifest.load(tmp_path / "out") == before


def test_a_step_that_does_not_use_the_vocabulary_is_accepted_beside_any(trained, tmp_path):
    publish_steps(trained("second", vocabulary="new", gate="new"), ["gate"], tmp_path / "out")
    assert (tmp_path / "out" / "gate.json").read_text() == "new"
