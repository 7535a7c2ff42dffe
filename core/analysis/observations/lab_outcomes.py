"""Judge a lab file's results before they are stored, so that an import names its breaches."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.analysis.observations.outcomes import Judge, Judgement, amount
from core.analysis.suppliers.material_results import is_never_tolerated
from core.models.checkpoints import Checkpoints
from core.vocabulary.substances import Substance
from core.workspace.entries import Entry
from core.workspace.observations.standing import StoredResult


@dataclass(frozen=True, slots=True)
class LabFailure:
    """A result that an import draws attention to, such as a breach or a banned drug."""

    row: int
    outcome: str  # "breach" or "found"
    text: str


def judge_entries(entries: Sequence[Entry], judge: Judge) -> list[Judgement]:
    """The outcome that each entry will have once it is stored."""
    results = list(map(StoredResult.of_entry, entries))
    judge.foods.read_names(each for each in results if each.present)
    pairs = zip(results, entries, strict=True)
    return [judge.judge(result, _substance(entry).name) for result, entry in pairs]


def lab_failures(
    judged: Sequence[tuple[int, Entry, Judgement]], judge: Judge, models: Checkpoints
) -> list[LabFailure]:
    """One for each row and substance that fails. Of a lot's units, the highest is given."""
    by_level = sorted(judged, key=lambda each: each[1].details.level or 0)
    failures = {
        (row, entry.stored, entry.details.lot): LabFailure(row, x.outcome, _in_words(entry, x))
        for row, entry, x in by_level
        if x.outcome == "breach"
        or (x.outcome == "found" and is_never_tolerated(_substance(entry), judge, models))
    }
    return sorted(failures.values(), key=lambda each: each.row)


def lab_doubts(
    judged: Sequence[tuple[int, Entry, Judgement]], failures: Sequence[LabFailure]
) -> list[LabFailure]:
    """The other finds that may be over a limit, each with the reason that it was not judged."""
    failed = {(each.row, each.text) for each in failures}
    worded = ((row, _in_words(entry, x)) for row, entry, x in judged if x.may_breach)
    return [LabFailure(row, "found", text) for row, text in worded if (row, text) not in failed]


def _substance(entry: Entry) -> Substance:
    if isinstance(entry.substance, Substance):
        return entry.substance
    return Substance(entry.substance.title, entry.substance.title)


def _in_words(entry: Entry, judgement: Judgement) -> str:
    details = entry.details
    level = details.level and (">" if details.at_least else "") + amount(
        details.level, details.unit
    )
    tested = [details.material or entry.place.name, details.lot and f"lot {details.lot}"]
    where = ", ".join(filter(None, [*tested, details.supplier]))
    outcome = f"not judged. {judgement.note}" if judgement.may_breach else judgement.text
    return f"{entry.stored.title} {level or 'present'} in {where}: {outcome}"
