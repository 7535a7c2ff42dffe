"""What Tables 5.3 and 6.2 share: their three sets of substances, their loss and their rows."""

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

_PAPER_BASELINE = 0.357
_BATCH = 128


@dataclass(frozen=True)
class Subjects:
    """The training ingredients, then the held-out ones, then the thesis's adulterants."""

    split: IngredientSplit
    adulterants: Adulterants
    positions: list[int | None]
    names: list[list[str]]  # each one's name, then its synonyms

    @classmethod
    def of(cls, context: TrainingContext) -> Self:
        split, adulterants = split_ingredients(context, grouped=False), Adulterants.read(context)
        ingredients = [*split.train.tolist(), *split.test.tolist()]
        called = [context.substances[position].name for position in ingredients] + adulterants.names
        positions = ingredients + adulterants.positions
        names = [
            [name, *(() if position is None else context.substances[position].synonyms)]
            for name, position in zip(called, positions, strict=True)
        ]
        return cls(split, adulterants, positions, names)

    @property
    def trained_on(self) -> Ints:
        """The training ingredients' products, by shelf."""
        return self.split.declared[self.split.train]

    def parts(self, values: Floats) -> list[Floats]:
        return np.split(values, np.cumsum([len(self.split.train), len(self.split.test)]))

    def row(self, name: str, role: Role, predictions: Floats) -> ResultRow:
        train, test, adulterants = self.parts(predictions)
        reported = self.adulterants.row(name, role, adulterants).scores
        scores = {
            **self.split.row(name, role, test).scores,
            "Training MAP": mean_score(average_precision(train, self.trained_on)),
            **{f"Adulterants {measure}": score for measure, score in reported.items()},
        }
        return ResultRow(name, role, scores)

    def baselines(self) -> list[ResultRow]:
        mean = np.tile(self.split.mean_distribution[0], (len(self.names), 1))
        return [
            paper_row("Random", 0.162, (0.172, 0.142), (0.045, 0.011)),
            self.row("Random", "baseline", np.random.default_rng(0).random(mean.shape)),
            paper_row("Mean distribution", 0.347, (_PAPER_BASELINE, 0.327), (0.042, 0.007)),
            self.row("Mean distribution", "baseline", mean),
        ]

    def shipped(self, context: TrainingContext) -> ResultRow:
        predictions = held_out_model(context, grouped=False).predict(
            context.text_embeddings[self.split.test]
        )
        return self.split.row("The shipped model", "ours", predictions)

    @property
    def note(self) -> str:
        return (
            f"{len(self.split.train):,} ingredients are taught and {len(self.split.test):,} held "
            f"out at random; {len(self.adulterants.names)} adulterants are predicted from labels "
            f"alone, over {self.trained_on.shape[1]} shelves to the paper's 131. "
            "Its labels held many "
            "supplements, where many of its adulterants were reported, and ours hold few. The "
            "shipped model also learns from rarer ingredients and from incidents, so its figure "
            "for adulterants is in their own experiment, where each is held out."
        )


def paper_row(
    name: str, training: float, held_out: tuple[float, float], adulterants: tuple[float, float]
) -> ResultRow:
    """From the training MAP, and the other two sets' MAP and P@N."""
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
    trained_on: Ints,
    options: TrainingOptions,
    *,
    epochs: int,
    learning_rate: float,
) -> Floats:
    """Fit the first rows of `inputs` to the shares of `taught` (Eq. 6.3), and predict them all."""
    network.to(options.device)
    inputs = inputs.to(options.device)
    targets = torch.tensor(shares(trained_on), dtype=torch.float32, device=options.device)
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
    """Rows of positive numbers, filled out with zeros."""
    width = max(1, *map(len, rows))
    return torch.tensor([row + [0] * (width - len(row)) for row in rows])
