"""Every step from data to checkpoints, in order. A new model adds one entry to STEPS."""

import json
from collections import Counter
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from core.models.held_out import STEPS_REPLAYED, HeldOut
from core.models.skip_ingredient import fit_skip_ingredient
from core.models.storage import save_arrays
from core.sources.labels import read_products
from core.training.counting import count_records
from core.training.duplicate_model import train_duplicate_model
from core.training.gate import train_gate
from core.training.glossary import build_glossary
from core.training.hazard_model import train_hazard_model
from core.training.incident_table import hazard_texts, incident_table, read_incidents
from core.training.label_corpus import build_corpus
from core.training.label_model import train_label_model
from core.training.label_names import ingredient_names
from core.training.mapping import make_atlas
from core.training.meal_model import train_meal_model
from core.training.methods import count_methods
from core.training.nutrition_model import train_nutrition_model
from core.training.pipeline import Metrics, Step
from core.training.place_models import (
    fit_place_model,
    in_families,
    place_counts,
    unrelated_rare_names,
    with_best_descriptions,
)
from core.training.recipe_classifier import train_recipe_classifier
from core.training.substance_vocabulary import build_substances
from core.training.trace import train_trace
from core.training.work import Work
from core.vocabulary.foods import FOODS
from core.vocabulary.names import read_rows
from core.vocabulary.places import PlaceKind
from core.vocabulary.query import opening
from core.vocabulary.shelves import SHELVES
from core.vocabulary.substances import Substance

DESCRIPTIONS = 2  # for each substance
REPLAY_FOLDS = 20


def _names(work: Work, out: Path) -> Metrics:
    names = ingredient_names(read_products(work.data))
    (out / "names.json").write_text(json.dumps(names))
    return {"names": len(names)}


def _vocabulary(work: Work, out: Path) -> Metrics:
    names = Counter(json.loads((work.folder / "names.json").read_text()))
    incidents = read_incidents(work.data)
    substances = build_substances(work.knowledge, names, hazard_texts(incidents))
    substances.save(out / "substances.parquet")
    table = incident_table(incidents, substances)
    table.to_parquet(out / "incidents.parquet")
    return {
        "substances": len(substances),
        "incidents": len(incidents),
        "incidents with a known hazard": table["incident"].nunique(),
    }


def _labels(work: Work, out: Path) -> Metrics:
    corpus, rare = build_corpus(read_products(work.data), work.substances)
    corpus.save(out / "corpus.safetensors")
    table = pd.DataFrame({"name": rare.names, "declared": list(rare.declared)})
    table.to_parquet(out / "rare_names.parquet")
    return {"products": len(corpus), "mentions recognised": corpus.recognised / corpus.mentions}


def _records(work: Work, out: Path) -> Metrics:
    records = count_records(work.corpus, work.incidents, work.substances)
    records.save(out)
    return {
        "declared substances": int((records.products > 0).sum()),
        "reported substances": int((records.incidents > 0).sum()),
    }


def _texts(work: Work, out: Path) -> Metrics:
    ours = dict(read_rows(Path(__file__).with_name("descriptions.txt")))

    def describe(substance: Substance) -> list[str]:
        public = work.knowledge.descriptions([substance.name, *substance.synonyms])
        texts = filter(None, [ours.get(substance.name), *(each.text for each in public)])
        return list(map(opening, islice(texts, DESCRIPTIONS)))

    descriptions = pd.DataFrame(
        [(at, text) for at, each in enumerate(work.substances) for text in describe(each)],
        columns=["substance", "text"],
    )
    descriptions.to_parquet(out / "descriptions.parquet")
    texts = {
        "names": [substance.name for substance in work.substances],
        "descriptions": descriptions["text"].tolist(),
        "rare_names": work.rare_names["name"].tolist(),
        "shelves": [f"{shelf.name}, {shelf.aisle}" for shelf in SHELVES],
        "foods": [f"{food.name}, {food.category}" for food in FOODS],
    }
    vectors = {name: work.encoder.encode(group) for name, group in texts.items()}
    save_arrays(out / "texts.safetensors", vectors)
    owner = descriptions["substance"].to_numpy()
    meaning = with_best_descriptions(vectors["names"], vectors["descriptions"], owner)
    save_arrays(out / "meaning.safetensors", {"vectors": meaning})
    return {"described substances": len(set(owner))}


