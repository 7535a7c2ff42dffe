"""From evidence to a rating, by rules that an auditor can redo by hand.

The bands and the defaults are model-written conventions. They are not fitted or validated.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from core.vocabulary.tables import read_table

RATINGS = ("high", "medium", "low")
# Fill and ink. They differ in lightness, so they survive grey printing and colour blindness.
COLOURS = {
    "high": ("#7a1f5c", "#ffffff"),
    "medium": ("#dda0c6", "#000000"),
    "low": ("#f4e9f0", "#000000"),
}
SCALE = range(1, 6)

# Each table gives the least value that earns a level of likelihood.
SHARE_BANDS = ((0.30, 5), (0.15, 4), (0.07, 3), (0.03, 2), (0, 1))
RECORD_CAPS = ((100, 5), (30, 4), (10, 3), (0, 2))
ORIGIN_CAPS = ((30, 5), (3, 4), (0, 3))
FRAUD_BANDS = ((50, 4), (10, 3), (3, 2), (0, 1))
RECALL_BANDS = ((10, 2), (0, 1))
BORDER_BANDS = ((30, 5), (0, 4))  # percent of consignments that are checked
# The low end of the interval for the share of surveyed samples that were over a limit.
SURVEY_BANDS = ((0.10, 4), (0.03, 3), (0.01, 2), (0, 1))
HIGH, MEDIUM = 45, 24

READY_TO_EAT, SUPPLIER_TREATED, KILL_STEP = USES = "ready to eat", "supplier treated", "kill step"


@dataclass(frozen=True, slots=True)
class Default:
    severity: int
    detectability: int
    why: str


def plan_table(name: str) -> list[dict[str, str]]:
    """The rows of one of the control plan's model-written tables."""
    return read_table(name, str(Path(__file__).parent / "tables" / name))


DEFAULTS = {
    row["kind"]: Default(int(row["severity"]), int(row["detectability"]), row["why"])
    for row in plan_table("rating_defaults.csv")
}


def likelihood(share: float, notifications: int, from_origin: int | None = None) -> int:
    """A share says how a food's notifications divide, so few notifications cap what it earns."""
    earned = min(level(share, SHARE_BANDS), level(notifications, RECORD_CAPS))
    return earned if from_origin is None else min(earned, level(from_origin, ORIGIN_CAPS))


def level(value: float, bands: Sequence[tuple[float, int]]) -> int:
    return next(earned for least, earned in bands if value >= least)


def rating(score: int) -> str:
    return "high" if score >= HIGH else "medium" if score >= MEDIUM else "low"
