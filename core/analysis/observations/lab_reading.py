"""Turn a lab's rows into entries for the workspace, with the user's answers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

from core.analysis.observations.catalogue import Catalogue
from core.analysis.observations.lab_names import Named, Sampled, read_places, read_substances
from core.analysis.observations.lab_questions import NONE, SKIP, Interview, LabAnswers, LabQuestion
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.sources.lab.outcomes import ParsedResult
from core.sources.lab.results import LabFile
from core.sources.lab.rows import LabRow
from core.sources.lab.wordings import Outcome, read_limit
from core.sources.tables import Rejection
from core.wording import some_of
from core.workspace.database import Database
from core.workspace.entries import Details, Entry, LabVerdict


@dataclass(frozen=True, slots=True)
class ReadRows:
    entries: list[tuple[int, Entry]]  # each with its row number
    rejected: list[Rejection]  # with the rows that wait for an answer
    questions: list[LabQuestion]  # open or answered, those about most results first
    notes: list[str]
    to_remember: dict[str, str]


def read_rows(
    file: LabFile,
    rows: Sequence[tuple[LabRow, str]],
    name: str,
    answers: LabAnswers,
    models: Checkpoints,
    encoder: Encoder,
    database: Database,
    observed: Catalogue,
) -> ReadRows:
    """Read some of the file's rows, each given with its key."""
    interview, plain = Interview(answers, file.remembered), [row for row, _ in rows]
    substances = read_substances(plain, interview, models, encoder, observed)
    places = read_places(plain, interview, models, database, foods_in_names=answers.foods_in_names)
    # A column of ones and zeros says present and absent, and holds no levels.
    is_binary = all(row.written in ("0", "1") for row in file.rows)
    entries, rejected = [], []
    asked: Counter[LabQuestion] = Counter()
    for row, key in rows:
        named = substances[row.substance, row.description]
        sampled = places[row.place, row.code, row.supplier]
        try:
            if named.fault:
                raise InputError(named.fault)
            finding, questions = _answered(row, interview)
            questions = [*filter(None, [named.question, sampled.question]), *questions]
            if skipped := [each for each in questions if each.answer == SKIP]:
                asked.update(skipped)
                raise InputError(f"You chose to leave out “{skipped[0].written[:100]}”.")
            asked.update(questions)
            if waiting := [each for each in questions if each.answer is None]:
                raise InputError(" ".join(f"{each.text}." for each in waiting))
            if is_binary:
                finding = replace(finding, outcome=Outcome(finding.outcome.present))
            entries.append((row.row, _entry(row, named, sampled, finding, name, key)))
        except InputError as error:
            rejected.append(Rejection(row.row, str(error)))

    questions = [replace(each, results=count) for each, count in asked.most_common()]
    failed = {each.key for each in questions if each.answer is None}
    to_remember = {key: x for key, x in interview.to_remember.items() if key not in failed}
    new = [
        x.substance.name or written[1][:40]
        for written, x in substances.items()
        if x.is_new and x.substance
    ]
    interpreted = {
        f"“{text[:60]}” as {x.place.name}": None
        for (text, _, _), x in places.items()
        if x.interpreted and x.place
    }
    remembered = [
        f"“{x.written[:60]}” as {x.answer}" for x in questions if x.remembered and x.answer
    ]
    notes = [
        f"{label}: {some_of(items, 20)}."
        for label, items in (
            ("New substances, like no known name", new),
            ("Foods that were read from longer names", list(interpreted)),
            ("Answered as for an earlier file", remembered),
        )
        if items
    ]
    return ReadRows(entries, rejected, questions, notes, to_remember)


def _answered(row: LabRow, interview: Interview) -> tuple[ParsedResult, list[LabQuestion]]:
    """The row's finding with the answers applied, and the questions that it raises."""
    finding, questions = row.finding, []
    cell = row.written.removesuffix(finding.outcome.unit).strip()
    if words := finding.unclear_result or (cell if interview.has_answer("result", cell) else ""):
        questions.append(question := interview.ask("result", words))
        said = finding.outcome
        if (is_present := question.answer == "present") != said.present:
            loq = said.loq or (None if said.at_least else said.level)
            finding = replace(finding, outcome=Outcome(is_present, unit=said.unit, loq=loq))
    if finding.unclear_limit:
        questions.append(question := interview.ask("limit", finding.unclear_limit))
        finding = replace(
            finding, limit=read_limit(question.answer or "") if question.answer != NONE else None
        )
    if finding.unclear_verdict:
        questions.append(question := interview.ask("verdict", finding.unclear_verdict))
        verdict = question.answer if question.answer in ("pass", "fail") else ""
        finding = replace(finding, verdict=cast(LabVerdict, verdict))
    return finding, questions


def _entry(
    row: LabRow, named: Named, sampled: Sampled, finding: ParsedResult, source: str, key: str
) -> Entry:
    assert named.substance
    assert sampled.place
    outcome, limit, listed = finding.outcome, finding.limit, sampled.listed
    is_named_by_code = listed and listed.code.casefold() == row.place.casefold()
    details = Details(
        date=row.date,
        samples=row.samples,
        level=outcome.level,
        at_least=outcome.at_least,
        unit=outcome.unit if outcome.level or outcome.loq or limit else "",
        loq=outcome.loq,
        limit=limit.value if limit else None,
        limit_unit=limit.unit if limit and limit.unit != outcome.unit else "",
        verdict=finding.verdict,
        origin=row.origin or sampled.origin,
        lot=row.lot,
        note=row.note,
        reference=row.reference,
        supplier=row.supplier or (listed.supplier if listed else ""),
        code=row.code or (listed.code if listed else ""),
        material=listed.name
        if listed and is_named_by_code
        else row.place
        if sampled.place.kind == "food"
        else "",
        forms=sampled.forms,
        written=" | ".join(
            filter(None, [row.substance, row.place, row.written, finding.unclear_result])
        ),
        source=source,
    )
    return Entry(named.substance, sampled.place, outcome.present, details, sample_key=key)
