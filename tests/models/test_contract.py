"""What every stored model must do. Models are found by searching the code, not listed."""

import ast
import shutil
import subprocess
import sys
from importlib import import_module
from inspect import get_annotations

import numpy as np
import pyarrow.parquet as pq
import pytest
from safetensors.numpy import load_file

from core import paths
from core.models.common.stored_model import StoredModel

# The vocabulary and the counts are tables that the models index into, not models.
TABLES = ("substances.parquet", "records_")


def stored_models():
    for path in sorted((paths.ROOT / "core" / "models").rglob("*.py")):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef) and "FILES" in ast.unparse(node):
                name = ".".join(path.relative_to(paths.ROOT).with_suffix("").parts)
                found = getattr(import_module(name), node.name)
                if issubclass(found, StoredModel) and hasattr(found, "FILES"):
                    yield found


MODELS = list(stored_models())
each_model = pytest.mark.parametrize("kind", MODELS, ids=lambda kind: kind.__name__)


def contents(path):
    if path.suffix == ".parquet":
        columns = pq.read_table(path).to_pydict()
        return {name: list(map(repr, values)) for name, values in columns.items()}
    return load_file(path) if path.suffix == ".safetensors" else {"": np.array(path.read_text())}


def own_files(kind):
    """A model that has another as a field saves that one's files too, but does not own them."""
    parts = [part for part in MODELS if part in get_annotations(kind).values()]
    return set(kind.FILES).difference(*(part.FILES for part in parts))


def test_every_shipped_file_belongs_to_exactly_one_model(models):
    claimed = [name for kind in MODELS for name in own_files(kind)]
    assert len(claimed) == len(set(claimed))
    unclaimed = set(models.manifest.files) - set(claimed)
    assert not {name for name in unclaimed if not name.startswith(TABLES)}


@each_model
def test_saving_what_was_loaded_writes_the_same_contents(kind, tmp_path):
    kind.load(paths.SHIPPED_CHECKPOINTS).save(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == set(kind.FILES)
    for name in kind.FILES:
        shipped, saved = contents(paths.SHIPPED_CHECKPOINTS / name), contents(tmp_path / name)
        assert saved.keys() == shipped.keys()
        for key, array in shipped.items():
            np.testing.assert_array_equal(saved[key], array, err_msg=f"{name}: {key}")


@each_model
def test_its_own_files_are_enough_and_decide_its_version(kind, tmp_path):
    for name in kind.FILES:
        shutil.copyfile(paths.SHIPPED_CHECKPOINTS / name, tmp_path / name)
    assert isinstance(kind.load(tmp_path), kind)
    versions = [kind.version(tmp_path)]
    assert versions == [kind.version(paths.SHIPPED_CHECKPOINTS)]
    for name in kind.FILES:
        (tmp_path / name).write_bytes(b"other weights")
        versions.append(kind.version(tmp_path))
    assert len(set(versions)) == len(versions)


def test_every_model_loads_without_the_training_packages():
    code = "import sys\nfrom core.paths import SHIPPED_CHECKPOINTS as folder\n"
    for kind in MODELS:
        code += f"from {kind.__module__} import {kind.__name__} as kind; kind.load(folder)\n"
    code += "assert not {'torch', 'transformers', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=paths.ROOT)
