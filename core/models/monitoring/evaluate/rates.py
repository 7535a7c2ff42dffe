"""Predict later years' surveys, and the surveys of foods that were held out whole."""

import zlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import betabinom

from core.arrays import Bools, Floats, Ints
from core.models.common.fitting import TrainingOptions
from core.models.common.metrics import gap_closed
from core.models.common.network import Network
from core.models.common.results import Result, ResultRow, ResultTable, Role, Score, Target
from core.models.food_catalogue.model import FoodCatalogue
from core.models.food_catalogue.train import build_catalogue
from core.models.monitoring.counts import Stratum
from core.models.monitoring.evaluate.baselines import (
    Baseline,
    PooledCounts,
    log_losses,
    pooled_counts,
    tuned_rates,
)
from core.models.monitoring.examples import SurveyOutcomes, survey_outcomes
from core.models.monitoring.features import SurveyEvidence
from core.models.monitoring.model import LISTED_RATE, BetaRates, predict_rates
from core.models.monitoring.relatives import kinship
from core.models.monitoring.tally import read_surveys, tally
from core.models.monitoring.train_networks import fit_networks
from core.models.training_context import TrainingContext
from core.sources.foodex2 import read_foodex2

CONFIDENCE = 0.9
VALIDATION_YEARS, TEST_YEARS = (2019, 2020), (2021, 2022)
VALIDATION_FOLD, TEST_FOLD, FOLDS = 1, 0, 4  # commodities are dealt by a hash of their id

Wanted = Callable[[Stratum], bool]
_OURS = "Hierarchy and network"


@dataclass(frozen=True)
class SurveySplit:
    title: str
    trained: Wanted
    validation: Wanted  # the baselines' settings are chosen on these
    test: Wanted
    unseen: bool  # whether a target's own commodity is hidden


def run(context: TrainingContext) -> Result:
    catalogue = build_catalogue(read_foodex2(context.data))
    evidence = SurveyEvidence(tally(read_surveys(context.data)), catalogue)
    splits = later_years(TEST_YEARS), held_out_foods(TEST_FOLD, catalogue)
    residues, breaches = zip(*(compare(evidence, x, context.options) for x in splits), strict=True)
    targets = []
    for split, table in zip(splits, residues, strict=True):
        *baselines, ours = (row.scores for row in table.rows)
        best = min(each["Log loss"].value for each in baselines)
        covered = ours["Covered, listed"].value
        targets += [
            Target(f"{split.title}: log loss saved", 0, best - ours["Log loss"].value),
            Target(f"{split.title}: listed rates covered", 0.85, covered, ceiling=0.95),
        ]
    return Result(
        "Pesticide rates",
        "In what share of a survey's samples will each pesticide be found, and what share will be "
        "over a limit? Log loss is the surprise at one sample's results, in nats, so lower is "
        "better. Covered is the share of counts that lie in their 90% intervals. Nearly all counts "
        "are zero and easy to cover, so it is also given for the residues that a method lists "
        f"(at {LISTED_RATE:.0%} or more) and for those that were really found. The last is low "
        "even for a calibrated method, since it picks the counts that turned out high.",
        [*residues, *breaches],
        tuple(targets),
    )


def later_years(years: Collection[int]) -> SurveySplit:
    return SurveySplit(
        "Later years",
        lambda each: each.year < min(years),
        lambda each: each.year in VALIDATION_YEARS,
        lambda each: each.year in years,
        unseen=False,
    )


def held_out_foods(fold: int, catalogue: FoodCatalogue) -> SurveySplit:
    def fold_of(stratum: Stratum) -> int:
        commodity = kinship(stratum.food, stratum.form, catalogue).commodity
        return zlib.crc32(commodity.encode()) % FOLDS

    return SurveySplit(
        "Foods held out",
        lambda each: fold_of(each) not in (fold, TEST_FOLD),
        lambda each: fold_of(each) == VALIDATION_FOLD,
        lambda each: fold_of(each) == fold,
        unseen=True,
    )


