"""Work out what a query is about: a known substance, a new one, or nothing we should answer."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

import numpy as np

from core.arrays import Floats, unit
from core.models.checkpoints import Checkpoints
from core.models.encoder import Encoder
from core.vocabulary.names import name_key
from core.vocabulary.query import Query, opening
from core.vocabulary.substances import Substance, Substances

Status = Literal["known", "inferred", "abstained"]

_SUBJECT_WORDS = 8  # a text names its subject this early, or not at all


@dataclass(frozen=True, slots=True)
class Subject:
    query: Query
    status: Status
    substance: Substance | None = None
    position: int | None = None  # in the vocabulary, if known
    suggestions: tuple[Substance, ...] = ()
    reason: str | None = None  # for abstaining
    vector: Floats | None = field(default=None, repr=False, compare=False)

    @property
    def name(self) -> str:
        return self.substance.name if self.substance else self.query.title


@lru_cache(maxsize=64)  # a page asks several questions about one query
def identify(query: Query, models: Checkpoints, encoder: Encoder) -> Subject:
    return identify_all([query], models, encoder)[0]


def identify_all(queries: list[Query], models: Checkpoints, encoder: Encoder) -> list[Subject]:
    """The new names and texts are encoded together. With none, the encoder is never loaded."""
    substances = models.substances
    known = [substances.resolve(query.name) if query.name else None for query in queries]
    new = (query for query, substance in zip(queries, known, strict=True) if not substance)
    texts = list(dict.fromkeys(part for query in new for part in query.parts))
    vectors = dict(zip(texts, encoder.encode(texts), strict=True)) if texts else {}

    def subject(query: Query, substance: Substance | None) -> Subject:
        if substance:
            position = substances.position(substance.id)
            return Subject(query, "known", substance, position, vector=models.meaning[position])
        suggestions = _suggestions(query, substances)
        # A description is judged alone: it can vouch for a name that means nothing, like a code.
        if reason := models.gate.refusal(query.parts[-1], vectors[query.parts[-1]]):
            return Subject(query, "abstained", suggestions=suggestions, reason=reason)
        vector = unit(np.sum([vectors[part] for part in query.parts], axis=0))
        return Subject(query, "inferred", suggestions=suggestions, vector=vector)

    return list(map(subject, queries, known))


def identity(query: Query, substances: Substances) -> tuple[str, str]:
    """Equal for two queries exactly when they are about the same substance."""
    if not query.name:
        return "text", query.parts[-1].casefold()
    substance = substances.resolve(query.name)
    return ("known", substance.id) if substance else ("name", name_key(query.name) or query.name)


def _suggestions(query: Query, substances: Substances) -> tuple[Substance, ...]:
    if query.name:
        return tuple(substances.suggest(query.name))
    words = opening(query.text).split()[:_SUBJECT_WORDS]
    subject = " ".join(words).partition(" is ")[0].partition(" (")[0].partition(",")[0]
    named = substances.named(subject)
    return (named,) if named else ()
