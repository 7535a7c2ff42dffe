"""The splits on which every substance -> places model is scored."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints, largest, shares
from core.evaluation.metrics import average_precision, gap_closed, mean_score, precision_at_n
from core.evaluation.results import Role, Row
from core.training.place_models import in_families
from core.training.splits import bucket
from core.training.work import Work

INGREDIENTS = 5000  # the thesis's N


@dataclass(frozen=True)
class IngredientSplit:
    """The commonest ingredients, of which a third are held out."""

    train: Ints
    test: Ints
    hidden: Bools  # over the whole vocabulary: what no model may learn from
    declared: Ints

    @property
    def truth(self) -> Ints:
        return self.declared[self.test]

    @property
    def mean_distribution(self) -> Floats:
        """The thesis's baseline, for each test ingredient."""
        return np.tile(shares(self.declared[self.train]).mean(axis=0), (len(self.test), 1))

    def row(self, name: str, role: Role, predictions: Floats) -> Row:
        precision = average_precision(predictions, self.truth)
        baseline = average_precision(self.mean_distribution, self.truth)
        scores = {
            "MAP": mean_score(precision),
            "Gap closed": gap_closed(precision, baseline),
            "P@N": mean_score(precision_at_n(predictions, self.truth)),
        }
        return Row(name, role, scores)


def hidden_substances(work: Work, *, grouped: bool) -> Bools:
    """A third of the vocabulary, at random or by whole families."""
    if grouped:
        return in_families(work, "test", 3)
    return bucket((substance.id for substance in work.substances), "test", 3) == 0


def split_ingredients(work: Work, *, grouped: bool) -> IngredientSplit:
    products, hidden = work.records.products, hidden_substances(work, grouped=grouped)
    common = largest(products, min(INGREDIENTS, int((products > 0).sum())))
    return IngredientSplit(
        common[~hidden[common]], common[hidden[common]], hidden, work.records.declared
    )


def in_years(work: Work, first: int, last: int) -> Work:
    """The same work, as if only these years' incidents had been reported."""
    reports = work.records.reports
    kept = (reports["year"] >= first) & (reports["year"] <= last)
    period = replace(work)
    vars(period)["records"] = replace(
        work.records, reports={name: column[kept] for name, column in reports.items()}
    )
    return period
