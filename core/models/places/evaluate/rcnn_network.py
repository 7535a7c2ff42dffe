"""The thesis's text encoder and its three heads (chapter 6), after Lei et al. (2016).

Texts are rows of word numbers, padded with zeros. Batches hold texts of any length, where the
thesis takes five of one length.
"""

import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence

from core.arrays import Floats


class RcnnEncoder(nn.Module):
    """One layer of gated, non-consecutive bigram convolution, averaged over the text.

    gate = sigmoid(Wx + Uh + b)
    c1 = gate * c1 + (1 - gate) * W1 x
    c2 = gate * c2 + (1 - gate) * (previous c1 + W2 x)
    h = tanh(c2 + b)
    """

    def __init__(self, words: Floats, hidden: int, dropout: float) -> None:
        super().__init__()
        self.hidden = hidden
        self.words = nn.Embedding.from_pretrained(torch.tensor(words, dtype=torch.float32))
        self.dropout = nn.Dropout(dropout)
        self.from_word = nn.Linear(words.shape[1], 3 * hidden, bias=False)
        self.from_state = nn.Linear(hidden, hidden)
        self.bias = nn.Parameter(torch.zeros(hidden))

    def forward(self, texts: torch.Tensor) -> torch.Tensor:
        lengths = (texts > 0).sum(dim=1).clamp(min=1)
        # Longest first, so that each step works only on the texts that have not yet ended.
        packed = pack_padded_sequence(texts, lengths.cpu(), batch_first=True, enforce_sorted=False)
        inputs = self.from_word(self.dropout(self.words(packed.data))).float()
        sizes = packed.batch_sizes.tolist()
        first = second = state = inputs.new_zeros(len(texts), self.hidden)
        states = []
        for step in inputs.split(sizes):
            if len(step) < len(state):
                first, second, state = first[: len(step)], second[: len(step)], state[: len(step)]
            gate, opening, closing = step.chunk(3, dim=1)
            gate = torch.sigmoid(gate + self.from_state(state))
            first, second = opening.lerp(first, gate), (first + closing).lerp(second, gate)
            state = torch.tanh(second + self.bias)
            states.append(state)
        rows = torch.arange(len(texts), device=texts.device)[:, None].expand_as(texts)
        owner = pack_padded_sequence(rows, lengths.cpu(), batch_first=True, enforce_sorted=False)
        totals = inputs.new_zeros(len(texts), self.hidden)
        return totals.index_add(0, owner.data, torch.cat(states)) / lengths[:, None]


class RcnnDual(nn.Module):
    """Eq. 6.1: one encoder embeds the substance and every shelf, and their dot is the logit."""

    def __init__(self, encoder: RcnnEncoder, texts: torch.Tensor, shelves: int) -> None:
        """The last `shelves` of the texts describe the shelves."""
        super().__init__()
        self.encoder = encoder
        self.texts = nn.Buffer(texts)
        self.shelves = nn.Buffer(torch.arange(len(texts) - shelves, len(texts)))

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        vectors = self.encoder(self.texts[torch.cat([rows, self.shelves])])
        return vectors[: len(rows)] @ vectors[len(rows) :].T


class RcnnClassifier(nn.Module):
    """Sections 6.4.1 and 6.4.2: a softmax layer on the text's vector and any other features."""

    def __init__(
        self, encoder: RcnnEncoder, texts: torch.Tensor, shelves: int, features: Floats
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.texts = nn.Buffer(texts)
        self.features = nn.Buffer(torch.tensor(features, dtype=torch.float32))
        self.output = nn.Linear(encoder.hidden + features.shape[1], shelves)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return self.output(torch.cat([self.encoder(self.texts[rows]), self.features[rows]], dim=1))
