"""Muppala's baseline, which the paper does not describe: one LSTM layer, pooled by its maximum."""

import numpy as np
import torch
from torch import nn

from core.arrays import Ints
from core.models.common.fitting import TrainingOptions, minimise, to_numpy
from core.models.recipe_classes.recipe_fit import LabelledRecipes
from core.models.recipe_classes.recipe_words import TfidfVocabulary

LENGTH = 200  # words, from the start of a recipe
WIDTH = 48
EPOCHS = 4


class Lstm(nn.Module):
    """Maps padded word numbers (recipes, `LENGTH`) to logits (recipes, classes)."""

    def __init__(self, words: int, classes: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words + 1, WIDTH, padding_idx=0)
        self.lstm = nn.LSTM(WIDTH, WIDTH, batch_first=True)
        self.output = nn.Sequential(nn.Dropout(0.3), nn.Linear(WIDTH, classes))

    def forward(self, texts: torch.Tensor) -> torch.Tensor:
        states = self.lstm(self.words(texts))[0].masked_fill((texts == 0)[..., None], -1)
        return self.output(states.amax(dim=1))


def lstm_classes(data: LabelledRecipes, options: TrainingOptions) -> Ints:
    """Train the LSTM on the training recipes, and return every recipe's predicted class."""
    lexicon, device = TfidfVocabulary.fit(data.texts_of(data.split.train)), options.start()
    numbers = (lexicon.numbers(text)[:LENGTH] + 1 for text in data.texts)
    padded = np.array([np.pad(each, (0, LENGTH - len(each))) for each in numbers])
    texts, labels, train = (
        torch.tensor(each, device=device) for each in (padded, data.labels, data.split.train)
    )
    network = Lstm(len(lexicon.stems), len(data.classes)).to(device)
    minimise(
        network,
        lambda at: nn.functional.cross_entropy(network(texts[train[at]]), labels[train[at]]),
        len(train),
        title="LSTM",
        epochs=EPOCHS,
        batch_size=64,
        learning_rate=0.02,
    )
    with torch.no_grad():
        return to_numpy(torch.cat([network(each) for each in texts.split(256)])).argmax(axis=1)
