"""Import a laboratory's results as observations: preview, answer what is asked, then commit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import sqlalchemy as sa

from core.analysis.observations.catalogue import Catalogue, catalogue
from core.analysis.observations.lab_outcomes import (
    LabFailure,
    judge_entries,
    lab_doubts,
    lab_failures,
)
from core.analysis.observations.lab_questions import Decision, LabAnswers, LabQuestion
from core.analysis.observations.lab_reading import ReadRows, read_rows
from core.analysis.observations.lab_repeats import Match, file_keys, find_matches, unrecorded_file
from core.analysis.observations.outcomes import Judge, Judgement
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.sources.lab.results import LabFile
from core.sources.tables import Rejection, tidy
from core.vocabulary.query import Query
from core.wording import counted
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.entries import Entry, Observation, digest_of
from core.workspace.lab_imports.store import (
    imported_rows,
    record_import,
    stored_results,
    unrecorded_files,
)
from core.workspace.layouts.store import LayoutStore


@dataclass(frozen=True, slots=True)
class LabRepeat:
    """A row that resembles a stored result."""

    row: int
    observation: int
    same_result: bool
    stored: str  # in words
    in_file: str
    decision: Decision | None  # None while the row waits for the user's word
    planned: bool  # a sampling plan's number says that it adds details to that result


@dataclass(frozen=True, slots=True)
class LabReport:
    name: str
    added: int
    updated: int
    unchanged: int
    rejected: list[Rejection]  # with the rows that wait for an answer
    questions: list[LabQuestion]  # the open ones
    repeats: list[LabRepeat]
    notes: list[str]
    number: str | None = None  # of the import, once it has stored something
    kind: str = "lab_results"
    failures: list[LabFailure] = field(default_factory=list)  # among the results added or revised
    doubts: list[LabFailure] = field(default_factory=list)  # other finds that may be over a limit

    @property
    def findings(self) -> dict[str, list[LabFailure]]:
        """The failures and the doubts, where there are any, each under its heading."""
        groups = {
            "Breaches, and finds that no lot should hold": self.failures,
            "Finds that you must judge yourself": self.doubts,
        }
        return {heading: found for heading, found in groups.items() if found}

    @property
    def summary(self) -> str:
        return (
            f"{counted(self.added, 'result')} added, {self.updated:,} revised, "
            f"{self.unchanged:,} already there, {len(self.rejected):,} left out."
        )

    @property
    def forecast(self) -> str:
        """The summary of a preview, in which nothing has been stored yet."""
        return (
            f"{counted(self.added, 'result')} to add, {self.updated:,} to revise, "
            f"{self.unchanged:,} already there, {len(self.rejected):,} left out."
        )


@dataclass(frozen=True, slots=True)
class _Source:
    """A file as read, before it is compared with the stored results."""

    name: str
    file: LabFile
    fingerprint: str
    read: ReadRows  # those of its rows that were not imported before
    imported: int  # the others
    again: bool
    observed: Catalogue


@dataclass(slots=True)
class _Settlement:
    changes: list[tuple[int, Entry, int | None]] = field(default_factory=list)
    repeats: list[LabRepeat] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)
    unchanged: int = 0
    retracted: int = 0


@dataclass(frozen=True, slots=True)
class LabPreview:
    report: LabReport
    changes: list[tuple[int, Entry, int | None]]  # row, entry, and the observation that it revises
    retracted: int  # rows that are left out until they are imported `again`
    source: _Source
    outcomes: list[Judgement]  # of each change

    @property
    def questions(self) -> list[LabQuestion]:
        """All the questions, with those that have been answered."""
        return self.source.read.questions


def preview_results(
    file: LabFile,
    name: str,
    answers: LabAnswers,
    models: Checkpoints,
    encoder: Encoder,
    database: Database,
) -> LabPreview:
    """Return what importing a lab file would store, and its open questions. Writes nothing.

    `file` comes from `read_lab_file`, `name` is the file's name, and `answers` holds the user's
    answers so far. Pass the result to `commit_results` to store it.
    """
    name, observed = tidy(name), catalogue(database, models.substances)
    fingerprint, keys = file_keys(file.rows, name)
    is_retracted: dict[str, bool] = {}
    if database.exists():
        with database.reading() as connection:
            is_retracted = imported_rows(connection, fingerprint)
    there = _left_as_they_are(is_retracted, again=answers.again)
    new = [(row, key) for row, key in zip(file.rows, keys, strict=True) if key not in there]
    read = read_rows(file, new, name, answers, models, encoder, database, observed)
    source = _Source(name, file, fingerprint, read, len(keys) - len(new), answers.again, observed)
    settled = _Settlement([(row, entry, None) for row, entry in read.entries])
    if database.exists():
        with database.reading() as connection:
            settled = _settle(
                connection,
                source,
                lambda row, _: answers.repeats.get(row, answers.repeats.get(None)),
            )
    settled.retracted += sum(is_retracted[key] for key in there)
    judge = Judge(database, models)
    outcomes = judge_entries([entry for _, entry, _ in settled.changes], judge)
    judged = [(row, entry, x) for (row, entry, _), x in zip(settled.changes, outcomes, strict=True)]
    failures = lab_failures(judged, judge, models)
    report = replace(
        _report(source, settled), failures=failures, doubts=lab_doubts(judged, failures)
    )
    return LabPreview(report, settled.changes, settled.retracted, source, outcomes)


def commit_results(preview: LabPreview, database: Database) -> LabReport:
    """Store what the preview showed, in one transaction, and remember the user's answers.

    The rows are compared with the stored results again. A possible repeat that the preview did
    not show is left for the user to decide. An import that changes nothing is not recorded.
    """
    database.require(Role.ANALYST)
    if not preview.changes:
        return preview.report
    source, number = preview.source, None
    decided = {(each.row, each.observation): each.decision for each in preview.report.repeats}
    with database.writing(Role.ANALYST) as connection:
        settled = _settle(connection, source, lambda row, stored: decided.get((row, stored)))
        if changes := [(entry, revises) for _, entry, revises in settled.changes]:
            number = record_import(connection, database, source.name, source.fingerprint, changes)
    account = source.file.account
    remembered = {**account.to_remember, **source.read.to_remember}
    LayoutStore(database).remember(replace(account, to_remember=remembered))
    settled.retracted = preview.retracted
    stored = {row for row, _, _ in settled.changes}
    failures = [each for each in preview.report.failures if each.row in stored]
    doubts = [each for each in preview.report.doubts if each.row in stored]
    return replace(_report(source, settled), number=number, failures=failures, doubts=doubts)


def _left_as_they_are(is_retracted: dict[str, bool], *, again: bool) -> set[str]:
    return {key for key, retracted in is_retracted.items() if not (again and retracted)}


def _settle(
    connection: sa.Connection, source: _Source, decide: Callable[[int, int], Decision | None]
) -> _Settlement:
    """Compare the entries with the stored results. `decide` takes a row and an observation."""
    there = _left_as_they_are(imported_rows(connection, source.fingerprint), again=source.again)
    numbered = [(row, entry) for row, entry in source.read.entries if entry.sample_key not in there]
    entries = [entry for _, entry in numbered]
    settled = _Settlement(unchanged=len(source.read.entries) - len(entries))
    if not entries:
        return settled
    stored = stored_results(connection, _digests(source, entries), source.name, source.fingerprint)
    if source.again:
        stored = [each for each in stored if each.observation.state != "retracted"]
    matches = find_matches(entries, stored, source.observed)
    same_file = unrecorded_file(list(matches.values()), entries, unrecorded_files(connection))
    for at, (row, entry) in enumerate(numbered):
        if not (match := matches.get(at)):
            settled.changes.append((row, entry, None))
            continue
        old = match.stored.observation
        is_same_row = match.same_result and old.details.source == same_file
        is_planned, revision = match.is_planned_sample, match.revision
        decision = decide(row, old.id) or ("revision" if is_planned else None)
        if (is_same_row and not (revision and decision == "revision")) or (
            is_planned and not revision
        ):
            decision = "skip"
        else:
            settled.repeats.append(_repeat(row, match, decision))
        if decision == "new":
            settled.changes.append((row, entry, None))
        elif decision == "revision" and revision:
            settled.changes.append((row, revision, old.id))
        elif decision and (match.same_result or not revision):
            settled.unchanged += 1
            settled.retracted += old.state == "retracted"
        else:
            verb = "repeat" if match.same_result else "revise"
            waiting = f"It may {verb} observation {old.id}: say new, revision or skip."
            skipped = f"You chose to keep observation {old.id} as it is."
            settled.rejected.append(Rejection(row, skipped if decision else waiting))
    return settled


def _digests(source: _Source, entries: Sequence[Entry]) -> set[str]:
    """The stored substances that the entries are about, or that have the lab's names for them."""
    written = {Query(name) for name in {row.substance for row in source.file.rows} if name}
    queries = {entry.stored for entry in entries} | written
    return {
        digest_of(each) for query in queries for each in (query, *source.observed.stored(query))
    }


