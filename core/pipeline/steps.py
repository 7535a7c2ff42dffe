"""Every step from data to checkpoints, in order. A new model adds one entry to STEPS."""

from functools import partial

from core.models.alerts.train import train_alerts
from core.models.atlas.train import write_atlas
from core.models.food_confidence.train import train_food_confidence
from core.models.food_reader.train.step import train_food_reader
from core.models.gate.train import write_gate
from core.models.glossary.train import write_glossary
from core.models.hazards.train import train_hazard_model
from core.models.ingredient_embeddings.train import train_ingredient_embeddings
from core.models.label.train import train_label_model
from core.models.label.train_flags import train_flags
from core.models.limits.train.step import compile_limits
from core.models.meals.train import train_meal_model
from core.models.methods.train import count_methods
from core.models.monitoring.train import train_monitoring
from core.models.nutrition.train import train_nutrition_model
from core.models.places.train import train_place_model
from core.models.recalls.train import train_recalls
from core.models.recipe_classes.train import train_ingredient_names, train_recipe_classifier
from core.models.recipe_duplicates.train import train_duplicate_model
from core.models.records.train import parse_labels, train_records
from core.models.refinement.train import train_replay
from core.models.substance_vocabulary.train import (
    collect_label_names,
    collect_regulated_names,
    train_vocabulary,
)
from core.models.substitutes.train.eu_additives import compile_eu_additives
from core.models.substitutes.train.step import train_substitutes
from core.models.text_embeddings.train import embed_texts
from core.models.text_foods.train import train_text_foods
from core.models.trace.train import train_trace
from core.pipeline.limited_foods import write_limited_foods
from core.pipeline.runner import Step

ALL = ("*",)
_READER_DATA = ("knowledge", "incidents", "labels", "nutrition", "recalls")
STEPS = {
    "names": Step(collect_label_names, reads=("labels",)),
    "food-reader": Step(train_food_reader, reads=_READER_DATA, ships=ALL, optional=True),
    "food-confidence": Step(
        train_food_confidence, ("food-reader",), _READER_DATA, ALL, optional=True
    ),
    "regulated-names": Step(collect_regulated_names, reads=("limits",), optional=True),
    "vocabulary": Step(
        train_vocabulary,
        ("names", "food-reader", "regulated-names"),
        ("incidents", "knowledge"),
        ("substances.*",),
    ),
    "labels": Step(parse_labels, ("vocabulary",), ("labels",)),
    "records": Step(train_records, ("vocabulary", "labels"), ships=ALL),
    "texts": Step(embed_texts, ("vocabulary", "labels"), ("knowledge",), ("meaning.*",)),
    "embeddings": Step(train_ingredient_embeddings, ("labels",), ships=ALL),
    "glossary": Step(write_glossary, reads=("knowledge",), ships=ALL),
    "shelves": Step(
        partial(train_place_model, "shelf"), ("records", "texts", "glossary"), ships=ALL
    ),
    "foods": Step(partial(train_place_model, "food"), ("records", "texts"), ships=ALL),
    "replay": Step(train_replay, ("records", "texts", "glossary"), ships=ALL),
    "gate": Step(write_gate, reads=("knowledge",), ships=ALL),
    "label-model": Step(train_label_model, ("labels", "texts"), ships=ALL),
    "label-flags": Step(train_flags, ("label-model",), ships=ALL),
    "substitutes": Step(train_substitutes, ("records", "texts", "embeddings"), ("knowledge",), ALL),
    "eu-additives": Step(compile_eu_additives, reads=("limits",), ships=ALL, optional=True),
    "hazard-model": Step(train_hazard_model, ("records", "texts"), ("incidents",), ALL),
    "trace": Step(train_trace, ("records",), ships=ALL),
    "alerts": Step(train_alerts, ("vocabulary",), ships=ALL),
    "methods": Step(count_methods, ("vocabulary",), ships=ALL),
    "map": Step(write_atlas, ("records", "texts", "embeddings"), ("thesis",), ALL),
    "limits": Step(compile_limits, reads=("limits", "knowledge"), ships=ALL, optional=True),
    "limited-foods": Step(write_limited_foods, ("vocabulary", "limits"), ships=ALL),
    "text-foods": Step(
        train_text_foods, ("records", "texts", "limited-foods"), ("knowledge",), ALL
    ),
    "recalls": Step(train_recalls, ("records",), ("recalls",), ALL, optional=True),
    "monitoring": Step(
        train_monitoring, reads=("monitoring", "knowledge"), ships=ALL, optional=True
    ),
    "meals": Step(train_meal_model, reads=("meals", "nutrition"), ships=ALL, optional=True),
    "nutrition": Step(
        train_nutrition_model, reads=("nutrition", "labels", "knowledge"), ships=ALL, optional=True
    ),
    "recipe-classifier": Step(
        train_recipe_classifier, reads=("recipes",), ships=ALL, optional=True
    ),
    "recipe-ingredients": Step(
        train_ingredient_names,
        ("food-reader",),
        ("recipes", "knowledge", "labels"),
        ALL,
        optional=True,
    ),
    "duplicates": Step(train_duplicate_model, reads=("recipes",), ships=ALL, optional=True),
}
