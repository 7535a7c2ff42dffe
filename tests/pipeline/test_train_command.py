"""`foodrisk train` from data files to answers, with every step that is not optional.

Two slow libraries are replaced: the sentence encoder by hashed words, and UMAP by PCA.
"""

import json
import sys
import zlib
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.decomposition import PCA

from core import paths
from core.arrays import unit
from core.cli.main import main
from core.models.common.encoder import WIDTH, SentenceEncoder
from core.models.common.manifest import Manifest
from tests.pipeline.tiny_data import HAZARDS, INGREDIENTS, write_tiny_data


def hashed_words(self, texts):
    vectors = np.zeros((len(texts), WIDTH), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for word in ["", *text.lower().split()]:
            vector[zlib.crc32(word.encode()) % WIDTH] += 1
    return unit(vectors)


@pytest.fixture
def run(monkeypatch, capsys):
    monkeypatch.setattr(SentenceEncoder, "encode", hashed_words)
    words = map("".join, product(("ba", "ko", "mi", "tu", "ren", "sol", "wy"), repeat=3))
    ranks = {word: rank for rank, word in enumerate(words)}
    monkeypatch.setattr(SentenceEncoder, "tokenizer", SimpleNamespace(get_vocab=lambda: ranks))
    monkeypatch.setitem(sys.modules, "umap.umap_", SimpleNamespace(UMAP=lambda **_: PCA(2)))

    def run(*arguments):
        assert main(list(map(str, arguments))) == 0, capsys.readouterr().err
        return capsys.readouterr().out

    return run


def test_training_on_tiny_data_gives_checkpoints_that_answer(run, tmp_path, home):
    train = "train", "--data", write_tiny_data(tmp_path / "data"), "--device", "cpu"
    assert "Wrote the checkpoints" in run(*train)
    manifest = Manifest.load(paths.checkpoints())
    assert (paths.checkpoints(), manifest.cutoff) == (paths.own_checkpoints(), "2024-06-01")

    substance = json.loads(run("substance", "histamine", "--json"))
    assert substance["model_version"].startswith(manifest.version)
    assert substance["foods"][0]["name"].lower() == "tuna"
    label = json.loads(run("label", ", ".join(INGREDIENTS["Cheese"][:5]), "--json"))
    assert label["shelves"][0]["name"] == "cheese"
    assert "food_reader.safetensors" not in manifest.files  # so the shipped reader is used
    for name in ("tuna", "TUNA LOINS FROZEN 2KG"):
        food = json.loads(run("food", name, "--json"))
        assert food["food"]["id"] == "tuna"
        assert food["hazards"][0]["name"].lower() in HAZARDS["tuna", "fish and fish products"]

    def finished():
        return {path.stem: path.stat().st_mtime_ns for path in (home / "training").glob("*.done")}

    before = finished()
    run(*train, "--only", "embeddings")
    assert {step for step, time in finished().items() if time != before[step]} == {"embeddings"}
    assert Manifest.load(paths.checkpoints()) == manifest  # training is seeded
