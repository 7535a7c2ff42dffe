"""`foodrisk review`: its options. The work is in `review_actions`, which is slower to import."""

import argparse
from functools import partial

from core.cli import console
from core.cli.console import Commands
from core.workspace.reviews.store import VERDICTS


def register(commands: Commands) -> None:
    parser = commands.add_parser("review", help="experts' verdicts on predictions")
    parser.set_defaults(run=lambda _: parser.print_help())
    actions = parser.add_subparsers(title="actions", metavar="ACTION")

    def add(name: str, meaning: str, *, lists: bool = False) -> argparse.ArgumentParser:
        action = actions.add_parser(name, help=meaning)
        action.set_defaults(run=partial(_run, name))
        if lists:
            action.add_argument("--substance", metavar="NAME", help="only this, known or new")
            action.add_argument("--in", dest="place", help="only this shelf or food")
            console.add_output_options(action)
        else:
            action.add_argument("--json", action="store_true", help="print one JSON object")
        return action

    action = add("queue", "the predictions that are worth your time", lists=True)
    action.add_argument("--second", action="store_true", help="only those judged by someone else")

    action = add("record", "give your verdict on a prediction, or change it")
    console.add_query_options(action)
    action.add_argument("--in", dest="place", required=True, help="a shelf or a food")
    action.add_argument("--verdict", required=True, choices=VERDICTS)
    action.add_argument("--reason", required=True)
    action.add_argument(
        "--among",
        choices=("places", "hazards"),
        help="the ranking that you judge: the substance's places or the place's hazards "
        "(default: whichever ranks it higher)",
    )

    action = add("withdraw", "take back a verdict of your own")
    action.add_argument("number", type=int, help="as `review list` shows it")
    action.add_argument("--reason", required=True)

    action = add("list", "the standing verdicts, latest first", lists=True)
    action.add_argument("--all", action="store_true", help="with the replaced and the withdrawn")

    add("agreement", "how often experts agree with the model, and with each other")


def _run(name: str, options: argparse.Namespace) -> None:
    from core.cli.reviews.actions import ACTIONS

    ACTIONS[name](options)
