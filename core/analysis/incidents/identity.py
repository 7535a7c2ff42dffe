"""Decide which records are new, and which may repeat or revise a stored incident.

Only an authority's reference states that two records are one incident. A team's own rows get an
identity of their own, and are taken for a stored incident only on the user's word.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Literal

from core.sources.incidents.openfda import joined
from core.sources.incidents.rasff import Notification
from core.sources.incidents.records import JOIN, Record
from core.vocabulary.categories import current_category
from core.workspace.incidents.store import IncidentEntry, Incidents

RepeatAnswer = Literal["revision", "new", "skip"]
RepeatAnswers = Mapping[int | None, RepeatAnswer]
"""By row number. The answer under None holds for every other row that it suits."""

_TEXT_FIELDS = [each.name for each in fields(Notification) if each.name != "date"]


@dataclass(frozen=True, slots=True)
class IncidentRepeat:
    """A row of a file that may repeat or revise a stored incident."""

    row: int
    stored: IncidentEntry
    revised: IncidentEntry  # what a revision would store; `stored` itself if nothing differs
    options: tuple[RepeatAnswer, ...]
    answer: RepeatAnswer | None

    @property
    def differences(self) -> dict[str, tuple[object, object]]:
        """The stored and the new value of each field that differs."""
        names = ["date", *_TEXT_FIELDS, "withdrawn"]
        pairs = {name: (getattr(self.stored, name), getattr(self.revised, name)) for name in names}
        return {name: pair for name, pair in pairs.items() if not _alike(*pair)}


@dataclass
class ImportPlan:
    """What an import would list, and how that compares with what is stored."""

    entries: dict[str, IncidentEntry] = field(default_factory=dict)  # by identity
    added: int = 0
    updated: int = 0
    repeats: list[IncidentRepeat] = field(default_factory=list)
    same_as: int | None = None  # the standing import that holds exactly these records


def plan_update(records: Sequence[Record], store: Incidents) -> ImportPlan:
    """A service sends each incident's current wording, so its revisions need no question."""
    stored = store.current({_identity(record) for record in records})
    entries: dict[str, IncidentEntry] = {}
    for record in records:
        identity = _identity(record)
        entries[identity] = _revised(entries.get(identity) or stored.get(identity), record)
    revised = sum(entry != stored.get(key, entry) for key, entry in entries.items())
    return ImportPlan(entries, len(entries.keys() - stored.keys()), revised)


def plan_file(
    records: Sequence[Record], store: Incidents, version: int, answers: RepeatAnswers
) -> ImportPlan:
    """Compare a file's records with the workspace at `version`. Open repeats are left out."""
    stated = store.current({_identity(record) for record in records if record.key})
    if number := _same_file(records, store):
        return ImportPlan(same_as=number)
    own = [record for record in records if not record.key]
    resembled = _resembled(own, store.own_entries()) if own else {}
    plan = ImportPlan()
    for record in records:
        old = stated.get(_identity(record)) if record.key else resembled.get(record.row)
        # An export can list one notification twice.
        if earlier := plan.entries.get(_identity(record)):
            plan.entries[earlier.identity] = _revised(earlier, record)
            continue
        new = _revised(old, record)
        answer: RepeatAnswer | None = "revision" if old else "new"
        if old and not (record.key and _only_adds(old, new)):
            options = _options(record, is_identical=new is old)
            given = answers.get(record.row) or answers.get(None)
            given = "skip" if given == "revision" and new is old else given
            answer = given if given in options else None
            plan.repeats.append(IncidentRepeat(record.row, old, new, options, answer))
        if answer == "new":
            # No two imports share a version, so this identity is no other incident's.
            entry = _revised(None, replace(record, key=record.key or f"{version}:{record.row}"))
            plan.entries[entry.identity] = entry
            plan.added += 1
        elif answer == "revision" or (answer == "skip" and new is old):
            plan.entries[new.identity] = new
            plan.updated += new is not old
    return plan


def _options(record: Record, *, is_identical: bool) -> tuple[RepeatAnswer, ...]:
    if record.key:
        return "revision", "skip"
    return ("skip", "new") if is_identical else ("revision", "new", "skip")


