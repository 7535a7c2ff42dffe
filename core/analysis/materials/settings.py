"""The settings that are saved with a list."""

from dataclasses import dataclass
from typing import Literal, Self

from core.analysis.observations.sampling import samples_needed

MOST_HAZARDS = 15


@dataclass(frozen=True, slots=True)
class Budget:
    """What may be spent in a year: a number of tests, or money in the currency of their costs."""

    amount: float
    unit: Literal["tests", "money"]

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read the stored form, "300 tests" or "20000". Other text is a ValueError."""
        amount = float(text.removesuffix("tests"))
        if not 0 < amount < float("inf"):
            raise ValueError(text)
        return cls(amount, "tests" if text.endswith("tests") else "money")

    def __str__(self) -> str:
        return f"{self.amount:.10g} tests" if self.unit == "tests" else f"{self.amount:.10g}"


@dataclass(frozen=True, slots=True)
class Settings:
    prevalence: float = 0.05
    confidence: float = 0.95
    hazards: int = 0  # each material gets this many of its likeliest hazards, however weak
    budget: Budget | None = None

    @property
    def samples(self) -> int:
        """How many clear samples show, with this confidence, a prevalence below this one."""
        return samples_needed(self.prevalence, self.confidence)
