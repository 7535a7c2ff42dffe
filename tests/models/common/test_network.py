import numpy as np
import pytest
import torch
from torch import nn

from core.models.common.fitting import export_network
from core.models.common.network import Network

NAMES = (("a", "a_bias"), ("b", None), ("c", "c_bias"))


@pytest.fixture
def module():
    torch.manual_seed(0)
    return nn.Sequential(
        *(nn.Linear(5, 16), nn.ReLU(), nn.Dropout(0.5)),
        *(nn.Linear(16, 8, bias=False), nn.ReLU(), nn.Linear(8, 3)),
    ).eval()


@torch.no_grad()
def test_the_numpy_network_agrees_with_torch_after_loading_by_name(module):
    arrays = export_network(module).to_arrays(NAMES)
    network = Network.from_arrays(dict(reversed(arrays.items())), NAMES)
    inputs, offset = torch.randn(4, 7, 5), torch.randn(16)
    np.testing.assert_allclose(network(inputs.numpy()), module(inputs), atol=1e-6)
    np.testing.assert_allclose(network.hidden(inputs.numpy()), module[:-1](inputs), atol=1e-6)
    shifted = module[1:](module[0](inputs) + offset)
    np.testing.assert_allclose(network(inputs.numpy(), offset.numpy()), shifted, atol=1e-6)


def test_a_bias_is_never_dropped_silently(module):
    with pytest.raises(ValueError, match="bias"):
        export_network(module).to_arrays((("a", None), *NAMES[1:]))
