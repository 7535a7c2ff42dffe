import sys
from importlib import import_module

import pytest

from core.models.common.fitting import TrainingOptions
from core.models.training_context import TrainingContext
from core.pipeline.runner import Pipeline, Step

FILES = {
    "__init__.py": "",
    "step/train.py": (
        "from typing import TYPE_CHECKING\nfrom toy.words import reader\n"
        "if TYPE_CHECKING:\n    import toy.hints\n"
        "def make(context, out):\n    from toy.late import SIZE\n    return {'size': SIZE}\n"
    ),
    "words/reader.py": "from toy.deep import DEPTH\n",
    "words/table.csv": "a\n",
    "words/texts/lines.txt": "a\n",
    "deep.py": "DEPTH = 1\n",
    "late.py": "SIZE = 1\n",
    "hints.py": "",
    "other/unused.py": "",
    "other/table.csv": "a\n",
}


@pytest.mark.parametrize(
    ("file", "added", "stale"),
    [
        ("step/train.py", "RATE = 2", True),
        ("deep.py", "DEPTH = 2", True),
        ("late.py", "SIZE = 2", True),
        ("words/table.csv", "b", True),
        ("words/texts/lines.txt", "b", True),
        ("deep.py", '# A comment.\n"""A docstring."""', False),
        ("hints.py", "RATE = 2", False),
        ("other/unused.py", "RATE = 2", False),
        ("other/table.csv", "b", False),
    ],
)
def test_a_step_is_stale_when_what_it_imports_changes(tmp_path, monkeypatch, file, added, stale):
    for name, text in FILES.items():
        (tmp_path / "toy" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "toy" / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    for name in [name for name in sys.modules if name.split(".")[0] == "toy"]:
        del sys.modules[name]
    steps = {"step": Step(import_module("toy.step.train").make)}
    context = TrainingContext(tmp_path, tmp_path / "work", TrainingOptions())
    Pipeline(steps, context).run(steps)
    (tmp_path / "toy" / file).write_text(f"{FILES[file]}{added}\n")
    assert bool(Pipeline(steps, context).outstanding()) == stale
