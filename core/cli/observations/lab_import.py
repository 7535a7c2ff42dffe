"""A lab's results through `foodrisk import`. The modules load when it is run."""

import argparse
import shlex
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from core.analysis.analyst import Analyst
from core.cli.console import print_json
from core.cli.uploads import read_file
from core.errors import InputError

if TYPE_CHECKING:
    from core.analysis.observations.lab_import import LabRepeat, LabReport
    from core.analysis.observations.lab_questions import Topic

MOST_PRINTED = 20
_ANSWERS: dict["Topic", str] = {
    "substance": "a name, or the same words for a new substance",
    "food": "a food, a shelf or 'other material'",
    "result": "present or absent",
    "limit": "a level such as 2 mg/kg, or none",
    "verdict": "pass, fail or none",
}


def add_import_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for a lab's results")
    for topic, meaning in _ANSWERS.items():
        group.add_argument(
            f"--{topic}",
            dest=f"{topic}_answers",
            type=_pair,
            action="append",
            default=[],
            metavar="WORDS=ANSWER",
            help=f"what unclear words mean: {meaning}, or skip",
        )
    group.add_argument(
        "--foods-in-names",
        action="store_true",
        help="take the food that a product's name holds, also where the reader is unsure",
    )
    group.add_argument("--again", action="store_true", help="also import rows that were retracted")


def has_lab_options(options: argparse.Namespace) -> bool:
    answered = any(vars(options)[f"{topic}_answers"] for topic in _ANSWERS)
    return bool(options.foods_in_names or options.again or answered)


def import_lab_results(options: argparse.Namespace, data: bytes) -> None:
    from core.analysis.materials.lookup import saved_materials
    from core.analysis.observations.lab_import import commit_results, preview_results
    from core.analysis.observations.lab_questions import LabAnswers
    from core.sources.lab.results import read_lab_file

    given = {
        (topic, written): answer
        for topic in _ANSWERS
        for written, answer in vars(options)[f"{topic}_answers"]
    }
    answers = LabAnswers(given, options.foods_in_names, options.again, dict(options.repeats))
    analyst, name = Analyst(), options.file.name
    is_code = saved_materials(analyst.database).has_code
    file = read_file(options, lambda x: read_lab_file(data, name, x, is_code), analyst.database)
    preview = preview_results(
        file, name, answers, analyst.models, analyst.encoder, analyst.database
    )
    waiting = [each for each in preview.report.repeats if not each.decision]
    is_stored = not (options.dry_run or waiting)
    report = commit_results(preview, analyst.database) if is_stored else preview.report
    if options.json:
        print_json(asdict(report) | {"account": file.account.sentences()})
    if waiting:
        raise InputError(_question(waiting))
    if options.json:
        return
    _print(report)
    if preview.retracted:
        print("--again imports the retracted ones anew.")
    if options.dry_run:
        print("This was a dry run: nothing was stored.")
    elif report.number:
        print(f"To undo it: foodrisk imports --undo {report.number} --reason WHY")


def _question(waiting: Sequence["LabRepeat"]) -> str:
    lines = ["Nothing was stored, since these rows may repeat or revise stored results:"]
    lines += _side_by_side(sorted(waiting, key=lambda each: each.same_result))
    if len(waiting) > MOST_PRINTED:
        lines.append(f"  --json and the Observations page list all {len(waiting):,}.")
    return "\n".join(
        [
            *lines,
            "--repeats new: they are further results, so keep both.",
            "--repeats revision: they are the same samples, and the file replaces what differs.",
            "--repeats skip: keep what is stored, and import the other rows.",
            f"--repeats {waiting[0].row}=new answers for one row.",
        ]
    )


def _side_by_side(repeats: Sequence["LabRepeat"]) -> list[str]:
    return [
        f"  Row {each.row}: {each.in_file}\n    observation {each.observation}: {each.stored}"
        for each in repeats[:MOST_PRINTED]
    ]


def _print(report: "LabReport") -> None:
    print(f"Lab results {report.name}: {report.summary}")
    for heading, found in report.findings.items():
        print(f"{heading}:", *(f"  Row {x.row}: {x.text}" for x in found[:MOST_PRINTED]), sep="\n")
    for note in report.notes:
        print(note)
    if report.rejected:
        print("Left out:")
    for each in list(dict.fromkeys(report.rejected))[:MOST_PRINTED]:
        print(f"  Row {each.row}: {each.reason}")
    if revised := [x for x in report.repeats if x.decision == "revision" and not x.same_result]:
        print("Revised:", *_side_by_side(revised), sep="\n")
    if report.questions:
        print("Import the file again with an answer to each of these, or with skip:")
    for question in report.questions[:MOST_PRINTED]:
        near = (
            f"; did you mean {' or '.join(question.suggestions)}?" if question.suggestions else ""
        )
        words = f"{question.written}=…"
        # A shell would expand these between double quotes.
        quoted = shlex.quote(words) if set(words) & set('"$`\\!') else f'"{words}"'
        print(f"  --{question.topic} {quoted}  ({_ANSWERS[question.topic]}{near})")
    lists = report.rejected, report.questions, report.repeats, report.failures, report.doubts
    if any(len(each) > MOST_PRINTED for each in lists):
        print("--json and the Observations page list the rest.")


def _pair(text: str) -> tuple[str, str]:
    written, _, answer = map(str.strip, text.rpartition("="))
    if not (written and answer):
        raise argparse.ArgumentTypeError("write it as in trace=present")
    return written, answer
