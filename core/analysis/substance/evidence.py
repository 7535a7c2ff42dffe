"""Why: the records behind an answer, the substances it leans on and the words that drove it."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.analysis.substance.identify import Subject
from core.arrays import Floats, largest, unit
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.models.common.storage import Columns
from core.models.records.model import Records
from core.vocabulary.foods import FOODS
from core.vocabulary.places import PlaceKind
from core.vocabulary.shelves import SHELVES
from core.vocabulary.substances import Substance

SHORTLIST = 14
_WORD = re.compile(r"[^\W\d_]{3,}")


@dataclass(frozen=True, slots=True)
class Neighbour:
    substance: Substance
    similarity: float
    records: int  # products that declare it, or incidents
    mostly: tuple[str, ...]  # its leading shelves or foods


@dataclass(frozen=True, slots=True)
class InfluentialWord:
    text: str
    effect: float  # the share of the prediction that moves elsewhere when the word is left out


@dataclass(frozen=True, slots=True)
class YearCount:
    year: int
    source: str
    incidents: int


@dataclass(frozen=True, slots=True)
class IncidentTimeline:
    years: tuple[YearCount, ...]
    origins: dict[str, int]  # commonest first
    references: dict[str, list[str]]  # food id -> its latest RASFF references
    not_food: dict[str, int]  # incidents in feed and food-contact materials, which no answer uses


def likeness(subject: Subject, models: Checkpoints) -> Floats:
    """Score each substance's similarity to the subject, by text embedding and recorded places.

    The text embedding alone is swayed by spelling, and puts tartrazine beside tartaric acid.
    """
    text_similarity, records, at = subject.similarity(models), models.records, subject.position
    if at is not None and records.is_adulterant[at]:
        foods = np.flatnonzero(records.reported[at])
        roots = np.sqrt(records.reported[:, foods] / np.maximum(records.incidents, 1)[:, None])
        return (text_similarity + roots @ roots[at]) / 2
    if at is not None and models.ingredient_embeddings[at].any():
        return (
            text_similarity + models.ingredient_embeddings @ models.ingredient_embeddings[at]
        ) / 2
    return text_similarity


def neighbours(subject: Subject, kind: PlaceKind, models: Checkpoints, top: int) -> list[Neighbour]:
    """The most similar other substances that have records of this kind."""
    if subject.vector is None:
        return []
    records = models.records
    counts = records.declared if kind == "shelf" else records.reported
    totals = records.products if kind == "shelf" else records.incidents
    places = SHELVES if kind == "shelf" else FOODS
    similarity = likeness(subject, models)
    others = np.flatnonzero((totals > 0) & (np.arange(len(totals)) != subject.position))
    return [
        Neighbour(
            models.substances[at],
            float(similarity[at]),
            int(totals[at]),
            tuple(places[place].name for place in largest(counts[at], 3) if counts[at, place]),
        )
        for at in others[largest(similarity[others], top)]
    ]


def telling_words(
    subject: Subject, kind: PlaceKind, models: Checkpoints, encoder: Encoder, top: int
) -> list[InfluentialWord]:
    """Leave out one word at a time, and see how far the prediction moves.

    Each trial encodes the whole text again, so only the words most similar to it are tried.
    """
    parts = subject.query.parts
    words = list(dict.fromkeys(_WORD.findall(" ".join(parts).lower())))
    if subject.vector is None or subject.substance or subject.classes or len(words) < 2:
        return []
    words = [words[at] for at in largest(encoder.encode(words) @ subject.vector, SHORTLIST)]

    def without(text: str) -> list[str]:
        patterns = (rf"(?i)(?<![^\W\d_]){re.escape(word)}(?![^\W\d_])" for word in words)
        return [re.sub(pattern, "", text) for pattern in patterns]

    model = models.shelf_model if kind == "shelf" else models.food_model
    vectors = unit(np.sum([encoder.encode(without(part)) for part in parts], axis=0))
    names = None
    if model.names and (name := subject.query.name):
        names = np.array([model.names.of_name(x, models.glossary) for x in [name, *without(name)]])
    predicted = model.predict(np.vstack([subject.vector, vectors]), names)
    effects = np.abs(predicted[1:] - predicted[0]).sum(axis=1) / 2
    return [InfluentialWord(words[at], float(effects[at])) for at in largest(effects, top)]


def history(subject: Subject, records: Records) -> IncidentTimeline:
    def rows(table: Columns, *columns: str) -> list[tuple[Any, ...]]:
        own = table["substance"] == subject.position
        return list(zip(*(table[column][own].tolist() for column in columns), strict=True))

    years: Counter[tuple[int, str]] = Counter()
    for year, literature, count in rows(records.reports, "year", "literature", "count"):
        years[year, "fraud literature" if literature else "notifications"] += count
    origins: Counter[str] = Counter()
    for origin, count in rows(records.origins, "origin", "count"):
        origins[origin] += count
    references: dict[str, list[str]] = {}
    for food, reference in rows(records.references, "food", "reference"):
        references.setdefault(FOODS[food].id, []).append(reference)
    return IncidentTimeline(
        tuple(YearCount(*key, count) for key, count in sorted(years.items())),
        dict(origins.most_common()),
        references,
        dict(rows(records.not_food, "scope", "count")),
    )
