"""`foodrisk recipes classify`."""

import argparse
import os
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.analysis.analyst import Analyst
from core.cli import console
from core.cli.console import Commands, first
from core.cli.uploads import add_reading_options, read_file
from core.errors import InputError
from core.sources.tables import Rejection, read_bytes, read_text
from core.wording import percent

if TYPE_CHECKING:
    from core.analysis.recipes.classes import ClassAnswer
    from core.models.recipe_classes.model import RecipeClassifier
    from core.sources.recipes import Recipe, RecipeFile

_PROSE = (".txt", ".md")


def register(commands: Commands) -> None:
    parser = commands.add_parser("classify", help="vegetarian or meat, or your own classes")
    asked = parser.add_mutually_exclusive_group()
    asked.add_argument("recipe", nargs="?", help="a recipe's text, or a file of one or many")
    asked.add_argument("--text", type=Path, metavar="FILE", help="a file with one recipe's text")
    asked.add_argument("--batch", type=Path, metavar="FILE", help="a table or schema.org file")
    own = parser.add_mutually_exclusive_group()
    own.add_argument("--model", type=Path, metavar="FILE", help="use a model that you saved")
    own.add_argument("--train", type=Path, metavar="FILE", help="learn from labelled recipes")
    parser.add_argument(
        "--label-column", dest="label", metavar="HEADING", help="where the classes are"
    )
    parser.add_argument(
        "--method", choices=("linear", "gcn"), help="default: the better; gcn needs torch"
    )
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the trained model here")
    console.add_output_options(parser)
    add_reading_options(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    from core.analysis.recipes.classes import classify_recipe
    from core.models.recipe_classes.model import RecipeClassifier

    if not options.train and (options.save or options.method or options.label):
        raise InputError("--save, --method and --label-column go with --train.")
    file = _asked(options)
    own = _train(options) if options.train else None
    if options.model:
        own = RecipeClassifier.from_bytes(read_bytes(options.model), options.model.name)
    if file is None:
        return
    models = Analyst().shipped
    rows: list[Recipe | Rejection] = [*file.recipes, *file.rejected]
    for each in sorted(rows, key=lambda each: each.row):
        if not isinstance(each, Rejection):
            (_show_json if options.json else _show)(classify_recipe(models, each, own), options.top)
        elif options.json:
            console.print_json({"row": each.row, "status": "error", "error": each.reason})
        else:
            print(each.reason, end="\n\n")
    if file.rejected:
        print(f"{len(file.rejected)} of {len(rows)} rows could not be read.", file=sys.stderr)


def _asked(options: argparse.Namespace) -> "RecipeFile | None":
    from core.sources.recipes import RecipeFile, read_recipes, recipe_of_text

    prose, table, typed = options.text, options.batch, options.recipe
    if typed is not None:
        # A single word is never a recipe, so a mistyped file name is reported as one.
        if len(typed.split()) != 1 and not os.path.isfile(typed):  # noqa: PTH113, for long texts
            return RecipeFile((recipe_of_text(typed),), ())
        prose, table = (
            (Path(typed), None) if typed.lower().endswith(_PROSE) else (None, Path(typed))
        )
    if prose:
        return RecipeFile((recipe_of_text(read_text(prose), prose.name),), ())
    if table:
        read = partial(read_recipes, read_bytes(table), table.name, None)
        return read_file(options, lambda x: read(x.for_second_file() if options.train else x))
    if not options.train:
        raise InputError("Give a recipe, a file of recipes, or --train with a labelled table.")
    return None


def _train(options: argparse.Namespace) -> "RecipeClassifier":
    from core.analysis.recipes.training import train_recipe_model
    from core.sources.recipes import read_recipes

    if options.save and (options.save.suffix != ".safetensors" or not options.save.parent.is_dir()):
        raise InputError("--save needs a name that ends in .safetensors, in a folder that exists.")
    data, name = read_bytes(options.train), options.train.name
    file = read_file(options, partial(read_recipes, data, name, options.label))
    trained = train_recipe_model(file, options.method)
    if options.save:
        console.write_file(options.save, trained.model.to_bytes())
    if options.json:
        fields = {name: getattr(trained, name) for name in ("accuracy", "interval", "majority")}
        console.print_json(
            {
                "status": "trained",
                "method": trained.model.method,
                **fields,
                "held_out": trained.held_out,
                "validation": trained.validation,
                "classes": [asdict(each) for each in trained.classes],
                "warnings": trained.warnings,
                "rejected": [asdict(each) for each in trained.rejected],
            }
        )
        return trained.model
    for each in trained.rejected:
        print(each.reason, file=sys.stderr)
    print(trained.headline, *trained.warnings, sep="\n")
    console.print_table(
        ["", "recipes", "held out", "right"],
        ([c.name, f"{c.recipes:,}", f"{c.held_out:,}", f"{c.right:,}"] for c in trained.classes),
    )
    print(f"Saved as {options.save}." if options.save else "Add --save FILE to keep the model.")
    return trained.model


def _show(answer: "ClassAnswer", top: int) -> None:
    recipe = answer.recipe
    if name := ": ".join(filter(None, [f"Row {recipe.row}" if recipe.row else "", recipe.title])):
        print(name)
    print(answer.headline)
    if len(answer.classes) > 2:
        others = first(answer.classes, top)[1:]
        print("  Then:", ", ".join(f"{each.name} {percent(each.probability)}" for each in others))
    for title, sign in (("For", 1), ("Against", -1)):
        if words := [each.word for each in first(answer.words, top) if sign * each.weight > 0]:
            print(f"  {title}:", ", ".join(words))
    if answer.unknown:
        print("  Not known to the model:", ", ".join(first(answer.unknown, top)))
    print()


def _show_json(answer: "ClassAnswer", top: int) -> None:
    console.print_json(
        {
            "row": answer.recipe.row or None,
            "title": answer.recipe.title,
            "status": answer.status,
            "label": answer.label,
            "probability": answer.probability,
            "reason": answer.reason,
            "classes": [asdict(each) for each in first(answer.classes, top)],
            "words": [asdict(each) for each in first(answer.words, top)],
            "animal_ingredients": [asdict(each) for each in answer.animals],
            "unknown": answer.unknown,
        }
    )
