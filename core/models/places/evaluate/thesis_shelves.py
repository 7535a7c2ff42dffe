"""Shared code for reproducing the thesis's shelf-prediction results (Tables 5.3 and 6.2)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import nn

from core.arrays import Floats, Ints, shares
from core.models.common.fitting import TrainingOptions, minimise, to_numpy
from core.models.common.metrics import average_precision, mean_score
from core.models.common.results import ResultRow, Role, Score
from core.models.places.evaluate.adulterant_table import Adulterants
from core.models.places.evaluate.ingredient_split import IngredientSplit, split_ingredients
from core.models.places.evaluate.substance_shelves import held_out_model
from core.models.training_context import TrainingContext

_PAPER_BASELINE = 0.357  # the paper's held-out MAP for predicting the mean distribution
_BATCH = 128


@dataclass(frozen=True)
class ThesisSubstances:
    """The training ingredients, then the held-out ones, then the thesis's adulterants."""

    split: IngredientSplit
    adulterants: Adulterants
    positions: list[int | None]  # in the vocabulary; None for an adulterant that it lacks
    names: list[list[str]]  # each one's name, then its synonyms

    @classmethod
    def of(cls, context: TrainingContext) -> Self:
        """Combine the random split of ingredients with the thesis's adulterants."""
        split, adulterants = split_ingredients(context, grouped=False), Adulterants.read(context)
        ingredients = [*split.train.tolist(), *split.test.tolist()]
        first_names = [
            context.substances[position].name for position in ingredients
        ] + adulterants.names
        positions = ingredients + adulterants.positions
        names = [
            [name, *(() if position is None else context.substances[position].synonyms)]
            for name, position in zip(first_names, positions, strict=True)
        ]
        return cls(split, adulterants, positions, names)

    @property
    def train_counts(self) -> Ints:
        """The number of products by (training ingredient, shelf)."""
        return self.split.declared[self.split.train]

    def parts(self, values: Floats) -> list[Floats]:
        """Split rows into the training ingredients, the held-out ones and the adulterants."""
        return np.split(values, np.cumsum([len(self.split.train), len(self.split.test)]))

    def row(self, name: str, role: Role, predictions: Floats) -> ResultRow:
        """Score predictions (substances, shelves) on all three sets."""
        train, test, adulterants = self.parts(predictions)
        reported = self.adulterants.row(name, role, adulterants).scores
        scores = {
            **self.split.row(name, role, test).scores,
            "Training MAP": mean_score(average_precision(train, self.train_counts)),
            **{f"Adulterants {measure}": score for measure, score in reported.items()},
        }
        return ResultRow(name, role, scores)

    def baselines(self) -> list[ResultRow]:
        """Return the random and mean-distribution rows, each after the paper's."""
        mean = np.tile(self.split.mean_distribution[0], (len(self.names), 1))
        return [
            paper_row("Random", 0.162, (0.172, 0.142), (0.045, 0.011)),
            self.row("Random", "baseline", np.random.default_rng(0).random(mean.shape)),
            paper_row("Mean distribution", 0.347, (_PAPER_BASELINE, 0.327), (0.042, 0.007)),
            self.row("Mean distribution", "baseline", mean),
        ]

    def shipped(self, context: TrainingContext) -> ResultRow:
        """Score the shipped method, trained without the held-out ingredients."""
        model, test = held_out_model(context, grouped=False), self.split.test
        predictions = model.predict(context.text_embeddings[test], model.known_names(test))
        return self.split.row("The shipped model", "ours", predictions)

    @property
    def note(self) -> str:
        """The description of the split, for a table of results."""
        return (
            f"{len(self.split.train):,} ingredients are used for training and "
            f"{len(self.split.test):,} held out at random; {len(self.adulterants.names)} "
            f"adulterants are predicted from labels alone, over {self.train_counts.shape[1]} "
            "shelves to the paper's 131, and with far fewer supplements. The shipped model also "
            "learns from incidents, so its adulterants are scored in their own experiment."
        )


def paper_row(
    name: str, training: float, held_out: tuple[float, float], adulterants: tuple[float, float]
) -> ResultRow:
    """Make a row of the paper's figures: the training MAP, then (MAP, P@N) for the other sets."""
    figures = {
        "MAP": held_out[0],
        "Gap closed": (held_out[0] - _PAPER_BASELINE) / (1 - _PAPER_BASELINE),
        "P@N": held_out[1],
        "Training MAP": training,
        "Adulterants MAP": adulterants[0],
        "Adulterants P@N": adulterants[1],
    }
    return ResultRow(name, "paper", {measure: Score(value) for measure, value in figures.items()})


def fit_and_predict(
    network: nn.Module,
    inputs: torch.Tensor,
    train_counts: Ints,
    options: TrainingOptions,
    *,
    epochs: int,
    learning_rate: float,
) -> Floats:
    """Fit the first rows of `inputs` to the shares of `train_counts` (Eq. 6.3).

    Returns predicted shares (inputs, shelves) for every row.
    """
    network.to(options.device)
    inputs = inputs.to(options.device)
    targets = torch.tensor(shares(train_counts), dtype=torch.float32, device=options.device)
    minimise(
        network,
        lambda batch: nn.functional.cross_entropy(network(inputs[batch]), targets[batch]),
        len(targets),
        title="thesis network",
        epochs=epochs,
        batch_size=_BATCH,
        learning_rate=learning_rate,
    )
    with torch.no_grad():
        return to_numpy(torch.cat([network(part) for part in inputs.split(1024)]).softmax(dim=1))


def padded(rows: list[list[int]]) -> torch.Tensor:
    """Pad rows of positive numbers with zeros, into a tensor (rows, longest)."""
    width = max(1, *map(len, rows))
    return torch.tensor([row + [0] * (width - len(row)) for row in rows])
