"""A ranked substitute, with what is known of it and why it is offered."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from core.analysis.substance.identify import Subject
from core.arrays import Floats
from core.models.checkpoints import Checkpoints
from core.models.ingredient_embeddings.model import MIN_PRODUCTS
from core.models.substitutes.eu_status import UNKNOWN, EuAdditives, EuStatus
from core.models.substitutes.model import LEAST_SIMILARITY, IngredientProfile, SubstituteModel
from core.models.substitutes.origins import Origin
from core.models.substitutes.ranking import FEATURES
from core.vocabulary.substances import Substance

# Bhattacharyya coefficients, from 0 to 1, above which two ingredients are said to fill one slot.
SAME_SHELVES = 0.6
SAME_PLACE = 0.9


@dataclass(frozen=True, slots=True)
class Substitute:
    """One ranked substitute, with the evidence for it."""

    substance: Substance
    score: float  # at most 1; within a label, less a penalty for a poor fit
    kind: str  # such as "dairy"
    declared: int  # the number of products that list it
    similarity: float  # the mean cosine of the text and ingredient embeddings
    times: float | None  # how many times as likely it is in the label as on any label
    functions: tuple[str, ...]
    shared_functions: tuple[str, ...]  # with the subject
    shared_effects: tuple[str, ...]  # as the FDA and Open Food Facts list them
    same_slot: bool  # labels list it on the same shelves, and as far down
    together: float | None  # the share of the subject's labels that list it; 0 if seldom
    origin: Origin
    eu: EuStatus


def profile_at(position: int | None, models: Checkpoints) -> IngredientProfile | None:
    """Return a substance's profile. A new name has none, nor has an imported hazard."""
    profiles = models.model(SubstituteModel.load).profiles
    return profiles[position] if position is not None and position < len(profiles) else None


def eu_status_of(profile: IngredientProfile | None, models: Checkpoints) -> EuStatus:
    """Return the EU status of the additive that a substance is, or is a form of."""
    return models.model(EuAdditives.load).status(profile.e_number) if profile else UNKNOWN


def with_evidence(
    ranked: list[int],
    subject: Subject,
    features: Floats,
    scores: Floats,
    fits: Floats | None,
    models: Checkpoints,
) -> Iterator[Substitute]:
    """Yield the substances at the positions `ranked`. Each array has a row for every substance."""
    model, own = models.model(SubstituteModel.load), profile_at(subject.position, models)
    column = dict(zip(FEATURES, features.T, strict=True))
    similarity = (column["meaning"] + column["neighbours on labels"]) / 2
    same_slot = (column["shelves"] >= SAME_SHELVES) & (column["place in the list"] >= SAME_PLACE)
    products, together = models.records.products, list[float]()
    if subject.position is not None and products[subject.position] >= MIN_PRODUCTS:
        together = model.listed_with(subject.position)[0].tolist()
    for at in ranked:
        profile = model.profiles[at]
        is_counted = together and similarity[at] >= LEAST_SIMILARITY
        yield Substitute(
            models.substances[at],
            float(scores[at]),
            str(models.atlas.kinds[at]),
            int(products[at]),
            float(similarity[at]),
            times=None if fits is None else math.exp(fits[at]),
            functions=tuple(profile.functions),
            shared_functions=tuple(x for x in profile.functions if own and x in own.functions),
            shared_effects=tuple(x for x in profile.effects if own and x in own.effects),
            same_slot=bool(together and same_slot[at]),
            together=round(together[at], 2) if is_counted else None,
            origin=profile.origin,
            eu=eu_status_of(profile, models),
        )
