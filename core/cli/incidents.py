"""Incidents from a file, `foodrisk imports` and `foodrisk update`. Their modules load when run."""

import argparse
import logging
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from core.analysis.analyst import Analyst
from core.cli.console import Commands, day, print_json, print_table
from core.cli.uploads import read_file
from core.errors import FoodriskError, InputError

if TYPE_CHECKING:
    from core.analysis.incidents.identity import IncidentRepeat
    from core.analysis.incidents.importing import ImportReport
    from core.workspace.incidents.store import Import
    from core.workspace.lab_imports.store import LabImport

MOST_ROWS = 20  # printed; --json gives them all
_PROGRESS_SECONDS = 4

log = logging.getLogger(__name__)


def register(commands: Commands) -> None:
    listing = commands.add_parser("imports", help="list imports and updates, or undo one")
    listing.add_argument("--undo", metavar="NUMBER", help="such as 3, or L3 for a lab's file")
    listing.add_argument("--reason", default="", help="why it is undone, for the history")

    updating = commands.add_parser("update", help="fetch new incidents from RASFF and openFDA")
    updating.add_argument("--source", choices=["rasff", "openfda"], help="default: both")
    updating.add_argument(
        "--since", type=day, metavar="YYYY-MM-DD", help="default: where the last update ended"
    )
    for parser, run in ((listing, _imports), (updating, _update)):
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        parser.set_defaults(run=run)


def import_incidents(options: argparse.Namespace, data: bytes) -> None:
    """Run `foodrisk import` for a file of incidents."""
    analyst, repeats = Analyst(), dict(options.repeats or ())
    preview = read_file(
        options,
        lambda choices: analyst.importer.preview_file(data, options.file.name, choices, repeats),
        analyst.database,
    )
    is_stored = not options.dry_run and not preview.open_repeats
    report = analyst.importer.commit(preview) if is_stored else preview.report
    if options.json:
        print_json(asdict(report) | {"repeats": list(map(_repeat_json, preview.repeats))})
    elif not preview.open_repeats:
        _print(report, analyst)
        if options.dry_run:
            print("This was a dry run: nothing was stored.")
        elif not report.number:
            print("Nothing changed, so no import was recorded.")
    if report.number:
        _prepare_answers(analyst)
    if preview.open_repeats:
        raise InputError(_question(preview.open_repeats))


def _prepare_answers(analyst: Analyst) -> None:
    """The first answer after an import counts all imported incidents, so it is asked for now."""
    analyst.food("rice", "India")


def _repeat_json(repeat: "IncidentRepeat") -> dict[str, object]:
    from core.analysis.incidents.browsing import describe_repeat

    stored, difference = describe_repeat(repeat)
    return {"row": repeat.row, "stored": stored, "difference": difference, "answer": repeat.answer}


def _question(repeats: Sequence["IncidentRepeat"]) -> str:
    from core.analysis.incidents.browsing import ANSWERS, describe_repeat

    lines = ["Nothing was stored, since these rows may repeat or revise stored incidents:"]
    for each in sorted(repeats, key=lambda each: not each.differences)[:MOST_ROWS]:
        lines.append("  Row {} and {}: {}.".format(each.row, *describe_repeat(each)))
    if len(repeats) > MOST_ROWS:
        lines.append(f"  --json and the Data page list all {len(repeats):,}.")
    offered = {option for each in repeats for option in each.options}
    lines += (f"--repeats {key}: {text}." for key, text in ANSWERS.items() if key in offered)
    return "\n".join([*lines, f"--repeats {repeats[0].row}=skip answers for one row."])


def _imports(options: argparse.Namespace) -> None:
    from core.analysis.incidents.browsing import describe_undo
    from core.analysis.incidents.importing import KINDS
    from core.workspace.lab_imports.store import LabImports

    analyst = Analyst()
    store, lab = analyst.incidents, LabImports(analyst.database)
    if options.undo and options.undo.isdecimal():
        store.undo(int(options.undo), options.reason)
        log.info("%s", describe_undo(int(options.undo), store))
    elif options.undo is not None:
        lab.undo(options.undo, options.reason)
    history: list[tuple[int | str, str, Import | LabImport]] = [
        *((each.id, each.kind, each) for each in store.history()),
        *((each.number, "lab_results", each) for each in lab.history()),
    ]
    history.sort(key=lambda item: item[2].recorded_at, reverse=True)
    if options.json:
        listed = [
            {
                "number": number,
                "kind": kind,
                "name": each.name,
                "author": each.author,
                "recorded_at": f"{each.recorded_at:%Y-%m-%dT%H:%M:%SZ}",
                "added": each.added,
                "updated": each.updated,
                "undone_by": each.undone_by,
                "undone_because": each.undone_because,
            }
            for number, kind, each in history
        ]
        print_json({"imports": listed})
    elif history:
        print_table(
            ["Import", "When (UTC)", "By", "Added", "Updated", "State"],
            (
                [
                    f"{number}. {KINDS.get(kind, 'Lab results')} {each.name}",
                    f"{each.recorded_at:%Y-%m-%d %H:%M}",
                    each.author,
                    f"{each.added:,}",
                    f"{each.updated:,}",
                    "undone" if each.undone_by else "standing",
                ]
                for number, kind, each in history
            ),
        )
    else:
        print("Nothing has been imported yet.")


def _update(options: argparse.Namespace) -> None:
    from core.analysis.incidents.updating import FEEDS, Progress, update_all

    analyst = Analyst()
    feeds = [FEEDS[options.source]] if options.source else list(FEEDS.values())
    latest: dict[str, Progress] = {}
    for feed, progress in update_all(feeds, analyst.importer, options.since):
        name, before = feed.service.name, latest.get(feed.kind, progress)
        latest[feed.kind] = progress
        if progress.waited // _PROGRESS_SECONDS > before.waited // _PROGRESS_SECONDS:
            log.info("%s: waiting for %.0f s (Ctrl+C cancels)", name, progress.waited)
        elif not progress.error and not progress.waited:
            state = f"read to {progress.read_to}" if progress.read_to else progress.report.name
            log.info("%s: %s", name, state)
    results = []
    for progress in latest.values():
        read_to = progress.read_to and progress.read_to.isoformat()
        results.append({**asdict(progress.report), "read_to": read_to, "error": progress.error})
        if not options.json and progress.read_to:
            _print(progress.report, analyst)
    if any(progress.report.number for progress in latest.values()):
        _prepare_answers(analyst)
    errors = [progress.error for progress in latest.values() if progress.error]
    if options.json:
        print_json({"sources": results})
    if errors:
        raise FoodriskError(" ".join([*errors, "The next update goes on from where this stopped."]))


def _print(report: "ImportReport", analyst: Analyst) -> None:
    from core.analysis.incidents.browsing import remarks, summary
    from core.analysis.incidents.importing import KINDS

    print(f"{KINDS[report.kind]} {report.name}: {summary(report)}")
    for remark in remarks(report, analyst.shipped):
        print(remark)
    for rejection in report.rejected[:MOST_ROWS]:
        print(f"  Row {rejection.row}: {rejection.reason}")
    if len(report.rejected) > MOST_ROWS:
        print("  --json and the Data page list the other rejected rows.")
    if report.number:
        print(f"To undo it: foodrisk imports --undo {report.number} --reason WHY")
