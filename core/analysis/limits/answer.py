"""The questions that are put to the limits, and their answers."""

from dataclasses import dataclass
from typing import Literal

from core.models.food_reader.reading import FoodReading
from core.models.limits.limit import BorderControl, Limit, LimitKind

Standing = Literal["banned drug", "unapproved pesticide", "approved pesticide"]
PESTICIDE_RESIDUES, VETERINARY_RESIDUES = "pesticide-residues", "veterinary-drug-residues"
"""The ids of the two regulated hazards that stand for a whole group of substances."""


@dataclass(frozen=True, slots=True)
class FoodItem:
    """A food to look up limits for, with the item code and supplier for team specifications."""

    food: str | None = None  # a food's id; None for a material that was not read as a food
    forms: tuple[str, ...] = ()  # as the food reader gives them: "dried", "flour"
    term: str | None = None  # a FoodEx2 code, if the reading is more exact than the food
    material: str = ""  # the name as the team wrote it
    code: str = ""  # the team's item code
    supplier: str = ""
    additive: str = ""  # the substance's id, if the material is a named additive
    in_blend: bool = False  # the food is one of several, so its limits are an ingredient's

    @classmethod
    def of(cls, reading: FoodReading, code: str = "", supplier: str = "") -> tuple["FoodItem", ...]:
        """An item for each food of a reading, or one without a food if it has none."""
        additive = reading.additive.id if reading.additive else ""
        foods: list[tuple[str | None, str | None]] = [
            (food.id, term) for food, term in zip(reading.foods, reading.terms, strict=True)
        ]
        return tuple(
            cls(food, reading.forms, term, reading.text, code, supplier, additive, len(foods) > 1)
            for food, term in foods or [(None, None)]
        )


@dataclass(frozen=True, slots=True)
class LimitsFound:
    """The limits held for one substance in one food, the team's own first."""

    limits: tuple[Limit, ...] = ()
    reason: str | None = None  # why there are none


@dataclass(frozen=True, slots=True)
class LimitCheck:
    """A result compared with the limits that could hold for it."""

    outcome: Literal["within", "breach"] | None  # None if the limits held do not settle it
    limit: Limit | None = None  # the one that settles it
    share: float | None = None  # the result divided by that limit, in the same unit
    reason: str | None = None  # why it is not settled
    has_limits: bool = True  # False if none is held
    may_breach: bool = False  # it is not settled, and is not under every limit that could hold


@dataclass(frozen=True, slots=True)
class RegulatedHazard:
    """A hazard for which the law sets a limit or a border control in one food."""

    id: str  # a substance's id, PESTICIDE_RESIDUES or VETERINARY_RESIDUES
    name: str
    kind: LimitKind
    limits: tuple[Limit, ...] = ()  # empty for the two groups: ask for a substance by name
    controls: tuple[BorderControl, ...] = ()
    members: tuple[str, ...] = ()  # ids of the substances that its limits measure
    direct: bool = True  # False if only the food's raw commodity is regulated
    general: bool = False  # set for nearly all foods (melamine) or only for a special use
    note: str = ""  # for a group, how many limits are held and their date
