"""Rank the ingredients that can do another's job (thesis 3.3.2).

Given a label, a substitute that fits its other ingredients poorly is ranked lower (3.5.3).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.analysis.label.answer import modelled, read_label, refusal
from core.analysis.label.edits import edit_label
from core.analysis.substance.answer import is_adulterant
from core.analysis.substance.identify import Subject
from core.analysis.substitutes.evidence import Substitute, eu_status_of, profile_at, with_evidence
from core.analysis.substitutes.filters import Requirements, failed_filters
from core.arrays import Bools, Floats, largest
from core.models.checkpoints import Checkpoints
from core.models.ingredient_embeddings.model import MIN_PRODUCTS, TEXT_NEIGHBOURS, TEXT_SHARPNESS
from core.models.label.fit_network import scores_in_label
from core.models.label.model import LabelModel
from core.models.substitutes.eu_status import UNKNOWN, EuStatus
from core.models.substitutes.model import SubstituteModel
from core.models.substitutes.ranking import SubstituteRanker, same_job
from core.vocabulary.query import MAX_NAME, plain

_ADULTERANT = "This looks like an adulterant or contaminant, not an ingredient to replace."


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
    functions: tuple[str, ...] = ()  # the subject's, if known
    eu: EuStatus = UNKNOWN  # the subject's


def find_substitutes(
    subject: Subject,
    models: Checkpoints,
    *,
    candidates: Sequence[str] = (),
    shelf: str | None = None,
    kind: str | None = None,
    variants: bool = False,
    label: str | None = None,
    requirements: Requirements | None = None,
) -> SubstitutesAnswer:
    """Rank `candidates`, or else the common ingredients with a function of `subject`.

    `shelf`, `kind` and `requirements` narrow the list, and raise InputError for an unknown value.
    `variants` also allows other names and forms of the subject and of each substitute. `label` is
    the ingredient statement of the product in which the subject is to be replaced.
    """
    requirements = requirements or Requirements()
    failed = failed_filters(models, shelf, kind, requirements)
    if subject.vector is None:
        return SubstitutesAnswer(subject, reason=subject.reason)
    if _is_contaminant(subject, models):
        return SubstitutesAnswer(subject, reason=_ADULTERANT)

    others, note = list[int](), None
    if label is not None:
        parsed = read_label(label, models)
        if refused := refusal(parsed, models):
            return SubstitutesAnswer(subject, reason=refused)
        if subject.substance and subject.substance in parsed.substances():
            parsed = edit_label(parsed, models.substances, remove=[subject.substance.id])
        else:
            note = f"The label does not list {subject.name}, so these are judged as additions."
        if not (others := modelled(parsed, models)):
            note = "The label has no other ingredient to judge by, so it is not used."

    ranker, profile = _ranker(models), profile_at(subject.position, models)
    features = _features(subject, models)
    left_out = list[LeftOut]()
    if candidates:
        chosen, left_out = _named(candidates, subject, others, failed, models)
    else:
        chosen = ranker.offered & ~np.any([*failed.values()], axis=0)
        if profile and not requirements.function:
            chosen &= same_job(features)
        chosen[others] = False
        if profile:
            chosen[subject.position] = False

    fits = models.model(LabelModel.load).fit.fits_beside(np.array(others)) if others else None
    scores = ranker.scores(features)
    scores = scores if fits is None else scores_in_label(scores, fits)
    ranked = np.flatnonzero(chosen)[largest(scores[chosen], len(scores))].tolist()
    if not (candidates or variants):
        ranked = list(ranker.distinct(ranked, profile))
    return SubstitutesAnswer(
        subject,
        tuple(with_evidence(ranked, subject, features, scores, fits, models)),
        tuple(left_out),
        note=note,
        functions=tuple(profile.functions) if profile else (),
        eu=eu_status_of(profile, models),
    )


@lru_cache(maxsize=2)
def _ranker(models: Checkpoints) -> SubstituteRanker:
    model = models.model(SubstituteModel.load)
    return SubstituteRanker(
        model, models.text_embeddings, models.ingredient_embeddings, models.records
    )


def _is_contaminant(subject: Subject, models: Checkpoints) -> bool:
    """An additive that the EU lists is none, though it is reported and US labels lack it."""
    if eu_status_of(profile_at(subject.position, models), models).status != "unknown":
        return False
    at = subject.position
    rarely_listed = at is None or models.records.products[at] < MIN_PRODUCTS
    return bool(rarely_listed and is_adulterant(subject, subject.similarity(models), models))


def _features(subject: Subject, models: Checkpoints) -> Floats:
    """What no label lists borrows the use of the ingredients nearest in meaning (thesis 3.6)."""
    ranker, at = _ranker(models), subject.position
    known = at is not None and profile_at(at, models) is not None
    if at is not None and known and models.records.products[at]:
        return ranker.features(at)
    similarity = subject.similarity(models)[: len(ranker.offered)]
    nearest = largest(np.where(ranker.offered, similarity, -1), TEXT_NEIGHBOURS)
    like = np.zeros_like(similarity)
    like[nearest] = np.exp(TEXT_SHARPNESS * similarity[nearest])
    if at is not None and known:
        return ranker.features(at, like)
    assert subject.vector is not None
    return ranker.features_of_new(subject.vector, like)


def _named(
    names: Sequence[str],
    subject: Subject,
    on_label: list[int],
    failed: Mapping[str, Bools],
    models: Checkpoints,
) -> tuple[Bools, list[LeftOut]]:
    """Return a mask (substances,) of the named candidates that can be ranked, and the rest."""
    chosen, left_out = np.zeros_like(_ranker(models).offered), []
    for name in names:
        found = models.substances.resolve(plain(name, "candidate", MAX_NAME))
        at = models.substances.position(found.id) if found else None
        if at is None:
            near = models.substances.suggest(name, 1)
            why = f"not known; did you mean {near[0].name}?" if near else "not known"
            left_out.append(LeftOut(name, why))
        elif at in on_label:
            left_out.append(LeftOut(name, "already on the label"))
        elif reason := _why_left_out(at, subject, failed, models):
            left_out.append(LeftOut(name, reason))
        else:
            chosen[at] = True
    return chosen, left_out


def _why_left_out(
    at: int, subject: Subject, failed: Mapping[str, Bools], models: Checkpoints
) -> str | None:
    if at == subject.position:
        return "another name for the same thing"
    if not models.records.products[at]:
        return "no label lists it"
    if models.records.is_adulterant[at] and models.records.products[at] < MIN_PRODUCTS:
        return "an adulterant or contaminant"
    return next((why for why, rejected in failed.items() if rejected[at]), None)
