import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw

from core.errors import EncoderError
from core.models.recipe_duplicates.features import photo_similarity
from core.models.recipe_duplicates.photo_encoder import encode_photo


def test_a_cropped_copy_matches_and_another_picture_does_not():
    plate = Image.new("RGB", (300, 240), "tan")
    ImageDraw.Draw(plate).ellipse((50, 20, 250, 220), "white")
    ImageDraw.Draw(plate).regular_polygon((150, 120, 60), 5, fill="firebrick")
    noise = Image.fromarray(np.random.default_rng(0).integers(255, size=(99, 99, 3), dtype="uint8"))
    original, cropped, other = map(encode_photo, (plate, plate.crop((10, 5, 290, 230)), noise))
    assert photo_similarity(original @ cropped) > 0.7
    assert photo_similarity(original @ other) == 0


def test_a_folder_without_the_model_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("FOODRISK_PHOTO_ENCODER", str(tmp_path / "nowhere"))
    with pytest.raises(EncoderError, match="nowhere"):
        encode_photo(Image.new("RGB", (9, 9)))


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(EncoderError, match=r"pip install .*\[photos\]"):
        encode_photo(Image.new("RGB", (9, 9)))
