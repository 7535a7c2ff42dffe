"""`foodrisk substitutes`."""

import argparse
from dataclasses import asdict
from functools import partial
from pathlib import Path

from core.analysis.analyst import Analyst
from core.analysis.label.describe_label import times
from core.analysis.substitutes.answer import SubstitutesAnswer
from core.cli import console
from core.cli.console import Commands, Json, first
from core.cli.substance import print_subject, subject_json


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "substitutes", help="what can stand in for an ingredient or a food"
    )
    console.add_query_options(parser)
    parser.add_argument("--among", nargs="+", default=(), metavar="NAME", help="rank only these")
    parser.add_argument("--shelf", help="only ingredients declared on this shelf")
    parser.add_argument("--kind", help="only this kind, such as oil or dairy")
    parser.add_argument("--variants", action="store_true", help="admit other forms of the same")
    parser.add_argument("--label", metavar="TEXT", help="the statement in which to replace it")
    whole = parser.add_argument_group("whole foods", "Any of these ranks foods, not ingredients.")
    whole.add_argument("--whole-foods", action="store_true", help="foods and dishes as eaten")
    whole.add_argument("--better", action="store_true", help="only a better nutrition score")
    whole.add_argument("--group", help="only this food group, such as seafood")
    whole.add_argument(
        "--diary", type=Path, metavar="FILE", help="learn from your table of date, meal and food"
    )
    whole.add_argument("--swaps", action="store_true", help="which food groups replace which")
    console.add_output_options(parser, "a column `name`, `text` or both")
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    if options.whole_foods or options.better or options.group or options.diary or options.swaps:
        from core.cli import meals as whole_foods

        whole_foods.run(options)
        return
    ask = partial(
        Analyst().substitutes,
        candidates=options.among,
        shelf=options.shelf,
        kind=options.kind,
        variants=options.variants,
        label=options.label,
    )
    show = partial(_show, options)
    if options.batch:
        rows, answer_all = console.query_rows(options), partial(map, ask)
        console.print_batch(rows, console.query_of_cells, answer_all, show, as_json=options.json)
    else:
        show(ask(console.query_of(options)))


def _show(options: argparse.Namespace, answer: SubstitutesAnswer) -> None:
    if options.json:
        console.print_json(_json(answer, options.top))
        return
    print_subject(answer.subject)
    for candidate in answer.left_out:
        print(f"Left out {candidate.name}: {candidate.reason}")
    if not answer.substitutes:
        print(answer.reason or "No ingredient fits.", end="\n\n")
        return
    if answer.note:
        print(answer.note)
    in_label = answer.substitutes[0].times is not None
    penalty = ", less a penalty for a poor fit in the label" if in_label else ""
    print(f"Predicted similarity of use and meaning{penalty}; 1 is alike.")
    print("Check function, allergens and law.")
    console.print_table(
        ["", "score", "declared", *["beside the rest"] * in_label],
        (
            [each.substance.name, f"{each.score:.2f}", f"{each.declared:,}"]
            + ([] if each.times is None else [times(each.times)])
            for each in first(answer.substitutes, options.top)
        ),
    )


def _json(answer: SubstitutesAnswer, top: int) -> Json:
    return {
        **subject_json(answer.subject),
        **({"status": "abstained", "reason": answer.reason} if answer.reason else {}),
        "substitutes": [
            {
                "id": each.substance.id,
                "name": each.substance.name,
                "score": each.score,
                "similarity": each.similarity,
                "fit": each.times,
                "kind": each.kind,
                "declared": each.declared,
            }
            for each in first(answer.substitutes, top)
        ],
        "note": answer.note,
        "left_out": [asdict(candidate) for candidate in answer.left_out],
    }
