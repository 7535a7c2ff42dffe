"""The analyst's corrections, settings and overrides: saving new ones, and finding what stands."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from core.analysis.control_plan.families import Family, hazard_of
from core.analysis.materials.checks import checked
from core.analysis.materials.identity import ANY, Key, RowMatcher, key_of, material_key
from core.analysis.materials.lists import list_name
from core.analysis.materials.settings import Budget, Settings
from core.errors import InputError
from core.sources.materials import Material
from core.vocabulary.substances import Substance, Substances
from core.workspace.database import Database
from core.workspace.materials.store import Decision, MaterialLists, Topic

UNMATCHED = "matches nothing in this list"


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
            Budget.parse(budget) if (budget := self.value("budget")) else None,
        )

    def _rows_of(self, decision: Decision) -> list[Key]:
        key = subject_key(decision)
        if key == ANY:
            return [ANY]
        # Version 0.2.0 corrected an origin that is no country, and a name, wherever it stood.
        if decision.topic == "origin" and not key.name:
            return [row for row in self.rows.keys if row.origin == key.origin]
        if decision.topic == "food" and not decision.reading and key == Key(key.name, "", ""):
            return self.rows.named(key.name)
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

    def level(self, topic: Topic, key: Key, family: Family) -> int:
        """Severity or detectability as set for the line, the hazard or the kind, or else 0."""
        return int(
            self.value(topic, key, family.hazard.id)
            or self.value(topic, hazard=family.hazard.id)
            or self.value(topic, kind=family.kind)
            or 0
        )

    def rules_off(self) -> set[str]:
        """The names of the textbook rules that the analyst has switched off."""
        named = {each.kind for each in self.log if each.topic == "textbook"}
        return {rule for rule in named if self.find("textbook", kind=rule)}

    def kept(self, key: Key) -> list[Substance]:
        """The hazards that the analyst has rated for a material, or with ANY for every material."""
        topics: tuple[Topic, ...] = ("rating", "severity", "detectability")
        return [
            hazard
            for hazard in self._hazards.get(key, {}).values()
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
    usable = [checked(decision, substances) for decision in taken]
    MaterialLists(database).decide(list_name(name), usable)
