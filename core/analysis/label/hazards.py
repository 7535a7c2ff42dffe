"""The hazards of a label's ingredients, each with its verdicts."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from core.analysis.food.answer import HazardShare
from core.analysis.reviews.verdicts import Verdicts
from core.analysis.substance.trace import hazards_of_ingredient
from core.models.checkpoints import Checkpoints
from core.vocabulary.label.parser import Label
from core.vocabulary.places import Place
from core.vocabulary.substances import Substance
from core.workspace.reviews.store import Panel

TOP = 3


@dataclass(frozen=True, slots=True)
class LabelHazards:
    ingredient: Substance
    food: Place  # what the ingredient is a form of
    hazards: tuple[tuple[HazardShare, Panel], ...]  # reported in that food, likeliest first
    panels: Mapping[str, Panel] = field(default_factory=dict, hash=False)  # by substance id


def label_hazards(label: Label, models: Checkpoints, verdicts: Verdicts) -> list[LabelHazards]:
    """In label order, for each ingredient that is a form of a food with a record."""
    listed = []
    for ingredient in label.substances():
        if (found := hazards_of_ingredient(ingredient, models, TOP)) and found.hazards:
            food = Place("food", found.food.id)
            panels = verdicts.of_place(food)
            hazards = tuple((each, panels.get(each.substance.id, ())) for each in found.hazards)
            listed.append(LabelHazards(ingredient, food, hazards, panels))
    return listed


def reviewed(listed: list[LabelHazards]) -> list[Panel]:
    """The verdicts on the listed families and on their members, each once."""
    panels = (
        panel
        for found in listed
        for hazard, own in found.hazards
        for panel in (own, *hazard.member_panels(found.panels))
    )
    return list(dict.fromkeys(filter(None, panels)))
