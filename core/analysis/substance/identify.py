"""Work out what a query is about: a known substance, a new one, or nothing we should answer."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

import numpy as np
from rapidfuzz.distance import OSA

from core.arrays import Floats, unit
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.vocabulary.names import name_key
from core.vocabulary.query import Query, opening
from core.vocabulary.substances import Substance, Substances

Status = Literal["known", "inferred", "abstained"]

_SUGGESTIONS = 5
_SUBJECT_WORDS = 8  # a text names its subject this early, or not at all
_SHORTEST_TYPO = 5  # Sudan V is no typo for Sudan I
_CODE = re.compile(r"(?i)(?:e|ins)[ -]?\d{2,4}[a-z() ]{0,6}|(?:cas\D{0,6})?\d{2,7}-\d\d-\d")
_TYPO = "This looks like a slip: did you mean {}? If it is something else, add a description."
_UNKNOWN_CODE = "This number is not in the vocabulary: give the substance's name or a description."


@dataclass(frozen=True, slots=True)
class Subject:
    query: Query
    status: Status
    substance: Substance | None = None
    position: int | None = None  # in the vocabulary, if known
    suggestions: tuple[Substance, ...] = ()
    reason: str | None = None  # for abstaining
    classes: tuple[str, ...] = ()  # what taxonomies call a new name that came with no description
    vector: Floats | None = field(default=None, repr=False, compare=False)

    @property
    def name(self) -> str:
        return self.substance.name if self.substance else self.query.title

    def similarity(self, models: Checkpoints) -> Floats:
        """Return the text embedding's cosine to each known one (substances,). Not if abstained."""
        assert self.vector is not None
        return models.text_embeddings @ self.vector


@lru_cache(maxsize=64)  # a page asks several questions about one query
def identify(
    query: Query, models: Checkpoints, encoder: Encoder, *, entered: bool = False
) -> Subject:
    return identify_all([query], models, encoder, [query] * entered)[0]


def identify_all(
    queries: list[Query], models: Checkpoints, encoder: Encoder, entered: Container[Query] = ()
) -> list[Subject]:
    """The new names and texts are encoded together. With none, the encoder is never loaded.

    A name that the team has `entered` is no slip, whatever the vocabulary has since gained.
    """
    substances = models.substances
    known = [substances.resolve(query.name) if query.name else None for query in queries]
    read = {
        query: query.parts if query.text else models.glossary.reading(query.name)
        for query, substance in zip(queries, known, strict=True)
        if not substance and not _is_code(query)
    }
    texts = list(dict.fromkeys(part for parts in read.values() for part in parts))
    vectors = dict(zip(texts, encoder.encode(texts), strict=True)) if texts else {}

    def subject(query: Query, substance: Substance | None) -> Subject:
        if substance:
            position = substances.position(substance.id)
            return Subject(
                query, "known", substance, position, vector=models.text_embeddings[position]
            )
        if _is_code(query):
            return Subject(query, "abstained", reason=_UNKNOWN_CODE)
        classes = () if query.text else models.glossary.classes(query.name)
        above = (each for each in map(substances.resolve, classes) if each and is_hazard(each))
        near = _suggestions(query, substances)
        suggestions = tuple(dict.fromkeys([*above, *near]))[:_SUGGESTIONS]
        if not (classes or query in entered) and (meant := _one_keystroke_from(query, near)):
            return Subject(query, "abstained", suggestions=near, reason=_TYPO.format(meant.name))
        # A description is judged alone: it can vouch for a name that means nothing, like a code.
        judged = read[query][-1 if query.text else 0]
        if reason := models.gate.refusal(judged, vectors[judged]):
            return Subject(query, "abstained", suggestions=suggestions, reason=reason)
        vector = unit(np.sum([vectors[part] for part in read[query]], axis=0))
        return Subject(query, "inferred", suggestions=suggestions, classes=classes, vector=vector)

    def is_hazard(substance: Substance) -> bool:
        return bool(models.records.incidents[substances.position(substance.id)])

    return list(map(subject, queries, known))


def recordable(subject: Subject) -> Query:
    """The words to store an entry under. What gets no answer gets no entry."""
    if subject.reason:
        raise InputError(f"Nothing was recorded. {subject.reason}")
    return Query(subject.substance.name) if subject.substance else subject.query


def _one_keystroke_from(query: Query, near: Iterable[Substance]) -> Substance | None:
    """The known substance that a bare name is probably a slip for, in one of its long words."""

    def is_slip(typed: list[str], known: list[str]) -> bool:
        wrong = [word for word in typed if word not in known]
        one_away = OSA.distance(" ".join(typed), " ".join(known)) == 1
        return one_away and all(len(word) >= _SHORTEST_TYPO and word.isalpha() for word in wrong)

    typed = [] if query.text else query.name.casefold().split()
    return next((each for each in near if is_slip(typed, each.name.casefold().split())), None)


@lru_cache(maxsize=1024)  # each row of a batch is looked up in the workspace several times
def identity(query: Query, substances: Substances) -> tuple[str, str]:
    """Equal for two queries exactly when they are about the same substance."""
    if not query.name:
        return "text", query.parts[-1].casefold()
    substance = substances.resolve(query.name)
    return ("known", substance.id) if substance else ("name", name_key(query.name) or query.name)


def _is_code(query: Query) -> bool:
    """The digits of a number say nothing of what it stands for."""
    return not query.text and bool(_CODE.fullmatch(query.name))


def _suggestions(query: Query, substances: Substances) -> tuple[Substance, ...]:
    if query.name:
        return tuple(substances.suggest(query.name))
    words = opening(query.text).split()[:_SUBJECT_WORDS]
    subject = " ".join(words).partition(" is ")[0].partition(" (")[0].partition(",")[0]
    named = substances.named(subject)
    return (named,) if named else ()
