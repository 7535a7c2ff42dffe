"""The analyst's corrections, settings and overrides: checking new ones, and finding what stands."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from core.analysis.control_plan.ratings import DEFAULTS, RATINGS, SCALE
from core.analysis.food.origins import read_origins
from core.analysis.materials.identity import ANY, Key, RowMatcher, key_of, material_key
from core.analysis.materials.lists import list_name
from core.analysis.observations.sampling import samples_needed
from core.errors import InputError
from core.sources.materials import Material
from core.sources.tables.reader import tidy
from core.vocabulary.query import MAX_NAME
from core.vocabulary.substances import Substance, Substances
from core.workspace.database import Database
from core.workspace.materials.store import Decision, MaterialLists, Topic

MAX_REASON = 1000
MOST_HAZARDS = 15

UNMATCHED = "matches nothing in this list"

# One analysis finds every member of these groups, so a plan lists the group.
_GROUPS = {
    "salmonella": "Salmonella",
    "aflatoxin": "aflatoxins",
    "fumonisin": "fumonisins",
    "sudan": "Sudan dyes",
}


@dataclass(frozen=True, slots=True)
class Settings:
    prevalence: float = 0.05
    confidence: float = 0.95
    hazards: int = 5  # the likeliest, for each material

    @property
    def samples(self) -> int:
        return samples_needed(self.prevalence, self.confidence)


class CurrentDecisions:
    """A list's decisions, matched to its rows. Of several about the same thing, the last stands.

    Without `substances`, hazards are told apart by their stored ids alone.
    """

    def __init__(
        self, log: Sequence[Decision], rows: RowMatcher, substances: Substances | None = None
    ) -> None:
        self.log, self.rows = log, rows
        self._latest: dict[tuple[Topic, Key, str, str], int] = {}  # positions in the log
        self._hazards: dict[Key, dict[str, Substance]] = defaultdict(dict)
        self._unmatched: set[int] = set()
        for at, each in enumerate(log):
            hazard = Substance(each.hazard_id, each.hazard)
            if each.hazard and substances:
                hazard = hazard_of(each.hazard, each.hazard_id, substances)
            if not (keys := self._rows_of(each)):
                self._unmatched.add(at)
            for key in keys or [subject_key(each)]:
                self._latest[each.topic, key, hazard.id, each.kind] = at
                if each.hazard:
                    self._hazards[key][hazard.id] = hazard
        self._current = frozenset(self._latest.values())
        default = Settings()
        self.settings = Settings(
            float(self.value("prevalence") or default.prevalence),
            float(self.value("confidence") or default.confidence),
            int(self.value("hazards") or default.hazards),
        )

    def _rows_of(self, decision: Decision) -> list[Key]:
        key = subject_key(decision)
        if key == ANY:
            return [ANY]
        # Version 0.2.0 corrected an origin that is no country, and a name, wherever it stood.
        if decision.topic == "origin" and not key.name:
            return [row for row in self.rows.keys if row.origin == key.origin]
        if decision.topic == "food" and key == Key(key.name, "", ""):
            return [row for row in self.rows.keys if row.name == key.name] or self.rows.match(key)
        return self.rows.match(key)

    def state(self, at: int) -> str:
        """What has become of the decision at this position in the log."""
        if at not in self._current:
            return "replaced"
        if not self.log[at].value:
            return "withdrawal"
        return UNMATCHED if at in self._unmatched else "in force"

    @property
    def unmatched(self) -> list[Decision]:
        """The standing decisions whose material is not in the list, so that they have no effect."""
        return [self.log[at] for at in sorted(self._unmatched) if self.state(at) == UNMATCHED]

    def find(
        self, topic: Topic, key: Key = ANY, hazard: str = "", kind: str = ""
    ) -> Decision | None:
        """The standing decision on exactly this subject, unless it was withdrawn."""
        at = self._latest.get((topic, key, hazard, kind))
        return self.log[at] if at is not None and self.log[at].value else None

    def value(self, topic: Topic, key: Key = ANY, hazard: str = "", kind: str = "") -> str:
        decision = self.find(topic, key, hazard, kind)
        return decision.value if decision else ""

    def level(self, topic: Topic, key: Key, hazard: str, kind: str) -> int:
        """Severity or detectability: as set for the line, the hazard or the kind, in that order."""
        return int(
            self.value(topic, key, hazard)
            or self.value(topic, hazard=hazard)
            or self.value(topic, kind=kind)
            or getattr(DEFAULTS[kind], topic)
        )

    def kept(self, key: Key) -> list[Substance]:
        """The hazards that the analyst has rated for a material, which stay in its plan."""
        topics: tuple[Topic, ...] = ("rating", "severity", "detectability")
        return [
            hazard
            for hazard in (self._hazards.get(key, {}) if key != ANY else {}).values()
            if any(self.find(topic, key, hazard.id) for topic in topics)
        ]


def current_decisions(
    name: str,
    materials: Sequence[Material],
    database: Database,
    substances: Substances | None = None,
) -> CurrentDecisions:
    """The decisions saved under a list's name, matched to these rows."""
    lists = MaterialLists(database)
    rows = RowMatcher(map(key_of, materials), partial(lists.past_rows, name))
    return CurrentDecisions(lists.decisions(name), rows, substances)


