"""Device handling without a GPU: each network computes its loss on torch's meta device.

Meta tensors have shapes but no values, so this finds a tensor left on the wrong device. It does
not test the optimiser, mixed precision or numerical agreement.
"""

import numpy as np
import pytest
import torch
from torch.fx.experimental import _config
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from core.errors import InputError
from core.models.common.fitting import TrainingOptions
from core.models.ingredient_embeddings import skip_ingredient
from core.models.label import train_networks as label
from core.models.label.lists import IngredientLists
from core.models.nutrition import train_networks as nutrition
from core.models.places import train_networks as places
from core.models.places.examples import PlaceExamples
from core.models.recipe_duplicates import train_networks as duplicates

aten = torch.ops.aten
META = TrainingOptions("meta")
RANDOM = np.random.default_rng(0)
VECTORS = RANDOM.normal(size=(12, 8)).astype(np.float32)
LISTS = IngredientLists.of([RANDOM.permutation(12)[:4] for _ in range(12)])
NAMES, ONES = [f"dish {number}" for number in range(12)], np.ones(12)


class LikeAGpu(TorchDispatchMode):
    """Refuses to mix devices, as CUDA does, and makes up the values that are read back."""

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if operation is aten._to_copy.default and str(kwargs.get("device")) == "cpu":
            return torch.ones(args[0].shape, dtype=kwargs.get("dtype", args[0].dtype))
        if operation is aten.repeat_interleave.Tensor:  # its length depends on values
            return args[0].new_empty(7)
        tensors = [each for each in tree_leaves((args, kwargs)) if torch.is_tensor(each)]
        indexing = operation is aten.index.Tensor and args[0].is_meta  # CPU indices are allowed
        if not indexing and len({each.device for each in tensors if each.dim()}) > 1:
            raise RuntimeError(f"{operation} was given tensors on two devices")
        return operation(*args, **kwargs)


def train_nutrition():
    products = nutrition.fit_label_network(NAMES, np.ones((12, 2)), META)
    nutrition.fit_dish_network(products, NAMES, VECTORS, np.ones((12, 9)), ONES, META)


def train_places():
    places.fit_uncalibrated(PlaceExamples(VECTORS, np.ones((12, 3), int), VECTORS[:3]), META)


def train_label():
    label.train_shelf_network(LISTS, np.arange(12), ONES, VECTORS, META)
    label.train_fit_network(LISTS, VECTORS, META)


def train_embeddings():
    skip_ingredient.fit_skip_ingredient(LISTS.offsets, LISTS.items, 12, META, dimensions=4)


@pytest.mark.parametrize(
    ("module", "train"),
    [
        (places, train_places),
        (label, train_label),
        (nutrition, train_nutrition),
        (skip_ingredient, train_embeddings),
        (duplicates, lambda: duplicates.fit_perceptron(VECTORS, ONES > 0, META)),
    ],
    ids=["places", "label", "nutrition", "embeddings", "duplicates"],
)
def test_every_tensor_of_a_training_step_is_on_the_chosen_device(module, train, monkeypatch):
    devices = set()

    def one_batch(network, loss_of, examples, **settings):
        loss = loss_of(torch.arange(4, device="meta"))
        devices.update(each.device.type for each in (loss, *network.state_dict().values()))

    monkeypatch.setattr(module, "minimise", one_batch)
    with _config.patch(meta_nonzero_assume_all_nonzero=True), LikeAGpu():
        train()
    assert devices == {"meta"}


def test_a_tensor_left_on_the_cpu_would_be_noticed():
    with LikeAGpu(), pytest.raises(RuntimeError, match="two devices"):
        torch.ones(2, 2, device="meta") @ torch.ones(2, 2)


@pytest.mark.parametrize(
    ("gpus", "asked", "chosen"),
    [(0, None, "cpu"), (2, None, "cuda"), (2, "cpu", "cpu"), (2, "cuda:1", "cuda:1")],
)
def test_a_gpu_is_chosen_if_there_is_one(gpus, asked, chosen, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
    assert TrainingOptions.on(asked, seed=0).device == chosen
    with pytest.raises(InputError, match=f"no device “cuda:{gpus}”"):
        TrainingOptions.on(f"cuda:{gpus}", seed=0)
