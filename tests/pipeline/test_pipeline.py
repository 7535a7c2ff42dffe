from dataclasses import replace

import pandas as pd
import pytest

from core.errors import InputError
from core.models.common.fitting import TrainingOptions
from core.models.common.manifest import Manifest
from core.models.training_context import TrainingContext
from core.pipeline.publish import check_destination, publish_all
from core.pipeline.runner import Pipeline, Step
from core.pipeline.steps import STEPS


@pytest.fixture
def setup(tmp_path):
    """Two steps, the second built on the first, and a list of those that have run."""
    source = tmp_path / "data" / "labels" / "input.csv"
    source.parent.mkdir(parents=True)
    source.write_text("one")
    ran = []

    def first(context, out):
        ran.append("first")
        (out / "first.json").write_text(source.read_text())
        pd.DataFrame({"date": [pd.Timestamp("2024-05-06")]}).to_parquet(out / "incidents.parquet")
        return {"size": 3}

    def second(context, out):
        ran.append("second")
        (out / "second.json").write_text("half written")
        if (tmp_path / "interrupt").exists():
            raise KeyboardInterrupt
        (out / "second.json").write_text((context.folder / "first.json").read_text().upper())
        return {}

    steps = {
        "first": Step(first, reads=("labels",)),
        "second": Step(second, ("first",), ships=("*",)),
    }
    return (
        lambda seed=0: Pipeline(
            steps, TrainingContext(tmp_path / "data", tmp_path / "work", TrainingOptions(seed=seed))
        ),
        ran,
        source,
    )


def test_an_interrupted_run_resumes_where_it_stopped(setup, tmp_path):
    pipeline, ran, _ = setup
    (tmp_path / "interrupt").touch()
    with pytest.raises(KeyboardInterrupt):
        pipeline().run(["second"])
    assert pipeline().outstanding() == ["second"]
    assert not (tmp_path / "work" / "second.json").exists()
    (tmp_path / "interrupt").unlink()
    pipeline().run(["second"])
    pipeline().run(["second"])
    assert ran == ["first", "second", "second"]


def test_new_data_or_a_new_seed_outdates_the_steps(setup):
    pipeline, _, source = setup
    pipeline().run(["second"])
    assert pipeline().outstanding() == []
    assert pipeline(seed=1).outstanding() == ["first", "second"]
    source.write_text("two")
    pipeline().run(["first"])
    assert pipeline().outstanding() == ["second"]


def test_publishing_ships_only_what_is_marked_and_keeps_other_files(setup, tmp_path):
    pipeline, out = setup[0](), tmp_path / "out"
    out.mkdir()
    (out / "README.md").write_text("card")
    pipeline.run(pipeline.steps)
    publish_all(pipeline, out)
    assert {path.name for path in out.iterdir()} == {"README.md", "manifest.json", "second.json"}
    assert (out / "second.json").read_text() == "ONE"
    manifest = Manifest.load(out)
    assert (manifest.cutoff, manifest.metrics) == ("2024-05-06", {"first": {"size": 3}})
    assert list(manifest.data) == ["labels/input.csv"]


def test_an_unknown_step_and_a_foreign_folder_are_refused(setup, tmp_path):
    with pytest.raises(InputError, match="choose from first, second"):
        setup[0]().run(["third"])
    with pytest.raises(InputError, match="holds other things"):
        check_destination(tmp_path)


def test_every_step_comes_after_the_steps_that_it_names():
    names = list(STEPS)
    for at, step in enumerate(STEPS.values()):
        assert set(step.after) <= set(names[:at]), names[at]


def test_a_step_runs_without_an_optional_step_that_was_left_out(setup):
    full, ran = setup[0](), setup[1]
    steps = {"first": replace(full.steps["first"], after=("optional",))}
    Pipeline(steps, full.context).run(steps)
    assert ran == ["first"]
