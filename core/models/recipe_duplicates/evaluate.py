"""Duplicate recipes: the top-k baseline and the ablation of Nguyen and Nakayama (tables 2, 3)."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Bools, Floats, largest
from core.models.common.metrics import gap_closed, mean_score
from core.models.common.network import Network
from core.models.common.results import Result, ResultRow, ResultTable, Role, Score, Target
from core.models.recipe_duplicates.collection import group_duplicates
from core.models.recipe_duplicates.examples import (
    SHARES,
    JudgedPair,
    PairExamples,
    judged_pairs,
)
from core.models.recipe_duplicates.features import (
    AUTHOR,
    INGREDIENTS,
    INSTRUCTIONS,
    PAPER,
    PHOTO,
    author_key,
    text_features,
)
from core.models.recipe_duplicates.model import (
    THRESHOLD,
    DuplicateModel,
    duplicate_probability,
)
from core.models.recipe_duplicates.search import find_candidates
from core.models.recipe_duplicates.train import CollectionSplit, examples_of, fit_lexicon
from core.models.recipe_duplicates.train_networks import fit_perceptron
from core.models.training_context import TrainingContext
from core.sources.recipes import Recipe

ABLATION = {
    "Instructions and ingredients": ((INSTRUCTIONS, INGREDIENTS), (0.74, 0.66, 0.85)),
    "Those and author": ((INSTRUCTIONS, INGREDIENTS, AUTHOR), (0.92, 0.9, 0.94)),
    "Those and photo": ((INSTRUCTIONS, INGREDIENTS, PHOTO), (0.94, 0.91, 0.97)),
    "All four similarities": (tuple(PAPER), (0.95, 0.92, 0.99)),
}
TOP_K = (0.6, 0.8, 1.0, 1.2)  # the paper's k, as shares of the number of duplicates
MEASURES = ("F1", "Precision", "Recall")
OURS = "Those four, with main ingredients, proportions, titles and phrases"


def run(context: TrainingContext) -> Result:
    """Measure the model and the paper's ablations on judged pairs, generated pairs and a search."""
    split = CollectionSplit.read(context.data)
    lexicon = fit_lexicon(split.train, context.options.seed)
    train = examples_of(context, split, lexicon, held_out=False)
    model = DuplicateModel(
        lexicon, fit_perceptron(train.features, train.duplicate, context.options)
    )
    ablated = {
        name: fit_perceptron(train.features, train.duplicate, context.options, columns)
        for name, (columns, _) in ABLATION.items()
    }
    real = _real_table(model, ablated, split.everything)
    generated = examples_of(context, split, lexicon, held_out=True)
    return Result(
        "Duplicate recipes",
        "Are two recipes the same dish, or only alike? Precision is the share of pairs called "
        "duplicates that are, recall is the share of duplicates found, and F1 balances the two.",
        [real, *_generated_tables(model, ablated, generated), _search(model, split.everything)],
        (Target("Duplicate recipes: F1 on real pairs", 0.95, real.rows[-1].scores["F1"].value),),
    )


def scored_row(name: str, role: Role, predicted: Bools, duplicate: Bools) -> ResultRow:
    """Score predicted against true duplicates (pairs,) by F1, precision and recall."""
    right = (predicted & duplicate).astype(float)
    scores = {
        # Each is a ratio of sums over the pairs, which is what gap_closed resamples.
        measure: gap_closed(right, np.zeros(len(right)), among)
        for measure, among in zip(
            MEASURES, (predicted / 2 + duplicate / 2, predicted / 1, duplicate / 1), strict=True
        )
    }
    return ResultRow(name, role, scores)


def _paper(name: str, values: Sequence[float]) -> ResultRow:
    return ResultRow(name, "paper", dict(zip(MEASURES, map(Score, values), strict=True)))


def _top_k(part: str, similarities: Floats, duplicate: Bools, share: float) -> ResultRow:
    count = round(share * duplicate.sum())
    predicted = np.isin(np.arange(len(duplicate)), largest(similarities, count))
    return scored_row(f"The top {count:,} pairs by {part}", "baseline", predicted, duplicate)


def _model_rows(
    model: DuplicateModel, ablated: dict[str, Network], features: Floats, duplicate: Bools
) -> list[ResultRow]:
    return [
        *(
            scored_row(
                name,
                "reproduction",
                duplicate_probability(network, features) >= THRESHOLD,
                duplicate,
            )
            for name, network in ablated.items()
        ),
        scored_row(OURS, "ours", model.score(features) >= THRESHOLD, duplicate),
    ]


