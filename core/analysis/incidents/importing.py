"""Preview and store incidents from a file or a service."""

import datetime
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from core.analysis.incidents.coverage import is_covered, why_not_counted
from core.analysis.incidents.extension import hazard_vectors
from core.analysis.incidents.identity import IncidentRepeat, RepeatAnswers, plan_file, plan_update
from core.analysis.incidents.matching import match_entries
from core.analysis.incidents.origins import with_settled_origins
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.sources.incidents.incident_files import read_incident_file
from core.sources.incidents.records import RecordBatch
from core.sources.tables import Account, Choices, Rejection
from core.sources.tables.dates import Order
from core.workspace.incidents.store import ImportBatch, IncidentEntry, IncidentMatch, Incidents
from core.workspace.layouts.store import LayoutStore

KINDS = {
    "rasff_window": "RASFF Window export",
    "own_table": "Own table",
    "rasff_api": "RASFF update",
    "openfda": "openFDA update",
}
_FILE_KINDS = ("rasff_window", "own_table")


@dataclass(frozen=True, slots=True)
class ImportReport:
    kind: str  # one of KINDS
    name: str
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    rejected: tuple[Rejection, ...] = ()
    not_counted: Mapping[str, int] = field(default_factory=dict)  # reason -> incidents
    new_hazards: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    number: int | None = None  # to undo it by; None until it is stored, or if it changes nothing


@dataclass(frozen=True, slots=True)
class Preview:
    """What an import would do to the workspace at one version."""

    report: ImportReport
    matched: Mapping[IncidentEntry, IncidentMatch]
    batch: RecordBatch
    version: int
    repeats: tuple[IncidentRepeat, ...] = ()
    answers: RepeatAnswers = field(default_factory=dict)
    account: Account = field(default_factory=Account)

    @property
    def open_repeats(self) -> list[IncidentRepeat]:
        """The rows that the user must decide on before anything is stored."""
        return [each for each in self.repeats if each.answer is None]


class Importer:
    def __init__(self, shipped: Checkpoints, store: Incidents, encoder: Encoder) -> None:
        self.shipped, self.store, self._encoder = shipped, store, encoder

    def preview_file(
        self,
        data: bytes,
        name: str,
        choices: Choices | Order | None = None,
        repeats: RepeatAnswers | None = None,
    ) -> Preview:
        """Read a file and compare it with the workspace, storing nothing.

        `choices` says how to read the table, or just the order of its dates. `repeats` answers for
        rows that may repeat or revise stored incidents. Raises OpenQuestionsError if the table
        cannot be read without an answer.
        """
        if not isinstance(choices, Choices):
            choices = Choices(dates=choices, recall=LayoutStore(self.store.database).recall)
        file = read_incident_file(data, name, choices)
        batch = file.batch
        if file.kind == "own_table":
            batch = with_settled_origins(batch, file.reading)
        account = file.reading.finish()
        return replace(self.preview(file.kind, name, batch, repeats), account=account)

    def preview(
        self, kind: str, name: str, batch: RecordBatch, repeats: RepeatAnswers | None = None
    ) -> Preview:
        """Compare records with the workspace, storing nothing."""
        version, answers = self.store.version(), repeats or {}
        if kind in _FILE_KINDS:
            plan = plan_file(batch.records, self.store, version, answers)
        else:
            plan = plan_update(batch.records, self.store)
        matched = match_entries(plan.entries.values(), self.shipped)
        reasons = {each: why_not_counted(each, matched[each], self.shipped) for each in matched}
        hazards = (
            name for each in matched if not reasons[each] for name in matched[each].new_hazards
        )
        notes = list(batch.notes)
        if plan.same_as:
            notes.append(f"Import {plan.same_as} holds exactly these incidents already.")
        if any(is_covered(entry, self.shipped) for entry in matched):
            notes.append(
                "Records that the shipped counts cover are kept as evidence, but neither add to "
                "those counts nor correct them."
            )
        undecided = sum(each.answer is None for each in plan.repeats)
        report = ImportReport(
            kind,
            name,
            plan.added,
            plan.updated,
            len(batch.records) - plan.added - plan.updated - undecided,
            tuple(sorted(batch.rejected, key=lambda each: each.row)),
            dict(Counter(filter(None, reasons.values()))),
            tuple(dict.fromkeys(hazards)),
            tuple(notes),
        )
        return Preview(report, matched, batch, version, tuple(plan.repeats), answers)

    def answered(self, preview: Preview, repeats: RepeatAnswers) -> Preview:
        """Work a preview out again with these answers, without reading its file again."""
        again = self.preview(preview.report.kind, preview.report.name, preview.batch, repeats)
        return replace(again, account=preview.account)

    def commit(
        self,
        preview: Preview,
        into: int | None = None,
        settled_to: datetime.date | None = None,
        read_to: datetime.date | None = None,
    ) -> ImportReport:
        """Store a preview in one transaction, as a new import or as a further part of `into`.

        `settled_to` and `read_to` mark how far a service has been read, as in `ImportBatch`.
        What changes nothing is not recorded. Raises InputError while a repeat is undecided.
        """
        while True:
            report = preview.report
            if undecided := preview.open_repeats:
                raise InputError(
                    f"Nothing was stored, since {len(undecided):,} of the rows of {report.name} "
                    "may repeat or revise stored incidents: say what they are."
                )
            if not (report.added or report.updated or settled_to or read_to):
                return report
            # Now, so that a missing encoder stops the import rather than every later answer.
            hazard_vectors(report.new_hazards, self.shipped, self.store, self._encoder)
            rejected = [(each.row, each.reason) for each in report.rejected]
            counts = report.added, report.updated, report.unchanged
            number = self.store.add(
                into or (report.kind, report.name),
                ImportBatch(*counts, rejected, settled_to, read_to),
                preview.matched,
                self.shipped.manifest.version,
                preview.version,
            )
            if number is not None:
                LayoutStore(self.store.database).remember(preview.account)
                return replace(report, number=number)
            # Another import came first. The user's answers hold only for the rows that they saw.
            seen = {each.row: each.answer for each in preview.repeats if each.answer}
            preview = self.answered(preview, dict(seen.items()))
