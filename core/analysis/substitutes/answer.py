"""Rank an ingredient's substitutes by the similarity of their embeddings (thesis 3.3.2).

Given a label, a substitute that fits its other ingredients poorly is ranked lower (3.5.3).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.label.answer import modelled, read_label, refusal
from core.analysis.label.edits import edit_label
from core.analysis.substance.answer import is_adulterant
from core.analysis.substance.identify import Subject
from core.arrays import Bools, Floats, largest, unit
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.ingredient_embeddings.model import MIN_PRODUCTS, TEXT_NEIGHBOURS, TEXT_SHARPNESS
from core.models.label.fit_network import scores_in_label
from core.models.label.model import LabelModel
from core.vocabulary.places import SHELF_POSITION
from core.vocabulary.query import MAX_NAME, plain
from core.vocabulary.shelves import resolve_shelf
from core.vocabulary.substances import Substance

MIN_ON_SHELF = 3  # products of a shelf that must list an ingredient for it to count as used there


@dataclass(frozen=True, slots=True)
class Substitute:
    """One ranked substitute."""

    substance: Substance
    score: float  # the similarity; within a label, less a penalty for a poor fit
    kind: str  # such as "dairy"
    declared: int  # the number of products that list it
    similarity: float  # the mean cosine of the text and ingredient embeddings
    times: float | None = None  # how many times as likely it is in the label as on any label


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A candidate that the user named and that could not be ranked."""

    name: str
    reason: str


@dataclass(frozen=True, slots=True)
class SubstitutesAnswer:
    """The substitutes, best first, or the reason for giving none."""

    subject: Subject
    substitutes: tuple[Substitute, ...] = ()
    left_out: tuple[LeftOut, ...] = ()  # candidates that could not be ranked
    reason: str | None = None  # for abstaining
    note: str | None = None  # on how the label was used


def find_substitutes(
    subject: Subject,
    models: Checkpoints,
    *,
    candidates: Sequence[str] = (),
    shelf: str | None = None,
    kind: str | None = None,
    variants: bool = False,
    label: str | None = None,
) -> SubstitutesAnswer:
    """Rank `candidates`, or else all common ingredients, as substitutes for `subject`.

    `shelf` and `kind` keep only the ingredients used on that shelf or of that kind, and raise
    InputError if unknown. `variants` also allows other forms of the subject. `label` is the
    ingredient statement of the product in which the subject is to be replaced.
    """
    allowed = _allowed_substances(models, shelf, kind)
    if subject.vector is None:
        return SubstitutesAnswer(subject, reason=subject.reason)
    records, substances = models.records, models.substances
    rarely_listed = subject.position is None or records.products[subject.position] < MIN_PRODUCTS
    if rarely_listed and is_adulterant(subject, subject.similarity(models), models):
        reason = "This looks like an adulterant or contaminant, not an ingredient to replace."
        return SubstitutesAnswer(subject, reason=reason)

    others, note = list[int](), None
    if label is not None:
        parsed = read_label(label, models)
        if refused := refusal(parsed, models):
            return SubstitutesAnswer(subject, reason=refused)
        if subject.substance and subject.substance in parsed.substances():
            parsed = edit_label(parsed, substances, remove=[subject.substance.id])
        else:
            note = f"The label does not list {subject.name}, so these are judged as additions."
        if not (others := modelled(parsed, models)):
            note = "The label has no other ingredient to judge by, so it is not used."

    left_out = []
    if candidates:
        chosen = np.zeros(len(substances), dtype=bool)
        for name in candidates:
            found = substances.resolve(plain(name, "candidate", MAX_NAME))
            at = substances.position(found.id) if found else None
            if at in others:
                left_out.append(LeftOut(name, "already on the label"))
            elif why := _why_left_out(name, at, subject, allowed, models):
                left_out.append(LeftOut(name, why))
            else:
                chosen[at] = True
    else:
        chosen = allowed & (records.products >= MIN_PRODUCTS) & ~records.is_adulterant
        chosen[others] = False
        if subject.substance:
            chosen[subject.position] = False
            if not variants:
                chosen &= [other.family != subject.substance.family for other in substances]

    text_similarity = subject.similarity(models)
    similarity = (
        text_similarity
        + models.ingredient_embeddings @ _ingredient_embedding(subject, text_similarity, models)
    ) / 2
    fits = models.model(LabelModel.load).fit.fits_beside(np.array(others)) if others else None
    scores = similarity if fits is None else scores_in_label(similarity, fits)
    ranked = np.flatnonzero(chosen)[largest(scores[chosen], len(substances))]
    substitutes = (
        Substitute(
            substances[at],
            float(scores[at]),
            str(models.atlas.kinds[at]),
            int(records.products[at]),
            float(similarity[at]),
            None if fits is None else math.exp(fits[at]),
        )
        for at in ranked
    )
    return SubstitutesAnswer(subject, tuple(substitutes), tuple(left_out), note=note)


def _ingredient_embedding(subject: Subject, similarity: Floats, models: Checkpoints) -> Floats:
    """Return its own embedding or, if no label lists it, its neighbours' mean (thesis 3.6)."""
    if subject.position is not None and models.ingredient_embeddings[subject.position].any():
        return models.ingredient_embeddings[subject.position]
    nearest = largest(np.where(models.records.products > 0, similarity, -1), TEXT_NEIGHBOURS)
    return unit(
        np.exp(TEXT_SHARPNESS * similarity[nearest]) @ models.ingredient_embeddings[nearest]
    )


def _allowed_substances(models: Checkpoints, shelf: str | None, kind: str | None) -> Bools:
    allowed = np.ones(len(models.substances), dtype=bool)
    if shelf:
        found = resolve_shelf(shelf)
        if found is None:
            raise InputError(f"No shelf is called “{shelf}”.")
        allowed &= models.records.declared[:, SHELF_POSITION[found.name]] >= MIN_ON_SHELF
    if kind:
        kinds = models.atlas.ingredient_kinds
        if kind.lower() not in kinds:
            raise InputError(f"No kind is called “{kind}”: choose from {', '.join(kinds)}.")
        allowed &= models.atlas.kinds == kind.lower()
    return allowed


def _why_left_out(
    name: str, at: int | None, subject: Subject, allowed: Bools, models: Checkpoints
) -> str | None:
    if at is None:
        near = models.substances.suggest(name, 1)
        return f"not known; did you mean {near[0].name}?" if near else "not known"
    if at == subject.position:
        return "another name for the same thing"
    if not models.records.products[at]:
        return "no label lists it"
    if models.records.is_adulterant[at] and models.records.products[at] < MIN_PRODUCTS:
        return "an adulterant or contaminant"
    return None if allowed[at] else "not of that shelf or kind"
