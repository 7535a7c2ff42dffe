"""Tests as a laboratory sells them. Their methods, samples and costs are model-written."""

from dataclasses import dataclass

from core.analysis.control_plan.ratings import plan_table

# Tests a year by rating, and the lots a year of a material whose list does not say.
FREQUENCIES = {"high": 12, "medium": 2, "low": 1}
USUAL_LOTS = 24


@dataclass(frozen=True, slots=True)
class LabTest:
    name: str
    method: str
    sample: str  # what to send for one lot; empty for a check that needs no laboratory
    cost: float  # of testing one lot: a rough guess in euros, until the team enters its own

    @property
    def in_laboratory(self) -> bool:
        return bool(self.sample)


TESTS = {
    row["test"]: LabTest(row["test"], row["method"], row["sample"], float(row["cost"]))
    for row in plan_table("tests.csv")
}


def table_entry(test: str) -> str:
    """The key in TESTS. Allergens are ordered one by one, and share the entry "Allergen"."""
    return test if test in TESTS else test.partition(":")[0]
