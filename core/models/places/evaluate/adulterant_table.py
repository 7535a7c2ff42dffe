"""The thesis's test set: adulterants and the shelves where RASFF reported them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from core.arrays import Floats, Ints, unit
from core.models.common.metrics import average_precision, mean_score, precision_at_n
from core.models.common.results import ResultRow, Role
from core.models.training_context import TrainingContext
from core.sources.thesis import read_thesis_table
from core.vocabulary.hazards import hazard_name
from core.vocabulary.places import SHELF_POSITION
from core.vocabulary.shelves import SHELVES

# The thesis's names for the shelves that have other names here.
_RENAMED = {
    "fruits, vegetables & produce": "pre-packaged fruit & vegetables",
    "specialty formula supplements": "supplements",
    "usda meat": "other meats",
    "usda poultry": "poultry, chicken & turkey",
}


def thesis_shelf(name: str) -> int:
    """Return the position in `SHELVES` of a shelf named as in the thesis."""
    return SHELF_POSITION[_RENAMED.get(name, name)]


@dataclass(frozen=True)
class Adulterants:
    """The adulterants of the thesis's table, matched to the vocabulary."""

    names: list[str]  # ours where we know the substance, and else the thesis's
    positions: list[int | None]  # in the vocabulary
    truth: Ints  # (adulterants, shelves): notifications

    @classmethod
    def read(cls, context: TrainingContext) -> Self:
        """Read the thesis's table from the data folder."""
        table = read_thesis_table(context.data, "adulterant_shelves.csv")
        rows, wordings = pd.factorize(table["adulterant"])
        truth = np.zeros((len(wordings), len(SHELVES)), dtype=int)
        np.add.at(truth, (rows, table["shelf"].map(thesis_shelf)), table["notifications"])
        known = [context.substances.resolve(wording) for wording in wordings]
        return cls(
            [
                substance.name if substance else hazard_name(wording) or wording
                for substance, wording in zip(known, wordings, strict=True)
            ],
            [
                context.substances.position(substance.id) if substance else None
                for substance in known
            ],
            truth,
        )

    def vectors(self, context: TrainingContext) -> Floats:
        """Return sentence embeddings (adulterants, 384), using a description where one exists."""
        vectors = context.encoder.encode(self.names)
        for row, position in enumerate(self.positions):
            if position is not None:
                vectors[row] = context.text_embeddings[position]
        return unit(vectors)

    def row(self, name: str, role: Role, predictions: Floats) -> ResultRow:
        """Score predictions (adulterants, shelves) by MAP and P@N."""
        scores = {
            "MAP": mean_score(average_precision(predictions, self.truth)),
            "P@N": mean_score(precision_at_n(predictions, self.truth)),
        }
        return ResultRow(name, role, scores)
