"""Sequential refinement (thesis Table 7.2), on the held-out ingredients of the random split."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints, shares
from core.models.common.metrics import gap_closed, mean_score
from core.models.common.results import Result, ResultRow, ResultTable, Role, Score, Target
from core.models.places.evaluate.ingredient_split import split_ingredients
from core.models.places.evaluate.substance_shelves import held_out_model
from core.models.refinement.held_out import (
    BY_RATE,
    METHODS,
    STEPS_REPLAYED,
    HeldOut,
    losses,
    shuffled_occurrences,
)
from core.models.training_context import TrainingContext

CHUNK = 200
_PAPER = {
    "True": 1.18,
    "Uniform": 4.88,
    "Baseline": 3.67,
    "Naive": 3.64,
    "Batch": 3.57,
    "Mini-batch": 3.11,
    "Online": 3.13,
}
_ROLES: dict[str, Role] = {"Baseline": "baseline", "Bayesian": "ours", BY_RATE: "variant"}
_MEASURED = (*METHODS[:-1], BY_RATE, METHODS[-1])


def run(context: TrainingContext) -> Result:
    split = split_ingredients(context, grouped=False)
    model = held_out_model(context, grouped=False)
    held_out = HeldOut.of(model, context.text_embeddings[split.test], split.test, split.hidden)
    random = np.random.default_rng(context.options.seed)
    real = [shuffled_occurrences(counts, random)[:STEPS_REPLAYED] for counts in split.truth]
    drawn = [random.choice(len(row), STEPS_REPLAYED, p=row) for row in shares(split.truth)]
    span = _PAPER["Baseline"] - _PAPER["True"]
    paper = [
        ResultRow(
            name,
            "paper",
            {"Gap closed": Score((_PAPER["Baseline"] - loss) / span), "Loss": Score(loss)},
        )
        for name, loss in _PAPER.items()
    ]
    real_rows, drawn_rows = (_rows(context, held_out, sequences) for sequences in (real, drawn))
    median = np.median([len(sequence) for sequence in real])
    return Result(
        "Learning from observations",
        "A held-out ingredient's occurrences arrive one at a time. How surprised is each method by "
        "the next one? Loss measures that, and lower is better. Gap closed is how far a method "
        "gets from never learning (Baseline) to knowing the answer (True).",
        [
            ResultTable(
                "Real occurrences, shuffled",
                paper + real_rows,
                f"{len(real):,} ingredients, each for its first {STEPS_REPLAYED} products or as "
                f"many as it has (median {median:.0f}); the paper runs to the end of each. Every "
                "method starts from the shipped model's prediction. Labels hold no absences, so "
                "only finds are measured. Bayesian ships for an ingredient seen on shelves, and "
                f"“{BY_RATE}” for foods and adulterants, where a team chooses what it tests and "
                "the number of finds in a place is not its share.",
            ),
            ResultTable(
                f"{STEPS_REPLAYED} draws from the true distribution",
                drawn_rows,
                "The thesis's second way of making sequences, for which it gives no figures.",
            ),
        ],
        tuple(
            Target(f"Refinement, {name}: gap closed", 0.65, rows[-1].scores["Gap closed"].value)
            for name, rows in (("real occurrences", real_rows), ("100 draws", drawn_rows))
        ),
    )


def _rows(
    context: TrainingContext, held_out: HeldOut, sequences: Sequence[Ints]
) -> list[ResultRow]:
    loss = {method: mean_losses(context, held_out, method, sequences) for method in _MEASURED}
    return [
        ResultRow(
            method,
            _ROLES.get(method, "reproduction"),
            {
                "Gap closed": gap_closed(loss[method], loss["Baseline"], loss["True"]),
                "Loss": mean_score(loss[method]),
            },
        )
        for method in _MEASURED
    ]


def mean_losses(
    context: TrainingContext, held_out: HeldOut, method: str, sequences: Sequence[Ints]
) -> Floats:
    """Each ingredient's mean loss. Short sequences are padded, and the padding is not scored."""
    padded = np.array([np.resize(sequence, STEPS_REPLAYED) for sequence in sequences])
    scored = np.arange(STEPS_REPLAYED) < np.array([[len(sequence)] for sequence in sequences])
    declared = context.records.declared
    each = [
        losses(
            held_out.refined(method, rows, padded[rows], context.text_embeddings, declared),
            padded[rows],
        )
        for rows in np.array_split(np.arange(len(padded)), len(padded) // CHUNK + 1)
    ]
    return np.concatenate(each).mean(axis=1, where=scored)
