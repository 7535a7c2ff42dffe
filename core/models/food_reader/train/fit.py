"""Fit the reader's network in torch, and export it to numpy. See `network` for its design."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np
import torch

from core.models.common.fitting import TrainingOptions, export_network, minimise, to_numpy
from core.models.common.network import Layer
from core.models.food_reader.features import NameFeatures, stacked
from core.models.food_reader.lexicon import LABELS
from core.models.food_reader.network import GruCell, ReaderNetwork
from core.vocabulary.foods import FOOD_BY_ID

WORD_WIDTH, LABEL_WIDTH, UNITS, HIDDEN = 32, 24, 56, (96, 48)
EPOCHS, BATCH = 5, 128
WORD_DROPOUT = 0.12


@dataclass(frozen=True, slots=True)
class ReaderExample:
    features: NameFeatures
    right: list[bool]  # for each candidate
    weight: float = 1.0


class TorchReader(torch.nn.Module):
    """A label's embedding is the sum of its own, its category's and its kind's."""

    def __init__(self, words: int, token_features: int, candidate_features: int) -> None:
        super().__init__()
        foods = [FOOD_BY_ID.get(label) for label in LABELS]
        parts = [
            (label, food.category, f"kind {food.kind}") if food else (label,) * 3
            for label, food in zip(LABELS, foods, strict=True)
        ]
        rows = np.unique(parts, return_inverse=True)[1].reshape(-1, 3)
        self.label_parts = torch.nn.Buffer(torch.as_tensor(rows))
        self.words = torch.nn.Parameter(0.05 * torch.randn(words, WORD_WIDTH))
        self.parts = torch.nn.Parameter(0.1 * torch.randn(int(rows.max()) + 1, LABEL_WIDTH))
        inputs = WORD_WIDTH + LABEL_WIDTH + token_features
        self.gru = torch.nn.GRU(inputs, UNITS, batch_first=True, bidirectional=True)
        self.ranker = torch.nn.Sequential(
            torch.nn.Linear(4 * UNITS + LABEL_WIDTH + candidate_features, HIDDEN[0]),
            torch.nn.ReLU(),
            torch.nn.Linear(*HIDDEN),
            torch.nn.ReLU(),
            torch.nn.Linear(HIDDEN[1], 1),
        )

    def forward(self, batch: Sequence[torch.Tensor]) -> torch.Tensor:
        """`batch` holds the fields of NameFeatures. Returns logits (names, candidates)."""
        words, features, label_rows, candidates, spans, real = batch
        if self.training:
            words = words * (torch.rand_like(words, dtype=torch.float32) > WORD_DROPOUT)
        embed = torch.nn.functional.embedding
        labels = embed(label_rows, embed(self.label_parts, self.parts).sum(dim=1))
        outer = (spans * candidates[..., :1]).transpose(1, 2)
        mentioned = outer @ labels / outer.sum(dim=2, keepdim=True).clamp(min=1)
        states = self.gru(torch.cat([embed(words, self.words), mentioned, features], dim=2))[0]
        own = spans @ states / spans.sum(dim=2, keepdim=True).clamp(min=1)
        whole = states.amax(dim=1, keepdim=True).expand_as(own)
        scores = self.ranker(torch.cat([own, whole, labels, candidates], dim=2))
        return scores[..., 0].float().masked_fill(~real, -torch.inf)

    def exported(self) -> ReaderNetwork:
        weights = {name: to_numpy(each) for name, each in self.gru.named_parameters()}

        def cell(suffix: str) -> GruCell:
            inputs, state = (
                Layer(weights[f"weight_{part}_l0{suffix}"].T, weights[f"bias_{part}_l0{suffix}"])
                for part in ("ih", "hh")
            )
            return GruCell(inputs, state)

        labels = to_numpy(self.parts[self.label_parts].sum(dim=1))
        ranker = export_network(self.ranker)
        return ReaderNetwork(to_numpy(self.words), labels, cell(""), cell("_reverse"), ranker)


def fit_network(
    examples: Sequence[ReaderExample], words: int, options: TrainingOptions
) -> ReaderNetwork:
    """Maximise the summed probability of each example's right candidates."""
    device = options.start()
    batches = [
        [torch.as_tensor(array, device=device) for array in _arrays(batch)]
        for batch in _batches(examples, options.seed)
    ]
    first = examples[0].features
    network = TorchReader(words, first.tokens.shape[1], first.candidates.shape[1]).to(device)

    def loss_of(numbers: torch.Tensor) -> torch.Tensor:
        *inputs, right, weights = batches[int(numbers[0])]
        logits = network(inputs)
        losses = logits.logsumexp(dim=1) - logits.masked_fill(~right, -torch.inf).logsumexp(dim=1)
        return (losses * weights).sum() / BATCH

    minimise(
        network,
        loss_of,
        len(batches),
        title="food reader",
        epochs=EPOCHS,
        batch_size=1,
        learning_rate=0.006,
        weight_decay=0.05,
    )
    return network.exported()


def _batches(examples: Sequence[ReaderExample], seed: int) -> list[list[ReaderExample]]:
    """Names of one length go together, so that no token is padding."""
    by_length = defaultdict(list)
    for at in np.random.default_rng(seed).permutation(len(examples)):
        by_length[len(examples[at].features.words)].append(examples[at])
    return [
        same[start : start + BATCH]
        for same in by_length.values()
        for start in range(0, len(same), BATCH)
    ]


def _arrays(batch: list[ReaderExample]) -> list[np.ndarray]:
    features = stacked([each.features for each in batch])
    right = np.zeros(features.real.shape, dtype=bool)
    for row, each in zip(right, batch, strict=True):
        row[: len(each.right)] = each.right
    weights = np.array([each.weight for each in batch], dtype=np.float32)
    return [*astuple(features), right, weights]