def _real_table(
    model: DuplicateModel, ablated: dict[str, Network], recipes: list[Recipe]
) -> ResultTable:
    by_id = {each.row: each for each in recipes}

    def measure(pair: JudgedPair) -> Floats:
        both = by_id[pair.first], by_id[pair.second]
        row = text_features(model.lexicon, *(model.lexicon.parse(each) for each in both))
        first, second = (author_key(each.author) for each in both)
        row[AUTHOR] = bool(first) and first == second
        return row

    pairs = judged_pairs()
    test = np.array([pair.split == "test" for pair in pairs])
    features = np.array(list(map(measure, pairs)))
    duplicate = np.array([pair.duplicate for pair in pairs])
    jaccard = features[:, INGREDIENTS]
    cut = max(jaccard[~test], key=lambda cut: ((jaccard >= cut) == duplicate)[~test].sum())
    features, duplicate = features[test], duplicate[test]
    rows = [
        _paper("The top 100 pairs by instructions", (0.64, 0.64, 0.64)),
        *(_paper(name, values) for name, (_, values) in ABLATION.items()),
        *(_top_k("instructions", features[:, INSTRUCTIONS], duplicate, share) for share in TOP_K),
        scored_row(
            "A threshold on shared ingredients", "baseline", jaccard[test] >= cut, duplicate
        ),
        *_model_rows(model, ablated, features, duplicate),
    ]
    note = (
        f"{test.sum()} real pairs from four recipe sites, {duplicate.sum()} of them duplicates, "
        "drawn by a seeded rule across sources and bands of similarity. One language model "
        "labelled them and then designed the features, which may flatter the features. Settings "
        f"were chosen on {(~test).sum()} other pairs, and training uses only generated pairs, "
        f"from other recipes. No pair has photos, and {int(features[:, AUTHOR].sum())} share an "
        "author. The paper's rows are on its own 200 Japanese pairs."
    )
    return ResultTable("Real near pairs (model-labelled)", rows, note)


def _generated_tables(
    model: DuplicateModel, ablated: dict[str, Network], examples: PairExamples
) -> list[ResultTable]:
    features, duplicate = examples.features, examples.duplicate
    rows = [
        _top_k("instructions", features[:, INSTRUCTIONS], duplicate, 1),
        _top_k("photo", features[:, PHOTO], duplicate, 1),
        *_model_rows(model, ablated, features, duplicate),
    ]
    note = (
        f"{len(duplicate):,} pairs, made as the training pairs are, from held-out recipes and "
        "photos. The generator sets how often a pair shares a photo or an author, so their worth "
        "on a real site is not measured."
    )
    predicted, kinds = model.score(features) >= THRESHOLD, np.array(examples.kinds)
    by_kind = [
        ResultRow(
            kind, "ours", {"Judged rightly": mean_score((predicted == duplicate)[kinds == kind])}
        )
        for kind in SHARES
    ]
    unread = (
        "Only an edited copy is a duplicate. Other recipes for a like dish are real, and unread."
    )
    return [
        ResultTable("Generated pairs", rows, note),
        ResultTable("Generated pairs by kind", by_kind, unread),
    ]


def _search(model: DuplicateModel, recipes: list[Recipe]) -> ResultTable:
    near = find_candidates(model.lexicon, [model.lexicon.parse(each) for each in recipes])
    ids = np.array([each.row for each in recipes])
    candidates = set(map(frozenset, zip(ids[near.first], ids[near.second], strict=True)))
    found = group_duplicates(recipes, model, lambda first, second: None)
    group = {recipes[each].row: at for at, members in enumerate(found.groups) for each in members}
    pairs = [pair for pair in judged_pairs() if pair.split == "test"]
    duplicate = np.array([pair.duplicate for pair in pairs])
    offered = np.array([frozenset((pair.first, pair.second)) in candidates for pair in pairs])
    together = np.array([group.get(pair.first, -1) == group.get(pair.second) for pair in pairs])
    rows = [
        ResultRow("Candidate step", "ours", {"Recall": mean_score(offered[duplicate])}),
        scored_row("In one group", "ours", together, duplicate),
    ]
    note = (
        f"The real test pairs, among all {len(recipes):,} recipes. The search scores "
        f"{found.pairs_scored:,} of the {len(recipes) * (len(recipes) - 1) // 2:,} pairs and finds "
        f"{len(found.groups):,} groups. Precision is over the labelled pairs only, and is lower "
        "over all groups."
    )
    return ResultTable("Searching the whole collection", rows, note)