def _embeddings(work: Work, out: Path) -> Metrics:
    corpus = work.corpus
    vectors = fit_skip_ingredient(corpus.offsets, corpus.substances, len(work.substances), work.run)
    save_arrays(out / "usage.safetensors", {"vectors": vectors})
    return {"ingredients": int(vectors.any(axis=1).sum())}


def _places(kind: PlaceKind, work: Work, out: Path) -> Metrics:
    taught = place_counts(work, kind).sum(axis=1) > 0
    model = fit_place_model(work, kind, taught, np.ones(len(work.rare_names), dtype=bool))
    model.save(out / f"{kind}_model.safetensors")
    return {"substances": int(taught.sum()), "sharpness": model.sharpness}


def _replay(work: Work, out: Path) -> Metrics:
    hidden = in_families(work, "replay", REPLAY_FOLDS)
    model = fit_place_model(work, "shelf", ~hidden, unrelated_rare_names(work, hidden))
    positions = np.flatnonzero(hidden & (work.records.products >= STEPS_REPLAYED))
    held_out = HeldOut.of(model, work.meaning[positions], positions, hidden)
    save_arrays(out / "held_out.safetensors", vars(held_out))
    return {"ingredients": len(positions)}


def _gate(work: Work, out: Path) -> Metrics:
    train_gate(work.data, work.encoder, work.run.seed).save(out)
    return {}


def _glossary(work: Work, out: Path) -> Metrics:
    glossary = build_glossary(work.knowledge)
    glossary.save(out)
    return {"names": len(glossary.entries)}


def _atlas(work: Work, out: Path) -> Metrics:
    make_atlas(work).save(out)
    return {}


ALL = ("*",)
STEPS = {
    "names": Step(_names, reads=("labels",)),
    "vocabulary": Step(_vocabulary, ("names",), ("incidents", "knowledge"), ("substances.*",)),
    "labels": Step(_labels, ("vocabulary",), ("labels",)),
    "records": Step(_records, ("vocabulary", "labels"), ships=ALL),
    "texts": Step(_texts, ("vocabulary", "labels"), ("knowledge",), ("meaning.*",)),
    "embeddings": Step(_embeddings, ("labels",), ships=ALL),
    "shelves": Step(partial(_places, "shelf"), ("records", "texts"), ships=ALL),
    "foods": Step(partial(_places, "food"), ("records", "texts"), ships=ALL),
    "replay": Step(_replay, ("records", "texts"), ships=ALL),
    "gate": Step(_gate, reads=("knowledge",), ships=ALL),
    "glossary": Step(_glossary, reads=("knowledge",), ships=ALL),
    "label-model": Step(train_label_model, ("labels", "texts"), ships=ALL),
    "hazard-model": Step(train_hazard_model, ("records", "texts"), ("incidents",), ALL),
    "trace": Step(train_trace, ("records",), ships=ALL),
    "methods": Step(count_methods, ("vocabulary",), ships=ALL),
    "map": Step(_atlas, ("records", "texts", "embeddings"), ("thesis",), ALL),
    "meals": Step(train_meal_model, reads=("meals", "nutrition"), ships=ALL, optional=True),
    "nutrition": Step(
        train_nutrition_model, reads=("nutrition", "labels", "knowledge"), ships=ALL, optional=True
    ),
    "recipe-classifier": Step(
        train_recipe_classifier, reads=("recipes",), ships=ALL, optional=True
    ),
    "duplicates": Step(train_duplicate_model, reads=("recipes",), ships=ALL, optional=True),
}
