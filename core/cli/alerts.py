"""`foodrisk alerts`."""

import argparse
import logging
from pathlib import Path
from typing import TYPE_CHECKING

from core.analysis.alerts.data_age import DataAge
from core.analysis.analyst import Analyst
from core.cli import console
from core.cli.console import Commands, first
from core.errors import InputError
from core.wording import counted, some_of

if TYPE_CHECKING:
    from core.analysis.alerts.answer import ListAlerts

log = logging.getLogger(__name__)

SHOWN_REFERENCES = 6


def register(commands: Commands) -> None:
    parser = commands.add_parser("alerts", help="what is new for a saved list of materials")
    parser.add_argument("--list", required=True, metavar="NAME", help="the saved list")
    parser.add_argument(
        "--since",
        type=console.day,
        metavar="DATE",
        help="incidents dated from this day, instead of what has arrived since the last review",
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIGEST", help="write a digest, ending in .html"
    )
    signing = parser.add_mutually_exclusive_group()
    signing.add_argument("--acknowledge", nargs="+", metavar="ID", help="sign these alerts as seen")
    signing.add_argument(
        "--reviewed", action="store_true", help="show the alerts, and sign them all as seen"
    )
    parser.add_argument("--note", default="", help="with either: what was done, or why nothing")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--top", type=console.count, default=0, metavar="N", help="print only the first N alerts"
    )
    parser.set_defaults(run=_run)


def print_data_age(age: DataAge) -> None:
    """Print one line if the data is old, and nothing otherwise."""
    if age.stale:
        print(age.notice, "Run `foodrisk update`.")


def _run(options: argparse.Namespace) -> None:
    from core.analysis.alerts.answer import list_alerts
    from core.analysis.alerts.describe_alerts import alerts_json
    from core.analysis.alerts.digest import digest_bytes
    from core.analysis.alerts.signing import acknowledge, mark_reviewed

    if options.out and options.out.suffix.lower() != ".html":
        raise InputError(f"The digest {options.out} must end in .html.")
    if options.out and not options.out.parent.is_dir():
        raise InputError(f"There is no folder {options.out.parent}.")
    if options.note and not (options.acknowledge or options.reviewed):
        raise InputError("A note goes with --acknowledge or --reviewed.")
    if options.reviewed and (options.since or options.top):
        raise InputError("A review covers every alert, so it takes neither --since nor --top.")
    analyst = Analyst()
    asked = options.list, analyst.models, analyst.database, options.since
    answer = list_alerts(*asked)
    if options.acknowledge:
        acknowledge(answer, options.acknowledge, options.note, analyst.database)
        log.info("Acknowledged %s.", counted(len(set(options.acknowledge)), "alert"))
        answer = list_alerts(*asked)
    if options.out:
        console.write_file(options.out, digest_bytes(answer))
        log.info("Wrote %s.", options.out)
    if options.reviewed:
        mark_reviewed(answer, options.note, analyst.database)
        log.info("“%s” is marked as reviewed, with these alerts.", answer.name)
    if options.json:
        console.print_json(alerts_json(answer, options.top))
    else:
        _print(answer, options.top)


def _print(answer: "ListAlerts", top: int) -> None:
    from core.analysis.alerts import describe_alerts

    print(f"Alerts: {answer.name}\n{describe_alerts.headline(answer)}")
    print_data_age(answer.age)
    for family, alerts in describe_alerts.by_family(first(answer.alerts, top)).items():
        print(f"\n{family}")
        for alert in alerts:
            print(f"  {alert.id}  {describe_alerts.alert_title(alert)}\n{'':12}{alert.what}")
            if alert.references:
                print(f"{'':12}References: {some_of(alert.references, SHOWN_REFERENCES)}")
    print()
    for note in describe_alerts.notes(answer):
        print(note)
    for row in first(answer.unwatched, top):
        print(
            f"  Row {row.material.row}, {row.material.name}: {describe_alerts.why_unwatched(row)}"
        )
    print(describe_alerts.CAUTION)
