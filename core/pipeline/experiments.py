"""Every experiment, in the order of the report. A new one adds its name to TOPICS."""

import logging
import time
from collections.abc import Collection
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import CheckpointError, InputError
from core.models.common.results import FOLDER, Result

if TYPE_CHECKING:
    from core.pipeline.runner import Pipeline

log = logging.getLogger(__name__)

# Each module has `run(context: TrainingContext) -> Result`. It is imported only to be run, so that
# reading the results needs none of the training packages.
_MODULES = {
    "substance_foods": "places.evaluate.substance_foods",
    "substance_shelves": "places.evaluate.substance_shelves",
    "adulterants": "places.evaluate.adulterants",
    "hierarchy": "places.evaluate.hierarchy",
    "rcnn": "places.evaluate.rcnn",
    "refinement": "refinement.evaluate.refinement",
    "sampling": "refinement.evaluate.sampling",
    "backtest": "hazards.evaluate.backtest",
    "collaborative": "hazards.evaluate.collaborative",
    "label_shelves": "label.evaluate.label_shelves",
    "combinations": "label.evaluate.combinations",
    "meal_substitutes": "meals.evaluate.meal_substitutes",
    "nutrition": "nutrition.evaluate.nutrition",
    "recipe_classes": "recipe_classes.evaluate.recipe_classes",
    "abstention": "gate.evaluate",
    "embeddings": "ingredient_embeddings.evaluate",
    "kinds": "atlas.evaluate",
    "recipe_duplicates": "recipe_duplicates.evaluate",
}
TOPICS = {
    "Substances": ("substance_foods", "substance_shelves", "adulterants", "abstention"),
    "Observations": ("refinement", "sampling"),
    "Foods and labels": ("backtest", "label_shelves", "combinations"),
    "Ingredients": ("embeddings", "kinds"),
    "Thesis methods": ("hierarchy", "rcnn", "collaborative"),
    "Meals and recipes": ("meal_substitutes", "nutrition", "recipe_classes", "recipe_duplicates"),
}
EXPERIMENTS = tuple(name for names in TOPICS.values() for name in names)
# These need the data of an optional step.
_STEP = {
    "meal_substitutes": "meals",
    "nutrition": "nutrition",
    "recipe_classes": "recipe-classifier",
    "recipe_duplicates": "duplicates",
}
_PREPARATION = ("records", "texts", "embeddings", "gate", "glossary")


def evaluate(pipeline: "Pipeline", out: Path, only: Collection[str] | None) -> dict[str, Result]:
    """Run experiments, saving each result as it comes. Each trains its own models on a split."""
    if unknown := set(only or ()) - set(EXPERIMENTS):
        choices = ", ".join(EXPERIMENTS)
        raise InputError(f"There is no experiment “{min(unknown)}”: choose from {choices}.")
    lacking = {name for name, step in _STEP.items() if step not in pipeline.steps}
    if asked := lacking.intersection(only or ()):
        raise InputError(f"{pipeline.context.data} has no data for the experiment “{min(asked)}”.")
    pipeline.run(_PREPARATION)
    results = {}
    for name in only or [name for name in EXPERIMENTS if name not in lacking]:
        log.info("%s: started", name)
        start = time.monotonic()
        results[name] = import_module(f"core.models.{_MODULES[name]}").run(pipeline.context)
        results[name].save(out / FOLDER / f"{name}.json")
        log.info("%s: done in %.0f s", name, time.monotonic() - start)
    return results


def load_results(checkpoints: Path) -> dict[str, Result]:
    """The results that have been saved beside these checkpoints."""
    paths = {name: checkpoints / FOLDER / f"{name}.json" for name in EXPERIMENTS}
    try:
        return {name: Result.load(path) for name, path in paths.items() if path.exists()}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise CheckpointError(
            f"The results in {checkpoints / FOLDER} are damaged: run `foodrisk evaluate`."
        ) from error
