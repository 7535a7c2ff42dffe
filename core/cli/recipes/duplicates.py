"""`foodrisk recipes duplicates`."""

import argparse
import sys
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.analysis.analyst import Analyst
from core.cli import console
from core.cli.console import Commands, first
from core.cli.uploads import add_reading_options, read_file
from core.errors import InputError
from core.sources.tables import read_bytes, read_text

if TYPE_CHECKING:
    from core.analysis.recipes.differences import Span
    from core.analysis.recipes.duplicates import Comparison, Duplicates
    from core.sources.photos import Photos
    from core.sources.recipes import Recipe, RecipeFile

_PROSE = (".txt", ".md")
SHOWN = 10  # notes, or members of a group, in a terminal


def register(commands: Commands) -> None:
    parser = commands.add_parser("duplicates", help="compare two recipes, or search a collection")
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="tables or schema.org files to search, or two files of one recipe each to compare",
    )
    parser.add_argument("--rows", nargs=2, type=int, metavar="N", help="compare these two rows")
    photos = parser.add_mutually_exclusive_group()
    photos.add_argument("--photos", type=Path, metavar="DIR", help="default: beside each file")
    photos.add_argument("--no-photos", action="store_true", help="do not use photos")
    parser.add_argument("--out", type=Path, metavar="CSV", help="write the whole answer as a table")
    parser.add_argument("--json", action="store_true", help="print the answer as one JSON object")
    parser.add_argument(
        "--top", type=console.count, metavar="N", help="groups (default 10, or all with --json)"
    )
    add_reading_options(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    from core.analysis.recipes.duplicates import compare_recipes, find_duplicates

    _check_destination(options.out, options.files)
    files = [_read(path, options) for path in options.files]
    recipes, photos = _with_photos(options, files)
    rejected = [
        {"file": path.name, **asdict(each)}
        for path, file in zip(options.files, files, strict=True)
        for each in file.rejected
    ]
    _warn([f"{each['file']}: {each['reason']}" for each in rejected])
    if options.rows:
        recipes = _picked(options.rows, recipes, len(files))
    models = Analyst().shipped
    if options.rows or len(recipes) == len(files) == 2:
        _show_comparison(compare_recipes(recipes[0], recipes[1], models, photos), options)
    elif len(recipes) == 1:
        raise InputError(f"{options.files[0].name} holds one recipe: give another to compare with.")
    else:
        _show_groups(find_duplicates(recipes, models, photos), rejected, options)


def _read(path: Path, options: argparse.Namespace) -> "RecipeFile":
    from core.sources.recipes import RecipeFile, read_recipes, recipe_of_text

    if path.suffix.lower() not in _PROSE:
        return read_file(options, partial(read_recipes, read_bytes(path), path.name, None))
    recipe = recipe_of_text(read_text(path), path.name)
    return RecipeFile((replace(recipe, source=path.name, row=1),), ())


def _with_photos(
    options: argparse.Namespace, files: list["RecipeFile"]
) -> tuple[list["Recipe"], "Photos | None"]:
    """Files in different folders may name different photos alike, so each name gains its folder."""
    from core.sources.photos import folder_photos, is_address

    recipes = [recipe for file in files for recipe in file.recipes]
    if options.no_photos:
        return recipes, None
    if options.photos or len({path.parent for path in options.files}) == 1:
        return recipes, folder_photos(options.photos or options.files[0].parent)
    recipes, places = [], {}
    for path, file in zip(options.files, files, strict=True):
        beside = folder_photos(path.parent)
        for recipe in file.recipes:
            if recipe.photo and not is_address(recipe.photo):
                places[name := f"{recipe.photo} (in {path.parent})"] = beside, recipe.photo
                recipe = replace(recipe, photo=name)
            recipes.append(recipe)
    return recipes, lambda name: places[name][0](places[name][1])


def _picked(rows: list[int], recipes: list["Recipe"], files: int) -> list["Recipe"]:
    if files > 1:
        raise InputError("--rows picks two recipes from one file.")
    by_row = {recipe.row: recipe for recipe in recipes}
    if missing := [row for row in rows if row not in by_row]:
        raise InputError(f"There is no recipe in row {missing[0]} of {recipes[0].source}.")
    return [by_row[row] for row in rows]


def _check_destination(out: Path | None, sources: list[Path]) -> None:
    if out and (out.suffix.lower() != ".csv" or not out.parent.is_dir()):
        raise InputError("--out needs a name that ends in .csv, in a folder that exists.")
    if out and out.exists() and any(each.exists() and out.samefile(each) for each in sources):
        raise InputError(f"{out} holds the recipes themselves: give the table another name.")


def _warn(notes: "list[str] | tuple[str, ...]") -> None:
    for note in notes[:SHOWN]:
        print(note, file=sys.stderr)
    if len(notes) > SHOWN:
        print(f"And {len(notes) - SHOWN:,} more, which --json lists.", file=sys.stderr)


def _show_comparison(comparison: "Comparison", options: argparse.Namespace) -> None:
    from core.analysis.recipes import describe_duplicates
    from core.analysis.spreadsheet import csv_bytes

    _warn(comparison.notes)
    if options.out:
        console.write_file(options.out, csv_bytes(describe_duplicates.difference_table(comparison)))
    if options.json:
        status = "abstained" if comparison.score is None else "inferred"
        fields = {"status": status, "duplicate": comparison.duplicate, **asdict(comparison)}
        console.print_json(fields)
        return
    print(
        describe_duplicates.verdict(comparison),
        describe_duplicates.changes(comparison),
        sep="\n",
        end="\n\n",
    )
    console.print_table(
        ["", "similarity"],
        (
            [name, "not given" if value is None else f"{value:.2f}"]
            for name, value in describe_duplicates.similarities(comparison).items()
        ),
    )
    for row in comparison.differences:
        if row.change != "same":
            print(f"{row.part.capitalize()} ({row.change})")
            for sign, spans in (("<", row.first), (">", row.second)):
                for line in _marked(spans).splitlines():
                    print(f"  {sign} {line}")


def _marked(spans: tuple["Span", ...]) -> str:
    return "".join(f"[{span.text}]" if span.differs else span.text for span in spans)


def _show_groups(
    found: "Duplicates", rejected: list[console.Json], options: argparse.Namespace
) -> None:
    from core.analysis.recipes import describe_duplicates
    from core.analysis.spreadsheet import csv_bytes

    _warn(found.notes)
    if options.out:
        console.write_file(options.out, csv_bytes(describe_duplicates.group_table(found)))
    if options.json:
        groups = [
            [
                {"file": m.recipe.source, "row": m.recipe.row, "title": m.recipe.title}
                | {"score": m.score, "doubtful": m.doubtful}
                for m in group
            ]
            for group in first(found.groups, options.top or 0)
        ]
        counts = {name: getattr(found, name) for name in ("recipes", "surplus", "pairs_scored")}
        console.print_json({**counts, "groups": groups, "rejected": rejected, "notes": found.notes})
        return
    print(describe_duplicates.headline(found), end="\n\n")
    shown = first(found.groups, SHOWN if options.top is None else options.top)
    for number, group in enumerate(shown, start=1):
        verdict = describe_duplicates.group_verdict(group)
        members = group if options.top == 0 else group[:SHOWN]
        console.print_table(
            [f"Group {number}: {len(group):,} recipes ({verdict})", "file", "row", "score"],
            (
                [
                    describe_duplicates.name_of(m.recipe)[:60],
                    m.recipe.source,
                    str(m.recipe.row),
                    f"{m.score:.2f}",
                ]
                for m in members
            ),
        )
    if len(shown) < len(found.groups) or (options.top != 0 and shown and len(shown[0]) > SHOWN):
        print("For all of them, add --top 0 or --out FILE.csv.")
