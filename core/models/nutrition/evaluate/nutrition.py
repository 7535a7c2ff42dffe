"""Nutrient density from a name (MINT, Tables IV and V)."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from core.models.common.metrics import RESAMPLES, mean_score
from core.models.common.results import Result, ResultRow, ResultTable, Score, Target
from core.models.nutrition.dataset import (
    FOLDS,
    DishSplit,
    near_copies,
    read_dishes,
    read_products,
    split,
)
from core.models.nutrition.evaluate import methods, mint
from core.models.nutrition.evaluate.methods import METHODS, MINT, OURS
from core.models.nutrition.evaluate.names import (
    NO_DISH,
    abstention_table,
    ranking_table,
    read_test_names,
)
from core.models.nutrition.model import NutritionModel
from core.models.nutrition.train import estimate, train_on_dishes
from core.models.nutrition.train_gate import dish_gate_examples, train_dish_gate
from core.models.training_context import TrainingContext

# The paper drops 3% of items as outliers, which leaves RRR-macro up to 2.82. It gives no limit for
# RRR, of which 8 leaves out about as many.
LIMITS = {"rrr_macro": 2.82, "rrr": 8.0}
SMALL_SERVING = 40  # kcal; below this, rounding to whole grams decides the score

R2, R2_FULL, MAE = "R² of RRR-macro", "R² of RRR", "Mean error of RRR-macro"
R2_RND, MAE_RND = "R² of restaurants' medians", "Mean error of restaurants' medians"
TRIMMING = (
    "As in the paper, outliers are not scored: RRR-macro above 2.82, or RRR above 8. R² is on the "
    "scores themselves, not transformed."
)
Measures = Callable[[pd.DataFrame], dict[str, Score]]


def run(context: TrainingContext) -> Result:
    """Measure R², intervals and abstention on held-out foods and restaurant chains."""
    dishes = read_dishes(context.data)
    products = read_products(context.data, dishes)
    # The label network has seen no dish, and the intervals are set on the validation fold.
    trained = NutritionModel.load(context.folder)
    labels, intervals = trained.network.labels, (trained.macro_interval, trained.full_interval)
    tests = [split(dishes, fold) for fold in range(1, FOLDS)]
    categories = mint.pseudo_categories(context, dishes)
    names = read_test_names()
    found = []
    for held in tests:
        train = dishes.assign(category=categories)[held.train]
        test = _test_rows(dishes, held, names)
        ours = estimate(context, train_on_dishes(context, labels, train), test)
        found.append(methods.with_our_predictions(test, ours, intervals))
        found.append(methods.predict_by_peers(context, train, test))
    product_names = products.index.tolist()
    examples = dish_gate_examples(context, dishes[tests[0].train], product_names)
    abstention = abstention_table(
        context,
        train_dish_gate(context, examples, product_names),
        dishes["text"][tests[0].chains],
        names[~names["text"].isin([example.text for example in examples])],
    )
    return _result(pd.concat(found), categories.max() + 1, abstention)


def _test_rows(dishes: pd.DataFrame, held: DishSplit, names: pd.DataFrame) -> pd.DataFrame:
    """Return a fold's held-out dishes, with their `test`. The written names go with `random`."""
    tests = np.select([held.random, held.grouped, held.chains], ["random", "grouped", "chains"], "")
    rows = dishes.assign(test=tests)[tests != ""]
    if not held.random.any():
        return rows
    new = (names["label"] != NO_DISH) & ~near_copies(names["text"], dishes["text"])
    return pd.concat([rows, names[new].assign(test="written")], ignore_index=True)


def _result(found: pd.DataFrame, categories: int, abstention: ResultTable) -> Result:
    random, grouped, chains = (found[found["test"] == n] for n in ("random", "grouped", "chains"))
    paper = {
        "The nearest USDA name": {R2: -2.49, R2_FULL: -9.82, MAE: 0.569},
        "Category-weighted mean": {R2: 0.406, R2_FULL: 0.3, MAE: 0.325},
        "One MLP": {R2: 0.75, R2_FULL: 0.691, MAE: 0.195},
        "MINT": {R2: 0.768, R2_FULL: 0.71, MAE: 0.183},
    }
    tables = [
        _table(
            "Foods held out at random",
            random,
            _food_measures,
            paper,
            f"{_foods(random)} The paper holds out a fifth of 81,390 Edamam foods at random. "
            f"{TRIMMING} Near variants of a held-out food are often in the training set. The tests "
            "of foods and chains were also scored for the previous version of the model. MINT "
            f"here reads MiniLM vectors, has {categories} categories, and learns from the dishes "
            "but not the labels.",
        ),
        _table(
            "Foods held out with all of the same first word",
            grouped,
            _food_measures,
            {},
            f"{_foods(grouped)} No dish that starts with the same word is used for training, "
            f"though product labels that do are. The paper has no such test. {TRIMMING}",
        ),
        _table(
            "Chains never seen",
            chains,
            _chain_measures,
            {
                "The nearest USDA name": {R2: -2.56, R2_RND: 0.271, MAE: 0.459, MAE_RND: 0.175},
                "MINT": {R2: 0.314, R2_RND: 0.457, MAE: 0.322, MAE_RND: 0.18},
            },
            f"{len(_of(chains, OURS.name)):,} MenuStat items of {chains['restaurant'].nunique()} "
            f"chains, in {FOLDS - 1} folds; a further fifth of the chains served to choose the "
            "model. A chain's items, and foods and products that bear its name, are not used for "
            "training, but other chains' are; the paper trains on generic foods alone, and tests "
            f"145 chains. {TRIMMING} Menus round to whole grams, which decides the score of a "
            "small serving.",
        ),
        _coverage(random, grouped, chains),
        ranking_table(found[found["test"] == "written"]),
        abstention,
    ]
    at_random, _, unseen, covered = (table.rows[-1].scores for table in tables[:4])
    shares = [score.value for name, score in covered.items() if name.startswith("RRR")]
    return Result(
        "Nutrition from a name",
        "How well does a dish's name tell its nutrient density? RRR-macro is protein and fibre "
        "over energy, sugars, saturated fat, cholesterol and sodium, each as a share of its daily "
        "value; RRR adds four vitamins and minerals. R² is 1 for perfect predictions and 0 for "
        "always guessing the average.",
        tables,
        (
            Target("Nutrition: R² on foods held out at random", 0.77, at_random[R2].value),
            Target("Nutrition: R² on items of unseen chains", 0.55, unseen[R2].value),
            Target("Nutrition: R² of unseen chains' medians", 0.6, unseen[R2_RND].value),
            Target("Nutrition: least share inside a 95% interval", 0.9, min(shares)),
            Target("Nutrition: least share outside a 95% interval", 0.03, 1 - max(shares)),
        ),
    )


