import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from core import paths
from core.errors import CheckpointError
from core.files import file_digest
from core.models.checkpoints import Checkpoints
from core.models.common.manifest import Manifest
from core.models.common.storage import save_arrays
from core.models.label.model import LabelModel
from core.models.recipe_duplicates.model import DuplicateModel
from core.vocabulary.substances import Substances


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(paths.SHIPPED_CHECKPOINTS, tmp_path / "checkpoints")


def newer(path):
    path.write_text(json.dumps({**json.loads(path.read_text()), "format": 99}))


@pytest.mark.parametrize(
    ("file", "damage", "cause"),
    [
        ("manifest.json", lambda path: path.unlink(), "missing"),
        ("manifest.json", lambda path: path.write_text("[1"), "damaged"),
        ("manifest.json", lambda path: path.write_text("[]"), "damaged"),
        ("manifest.json", newer, "another release"),
        ("food_model.safetensors", lambda path: path.unlink(), "missing"),
        (
            "food_model.safetensors",
            lambda path: path.write_bytes(path.read_bytes()[:-1] + b"?"),
            "damaged",
        ),
    ],
)
def test_damage_is_named(copy, file, damage, cause):
    damage(copy / file)
    with pytest.raises(CheckpointError, match=cause):
        Checkpoints(copy)


def test_the_shipped_files_are_small_listed_and_not_pickles(models):
    sizes = {path.name: path.stat().st_size for path in models.folder.iterdir() if path.is_file()}
    assert set(sizes) == {*models.manifest.files, "manifest.json", "README.md"}
    assert max(sizes.values()) < 15e6
    assert sum(sizes.values()) < 60e6
    assert all(name.endswith((".safetensors", ".json", ".parquet", ".md")) for name in sizes)


def test_the_users_own_models_are_preferred_once_they_exist(home):
    assert paths.checkpoints() == paths.SHIPPED_CHECKPOINTS
    (home / "checkpoints").mkdir(parents=True)
    assert paths.checkpoints() == paths.SHIPPED_CHECKPOINTS
    (home / "checkpoints" / "manifest.json").touch()
    assert paths.checkpoints() == home / "checkpoints"


def without(folder, kind, *, keep_files=False):
    """Make the checkpoints look as if they were trained without this model."""
    manifest = Manifest.load(folder)
    files = {name: sha for name, sha in manifest.files.items() if name not in kind.FILES}
    replace(manifest, files=files).save(folder)
    for name in kind.FILES:
        (folder / name).write_bytes(b"left over") if keep_files else (folder / name).unlink()


def rewritten(folder, name, write):
    manifest = Manifest.load(folder)
    write(folder / name)
    replace(manifest, files=manifest.files | {name: file_digest(folder / name)}).save(folder)


@pytest.mark.parametrize("keep_files", [False, True])
def test_a_shipped_model_is_used_only_where_the_vocabulary_allows(copy, models, keep_files):
    without(copy, LabelModel, keep_files=keep_files)
    without(copy, DuplicateModel, keep_files=keep_files)
    assert isinstance(Checkpoints(copy).model(LabelModel.load), LabelModel)
    rewritten(copy, "substances.parquet", Substances(list(models.substances)[::-1]).save)
    with pytest.raises(CheckpointError, match="need retraining"):
        Checkpoints(copy).model(LabelModel.load)
    assert isinstance(Checkpoints(copy).model(DuplicateModel.load), DuplicateModel)


def test_a_model_with_other_arrays_needs_retraining(copy):
    rewritten(copy, LabelModel.FILES[0], lambda path: save_arrays(path, {"old.bag": np.zeros(1)}))
    with pytest.raises(CheckpointError, match="need retraining"):
        Checkpoints(copy).model(LabelModel.load)
