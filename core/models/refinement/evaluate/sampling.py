"""Choosing where to sample, in simulation on ingredients whose families the model never saw."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.arrays import Bools, Floats, Ints, shares
from core.models.common.metrics import mean_score
from core.models.common.results import Result, ResultRow, ResultTable, Role
from core.models.places.evaluate.ingredient_split import split_ingredients
from core.models.places.evaluate.substance_shelves import held_out_model
from core.models.places.train import in_families
from core.models.refinement.chosen_samples import effective_counts
from core.models.refinement.forecast import Profiles
from core.models.refinement.held_out import shuffled_occurrences
from core.models.refinement.posterior import COVERAGE, PATIENCE, Posterior, next_samples, priority
from core.models.training_context import TrainingContext

AFFECTED = 0.05  # of an ingredient's products
FEWEST_PRODUCTS = 40  # so that an affected shelf has at least two
MOST_CASES, MOST_VALIDATION_CASES = 250, 120
BUDGET, EARLY, ROUND = 300, 20, 10  # samples
PATIENCES = (1.0, 0.8, 0.7, 0.6, 0.5, 0.3)
FIXED_PATIENCE = 0.6  # the best on the validation families for a ranking that never learns
FINDS = (0, 3, 10, 30)


@dataclass(frozen=True, slots=True)
class Case:
    counts: Ints  # products on each shelf
    prior: Callable[[], Posterior]  # too large to keep for every case
    seed: int

    @property
    def affected(self) -> Bools:
        return shares(self.counts) >= AFFECTED


# From the results so far, which it may use or not, a policy gives the shelves to sample next.
Policy = Callable[[Posterior, Bools, np.random.Generator], Sequence[int]]


def suggested(patience: float, at_once: int) -> Policy:
    rule = partial(priority, patience=patience)
    return lambda belief, open_, _: next_samples(belief, open_, at_once, rule)


def at_random(belief: Posterior, open_: Bools, random: np.random.Generator) -> Sequence[int]:
    return random.permutation(np.flatnonzero(open_)).tolist()


def down_the_ranking(ranking: Floats) -> Policy:
    order = np.argsort(-ranking)
    return lambda _, open_, __: order[open_[order]].tolist()


def in_proportion(ranking: Floats) -> Policy:
    """It returns to the leading shelves as the suggestion does, but the ranking never learns."""

    def choose(belief: Posterior, open_: Bools, _: np.random.Generator) -> Sequence[int]:
        absences = belief.absent + np.arange(ROUND)[:, None]
        turns = np.log(ranking) + absences * np.log(FIXED_PATIENCE)
        best = np.argsort(-np.where(open_, turns, -np.inf), axis=None)[:ROUND]
        return (best % len(ranking)).tolist()

    return choose


def simulate(case: Case, policy: Policy, chance: float, *, by_rate: bool = False) -> Ints:
    """How many samples had been taken when each affected shelf was found, in order.

    The nth sample from a shelf has the same result under every policy. With `by_rate`, results
    count as they do for an adulterant, by their rate in each shelf.
    """
    random, affected = np.random.default_rng(case.seed), case.affected
    positive = (random.random((BUDGET, len(affected))) < chance) & affected
    taken, found_at = np.zeros(len(affected), int), np.full(len(affected), BUDGET + 1)
    belief = prior = case.prior()
    results = np.zeros((2, len(affected)))
    while taken.sum() < BUDGET and (found_at[affected] > BUDGET).any():
        for shelf in policy(belief, found_at > BUDGET, random)[: BUDGET - taken.sum()]:
            found = positive[taken[shelf], shelf]
            taken[shelf] += 1
            results[int(not found), shelf] += 1
            if found:
                found_at[shelf] = min(found_at[shelf], taken.sum())
        finds, absent = results
        belief = prior.after(*(effective_counts(finds, absent, 0 * finds) if by_rate else results))
    return np.sort(found_at[affected])


def row(name: str, role: Role, runs: Sequence[Ints]) -> ResultRow:
    measures = {
        "Samples to find all": [min(run[-1], BUDGET) for run in runs],
        "Samples to find half": [min(run[(len(run) - 1) // 2], BUDGET) for run in runs],
        "Samples to the first find": [min(run[0], BUDGET) for run in runs],
        f"Share found in {EARLY} samples": [(run <= EARLY).mean() for run in runs],
    }
    return ResultRow(
        name, role, {key: mean_score(np.array(each)) for key, each in measures.items()}
    )


def held_out_cases(context: TrainingContext) -> tuple[list[Case], list[Case], Floats]:
    """Validation cases, test cases from other families, and the ranking of an average substance."""
    split, declared = split_ingredients(context, grouped=True), context.records.declared
    model, known = held_out_model(context, grouped=True), Profiles(declared[~split.hidden])
    trained_on = context.text_embeddings[~split.hidden]

    def prior(at: int) -> Posterior:
        vectors = context.text_embeddings[[at]]
        (predicted,) = model.predict(vectors, model.known_names([at]))
        return Posterior.before_results(known.prior(predicted, trained_on @ vectors[0]))

    drawn = np.random.default_rng(context.options.seed).permutation(split.test).tolist()
    cases = [Case(declared[at], partial(prior, at), at) for at in drawn]
    usable = [each for each in cases if each.counts.sum() >= FEWEST_PRODUCTS and any(each.affected)]
    aside = in_families(context, "sampling", 3)
    validation = [each for each in usable if aside[each.seed]][:MOST_VALIDATION_CASES]
    test = [each for each in usable if not aside[each.seed]][:MOST_CASES]
    return validation, test, split.mean_distribution[0]


def run(context: TrainingContext) -> Result:
    validation, test, common = held_out_cases(context)
    shelves = np.mean([each.affected.sum() for each in test])
    return Result(
        "Where to sample next",
        "A simulation: an ingredient that the model has never seen stands in for a new substance. "
        "How many samples does it take to find the shelves that it affects? Fewer is better.",
        [
            ResultTable(
                "Half the samples from an affected shelf are positive",
                _compared(test, common, 0.5),
                f"{len(test):,} ingredients with at least {FEWEST_PRODUCTS} products, from "
                f"families that were held out. A shelf is affected if it has {AFFECTED:.0%} of the "
                f"ingredient's products, as {shelves:.1f} of {len(common)} do on average; other "
                "shelves are never positive. A shelf is not sampled again after a find, and a "
                f"search stops at {BUDGET} samples. The plain rankings give each shelf one sample "
                "and then start again. The rates are assumed, real contamination is often rarer, "
                "and the choice of foods is not measured.",
            ),
            ResultTable(
                "Every sample from an affected shelf is positive", _compared(test, common, 1)
            ),
            ResultTable("A fifth are positive", _compared(test, common, 0.2)),
            ResultTable(
                "Choosing the rule, on validation families",
                validation_rows(validation),
                f"{len(validation):,} other ingredients, with half the samples positive. The rule "
                "that ships was chosen on these, with an earlier shelf model.",
            ),
            ResultTable(
                "Is the stated uncertainty right?",
                _uncertainty_rows(test),
                "After real products of each test ingredient are observed at random, and counted "
                "in full; the ranges for results that count by rate are not measured. Misplaced is "
                "the part of the prediction on the wrong shelf. The ranges are those of the ten "
                f"leading shelves, and should hold the true share {COVERAGE:.0%} of the time; a "
                "share within half a percentage point counts, since no range reaches zero.",
            ),
        ],
    )


def validation_rows(cases: Sequence[Case]) -> list[ResultRow]:
    return [
        row(
            f"An absence leaves {patience:g} of the priority",
            "ours" if patience == PATIENCE else "variant",
            [simulate(case, suggested(patience, ROUND), 0.5) for case in cases],
        )
        for patience in PATIENCES
    ]


def _compared(cases: Sequence[Case], common: Floats, chance: float) -> list[ResultRow]:
    policies: Mapping[str, tuple[Role, Callable[[Floats], Policy]]] = {
        "Random order": ("baseline", lambda _: at_random),
        "Fixed ranking: commonest shelves": ("baseline", lambda _: down_the_ranking(common)),
        "Fixed ranking: first prediction": ("baseline", down_the_ranking),
        "Fixed ranking, returning to its leaders": ("baseline", in_proportion),
        f"Suggested, in rounds of {ROUND}": ("ours", lambda _: suggested(PATIENCE, ROUND)),
    }
    first = [case.prior().mean() for case in cases]
    rows = [
        row(
            name,
            role,
            [simulate(case, policy(each), chance) for case, each in zip(cases, first, strict=True)],
        )
        for name, (role, policy) in policies.items()
    ]
    by_rate = [simulate(case, suggested(PATIENCE, ROUND), chance, by_rate=True) for case in cases]
    rows.insert(-1, row("Suggested, counting by rate as for an adulterant", "variant", by_rate))
    return rows


def _uncertainty_rows(cases: Sequence[Case]) -> list[ResultRow]:
    def measured(case: Case, finds: int) -> tuple[float, float, float]:
        seen = shuffled_occurrences(case.counts, np.random.default_rng(case.seed))[:finds]
        present = np.bincount(seen, minlength=len(case.counts)).astype(float)
        belief, truth = case.prior().after(present, 0 * present), shares(case.counts)
        mean, (low, high) = belief.mean(), belief.ranges()
        held = ((low - 0.005 <= truth) & (truth <= high + 0.005))[np.argsort(-mean)[:10]]
        return belief.misplaced(), np.abs(mean - truth).sum() / 2, held.mean()

    names = "Misplaced, as stated", "Misplaced, in fact", "Ranges that hold"
    return [
        ResultRow(
            f"After {finds} finds", "ours", dict(zip(names, map(mean_score, columns), strict=True))
        )
        for finds in FINDS
        for columns in [np.array([measured(case, finds) for case in cases]).T]
    ]