def r_squared(actual: "pd.Series[float]", predicted: "pd.Series[float]", groups: pd.Index) -> Score:
    """Return R², with a bootstrap interval that resamples groups, as their errors are shared."""
    true, found = actual.to_numpy(), predicted.to_numpy()
    terms = [np.ones(len(true)), true, true**2, (true - found) ** 2]
    sums = pd.DataFrame(np.column_stack(terms)).groupby(groups.to_numpy()).sum().to_numpy()
    drawn = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    count, total, squares, errors = np.vstack([sums.sum(axis=0), sums[drawn].sum(axis=1)]).T
    value, *resampled = 1 - errors / (squares - total**2 / count)
    return Score(float(value), *map(float, np.quantile(resampled, [0.025, 0.975])))


def _table(
    title: str,
    found: pd.DataFrame,
    measures: Measures,
    paper: Mapping[str, Mapping[str, float]],
    note: str,
) -> ResultTable:
    rows = [
        ResultRow(name, "paper", {measure: Score(value) for measure, value in scores.items()})
        for name, scores in paper.items()
    ]
    rows += (ResultRow(each.name, each.role, measures(_of(found, each.name))) for each in METHODS)
    return ResultTable(title, rows, note)


def _food_measures(found: pd.DataFrame) -> dict[str, Score]:
    fndds, sr28 = (found[found["source"] == source] for source in ("fndds", "sr28"))
    return {
        R2: _fit(_trimmed(fndds, "rrr_macro"), "rrr_macro"),
        R2_FULL: _fit(_trimmed(fndds, "rrr"), "rrr"),
        MAE: _error(_trimmed(fndds, "rrr_macro")),
        f"{R2}, outliers too": _fit(fndds, "rrr_macro"),
        f"{R2} on SR28": _fit(_trimmed(sr28, "rrr_macro"), "rrr_macro"),
    }


def _chain_measures(found: pd.DataFrame) -> dict[str, Score]:
    kept = _trimmed(found, "rrr_macro")
    medians = kept.groupby(["restaurant", "test"], as_index=False).median(numeric_only=True)
    return {
        R2: _fit(kept, "rrr_macro"),
        R2_RND: _fit(medians, "rrr_macro"),
        MAE: _error(kept),
        MAE_RND: _error(medians),
        f"{R2}, outliers too": _fit(found, "rrr_macro"),
        f"{R2}, servings of {SMALL_SERVING} kcal or more": _fit(
            kept[kept["energy_kcal"] >= SMALL_SERVING], "rrr_macro"
        ),
    }


def _coverage(random: pd.DataFrame, grouped: pd.DataFrame, chains: pd.DataFrame) -> ResultTable:
    def scores(method: str) -> dict[str, Score]:
        found = {}
        for label, score in (("RRR-macro", "rrr_macro"), ("RRR", "rrr")):
            for name, test in (("chains", chains), ("random", random), ("by first word", grouped)):
                if len(items := _of(test, method).dropna(subset=score)):
                    inside = items[score].between(items[f"{score} low"], items[f"{score} high"])
                    found[f"{label} inside, {name}"] = mean_score(inside.to_numpy())
        items = _of(chains, method)
        widths = items["rrr_macro high"] - items["rrr_macro low"]
        return found | {"Median width, chains": Score(float(widths.median()))}

    return ResultTable(
        "95% intervals",
        [
            ResultRow("MINT's MC dropout", "reproduction", scores(MINT.name)),
            ResultRow("Conformal intervals", "ours", scores(OURS.name)),
        ],
        "The share of true scores inside their interval, outliers included, in the three tests. "
        "Ours are set on validation foods and chains, none of which is tested. MC dropout is the "
        "middle 95% of 100 draws. The paper does not measure this.",
    )


def _of(found: pd.DataFrame, method: str) -> pd.DataFrame:
    return found[found["method"] == method]


def _trimmed(found: pd.DataFrame, score: str) -> pd.DataFrame:
    return found[found[score] <= LIMITS[score]]


def _fit(found: pd.DataFrame, score: str) -> Score:
    groups = found.index
    if (test := found["test"].iloc[0]) == "chains":
        groups = pd.Index(found["restaurant"])
    elif test == "grouped":
        groups = pd.Index(found["text"].str.extract(r"(\w+)")[0])
    return r_squared(found[score], found[f"{score} predicted"], groups)


def _error(found: pd.DataFrame) -> Score:
    return mean_score((found["rrr_macro"] - found["rrr_macro predicted"]).abs().to_numpy())


def _foods(found: pd.DataFrame) -> str:
    counts = _of(found, OURS.name)["source"].value_counts()
    return f"{counts['fndds']:,} FNDDS foods, and {counts['sr28']:,} of SR28 where it says so."