def subject_key(decision: Decision) -> Key:
    """The material as it was written when the decision was taken; ANY for the whole list."""
    return material_key(decision.material, decision.origin, decision.supplier, decision.code)


@lru_cache(maxsize=16384)
def hazard_of(name: str, hazard_id: str, substances: Substances) -> Substance:
    """What the plan lists for a hazard today. One that the vocabulary lacks keeps its name."""
    found = substances.named(name) or substances.named(hazard_id) or Substance(hazard_id, name)
    group = _GROUPS.get(found.name.partition(" ")[0].lower())
    return (group and substances.named(group)) or found


def about(material: Material, decision: Decision) -> Decision:
    """The decision, made about this material and no other."""
    if not (material.name or decision.topic == "left out"):
        raise InputError(f"Row {material.row} names no material: complete it in the file.")
    if key_of(material) == ANY:
        raise InputError(f"Row {material.row} is empty: delete it in the file.")
    return replace(
        decision,
        material=material.name,
        origin=material.origin,
        supplier=material.supplier,
        code=material.code,
    )


def withdrawal(decision: Decision, reason: str = "Withdrawn") -> Decision:
    """The decision that withdraws this one."""
    return replace(decision, value="", reason=reason, computed="")


def decide(
    name: str, taken: Sequence[Decision], substances: Substances, database: Database
) -> None:
    """Save decisions with a list: all of them, or none if one cannot be used."""
    checked = [_checked(decision, substances) for decision in taken]
    MaterialLists(database).decide(list_name(name), checked)


def _checked(decision: Decision, substances: Substances) -> Decision:
    decision = replace(decision, value=tidy(decision.value), reason=tidy(decision.reason))
    if len(decision.reason) > MAX_REASON:
        raise InputError(f"The reason is longer than the limit of {MAX_REASON:,} characters.")
    if decision.topic == "rating" and not any(map(str.isalnum, decision.reason)):
        raise InputError("Give a reason for changing the rating.")
    if decision.topic == "left out" and decision.value and not decision.reason:
        raise InputError("Give a reason for leaving the row out.")
    if decision.topic == "name":
        raise InputError("A list is renamed with rename_list.")
    if decision.topic == "rating" and not (decision.material and decision.hazard):
        raise InputError("An override is about one hazard in one material.")
    if decision.kind and decision.kind not in DEFAULTS:
        raise InputError(f"No kind of hazard is called “{decision.kind}”.")
    if decision.value:
        _check_value(decision.topic, decision.value)
    if decision.hazard and not decision.hazard_id:
        if not (hazard := substances.resolve(decision.hazard)):
            raise InputError(f"No hazard is called “{decision.hazard}”.")
        return replace(decision, hazard=hazard.name, hazard_id=hazard.id)
    return decision


def _check_value(topic: Topic, value: str) -> None:
    if topic in ("prevalence", "confidence"):
        try:
            samples_needed(**{"prevalence": 0.5, "confidence": 0.5, topic: float(value)})
        except ValueError as error:
            raise InputError(f"The {topic} “{value}” is not a number.") from error
    elif topic == "food" and len(value) > MAX_NAME:
        raise InputError(f"The food's name is longer than the limit of {MAX_NAME} characters.")
    elif topic == "origin" and not read_origins(value).whole:
        raise InputError(f"No country is called “{value}”.")
    elif topic == "rating" and value not in RATINGS:
        raise InputError("A rating is high, medium or low.")
    elif topic in ("severity", "detectability") and value not in map(str, SCALE):
        raise InputError(f"The {topic} is a whole number from 1 to 5.")
    elif topic == "hazards" and value not in map(str, range(1, MOST_HAZARDS + 1)):
        raise InputError(f"A plan lists from 1 to {MOST_HAZARDS} hazards for each material.")
