"""`foodrisk substitutes`."""

import argparse
from dataclasses import asdict
from functools import partial
from pathlib import Path

from core.analysis.analyst import Analyst
from core.analysis.label.describe_label import times
from core.analysis.substitutes import describe_substitutes
from core.analysis.substitutes.answer import SubstitutesAnswer
from core.analysis.substitutes.filters import Requirements
from core.cli import console
from core.cli.console import Commands, Json, first
from core.cli.substance import print_subject, subject_json
from core.errors import InputError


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
    needs = parser.add_argument_group("requirements", "What is unknown on a point is left out.")
    needs.add_argument("--function", help="only this job, such as thickener; `any` for all")
    needs.add_argument(
        "--free-from", action="append", default=[], metavar="ALLERGEN", help="such as milk"
    )
    needs.add_argument("--no-animal", action="store_true", help="nothing of animal origin")
    needs.add_argument(
        "--eu-status",
        action="append",
        default=[],
        metavar="STATUS",
        help="authorised, withdrawn or unknown; may be repeated",
    )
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
    requirements = Requirements(
        options.function, tuple(options.free_from), options.no_animal, tuple(options.eu_status)
    )
    if options.whole_foods or options.better or options.group or options.diary or options.swaps:
        if requirements != Requirements():
            raise InputError("Whole foods cannot be filtered by function, allergen, origin or law.")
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
        requirements=requirements,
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
        print(answer.reason or describe_substitutes.NONE_LEFT, end="\n\n")
        return
    if answer.note:
        print(answer.note)
    print(describe_substitutes.about_subject(answer))
    print(f"{describe_substitutes.score_name(answer)}; 1 is the best.")
    shown = first(answer.substitutes, options.top)
    fit_column = [] if shown[0].times is None else ["beside the rest"]
    console.print_table(
        ["", "score", "declared", *fit_column, "allergens", "animal", "EU status"],
        (
            [
                each.substance.name,
                f"{each.score:.2f}",
                f"{each.declared:,}",
                *([] if each.times is None else [times(each.times)]),
                describe_substitutes.allergens(each.origin),
                describe_substitutes.animal(each.origin),
                describe_substitutes.eu_status(each.eu),
            ]
            for each in shown
        ),
    )
    print("Why each is offered:")
    for each in shown:
        print(f"  {each.substance.name}: {describe_substitutes.why(each)}.")
    print("", describe_substitutes.CAUTION, "", sep="\n")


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
                "why": describe_substitutes.why(each),
                "functions": each.functions,
                **asdict(each.origin),
                "eu": asdict(each.eu),
            }
            for each in first(answer.substitutes, top)
        ],
        "functions": answer.functions,
        "eu": asdict(answer.eu),
        "note": answer.note,
        "left_out": [asdict(candidate) for candidate in answer.left_out],
    }
