"""A reading's hazards in order, each with its record and the reason for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.food.answer import FamilyMember, HazardShare
from core.analysis.food.describe_food import (
    not_rasff_note,
    why_packaging,
    why_reported,
    why_unreported,
)
from core.analysis.food.ranking import PreparedRanker
from core.analysis.food.record import REFERENCES
from core.arrays import Floats, Ints, largest
from core.models.checkpoints import Checkpoints
from core.models.hazards.features import Product
from core.models.hazards.hazard_kinds import KINDS
from core.models.hazards.model import BATCH, features
from core.models.hazards.packaging import PackagingHazards
from core.vocabulary.foods import FOODS, Food, broader_ids
from core.vocabulary.places import FOOD_POSITION

SIMILAR = 3  # foods named as like this one
_LEANED_ON = 12  # similar foods searched for one that has the hazard
_SOURCES_NAMED = ("similar", "words", "category from origin", "category")
_LEAST_SHARE = 1e-4


@dataclass(frozen=True, slots=True)
class HazardSelection:
    top: int = 0  # 0 for all
    kind: str | None = None
    reported_only: bool = False

    def order(self, probabilities: Floats, kinds: Ints, reported: Ints) -> Ints:
        """The selected hazards' columns, likeliest first."""
        order = largest(probabilities, len(probabilities))
        if self.kind:
            order = order[kinds[order] == KINDS.index(self.kind)]
        if self.reported_only:
            order = order[reported[order] > 0]
        return order[: self.top or None]


@dataclass(frozen=True, slots=True)
class RankedHazards:
    hazards: tuple[HazardShare, ...] = ()
    similar: tuple[Food, ...] = ()


def ranked_hazards(
    questions: Sequence[Sequence[Product]], prepared: PreparedRanker, selection: HazardSelection
) -> Iterator[RankedHazards]:
    """The hazards for each question, which has one product for each food of a blend."""
    evidence = prepared.evidence
    for start in range(0, len(questions), BATCH):
        batch = questions[start : start + BATCH]
        products = [product for question in batch for product in question]
        sides, likeness = evidence.sides(products), evidence.likeness(products)
        probabilities = prepared.ranker.predict(features(evidence, products, sides))
        shares = np.stack([sides[name].shares[-1] for name in _SOURCES_NAMED], axis=1)
        end = 0
        for question in batch:
            rows = slice(end, end := end + len(question))
            means = (each[rows].mean(axis=0) for each in (probabilities, shares, likeness))
            yield _ranked(question, *means, prepared=prepared, selection=selection)


def _ranked(
    question: Sequence[Product],
    probabilities: Floats,
    shares: Floats,
    likeness: Floats,
    *,
    prepared: PreparedRanker,
    selection: HazardSelection,
) -> RankedHazards:
    """`shares` (sources, hazards) holds each hazard's share in each of `_SOURCES_NAMED`."""
    evidence, origin = prepared.evidence, question[0].origin
    own = [product.food for product in question if product.food is not None]
    record = prepared.record([FOODS[at] for at in own])
    counts = evidence.counts[own].sum(axis=0).astype(int)
    order = selection.order(probabilities, evidence.kinds, counts)
    broader = [FOOD_POSITION[each] for at in own for each in broader_ids(FOODS[at].id)]
    alike = np.array(list(dict.fromkeys([*broader, *largest(likeness, _LEANED_ON).tolist()])))
    in_alike = evidence.counts[np.ix_(alike, order)] > 0
    nearest = np.where(in_alike.any(axis=0), alike[in_alike.argmax(axis=0)], -1)
    leads = np.where(shares.max(axis=0) > _LEAST_SHARE, shares.argmax(axis=0), -1)
    columns = evidence.hazards, evidence.kinds, probabilities, counts, leads
    substances, hazards = prepared.models.substances, []
    for at, kind, probability, reported, lead, like in zip(
        *(column[order].tolist() for column in columns), nearest.tolist(), strict=True
    ):
        from_origin = record.from_origin.get((at, origin or ""), 0)
        if reported:
            why = why_reported(
                reported, record.incidents, from_origin, origin, record.last_year[at]
            )
            why += not_rasff_note(record.not_rasff[at])
        else:
            source = _SOURCES_NAMED[lead] if lead >= 0 else None
            why = why_unreported(source, FOODS[like] if like >= 0 else None, origin)
        references = (
            record.origin_references.get((at, origin), ())
            if origin
            else record.references.get(at, ())
        )
        members = record.members[at].most_common() if at in record.members else ()
        hazards.append(
            HazardShare(
                substances[at],
                KINDS[kind],
                probability,
                reported,
                from_origin,
                record.not_rasff[at],
                record.last_year.get(at),
                tuple(references[:REFERENCES]),
                any((food, at) in prepared.rising for food in own),
                why,
                tuple(FamilyMember(substances[member], count) for member, count in members),
            )
        )
    return RankedHazards(tuple(hazards), tuple(FOODS[at] for at in alike[:SIMILAR]))


def packaging_hazards(
    materials: Sequence[str], models: Checkpoints, selection: HazardSelection
) -> tuple[int, RankedHazards]:
    """The number of notifications for packaging of these materials, and its hazards."""
    packaging = models.model(PackagingHazards.load)
    (substances, kinds), record = packaging.hazards, packaging.record(materials)
    hazards = tuple(
        HazardShare(
            models.substances[substances[at]],
            KINDS[kinds[at]],
            float(record.probabilities[at]),
            reported,
            from_origin=0,
            not_rasff=0,
            last_year=last_year,
            references=(),
            rising=False,
            why=why_packaging(reported, record.notifications, materials, last_year),
        )
        for at in selection.order(record.probabilities, kinds, record.reported).tolist()
        for reported, last_year in [(int(record.reported[at]), int(record.last_year[at]) or None)]
    )
    return record.notifications, RankedHazards(hazards)
