"""Embed recipe photos with a pretrained network, which is downloaded on first use.

DINOv2 replaces the Inception-v3 of the recipe-duplicates paper: it is as small, and needs no
torchvision.
"""

import os
import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from core.arrays import Floats, unit
from core.errors import EncoderError
from core.models.common.pretrained import PretrainedModel

if TYPE_CHECKING:
    from PIL.Image import Image

MODEL = "facebook/dinov2-small"
_PUBLISHED = PretrainedModel(
    MODEL, "ed25f3a31f01632728cabb09d1542f84ab7b0056", ("config.json", "model.safetensors")
)
SIDE = 154  # pixels, in 11 patches: half the work of the usual 224, and enough to detect a copy
# ImageNet's statistics for each RGB channel, which the network's inputs are standardised by.
_MEAN = np.array([0.485, 0.456, 0.406], dtype=np.float32)
_DEVIATION = np.array([0.229, 0.224, 0.225], dtype=np.float32)
_loading = threading.Lock()


def encode_photo(photo: "Image") -> Floats:
    """Return the embedding of an RGB photo, a unit vector of shape (384,).

    FOODRISK_PHOTO_ENCODER may name a folder with a copy of `MODEL`. Raises EncoderError if the
    network cannot be loaded.
    """
    if not (find_spec("torch") and find_spec("transformers")):
        raise EncoderError(
            'Comparing photos needs an extra: run pip install ".[photos]" in a clone of foodrisk.'
        )
    import torch
    from PIL import ImageOps

    with _loading:
        network = _network(os.environ.get("FOODRISK_PHOTO_ENCODER") or MODEL)
    square = np.asarray(ImageOps.fit(photo, (SIDE, SIDE)), dtype=np.float32)
    pixels = torch.from_numpy((square / 255 - _MEAN) / _DEVIATION).permute(2, 0, 1)
    with torch.inference_mode():
        return unit(network(pixel_values=pixels[None]).pooler_output[0].numpy())


@cache
def _network(source: str) -> Any:
    from transformers import Dinov2Model
    from transformers.utils import logging

    logging.disable_progress_bar()
    try:
        place = _PUBLISHED.folder() if source == MODEL else Path(source).expanduser()
        loaded: Any = Dinov2Model.from_pretrained(
            place.resolve(strict=True),
            local_files_only=True,
            use_safetensors=True,
            output_loading_info=True,
        )
        network, found = loaded
        if found["missing_keys"]:  # which transformers would fill with random numbers
            raise ValueError("These are another model's weights.")
        return network.eval()
    except Exception as error:  # the hub, its HTTP client and the loaders share no base class
        raise EncoderError(
            f"Photos need the image model {source}, which could not be loaded: connect to "
            "huggingface.co once, or set FOODRISK_PHOTO_ENCODER to a folder with a copy of "
            f"{MODEL}."
        ) from error
