"""The analyst's corrections, settings and overrides: checking new ones, and finding what stands."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from core.analysis.food.origins import read_origins
from core.analysis.observations.sampling import samples_needed
from core.analysis.screening.ratings import DEFAULTS, RATINGS, SCALE
from core.errors import InputError
from core.sources.materials import Material
from core.sources.tables.reader import tidy
from core.vocabulary.query import MAX_NAME
from core.vocabulary.substances import Substance, Substances
from core.workspace.database import Database
from core.workspace.materials.store import Decision, MaterialLists, Topic

MAX_LIST_NAME = 100
MAX_REASON = 1000
MOST_HAZARDS = 15

Key = tuple[str, str, str]
ANY: Key = ("", "", "")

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
    """A list's decisions. Of several about the same thing, the last stands."""

    def __init__(self, log: Sequence[Decision], substances: Substances) -> None:
        self.log = log
        self.applied: set[int] = set()  # places in the log that a screening has used
        self._latest: dict[tuple[Topic, Key, str, str], int] = {}
        self._hazards: dict[Key, dict[str, Substance]] = {}
        for at, each in enumerate(log):
            key = material_key(each.material, each.origin, each.supplier)
            hazard = each.hazard and hazard_of(each.hazard, each.hazard_id, substances)
            self._latest[each.topic, key, hazard.id if hazard else "", each.kind] = at
            if hazard:
                self._hazards.setdefault(key, {})[hazard.id] = hazard
        self.current = frozenset(self._latest.values())
        default = Settings()
        self.settings = Settings(
            float(self.value("prevalence") or default.prevalence),
            float(self.value("confidence") or default.confidence),
            int(self.value("hazards") or default.hazards),
        )

    def find(
        self, topic: Topic, key: Key = ANY, hazard: str = "", kind: str = ""
    ) -> Decision | None:
        at = self._latest.get((topic, key, hazard, kind))
        if at is None or not self.log[at].value:
            return None
        self.applied.add(at)
        return self.log[at]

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


def material_key(name: str, origin: str, supplier: str) -> Key:
    """A material from another origin or supplier is another material."""
    read = read_origins(origin)
    where = "|".join(read.countries) if read.whole else origin
    name, where, supplier = (text.casefold().replace(" ", "") for text in (name, where, supplier))
    return name, where, supplier


def key_of(material: Material) -> Key:
    return material_key(material.name, material.origin, material.supplier)


@lru_cache(maxsize=16384)
def hazard_of(name: str, hazard_id: str, substances: Substances) -> Substance:
    """What the plan lists for a hazard today. One that the vocabulary lacks keeps its name."""
    found = substances.named(name) or substances.named(hazard_id) or Substance(hazard_id, name)
    group = _GROUPS.get(found.name.partition(" ")[0].lower())
    return (group and substances.named(group)) or found


def about(material: Material, decision: Decision) -> Decision:
    """The decision, made about this material.

    A corrected name holds wherever the name is written, and so does an origin that is no country.
    """
    if decision.topic == "origin" and not read_origins(material.origin).whole:
        return replace(decision, origin=material.origin)
    if not material.name:
        raise InputError(f"Row {material.row} names no material: complete it in the file.")
    if decision.topic == "food":
        return replace(decision, material=material.name)
    return replace(
        decision, material=material.name, origin=material.origin, supplier=material.supplier
    )


def decide(
    name: str, taken: Sequence[Decision], substances: Substances, database: Database
) -> None:
    """Save decisions with a list: all of them, or none if one cannot be used."""
    checked = [_checked(decision, substances) for decision in taken]
    MaterialLists(database).decide(list_name(name), checked)


def list_name(name: str) -> str:
    if not 0 < len(name := tidy(name)) <= MAX_LIST_NAME:
        raise InputError(f"Give the list a name of at most {MAX_LIST_NAME} characters.")
    return name


def _checked(decision: Decision, substances: Substances) -> Decision:
    decision = replace(decision, value=tidy(decision.value), reason=tidy(decision.reason))
    if len(decision.reason) > MAX_REASON:
        raise InputError(f"The reason is longer than the limit of {MAX_REASON:,} characters.")
    if decision.topic == "rating" and not any(map(str.isalnum, decision.reason)):
        raise InputError("Give a reason for changing the rating.")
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
