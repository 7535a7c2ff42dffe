"""What a file of limits holds."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from core.sources.tables import Account, Rejection

NO_LEVEL_REQUIRED = "No MRL required"


class ResidueLevel(NamedTuple):
    """One maximum residue level of Regulation 396/2005."""

    definition: str  # of the residue: "Fipronil (sum fipronil + sulfone metabolite ...)"
    product: str  # a code of seven digits
    level: str  # in mg/kg as written, with "*" at the limit of determination, or NO_LEVEL_REQUIRED
    valid_from: date | None
    law: str  # the amending regulation, if the file says


@dataclass(frozen=True, slots=True)
class Specification:
    """A team's own limit for one substance in a material."""

    material: str
    code: str
    supplier: str
    substance: str
    value: float | None  # None where the substance must be absent
    unit: str  # for an absence, the portion tested or ""
    food: str = ""  # a food's id, if it holds for every material that is this food
    forms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class LimitFile:
    """Either specifications, by row number, or residue levels."""

    specifications: dict[int, Specification] = field(default_factory=dict)
    levels: tuple[ResidueLevel, ...] = ()
    names_foods: bool = False  # the specifications' names stand in a column of foods
    as_of: date | None = None
    rejected: tuple[Rejection, ...] = ()
    notes: tuple[str, ...] = ()
    account: Account = field(default_factory=Account)
