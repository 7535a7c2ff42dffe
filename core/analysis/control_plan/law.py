"""The lines that legal limits, border controls and the team's specifications put in a plan."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from core.analysis.control_plan import ratings
from core.analysis.control_plan.families import family_of, singled_out
from core.analysis.control_plan.finding import Finding
from core.analysis.control_plan.notifications import Notifications, carries_over
from core.analysis.control_plan.textbook import ISOLATED, SEPARATED_FORMS
from core.analysis.limits.answer import FoodItem, RegulatedHazard
from core.analysis.limits.book import LimitBook
from core.analysis.limits.describe_limits import control_sentence
from core.analysis.materials.reading import ReadRow
from core.models.food_reader.reading import FoodReading
from core.models.limits.limit import BorderControl
from core.vocabulary.substances import Substance, Substances

_KIND_OF_LIMIT = {
    "contaminant": "chemical contaminant",
    "pesticide": "pesticide",
    "veterinary": "veterinary drug",
    "microbiological": "pathogen",
    "specification": "other",
}
_STAYING = ("heavy metal", "mycotoxin", "natural toxin")


def food_item(part: FoodReading, row: ReadRow) -> FoodItem:
    """What decides the limits of one part of a material."""
    material = row.material
    (item,) = FoodItem.of(part, material.code, material.supplier)
    own = row.reading is not None and row.reading.name == part.name
    return replace(item, material=material.name, in_blend=not own)


def regulated_findings(
    part: FoodReading,
    row: ReadRow,
    book: LimitBook,
    notifications: Notifications,
    substances: Substances,
    tags: Collection[str],
) -> Iterator[tuple[Finding, bool]]:
    """A finding for each regulated hazard, and whether that alone earns it a line.

    It does not if the limit is set for nearly all foods, or only for ready-to-eat food when the
    material is not known to be that. A raw commodity's limit does only for metals and toxins,
    which stay in its flour, paste or powder.
    """
    item, ready_to_eat = food_item(part, row), row.use == ratings.READY_TO_EAT
    for hazard in book.regulated(replace(item, in_blend=False), row.origins_of(part)):
        limits = [limit for limit in hazard.limits if limit.general_or_ready_to_eat]
        if item.in_blend:  # the law's limits are the ingredient's, not the mixture's
            limits = [
                x if x.kind == "specification" else replace(x, fit="raw commodity") for x in limits
            ]
        substance = substances.named(hazard.id) or Substance(hazard.id, hazard.name)
        kind = notifications.kind(substance, _KIND_OF_LIMIT[hazard.kind])
        specified = any(limit.kind == "specification" for limit in hazard.limits)
        family = (singled_out if specified else family_of)(substance, kind, substances)
        if not (hazard.direct or hazard.controls or carries_over(part, family.kind)):
            continue
        finding = Finding(
            family,
            sources=frozenset({"regulated"}),
            sentences=(*map(_border_control, hazard.controls), *_notes(hazard)),
            limits=tuple(limits),
        )
        if hazard.controls:
            named = (name for control in hazard.controls for name in control.named)
            members = tuple(substances.named(name) or Substance(name, name) for name in named)
            checked = max(100 if c.frequency is None else c.frequency for c in hazard.controls)
            likelihood = ratings.level(checked, ratings.BORDER_BANDS)
            yield replace(finding, likelihood=likelihood, members=members), True
            continue
        stays = (
            family.kind in _STAYING
            and ISOLATED not in tags
            and SEPARATED_FORMS.isdisjoint(part.forms)
        )
        applies = ready_to_eat or not limits or not all(x.ready_to_eat for x in limits)
        yield finding, specified or ((hazard.direct or stays) and applies and not hazard.general)


def _border_control(control: BorderControl) -> str:
    return (
        f"{control_sentence(control)[:-1]} ({control.law}, {control.point}, as of {control.as_of})."
    )


def _notes(hazard: RegulatedHazard) -> list[str]:
    notes = [hazard.note] if hazard.note else []
    return notes if hazard.direct else [*notes, "The law limits it in the raw commodity only."]