def _repeat(row: int, match: Match, decision: Decision | None) -> LabRepeat:
    old = match.stored.observation
    how = f"from {old.details.source}" if match.stored.from_file else f"entered by {old.author}"
    stored = f"{_in_words(old)}, {how}" + (f", since {old.state}" if old.retraction else "")
    in_file = f"{match.entry.stored.title} {_in_words(match.entry)}"
    planned = match.is_planned_sample
    return LabRepeat(row, old.id, match.same_result, stored, in_file, decision, planned)


def _in_words(result: Entry | Observation) -> str:
    details = result.details
    level = (
        f"{'>' if details.at_least else ''}{details.level:g} {details.unit}"
        if details.level
        else ""
    )
    said = f"{level.strip() or ('present' if result.present else 'absent')} in {result.place.name}"
    named = {"sample": details.reference, "lot": details.lot, "dated": details.date}
    others = [details.supplier, details.origin]
    return ", ".join(
        [said, *(f"{x} {text}" for x, text in named.items() if text), *filter(None, others)]
    )


def _report(source: _Source, settled: _Settlement) -> LabReport:
    read, notes = source.read, list(source.read.notes)
    if settled.retracted:
        notes.append(f"Retracted since, and left so: {counted(settled.retracted, 'result')}.")
    updated = sum(revises is not None for _, _, revises in settled.changes)
    rejected = [*source.file.rejected, *read.rejected, *settled.rejected]
    return LabReport(
        source.name,
        added=len(settled.changes) - updated,
        updated=updated,
        unchanged=source.imported + settled.unchanged,
        rejected=sorted(rejected, key=lambda each: each.row),
        questions=[each for each in read.questions if each.answer is None],
        repeats=settled.repeats,
        notes=notes,
    )
