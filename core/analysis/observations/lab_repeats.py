"""Find the stored results that a file's rows may repeat or revise. The user decides which do."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import compress
from pathlib import PurePath
from typing import NamedTuple

from core.analysis.observations.catalogue import Catalogue
from core.sources.lab.rows import LabRow
from core.sources.lab.wordings import comparable
from core.vocabulary.query import Query
from core.workspace.entries import (
    Details,
    Entry,
    Observation,
    digest,
    digest_of,
    is_plan_number,
    plan_number,
)
from core.workspace.lab_imports.store import RepeatCandidate

# Many files count their samples from 1, so a shorter number than this does not name one alone.
_SHORTEST_UNIQUE_NUMBER = 5
_KEPT_IF_UNSTATED = ("date", "origin", "lot", "note", "reference", "supplier", "code")
_COMPARED = (*_KEPT_IF_UNSTATED, "samples", "level", "unit", "limit", "verdict", "at_least")


@dataclass(frozen=True, slots=True)
class Match:
    """A row of a file, and the stored result that it resembles."""

    entry: Entry
    stored: RepeatCandidate
    same_result: bool

    @property
    def revision(self) -> Entry | None:
        """The row, with the stored details that it leaves empty. None if that changes nothing."""
        old, new = self.stored.observation, self.entry
        kept = [name for name in _KEPT_IF_UNSTATED if not getattr(new.details, name)]
        if old.present and new.present and new.details.level is None:
            kept += ["level", "unit", "at_least"]
        if new.details.limit is None and (new.details.unit or old.details.unit) == old.details.unit:
            kept += ["limit", "limit_unit"]
        if self.same_result and not new.details.verdict:
            kept += ["verdict"]
        details = replace(new.details, **{name: getattr(old.details, name) for name in kept})
        same = (old.place, old.present) == (new.place, new.present) and all(
            _same(getattr(old.details, name), getattr(details, name))
            for name in _COMPARED
            if old.present or name != "unit"
        )
        return None if same or old.retraction else replace(new, details=details)

    @property
    def is_planned_sample(self) -> bool:
        """Whether a sampling plan's number makes the two one sample, with no need to ask.

        The row may only add details. One that contradicts the stored result must not replace it
        unasked, since one download can have been passed on to two people.
        """
        old, new = self.stored.observation, self.entry
        names = (name for name in _COMPARED if name != "reference")  # they were paired by it
        stated = [(getattr(old.details, x), getattr(new.details, x)) for x in names]
        agree = (old.place, old.present) == (new.place, new.present) and all(
            a in (None, "") or b in (None, "") or _same(a, b) for a, b in stated
        )
        corrected = old.replaces and not self.stored.from_file and self.revision
        numbered = is_plan_number(new.details.reference) and bool(old.details.reference)
        return numbered and agree and not corrected


class _Profile(NamedTuple):
    """What is compared of a row or of a stored result."""

    substance: str
    place: Hashable
    words: Hashable  # the lab's own for the substance and the food, if it came from a file
    identity: tuple[str, str, str]  # sample number, date and lot; empty where not stated
    result: Hashable
    source: str


def file_keys(rows: Sequence[LabRow], name: str) -> tuple[str, list[str]]:
    """A fingerprint of a file's results, and a key for each, the same however it is saved.

    They come from the file's words alone, so neither the vocabulary nor an answer changes them.
    Results with no sample number, date or lot could be next month's too, so then the file's name
    is part of the fingerprint.
    """
    alike: Counter[str] = Counter()
    keys = []
    for row in rows:
        found, limit = row.finding.outcome, row.finding.limit
        names = row.substance, row.description, row.place, row.reference, row.lot, row.origin
        texts = *names, row.supplier, row.code, row.note, found.unit, row.finding.unclear_result
        figures = found.present, found.level, found.at_least, found.loq, limit and limit.value
        text = repr((*map(comparable, texts), *figures, row.finding.verdict, row.date, row.samples))
        alike[text] += 1  # two samples can give one result, so the second such row is another
        keys.append(sha256(f"{text}{alike[text]}".encode()).hexdigest())
    is_identified = any(row.reference or row.date or row.lot for row in rows)
    return digest(sorted(keys), "" if is_identified else PurePath(name).stem), keys


def find_matches(
    entries: Sequence[Entry], stored: Sequence[RepeatCandidate], observed: Catalogue
) -> dict[int, Match]:
    """Pair entries, by position, with stored results. Each stored result is used once.

    A pair has the same substance and food, and agrees on each of the sample number, date and lot
    that both state, of which there must be one. With none stated on either side, it has the same
    result or comes from a file of the same name. A long sample number pairs whatever the rest.
    Equal results are paired first, and only those can be paired with a withdrawn result.
    """
    ids: dict[Query, str] = {}

    def profile(substance: Query, result: Entry | Observation) -> _Profile:
        if substance not in ids:
            found = observed.by_digest.get(digest_of(substance)) or observed.find(substance)
            ids[substance] = found.substance.id if found else digest_of(substance)
        details = result.details
        # Early imports kept a workbook's escape for a line break.
        written = details.written.replace("_x000D_", "")
        words = tuple(map(comparable, written.split(" | ")[:2])) if written else ()
        said = result.present, details.level, comparable(details.unit) if details.level else ""
        subject = ids[substance], result.place, words
        return _Profile(*subject, _identity(details), said, details.source)

    rows = {at: profile(entry.stored, entry) for at, entry in enumerate(entries) if stored}
    olds = {at: profile(x.observation.substance, x.observation) for at, x in enumerate(stored)}
    _claim_results_from_the_form(entries, rows, olds)
    matches: dict[int, Match] = {}
    for same_result in (True, False):
        if not same_result:
            olds = {at: old for at, old in olds.items() if not stored[at].observation.retraction}
        for subject in (_by_meaning, _by_words, _by_long_number):
            for row, old in _pairs(rows, olds, subject, same_result=same_result):
                matches[row] = Match(entries[row], stored[old], same_result)
    return matches


def unrecorded_file(
    matches: Sequence[Match], entries: Sequence[Entry], unrecorded: Mapping[str, int]
) -> str | None:
    """The name of the earlier file that this one is, if it came before imports were recorded.

    Every result of that file must be in this one. This one may have more only if it has the same
    name and dates its rows, since the earlier import may have left some rows out.
    """
    certain = (x for x in matches if x.same_result or any(_identity(x.entry.details)))
    olds = (each.stored for each in certain if each.stored.from_file)
    found = Counter(
        x.observation.details.source for x in olds if not x.observation.details.lab_import
    )
    for name, count in found.items():
        if count == unrecorded.get(name) and (
            count == len(entries)
            or all(x.details.date and x.details.source == name for x in entries)
        ):
            return name
    return None


def _claim_results_from_the_form(
    entries: Sequence[Entry], rows: dict[int, _Profile], olds: Mapping[int, _Profile]
) -> None:
    """Give a downloaded plan's row the form's number, if the form has a result under it.

    A row whose own number is stored keeps it. Once a row has revised the form's result, that
    result has the download's number, and another download's row is a further sample.
    """
    numbers = {old.identity[0] for old in olds.values()}
    for at, row in rows.items():
        on_form = comparable(plan_number(entries[at].details.reference))
        if on_form in numbers and row.identity[0] not in numbers:
            rows[at] = row._replace(identity=(on_form, *row.identity[1:]))


def _by_meaning(profile: _Profile) -> Hashable:
    return profile.substance, profile.place


def _by_words(profile: _Profile) -> Hashable:
    """Finds a result whose names were read differently when it was stored."""
    return profile.words


def _by_long_number(profile: _Profile) -> Hashable:
    number = profile.identity[0]
    return (profile.substance, number) if len(number) >= _SHORTEST_UNIQUE_NUMBER else ()


def _pairs(
    rows: dict[int, _Profile],
    olds: dict[int, _Profile],
    subject: Callable[[_Profile], Hashable],
    *,
    same_result: bool,
) -> list[tuple[int, int]]:
    """Take the pairs out of `rows` and `olds`, those that agree on most first.

    Profiles are grouped by which parts of their identity they state, so that each pair of groups
    is one hash join, and the time is linear.
    """

    def key(profile: _Profile, shared: Sequence[int]) -> Hashable:
        said = profile.result if same_result else None
        if subject is _by_long_number:
            return subject(profile), said
        name = profile.source if not (shared or same_result) else None
        return subject(profile), said, name, *(profile.identity[at] for at in shared)

    def grouped(profiles: Mapping[int, _Profile]) -> dict[frozenset[int], list[int]]:
        groups = defaultdict(list)
        for at, profile in profiles.items():
            if subject(profile):
                groups[frozenset(compress(range(3), profile.identity))].append(at)
        return groups

    if not (rows and olds):
        return []
    row_groups, old_groups = grouped(rows), grouped(olds)
    joins = [(a, b) for a in row_groups for b in old_groups if a & b or not a | b]
    pairs = []
    for ours, theirs in sorted(joins, key=lambda join: -len(join[0] & join[1])):
        shared = sorted(ours & theirs)
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for old in filter(olds.__contains__, old_groups[theirs]):
            waiting[key(olds[old], shared)].append(old)
        for row in row_groups[ours]:
            if row in rows and (found := waiting.get(key(rows[row], shared))):
                pairs.append((row, old := found.popleft()))
                del rows[row], olds[old]
    return pairs


def _identity(details: Details) -> tuple[str, str, str]:
    return comparable(details.reference), str(details.date or ""), comparable(details.lot)


def _same(old: object, new: object) -> bool:
    if isinstance(old, str) and isinstance(new, str):
        return comparable(old) == comparable(new)
    return old == new
