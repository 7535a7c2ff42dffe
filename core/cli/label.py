"""`foodrisk label`."""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from core.analysis.analyst import Analyst
from core.analysis.label import describe_label
from core.analysis.label.answer import (
    Fit,
    LabelAnswer,
    Share,
    answer_label,
    answer_labels,
    read_label,
)
from core.analysis.label.edits import edit_label
from core.analysis.label.hazards import LabelHazards, label_hazards, reviewed
from core.analysis.reviews import describe_reviews
from core.cli import console
from core.cli.alerts import print_data_age
from core.cli.console import Commands, Json, first
from core.cli.reviews.verdicts import members_json, print_reasons, reviews_json
from core.errors import InputError
from core.sources.batches import STATEMENT
from core.vocabulary.label.parser import Ingredient, Label
from core.wording import percent


def register(commands: Commands) -> None:
    parser = commands.add_parser("label", help="a label's shelf, and what does not belong on it")
    parser.add_argument("text", nargs="?", default="", help="an ingredient statement, in quotes")
    for option, meaning in (
        ("--remove", "answer as if this were not listed"),
        ("--add", "answer as if this were listed, in the place of what is removed"),
    ):
        parser.add_argument(option, action="append", default=[], metavar="NAME", help=meaning)
    console.add_output_options(parser, "a column `text`")
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    if options.batch and options.text:
        raise InputError("Give either one statement or --batch, not both.")
    analyst = Analyst()
    models = analyst.models
    verdicts, age = analyst.verdicts(), analyst.data_age()

    def read(cells: Mapping[str, str]) -> Label:
        label = read_label(cells.get("text", ""), models)
        if options.remove or options.add:
            return edit_label(label, models.substances, remove=options.remove, add=options.add)
        return label

    def show(answer: LabelAnswer) -> None:
        hazards = label_hazards(answer.label, models, verdicts)
        if options.json:
            found = _json(answer, hazards, options.top, models.manifest.version)
            console.print_json(found | {"data_age": age.as_json()})
        else:
            _print(answer, hazards, options.top)
            if hazards:
                print_data_age(age)

    if options.batch:
        rows, answer_all = (
            console.batch_rows(options, {"text": STATEMENT}),
            partial(answer_labels, models=models),
        )
        console.print_batch(rows, read, answer_all, show, as_json=options.json)
    else:
        show(answer_label(read({"text": options.text}), models))


def _json(answer: LabelAnswer, hazards: list[LabelHazards], top: int, version: str) -> Json:
    return {
        "status": answer.status,
        "reason": answer.reason,
        "ingredients": [_ingredient_json(each) for each in answer.label.ingredients],
        "traces": [_ingredient_json(each) for each in answer.label.traces],
        "recognised": answer.label.recognised,
        "shelves": [_share_json(each) for each in first(answer.shelves, top)],
        "aisles": [_share_json(each) for each in first(answer.aisles, top)],
        "plausibility": answer.plausibility,
        "verdict": answer.verdict,
        "worst_fit": _fit_json(answer.worst_fit) if answer.worst_fit else None,
        "unexpected": [
            {**_fit_json(each), "reason": describe_label.why(each)} for each in answer.unexpected
        ],
        "fits": [_fit_json(each) for each in answer.fits],
        "hazards": list(map(_hazards_json, hazards)),
        "model_version": version,
    }


def _ingredient_json(ingredient: Ingredient) -> Json:
    known = ingredient.substance
    return {
        "text": ingredient.text,
        "id": known.id if known else None,
        "name": known.name if known else None,
        "percent": ingredient.percent,
        "parts": [_ingredient_json(part) for part in ingredient.parts],
    }


def _hazards_json(found: LabelHazards) -> Json:
    hazards = [
        {
            "id": each.substance.id,
            "name": each.substance.name,
            "reported": each.reported,
            "members": members_json(each, found.panels),
            "reviews": reviews_json(panel),
        }
        for each, panel in found.hazards
    ]
    return {"ingredient": found.ingredient.id, "food": found.food.id, "hazards": hazards}


def _share_json(share: Share) -> Json:
    return {"name": share.name, "probability": share.probability}


def _fit_json(fit: Fit) -> Json:
    return {"id": fit.substance.id, "name": fit.substance.name, "fit": fit.times}


def _print(answer: LabelAnswer, hazards: list[LabelHazards], top: int) -> None:
    label = answer.label
    for title, ingredients in (("Declared", label.ingredients), ("Traces", label.traces)):
        if ingredients:
            print(f"{title}:", *_tree(ingredients, "  "), "", sep="\n")
    if answer.reason:
        print(answer.reason, end="\n\n")
        return
    print(describe_label.headline(answer))
    console.print_table(
        ["", "share of such products"],
        ([each.name, percent(each.probability)] for each in first(answer.shelves, top)),
    )
    lines = [describe_label.plausibility(answer), *describe_label.flags(answer)]
    print(*filter(None, [*lines, describe_label.not_judged(answer)]), "", sep="\n")
    print(describe_label.PLAUSIBILITY, describe_label.FLAGS, end="\n\n")
    if hazards:
        print("Likeliest hazards of its ingredients, with notifications reported in the food:")
        for found in hazards:
            named = (
                f"{each.substance.name} ({each.reported:,}{describe_reviews.beside(panel)})"
                for each, panel in found.hazards
            )
            print(f"  {found.ingredient.name}: {'; '.join(named)}")
        print()
    print_reasons(reviewed(hazards))


def _tree(ingredients: Sequence[Ingredient], indent: str) -> Iterator[str]:
    for each in ingredients:
        if not each.substance:
            name = f"{each.text} [not recognised]"
        elif each.substance.name.casefold() == each.text.casefold():
            name = each.substance.name
        else:
            name = f"{each.text} = {each.substance.name}"
        yield indent + name + ("" if each.percent is None else f" {each.percent:g}%")
        yield from _tree(each.parts, indent + "  ")
