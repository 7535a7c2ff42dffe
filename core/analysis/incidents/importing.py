"""Add incidents to the workspace, counting nothing twice."""

import datetime
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace

from core.analysis.incidents.extension import hazard_vectors, is_covered, matches, why_not_counted
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.sources.incidents.incident_files import read_incident_file
from core.sources.incidents.openfda import joined
from core.sources.incidents.records import JOIN, Record, RecordBatch
from core.sources.tables.dates import Order
from core.sources.tables.reader import Rejection
from core.workspace.incidents.store import ImportBatch, IncidentEntry, IncidentMatch, Incidents

KINDS = {
    "rasff_window": "RASFF Window export",
    "own_table": "Own table",
    "rasff_api": "RASFF update",
    "openfda": "openFDA update",
}
_MOST_NAMED = 5
_CLASH = (
    "The reference {} belongs to an incident of {} in another product: give this one its own, or "
    "undo that import."
)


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
    number: int | None = None  # to undo it by; None until it is stored


@dataclass(frozen=True, slots=True)
class Preview:
    """What an import would do to the workspace at one version."""

    report: ImportReport
    matched: Mapping[IncidentEntry, IncidentMatch]
    delivery: RecordBatch
    version: int


class Importer:
    def __init__(self, shipped: Checkpoints, store: Incidents, encoder: Encoder) -> None:
        self.shipped, self.store, self._encoder = shipped, store, encoder

    def preview_file(self, data: bytes, name: str, dates: Order | None = None) -> Preview:
        kind, delivery = read_incident_file(data, name, dates)
        return self.preview(kind, name, delivery)

    def preview(self, kind: str, name: str, delivery: RecordBatch) -> Preview:
        version = self.store.version()
        wordings = self.store.wordings({_identity(record) for record in delivery.records})
        before = {identity: each[-1] for identity, each in wordings.items()}
        entries: dict[str, IncidentEntry] = {}
        clashes, stale = [], 0
        for record in delivery.records:
            identity = _identity(record)
            old = entries.get(identity) or before.get(identity)
            new = _revised(old, record)
            if old and kind == "own_table" and _is_another(old, new):
                clashes.append(Rejection(record.row, _CLASH.format(old.reference, old.date)))
            elif kind == "rasff_window" and _is_stale(record, wordings.get(identity, [])):
                stale += 1
            else:
                entries[identity] = new
        added = len(entries.keys() - before.keys())
        revised = [new for key, new in entries.items() if new != before.get(key, new)]

        matched = matches(entries.values(), self.shipped)
        reasons = {each: why_not_counted(each, matched[each], self.shipped) for each in matched}
        hazards = (
            name for each in matched if not reasons[each] for name in matched[each].new_hazards
        )
        notes = delivery.notes
        if revised and kind in ("rasff_window", "own_table"):
            named = ", ".join(each.reference for each in revised[:_MOST_NAMED])
            notes += (
                f"This file's wording replaces the stored one of {named}"
                f"{' and others' * (len(revised) > _MOST_NAMED)}. A file does not say when it was "
                "made: if this is the older of the two, undo the import.",
            )
        if stale:
            notes += (f"Rows left out, as a later import has revised their wording: {stale:,}.",)
        if any(is_covered(entry, self.shipped) for entry in matched):
            notes += (
                f"The shipped counts cover RASFF up to {self.shipped.cutoff}. Notifications up to "
                "that day are kept as evidence, but neither add to those counts nor correct them.",
            )
        report = ImportReport(
            kind,
            name,
            added,
            len(revised),
            len(delivery.records) - added - len(revised) - len(clashes),
            tuple(sorted([*delivery.rejected, *clashes], key=lambda each: each.row)),
            dict(Counter(filter(None, reasons.values()))),
            tuple(dict.fromkeys(hazards)),
            notes,
        )
        return Preview(report, matched, delivery, version)

    def commit(
        self, preview: Preview, into: int | None = None, settled_to: datetime.date | None = None
    ) -> ImportReport:
        """Store it in one transaction, as a new import or as a further part of `into`."""
        while True:
            report = preview.report
            # Now, so that a missing encoder stops the import rather than every later answer.
            hazard_vectors(report.new_hazards, self.shipped, self.store, self._encoder)
            rejected = [(each.row, each.reason) for each in report.rejected]
            number = self.store.add(
                into or (report.kind, report.name),
                ImportBatch(report.added, report.updated, report.unchanged, rejected, settled_to),
                preview.matched,
                self.shipped.manifest.version,
                preview.version,
            )
            if number is not None:
                return replace(report, number=number)
            preview = self.preview(report.kind, report.name, preview.delivery)  # someone was faster


def _identity(record: Record) -> str:
    return f"{record.source} {record.key}"


def _is_another(old: IncidentEntry, new: IncidentEntry) -> bool:
    """Two tables that each number their rows from 1 do not revise each other."""
    other = not _alike(old.product or old.subject, new.product or new.subject)
    return old.source == "own" and old.date != new.date and other


def _is_stale(record: Record, wordings: Sequence[IncidentEntry]) -> bool:
    """It repeats a wording that has since been revised, so its export is the older."""
    repeats = [_revised(each, record) is each for each in wordings]
    return any(repeats) and not repeats[-1]


def _revised(old: IncidentEntry | None, record: Record) -> IncidentEntry:
    """The record as it is to be stored, keeping what its layout leaves out."""
    withdrawn = bool(old and old.withdrawn) if record.withdrawn is None else record.withdrawn
    words = {each.name: getattr(record.words, each.name) for each in fields(record.words)}
    new = IncidentEntry(_identity(record), record.source, withdrawn, **words)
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
    same = all(_alike(getattr(old, each.name), getattr(new, each.name)) for each in fields(new))
    return old if same else new


def _alike(first: object, second: object) -> bool:
    return str(first).casefold() == str(second).casefold()
