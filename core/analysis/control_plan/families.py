"""The lines of a plan. One analysis finds every member of a family, so a plan lists it once.

A line is a family of `core.vocabulary.hazard_families`, or several that one screen covers, such as
pesticide residues. These wider groups, the severities and the tests are model-written: see the
folder `tables`.
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from core.analysis.control_plan.ratings import DEFAULTS, plan_table
from core.vocabulary.hazard_families import family_name, hazard_family
from core.vocabulary.substances import Substance, Substances
from core.vocabulary.tables import entries, words

_ROWS = {row["name"]: row for row in plan_table("families.csv")}
_ADULTERANTS = {row["name"]: row for row in plan_table("adulterants.csv")}
_MEMBERS = [(re.compile(row["members"]), name) for name, row in _ROWS.items() if row["members"]]
_REST_OF_KIND = {row["rest_of_kind"]: name for name, row in _ROWS.items() if row["rest_of_kind"]}
_TEST_OF_KIND = {
    kind: row["test"] for row in plan_table("tests.csv") for kind in entries(row["kinds"])
}
_TOXIC_ADULTERANTS = "melamine", "methanol", "ethylene glycol", "plasticisers", "mineral oil"
*_, UNSORTED_ADULTERANTS = _ADULTERANTS
FAMILY_NAMES = tuple(name for name, row in (_ROWS | _ADULTERANTS).items() if row["test"])


@dataclass(frozen=True, slots=True)
class Family:
    """What one line of a plan is about: several hazards, or a single one."""

    hazard: Substance
    kind: str  # a key of ratings.DEFAULTS
    severity: int
    test: str  # empty for a report that names nothing to control, such as an outbreak
    survives_heat: bool = False

    @property
    def microbiological(self) -> bool:
        """Whether cooking or steam treatment controls it. Spores and toxins survive both."""
        return self.kind in ("pathogen", "parasite") and not self.survives_heat

    @property
    def prohibited(self) -> bool:
        """Whether any find is a failure. Only a limit judges indicators such as E. coli."""
        dangerous_pathogen = self.kind == "pathogen" and self.severity >= 4
        return dangerous_pathogen or self.kind == "illegal dye" or self.test == "Banned drugs"


@lru_cache(maxsize=16384)
def hazard_of(name: str, hazard_id: str, substances: Substances) -> Substance:
    """What a decision or result is about: Salmonella for a serovar, but chlorpyrifos for itself.

    A hazard that the vocabulary lacks keeps its name and id.
    """
    if name in _ROWS or name in _ADULTERANTS:
        return _substance(name, substances)
    found = substances.named(name) or substances.named(hazard_id) or Substance(hazard_id, name)
    family = _family_name(found.name)
    return _substance(family, substances) if family else hazard_family(found, substances)


def hazard_named(name: str, substances: Substances) -> Substance | None:
    """The family or substance with this name."""
    if name in FAMILY_NAMES:
        return _substance(name, substances)
    return substances.resolve(name)


@lru_cache(maxsize=16384)
def family_of(hazard: Substance, kind: str, substances: Substances) -> Family:
    """The family that a hazard of this kind is listed under, such as pesticide residues."""
    if hazard.name in _ADULTERANTS:
        return _adulterant(hazard.name, substances)
    name = hazard.name if hazard.name in _ROWS else _family_name(hazard.name)
    if row := _ROWS.get(name or _REST_OF_KIND.get(kind, "")):
        severity = int(row["severity"] or DEFAULTS[row["kind"]].severity)
        listed_as = _substance(row["name"], substances)
        return Family(listed_as, row["kind"], severity, row["test"], bool(row["survives_heat"]))
    hazard, test = hazard_family(hazard, substances), _TEST_OF_KIND[kind]
    if kind == "allergen":
        test = f"{test}: {hazard.name}"
    return Family(hazard, kind, DEFAULTS[kind].severity, test)


def singled_out(hazard: Substance, kind: str, substances: Substances) -> Family:
    """As `family_of`, but one pesticide, drug, dye or additive keeps a line of its own."""
    family = family_of(hazard, kind, substances)
    own = hazard_of(hazard.name, hazard.id, substances)
    return replace(family, hazard=own, test=family.test or _TEST_OF_KIND["other"])


@lru_cache(maxsize=4096)
def adulterant_family(adulterant: Substance, kind: str, substances: Substances) -> Family:
    """The family of something that is reported as fraud. A toxic one keeps its own severity."""
    family = family_of(adulterant, kind, substances)
    if family.kind == "illegal dye" or family.hazard.name in _TOXIC_ADULTERANTS:
        return family
    if not family.test or family.hazard.name == _REST_OF_KIND["fraud"]:
        return replace(family, test="")  # faulty paperwork, or "adulteration" and no more
    name = adulterant.name.lower()
    found = next(key for key, row in _ADULTERANTS.items() if re.search(row["members"], name))
    return _adulterant(found, substances)


def _adulterant(name: str, substances: Substances) -> Family:
    severity, test = DEFAULTS["fraud"].severity, _ADULTERANTS[name]["test"]
    return Family(_substance(name, substances), "fraud", severity, test)


@lru_cache(maxsize=16384)
def _family_name(hazard: str) -> str | None:
    """The row that covers a hazard: its family's own, or that of a wider group."""
    family = family_name(hazard)
    if family in _ROWS:
        return family
    lower = (family or hazard).lower()
    return next((name for members, name in _MEMBERS if members.search(lower)), None)


@lru_cache(maxsize=1024)
def _substance(family: str, substances: Substances) -> Substance:
    """A family has the id of the substance of its name, if there is one."""
    known = substances.named(family)
    return Substance(known.id if known else "-".join(words(family)), family)
