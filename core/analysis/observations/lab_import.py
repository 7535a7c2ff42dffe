"""Import a laboratory's results as observations: preview, answer what is asked, then commit."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from core.analysis.observations.catalogue import catalogue
from core.analysis.observations.lab_reading import Answers, Reader, Topic, Unclear
from core.analysis.substance.describe_substance import counted, some_of
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.sources.lab.results import LabFile, LabRow, fingerprints
from core.sources.lab.wordings import Outcome
from core.sources.tables.reader import Rejection, tidy
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.entries import Details, Entry, digest
from core.workspace.observations.lab_imports import Settled, already_there, store_import, try_import

_ASKED: dict[Topic, str] = {
    "substance": "“{}” is not a known substance",
    "food": "“{}” is not a known food or shelf",
    "result": "It is not clear whether “{}” means present or absent",
}


@dataclass(frozen=True, slots=True)
class Question:
    topic: Topic
    written: str
    suggestions: tuple[str, ...]
    results: int  # that wait for the answer

    @property
    def text(self) -> str:
        return _ASKED[self.topic].format(self.written[:100])


@dataclass(frozen=True, slots=True)
class LabReport:
    name: str
    added: int
    updated: int
    unchanged: int
    rejected: list[Rejection]  # with the rows that wait for an answer
    questions: list[Question]
    notes: list[str]
    kind: str = "lab_results"

    @property
    def summary(self) -> str:
        return (
            f"{counted(self.added, 'result')} added, {self.updated:,} revised, "
            f"{self.unchanged:,} already there, {len(self.rejected):,} left out."
        )


@dataclass(frozen=True, slots=True)
class LabPreview:
    report: LabReport
    read: Mapping[str | None, tuple[LabRow, Entry]]  # the rows that are not yet there, by token
    tokens: frozenset[str]
    unsettled: LabReport  # as if every one of those were already there
    retracted: int  # rows that are left out until they are imported `again`


def preview_results(
    file: LabFile,
    name: str,
    answers: Answers,
    models: Checkpoints,
    encoder: Encoder,
    database: Database,
) -> LabPreview:
    """How the rows are understood, and what importing would do. This writes nothing."""
    name = tidy(name)
    keys = [(digest(one), digest(sample) if sample else None) for one, sample in fingerprints(file)]
    tokens, there = already_there(database, [token for token, _ in keys], again=answers.again)
    rows = zip(file.rows, tokens, keys, strict=True)
    new = [(row, token, sample) for row, token, (_, sample) in rows if token not in there]
    reader = Reader(answers, models, catalogue(database, models.substances))
    reader.learn_substances([row for row, _, _ in new], encoder, wide=file.wide)
    places = {row.place: reader.place(row.place) for row, _, _ in new}
    # A column of ones and zeros says present and absent, and holds no levels.
    flags = all(row.result in ("0", "1") and not row.unit + row.level for row in file.rows)

    read: dict[str | None, tuple[LabRow, Entry]] = {}
    rejected, asked, no_level = list(file.rejected), Counter[Unclear](), []
    for row, token, sample_key in new:
        try:
            substance, place = reader.substance(row), places[row.place]
            outcome = reader.outcome(row, file.decimal)
            if (
                isinstance(substance, Unclear)
                or isinstance(place, Unclear)
                or isinstance(outcome, Unclear)
            ):
                unclear = [
                    each for each in (substance, place, outcome) if isinstance(each, Unclear)
                ]
                if skipped := next((each for each in unclear if each.skipped), None):
                    raise InputError(f"You chose to leave out “{skipped.written[:100]}”.")
                asked.update(unclear)
                raise InputError(" ".join(f"{_question(each, 1).text}." for each in unclear))
            details = _details(row, Outcome(outcome.present) if flags else outcome, name)
            read[token] = row, Entry(substance, place, outcome.present, details, token, sample_key)
            no_level += [row.level or row.result] * outcome.unclear
        except InputError as error:
            rejected.append(Rejection(row.row, str(error)))

    notes = list(file.notes)
    if reader.new_names:
        notes.append(f"New substances, like no known name: {some_of(reader.new_names, 20)}.")
    if no_level:
        notes.append(
            f"In “{no_level[0]}” the mark may part decimals or thousands, so such results "
            f"({len(no_level):,}) are present with no level. The lab's words are kept."
        )
    states = Counter(there.values())
    if withdrawn := states["corrected"] + states["retracted"]:
        notes.append(f"Corrected or retracted since, and left so: {counted(withdrawn, 'result')}.")
    questions = [_question(each, count) for each, count in asked.most_common()]
    unsettled = LabReport(name, 0, 0, len(there) + len(read), rejected, questions, notes)
    preview = LabPreview(unsettled, read, frozenset(tokens), unsettled, states["retracted"])
    settled = try_import(database, [entry for _, entry in read.values()], preview.tokens)
    return replace(preview, report=_report(preview, settled))


def commit_results(preview: LabPreview, database: Database) -> LabReport:
    """All of it or none. What has been stored since the preview is not stored again."""
    database.require(Role.ANALYST)
    entries = [entry for _, entry in preview.read.values()]
    settled = store_import(database, entries, preview.tokens) if entries else Settled()
    return _report(preview, settled)


def _question(unclear: Unclear, results: int) -> Question:
    return Question(unclear.topic, unclear.written, unclear.suggestions, results)


def _details(row: LabRow, outcome: Outcome, source: str) -> Details:
    unit = (outcome.unit or row.unit) if outcome.level else ""
    result = " ".join(filter(None, [row.result, row.level, row.unit]))
    written = " | ".join(filter(None, [row.substance, row.place, result, row.flag]))
    about = row.origin, row.lot, row.note, row.reference
    return Details(row.date, row.samples, outcome.level, unit, *about, written, source)


def _report(preview: LabPreview, settled: Settled) -> LabReport:
    report = preview.unsettled
    conflicts = [
        Rejection(
            preview.read[token][0].row,
            f"This sample's result was corrected here, as observation {number}, and the file now "
            "gives a new one: check that observation.",
        )
        for token, number in settled.conflicts.items()
    ]
    updated = sum(bool(change.retracts) for change in settled.changes)
    return replace(
        report,
        added=len(settled.changes) - updated,
        updated=updated,
        unchanged=report.unchanged - len(settled.changes) - len(conflicts),
        rejected=sorted([*report.rejected, *conflicts], key=lambda each: each.row),
    )
