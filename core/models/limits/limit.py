"""A limit and a border control, as they are shown and cited."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

Market = Literal["EU", "US"]
LimitKind = Literal["contaminant", "pesticide", "veterinary", "microbiological", "specification"]
Fit = Literal["exact", "conditional", "raw commodity"]
"""exact: set for this food in this form. conditional: set for it if `conditions` hold.
raw commodity: set for what the food is made from, so it is shown but judges no result."""


@dataclass(frozen=True, slots=True)
class Limit:
    """A legal level or a team's specification."""

    substance: str  # what is measured, in the source's words: "Aflatoxins, B1"
    value: float | None  # None where the substance must be absent
    unit: str  # "mg/kg", "pg/g fat", "cfu/g"; for an absence, the portion tested ("25 g") or ""
    applies_to: str  # the food, in the source's words
    law: str  # "Regulation (EU) 2023/915", or "Team specification"
    point: str  # "Annex I, 3.1.12.3"
    as_of: date  # of the copy that the figure comes from
    kind: LimitKind = "contaminant"
    market: Market = "EU"
    fit: Fit = "exact"
    conditions: str = ""  # what must be true of the food, if `fit` is "conditional"
    note: str = ""  # the source's remarks
    basis: str = ""  # "fat", "dry matter", "as prepared", or "" for the food as it is
    is_sum: bool = False  # it limits a sum, of which the substance asked about is only a part
    is_part: bool = False  # it limits only a part of the substance or group asked about
    special_use: bool = False  # it is for a use that must be stated, so it judges no result
    valid_from: date | None = None  # where the source gives it
    old: bool = False  # a pesticide limit that may have been lowered since `as_of`
    ready_to_eat: bool = False  # it holds only if the food is ready to eat
    method: str = ""  # the reference method, where the law names one

    @property
    def general_or_ready_to_eat(self) -> bool:
        """Whether it holds for the food in general, or for the food when ready to eat."""
        return self.ready_to_eat or not self.special_use

    @property
    def level(self) -> str:
        """For example "2 mg/kg", "0.1 µg/kg dry matter" or "not detected in 25 g"."""
        if self.value is None:
            return f"not detected in {self.unit}" if self.unit else "not detected"
        basis = "" if self.basis in self.unit else self.basis
        return f"{self.value:.10g} {self.unit} {basis}".strip()

    @property
    def order(self) -> tuple[bool, str, list[int]]:
        """Sorts the team's specifications first, and then the points of each law by number."""
        points = list(map(int, re.findall(r"\d+", self.point)))
        return self.kind != "specification", self.law.partition(",")[0], points

    @property
    def citation(self) -> str:
        return ", ".join(filter(None, (self.law, self.point, f"as of {self.as_of}")))


@dataclass(frozen=True, slots=True)
class BorderControl:
    """Checks that the EU makes on one food from one origin, under Regulation (EU) 2019/1793."""

    origin: str
    hazard: str  # in the source's words: "Aflatoxins and Ochratoxin A"
    applies_to: str
    frequency: int | None  # percent of consignments checked; None where entry is suspended
    law: str
    point: str
    as_of: date
    named: tuple[str, ...] = ()  # substances that the entry names
    conditions: str = ""  # what must be true of the consignment, if the food's name cannot tell