def compare(
    evidence: SurveyEvidence, split: SurveySplit, options: TrainingOptions
) -> tuple[ResultTable, ResultTable]:
    """Fit the networks on a split, and return the tables for residues and for breaches."""
    counts = evidence.counts
    trained = counts.select(np.array([split.trained(each) for each in counts.strata]))
    networks = fit_networks(SurveyEvidence(trained, evidence.catalogue), options)
    test, validation = (survey_outcomes(counts, x) for x in (split.test, split.validation))
    commodities = [kinship(x.food, x.form, evidence.catalogue).commodity for x in test.targets]
    surveys = sum(not each.origin for each in test.targets)
    origins = len(test.targets) - surveys
    which = (
        "The networks never saw these foods or anything made of them, and each food's own surveys "
        "are hidden, so its nearest relatives' surveys stand in for the baselines."
        if split.unseen
        else f"The networks were fitted on the years before {min(x.year for x in test.targets)}."
    )
    note = (
        f"{surveys} surveys of {len(set(commodities))} commodities, and {origins} "
        f"origins within them, each predicted from earlier years alone. {which} Settings, the "
        "baselines' smoothing included, were chosen on other years and foods. Saved is the share "
        "of the best baseline's log loss. Intervals resample commodities."
    )
    tables = [
        _table(evidence, split, network, test, validation, commodities, breaches=breaches)
        for network, breaches in zip(networks, (False, True), strict=True)
    ]
    return (
        ResultTable(f"{split.title}: residues found", tables[0], note),
        ResultTable(f"{split.title}: any residue over its limit", tables[1]),
    )


def _table(
    evidence: SurveyEvidence,
    split: SurveySplit,
    network: Network,
    test: SurveyOutcomes,
    validation: SurveyOutcomes,
    commodities: Sequence[str],
    *,
    breaches: bool,
) -> list[ResultRow]:
    # Column 0 counts samples with any residue, which is not a residue's own rate.
    part = slice(0, 1) if breaches else slice(1, None)
    counts = evidence.counts
    columns = (counts.over_limit if breaches else counts.found)[:, part], counts.tested[:, part]

    def outcome(of: SurveyOutcomes) -> tuple[Ints, Ints]:
        return (of.breaches if breaches else of.found)[:, part], of.tested[:, part]

    def pooled(baseline: Baseline, of: SurveyOutcomes) -> PooledCounts:
        return pooled_counts(baseline, evidence, of.targets, columns, unseen=split.unseen)

    baselines: dict[str, Baseline] = {
        "Commonest residues": "commonest",
        "Last survey": "last",
        "All earlier surveys": "all",
        "Earlier surveys from the origin": "origin",
    }
    methods = {
        name: tuned_rates(pooled(each, test), pooled(each, validation), *outcome(validation))
        for name, each in baselines.items()
    }
    describe = evidence.breach_features if breaches else evidence.residue_features
    ours = predict_rates(network, describe(test.targets, unseen=split.unseen))
    methods[_OURS] = BetaRates(ours.mean[:, part], ours.concentration[:, part])

    groups = np.unique(commodities, return_inverse=True)[1]
    sizes = np.bincount(groups).astype(float)
    losses = {
        name: np.bincount(groups, log_losses(rates.mean, *outcome(test))).astype(float)
        for name, rates in methods.items()
    }
    best = min((losses[name] for name in baselines), key=np.sum)
    rows = []
    for name, rates in methods.items():
        role: Role = "ours" if name == _OURS else "baseline"
        scores = {"Log loss": gap_closed(losses[name], 0 * sizes, sizes)}
        if name == _OURS:
            scores["Saved"] = gap_closed(losses[name], best, 0.0)
        rows.append(ResultRow(name, role, scores | _coverage(rates, *outcome(test))))
    return rows


def _coverage(rates: BetaRates, hits: Ints, trials: Ints) -> dict[str, Score]:
    sought = trials > 0
    alpha, beta = rates.shapes
    covered = covered_counts(hits[sought], trials[sought], alpha[sought], beta[sought])
    return {
        "Covered, all": Score(float(covered.mean())),
        "Covered, listed": Score(float(covered[rates.mean[sought] >= LISTED_RATE].mean())),
        "Covered, found": Score(float(covered[hits[sought] > 0].mean())),
    }


def covered_counts(hits: Ints, trials: Ints, alpha: Floats, beta: Floats) -> Bools:
    """Whether each count lies in the central interval of its beta-binomial distribution."""
    cell = np.repeat(np.arange(len(hits)), hits + 1)
    count = np.arange(len(cell)) - np.repeat(np.cumsum(hits + 1) - hits - 1, hits + 1)
    at_most = np.bincount(cell, betabinom.pmf(count, trials[cell], alpha[cell], beta[cell]))
    below = at_most - betabinom.pmf(hits, trials, alpha, beta)
    tail = (1 - CONFIDENCE) / 2
    covered: Bools = (at_most >= tail) & (below < 1 - tail)
    return covered
