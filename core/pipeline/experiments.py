"""Every experiment, in the order of the report. A new one is added to DEFINITIONS and TOPICS."""

import logging
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import CheckpointError, InputError
from core.models.common import manifest
from core.models.common.results import FOLDER, Provenance, Result

if TYPE_CHECKING:
    from core.pipeline.runner import Pipeline

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Experiment:
    """Where an experiment's code is, and what its result is about."""

    # Within core.models, or after a dot within core. It has a function `run(context) -> Result`,
    # and is imported only to be run, so that reading the results needs no training package.
    module: str
    checkpoints: str  # space-separated patterns of the files of the model that it measures
    data: str  # space-separated names of the data folders that it depends on
    steps: tuple[str, ...] = ()  # training steps whose files it reads, besides `_PREPARATION`

    def model_files(self, files: Mapping[str, str]) -> dict[str, str]:
        """Select the measured model's entries from a manifest's `files`."""
        patterns = self.checkpoints.split()
        return {name: sha for name, sha in files.items() if any(map(Path(name).match, patterns))}


DEFINITIONS = {
    "substance_foods": Experiment(
        "places.evaluate.substance_foods",
        "food_model.* text_food_* class_profiles.* limited_foods.*",
        "incidents knowledge labels",
    ),
    "substance_shelves": Experiment(
        "places.evaluate.substance_shelves", "shelf_model.*", "knowledge labels"
    ),
    "adulterants": Experiment(
        "places.evaluate.adulterants", "shelf_model.*", "knowledge labels thesis"
    ),
    "hierarchy": Experiment("places.evaluate.hierarchy", "shelf_model.*", "knowledge labels"),
    "rcnn": Experiment("places.evaluate.rcnn", "shelf_model.*", "knowledge labels"),
    "refinement": Experiment(
        "refinement.evaluate.refinement", "shelf_model.* held_out.*", "incidents knowledge labels"
    ),
    "sampling": Experiment(
        "refinement.evaluate.sampling", "shelf_model.* held_out.*", "incidents knowledge labels"
    ),
    "backtest": Experiment(
        "hazards.evaluate.backtest",
        "hazard_basis.* hazard_counts.* hazard_ranker.*",
        "incidents knowledge",
    ),
    "alerts": Experiment("alerts.evaluate", "alert_*", "incidents"),
    "hazard_reading": Experiment("hazard_reader.evaluate", "substances.*", "incidents recalls"),
    "food_reader": Experiment(
        "food_reader.evaluate",
        "food_reader.* food_names.* food_words.* food_confidence.*",
        "incidents recalls",
    ),
    "monitoring": Experiment("monitoring.evaluate.rates", "monitoring.*", "monitoring knowledge"),
    "control_plan": Experiment(
        ".pipeline.plan_backtest", "hazard_counts.* recalls.*", "incidents knowledge"
    ),
    "collaborative": Experiment(
        "hazards.evaluate.collaborative", "substances.*", "incidents thesis"
    ),
    "label_shelves": Experiment(
        "label.evaluate.label_shelves", "label_model.*", "knowledge labels"
    ),
    "combinations": Experiment(
        "label.evaluate.combinations", "label_model.* label_flags.*", "knowledge labels"
    ),
    "substitutes": Experiment(
        "substitutes.evaluate.substitutes", "substitutes.*", "knowledge labels thesis"
    ),
    "meal_substitutes": Experiment(
        "meals.evaluate.meal_substitutes", "whole_foods.*", "meals nutrition"
    ),
    "nutrition": Experiment(
        "nutrition.evaluate.nutrition",
        "nutrition.* nutrition_gate.*",
        "knowledge labels nutrition",
        ("nutrition",),
    ),
    "recipe_classes": Experiment(
        "recipe_classes.evaluate.recipe_classes",
        "recipe_classifier.* recipe_gate.* recipe_ingredients.*",
        "knowledge labels recipes",
    ),
    "abstention": Experiment("gate.evaluate", "gate.*", "knowledge"),
    "embeddings": Experiment("ingredient_embeddings.evaluate", "usage.*", "labels thesis"),
    "kinds": Experiment("atlas.evaluate", "meaning.* usage.*", "knowledge labels thesis"),
    "projections": Experiment(
        "atlas.evaluate_projections", "atlas.*", "knowledge labels", ("map",)
    ),
    "recipe_duplicates": Experiment("recipe_duplicates.evaluate", "duplicate_*", "recipes"),
}
TOPICS = {
    "Substances": ("substance_foods", "substance_shelves", "adulterants", "abstention"),
    "Observations": ("refinement", "sampling"),
    "Foods and labels": (
        "food_reader",
        "backtest",
        "control_plan",
        "alerts",
        "hazard_reading",
        "monitoring",
        "label_shelves",
        "combinations",
    ),
    "Ingredients": ("substitutes", "embeddings", "kinds", "projections"),
    "Thesis methods": ("hierarchy", "rcnn", "collaborative"),
    "Meals and recipes": ("meal_substitutes", "nutrition", "recipe_classes", "recipe_duplicates"),
}
EXPERIMENTS = tuple(name for names in TOPICS.values() for name in names)
# These need the data of an optional step.
_STEP = {
    "food_reader": "food-confidence",
    "hazard_reading": "recalls",
    "monitoring": "monitoring",
    "meal_substitutes": "meals",
    "nutrition": "nutrition",
    "recipe_classes": "recipe-classifier",
    "recipe_duplicates": "duplicates",
}
_PREPARATION = ("records", "texts", "embeddings", "gate", "glossary", "limited-foods")


def evaluate(pipeline: "Pipeline", out: Path, only: Collection[str] | None) -> dict[str, Result]:
    """Run experiments, saving each result as it comes. Each trains its own models on a split."""
    if unknown := set(only or ()) - set(EXPERIMENTS):
        choices = ", ".join(EXPERIMENTS)
        raise InputError(f"There is no experiment “{min(unknown)}”: choose from {choices}.")
    lacking = {name for name, step in _STEP.items() if step not in pipeline.steps}
    if asked := lacking.intersection(only or ()):
        raise InputError(f"{pipeline.context.data} has no data for the experiment “{min(asked)}”.")
    files = manifest.Manifest.load(out).files if (out / manifest.FILE).exists() else {}
    pipeline.run(_PREPARATION)
    results = {}
    for name in only or [name for name in EXPERIMENTS if name not in lacking]:
        log.info("%s: started", name)
        start = time.monotonic()
        experiment = DEFINITIONS[name]
        if experiment.steps:
            pipeline.run(experiment.steps)
        data = pipeline.data_digests(experiment.data.split())
        result = import_module(f".{experiment.module}", "core.models").run(pipeline.context)
        results[name] = replace(result, measured=Provenance(experiment.model_files(files), data))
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