def _same_file(records: Sequence[Record], store: Incidents) -> int | None:
    """Return the standing import that lists just these records, whatever its file's format."""
    stated = {_identity(record): record for record in records if record.key}
    own = Counter(_content(each.words, bool(each.withdrawn)) for each in records if not each.key)
    for number in store.imports_listing(len(stated) + own.total()):
        listed = store.listed_by(number)
        others = Counter(_content(x, x.withdrawn) for x in listed if x.identity not in stated)
        if others == own and all(
            _revised(x, stated[x.identity]) is x for x in listed if x.identity in stated
        ):
            return number
    return None


def _resembled(
    records: Sequence[Record], stored: Sequence[tuple[int, IncidentEntry]]
) -> dict[int, IncidentEntry]:
    """Pair rows, by number, with stored incidents that they may be. None is paired twice.

    `stored` has each incident's import. The closest kinds of resemblance are tried first.
    """
    pairs: dict[int, IncidentEntry] = {}
    imports: set[int] = set()  # of which this file may be a new edition

    def keys(words: Notification | IncidentEntry, is_stored: bool) -> list[object]:
        reference, product = words.reference.casefold(), (words.product or words.subject).casefold()
        hazards, date = words.hazards.casefold(), words.date
        finding = date, hazards, product
        two_of_three = [(date, hazards), (date, product), (hazards, product)]
        return [
            _content(words, None),
            *(reference and (reference, *two) for two in two_of_three),
            # One side has no reference to tell the two apart.
            finding if is_stored or not reference else "",
            finding if bool(reference) != is_stored else "",
            reference,
        ]

    stored_keys = [keys(entry, True) for _, entry in stored]
    record_keys = [keys(record.words, False) for record in records] if stored else []
    taken: set[int] = set()
    stages = len(stored_keys[0]) if stored else 0
    for stage in range(stages):
        free: defaultdict[object, list[int]] = defaultdict(list)
        for at in reversed(range(len(stored))):
            # Two tables that both count from 1 share references and nothing else.
            is_related = stage < stages - 1 or stored[at][0] in imports
            if at not in taken and stored_keys[at][stage] and is_related:
                free[stored_keys[at][stage]].append(at)
        for record, own in zip(records, record_keys, strict=True):
            if record.row not in pairs and free.get(own[stage]):
                taken.add(at := free[own[stage]].pop())
                imports.add(stored[at][0])
                pairs[record.row] = stored[at][1]
    return pairs


def _content(words: Notification | IncidentEntry, withdrawn: bool | None) -> tuple[object, ...]:
    return words.date, withdrawn, *(getattr(words, name).casefold() for name in _TEXT_FIELDS)


def _identity(record: Record) -> str:
    return f"{record.source} {record.key}"


def _revised(old: IncidentEntry | None, record: Record) -> IncidentEntry:
    """Return the record as it would be stored, or `old` itself if it says nothing new.

    What the record's layout leaves out is kept from `old`.
    """
    withdrawn = bool(old and old.withdrawn) if record.withdrawn is None else record.withdrawn
    words = {name: getattr(record.words, name) for name in ("date", *_TEXT_FIELDS)}
    identity = old.identity if old else _identity(record)
    new = IncidentEntry(identity, record.source, withdrawn, **words)
    if old is None:
        return new
    if record.source == "openFDA":  # an event's products can be reported weeks apart
        products = joined([*old.product.split(JOIN), *new.product.split(JOIN)])
        new = replace(new, product=products, date=min(old.date, new.date))
    elif record.source == "RASFF" and _alike(new.subject or old.subject, old.subject):
        blank = [name for name, value in words.items() if not value]
        if new.hazards and not _alike(new.hazards, old.hazards):
            blank = [name for name in blank if name != "hazard_categories"]
        new = replace(new, **{name: getattr(old, name) for name in blank})
    return old if _content(old, old.withdrawn) == _content(new, new.withdrawn) else new


def _only_adds(old: IncidentEntry, new: IncidentEntry) -> bool:
    """Whether `new` at most fills the blanks of `old`, as an export with more columns does."""
    if current_category(old.category) == (current_category(new.category) or ""):  # renamed
        old = replace(old, category=new.category)
    pairs = zip(_content(old, old.withdrawn), _content(new, new.withdrawn), strict=True)
    return all(before in ("", after) for before, after in pairs)


def _alike(first: object, second: object) -> bool:
    return str(first).casefold() == str(second).casefold()
