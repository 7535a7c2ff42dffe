"""Checking a decision before it is saved."""

from collections.abc import Callable, Collection
from dataclasses import replace

from core.analysis.control_plan.families import hazard_named
from core.analysis.control_plan.lab_tests import TESTS, table_entry
from core.analysis.control_plan.ratings import DEFAULTS, RATINGS, SCALE, USES
from core.analysis.control_plan.textbook import RULES
from core.analysis.food.origins import read_origins
from core.analysis.materials.settings import MOST_HAZARDS, Budget
from core.analysis.observations.sampling import samples_needed
from core.errors import InputError
from core.sources.materials import MAX_STATEMENT
from core.sources.tables import tidy
from core.vocabulary.query import MAX_NAME
from core.vocabulary.substances import Substances
from core.workspace.materials.store import Decision, Topic

MAX_REASON = 1000
MOST_A_YEAR = 1000  # tests of one material
MOST_COST = 1_000_000


def _among(choices: Collection[object]) -> Callable[[str], bool]:
    return frozenset(map(str, choices)).__contains__


_LEVEL = _among(SCALE), "a whole number from 1 to 5"
# For each topic, a test of the value and what it must be. A ValueError also fails the test.
_VALUES: dict[Topic, tuple[Callable[[str], object], str]] = {
    "prevalence": (lambda value: samples_needed(float(value), 0.5), "a number"),
    "confidence": (lambda value: samples_needed(0.5, float(value)), "a number"),
    "hazards": (_among(range(MOST_HAZARDS + 1)), f"a whole number from 0 to {MOST_HAZARDS}"),
    "budget": (Budget.parse, "an amount above 0, as in 20000 or 300 tests"),
    "food": (lambda value: len(value) <= MAX_NAME, f"at most {MAX_NAME} characters"),
    "origin": (lambda value: read_origins(value).whole, "a country"),
    "use": (_among(USES), f"{USES[0]}, {USES[1]} or {USES[2]}"),
    "ingredients": (
        lambda value: len(value) <= MAX_STATEMENT,
        f"at most {MAX_STATEMENT:,} letters",
    ),
    "rating": (_among(RATINGS), "high, medium or low"),
    "severity": _LEVEL,
    "detectability": _LEVEL,
    "price": _LEVEL,
    "supply chain": _LEVEL,
    "detection": _LEVEL,
    "frequency": (_among(range(1, MOST_A_YEAR + 1)), f"from 1 to {MOST_A_YEAR:,} tests a year"),
    "method": (lambda value: len(value) <= MAX_NAME, f"at most {MAX_NAME} characters"),
    "cost": (lambda value: 0 <= float(value) <= MOST_COST, f"from 0 to {MOST_COST:,}"),
    "textbook": (_among(["off"]), "off"),
    "left out": (_among(["yes"]), "yes"),
    "archived": (_among(["yes"]), "yes"),
}


def checked(decision: Decision, substances: Substances) -> Decision:
    """The decision with tidy text and its hazard's id. One that cannot be used is an InputError."""
    decision = replace(decision, value=tidy(decision.value), reason=tidy(decision.reason))
    if decision.topic not in _VALUES:
        raise InputError(f"“{decision.topic}” cannot be set as a decision.")
    _check_reason(decision)
    _check_subject(decision)
    is_valid, expected = _VALUES[decision.topic]
    try:
        valid = not decision.value or is_valid(decision.value)
    except ValueError:
        valid = False
    if not valid:
        raise InputError(f"The {decision.topic} “{decision.value[:40]}” is not {expected}.")
    if decision.hazard and not decision.hazard_id:
        if not (hazard := hazard_named(decision.hazard, substances)):
            raise InputError(f"No hazard is called “{decision.hazard}”.")
        return replace(decision, hazard=hazard.name, hazard_id=hazard.id)
    return decision


def _check_reason(decision: Decision) -> None:
    if len(decision.reason) > MAX_REASON:
        raise InputError(f"The reason is longer than the limit of {MAX_REASON:,} characters.")
    if not any(map(str.isalnum, decision.reason)):
        if decision.topic == "rating":
            raise InputError("Give a reason for changing the rating.")
        if decision.topic == "left out" and decision.value:
            raise InputError("Give a reason for leaving the row out.")


def _check_subject(decision: Decision) -> None:
    topic, kind = decision.topic, decision.kind
    if topic == "rating" and not (decision.material and decision.hazard):
        raise InputError("An override is about one hazard in one material.")
    if topic in ("severity", "detectability") and kind and kind not in DEFAULTS:
        raise InputError(f"No kind of hazard is called “{kind}”.")
    if topic == "textbook" and decision.value and kind not in (rule.name for rule in RULES):
        raise InputError(f"No textbook rule is called “{kind}”.")
    if topic == "frequency" and not decision.material:
        if kind not in RATINGS:
            raise InputError("A usual frequency is set for high, medium or low.")
    elif topic in ("frequency", "method", "cost") and table_entry(kind) not in TESTS:
        raise InputError(f"No test is called “{kind}”.")
