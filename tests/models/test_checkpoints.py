import json
import shutil

import pytest

from core import paths
from core.errors import CheckpointError
from core.models.checkpoints import Checkpoints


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
