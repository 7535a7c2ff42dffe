"""The optimisation loop that every network shares. Importing this module imports torch."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import torch
from tqdm import trange

from core.arrays import Floats
from core.errors import InputError
from core.models.common.network import Layer, Network


@dataclass(frozen=True, slots=True)
class TrainingOptions:
    """The torch device and the random seed of a training run."""

    device: str = "cpu"
    seed: int = 0

    @classmethod
    def on(cls, device: str | None, seed: int) -> "TrainingOptions":
        """Use the named device, or else a GPU if there is one. Raises InputError if unknown."""
        devices = ["cpu", *(f"cuda:{number}" for number in range(torch.cuda.device_count()))]
        if torch.cuda.is_available():
            devices.insert(0, "cuda")
        if device and device not in devices:
            raise InputError(f"There is no device “{device}” here: use {' or '.join(devices)}.")
        return cls(device or devices[0], seed)

    def start(self) -> torch.device:
        """Seed torch and return the device. Call this before creating a network."""
        torch.manual_seed(self.seed)
        return torch.device(self.device)


def minimise(
    network: torch.nn.Module,
    loss_of: Callable[[torch.Tensor], torch.Tensor],
    examples: int,
    *,
    title: str,
    epochs: int,
    batch_size: int,
    learning_rate: float,
    weight_decay: float = 0.01,
) -> float:
    """Train `network` in place by AdamW with a one-cycle schedule, in mixed precision on a GPU.

    `loss_of` maps a batch of example numbers, from 0 to `examples` - 1, to a scalar loss. Returns
    the last epoch's mean loss, and leaves the network in evaluation mode.
    """
    device = next(network.parameters()).device
    on_gpu = device.type == "cuda"
    batches = math.ceil(examples / batch_size)
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(trained, weight_decay=weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, learning_rate, total_steps=max(epochs * batches, 20), pct_start=0.15
    )
    scaler = torch.amp.GradScaler(device.type, enabled=on_gpu)
    network.train()
    mean = math.nan
    for _ in (progress := trange(epochs, desc=title, leave=False, disable=None)):
        total = torch.zeros((), device=device)
        for batch in torch.randperm(examples, device=device).split(batch_size):
            with torch.autocast(device.type, dtype=torch.float16, enabled=on_gpu):
                loss = loss_of(batch)
            optimiser.zero_grad()
            scaler.scale(loss).backward()
            scaler.step(optimiser)
            scaler.update()
            schedule.step()
            total += loss.detach()
        mean = total.item() / batches
        progress.set_postfix(loss=f"{mean:.3f}")
    network.eval()
    return mean


def to_numpy(tensor: torch.Tensor) -> Floats:
    """Return the tensor, from any device, as a float32 array."""
    return tensor.detach().float().cpu().numpy()


def export_network(module: torch.nn.Module) -> Network:
    """Convert the module's linear layers, which must have ReLUs between them, to numpy."""
    return Network(
        tuple(
            Layer(to_numpy(layer.weight.T), None if layer.bias is None else to_numpy(layer.bias))
            for layer in module.modules()
            if isinstance(layer, torch.nn.Linear)
        )
    )
