"""The splits on which every substance -> places model is scored."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints, largest, shares
from core.models.common.metrics import average_precision, gap_closed, mean_score, precision_at_n
from core.models.common.results import ResultRow, Role
from core.models.common.splits import bucket
from core.models.places.train import in_families
from core.models.training_context import TrainingContext

INGREDIENTS = 5000  # the thesis's N


@dataclass(frozen=True)
class IngredientSplit:
    """The commonest ingredients, of which a third are held out."""

    train: Ints  # positions in the vocabulary
    test: Ints
    hidden: Bools  # (substances,): everything held out, including rarer ingredients
    declared: Ints  # (substances, shelves): products

    @property
    def truth(self) -> Ints:
        """The number of products by (test ingredient, shelf)."""
        return self.declared[self.test]

    @property
    def mean_distribution(self) -> Floats:
        """The thesis's baseline: the mean training shares, for each test ingredient."""
        return np.tile(shares(self.declared[self.train]).mean(axis=0), (len(self.test), 1))

    def row(self, name: str, role: Role, predictions: Floats) -> ResultRow:
        """Score predictions (test ingredients, shelves) by MAP, gap closed and P@N."""
        precision = average_precision(predictions, self.truth)
        baseline = average_precision(self.mean_distribution, self.truth)
        scores = {
            "MAP": mean_score(precision),
            "Gap closed": gap_closed(precision, baseline),
            "P@N": mean_score(precision_at_n(predictions, self.truth)),
        }
        return ResultRow(name, role, scores)


def hidden_substances(context: TrainingContext, *, grouped: bool) -> Bools:
    """Return a mask of a third of the vocabulary: whole families if `grouped`, else at random."""
    if grouped:
        return in_families(context, "test", 3)
    return bucket((substance.id for substance in context.substances), "test", 3) == 0


def split_ingredients(context: TrainingContext, *, grouped: bool) -> IngredientSplit:
    """Split the commonest `INGREDIENTS` by `hidden_substances`."""
    products, hidden = context.records.products, hidden_substances(context, grouped=grouped)
    common = largest(products, min(INGREDIENTS, int((products > 0).sum())))
    return IngredientSplit(
        common[~hidden[common]], common[hidden[common]], hidden, context.records.declared
    )


def in_years(context: TrainingContext, first: int, last: int) -> TrainingContext:
    """Return a copy of the context whose records hold only these years' incidents, inclusive."""
    reports = context.records.reports
    kept = (reports["year"] >= first) & (reports["year"] <= last)
    period = replace(context)
    vars(period)["records"] = replace(
        context.records, reports={name: column[kept] for name, column in reports.items()}
    )
    return period
