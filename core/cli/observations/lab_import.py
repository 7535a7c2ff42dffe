"""A lab's results through `foodrisk import`. The modules load when it is run."""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from core.analysis.analyst import Analyst
from core.cli.console import print_json
from core.errors import InputError

if TYPE_CHECKING:
    from core.analysis.observations.lab_import import LabReport
    from core.analysis.observations.lab_reading import Topic

MOST_PRINTED = 20
_ANSWERS: dict["Topic", str] = {
    "substance": "a name, or the same words for a new substance",
    "food": "a food or a shelf",
    "result": "present or absent",
}


def add_import_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for a lab's results")
    group.add_argument(
        "--observations",
        action="store_true",
        help="take the file for lab results, even if it has the columns of a table of incidents",
    )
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
        "--foods-in-names", action="store_true", help="take “hot chilli flakes 50 g” for chilli"
    )
    group.add_argument("--again", action="store_true", help="also import rows that were retracted")


def asks_for_observations(options: argparse.Namespace) -> bool:
    answered = any(vars(options)[f"{topic}_answers"] for topic in _ANSWERS)
    return bool(options.observations or options.foods_in_names or options.again or answered)


def import_lab_results(options: argparse.Namespace, data: bytes) -> None:
    from core.analysis.observations.lab_import import commit_results, preview_results
    from core.analysis.observations.lab_reading import Answers
    from core.sources.lab.results import read_lab_file

    if {answer for _, answer in options.result_answers} - {"present", "absent", "skip"}:
        raise InputError("A result is answered with present, absent or skip.")
    given = {
        (topic, written): answer
        for topic in _ANSWERS
        for written, answer in vars(options)[f"{topic}_answers"]
    }
    analyst, name = Analyst(), options.file.name
    file = read_lab_file(data, name, options.dates)
    answers = Answers(given, options.foods_in_names, options.again)
    preview = preview_results(
        file, name, answers, analyst.models, analyst.encoder, analyst.database
    )
    report = preview.report if options.dry_run else commit_results(preview, analyst.database)
    if options.json:
        print_json(asdict(report))
        return
    _print(report)
    if preview.retracted:
        print("--again imports the retracted ones anew.")
    if options.dry_run:
        print("This was a dry run: nothing was stored.")


def _print(report: "LabReport") -> None:
    print(f"Lab results {report.name}: {report.summary}", *report.notes, sep="\n")
    for rejection in report.rejected[:MOST_PRINTED]:
        print(f"  Row {rejection.row}: {rejection.reason}")
    if report.questions:
        print("Import the file again with an answer to each of these, or with skip:")
    for question in report.questions[:MOST_PRINTED]:
        near = f"; did you mean {' or '.join(question.suggestions)}?" * bool(question.suggestions)
        print(f'  --{question.topic} "{question.written}=…"  ({_ANSWERS[question.topic]}{near})')
    if max(len(report.rejected), len(report.questions)) > MOST_PRINTED:
        print("--json and the Observations page list the rest.")


def _pair(text: str) -> tuple[str, str]:
    written, _, answer = map(str.strip, text.rpartition("="))
    if not (written and answer):
        raise argparse.ArgumentTypeError("write it as in trace=present")
    return written, answer
