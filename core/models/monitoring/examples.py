"""Surveys as things to predict: what was counted in each, beside what was known before it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Ints
from core.models.monitoring.counts import ANY_RESIDUE, DISINFECTANTS, Stratum, SurveyCounts

FEWEST_SAMPLES = 10


@dataclass(frozen=True)
class SurveyOutcomes:
    targets: Sequence[Stratum]  # one with no origin holds all of a survey's origins
    tested: Ints  # (targets, residues); zero for a disinfectant
    found: Ints  # (targets, residues)
    breaches: Ints  # (targets, 1): the samples with any residue over its limit

    @property
    def samples(self) -> Ints:
        """(targets, 1)"""
        return self.tested[:, [ANY_RESIDUE]]


def survey_outcomes(counts: SurveyCounts, wanted: Callable[[Stratum], bool]) -> SurveyOutcomes:
    """Return each wanted survey as a whole, and each of its origins that has enough samples.

    The first year is never among them, since nothing was known before it.
    """
    first = min(each.year for each in counts.strata)
    members = defaultdict(list)
    for at, stratum in enumerate(counts.strata):
        if stratum.year > first and not stratum.organic:
            for target in {stratum, stratum._replace(origin="")}:
                members[target].append(at)
    targets = [
        target
        for target in sorted(members)
        if wanted(target) and counts.samples[members[target]].sum() >= FEWEST_SAMPLES
    ]
    tested, found, over = (
        np.array([each[members[target]].sum(axis=0) for target in targets], np.int64)
        for each in (counts.tested, counts.found, counts.over_limit)
    )
    predicted = np.isin(counts.residues, DISINFECTANTS, invert=True)
    return SurveyOutcomes(targets, tested * predicted, found * predicted, over[:, [ANY_RESIDUE]])
