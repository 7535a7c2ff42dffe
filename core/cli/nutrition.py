"""`foodrisk nutrition`."""

import argparse
import shlex
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.analysis.analyst import Analyst
from core.cli import console
from core.cli.console import Commands, Json, first
from core.cli.uploads import read_file
from core.errors import InputError
from core.sources.tables import read_bytes

if TYPE_CHECKING:  # these are imported when run, so that other commands do not wait for them
    from core.analysis.nutrition.dishes import Dish
    from core.analysis.nutrition.menus import MenuAnswer

_KINDS = {"inferred": "predicted", "computed": "computed", "abstained": "none", "error": "error"}


def register(commands: Commands) -> None:
    parser = commands.add_parser("nutrition", help="the nutrient density of a dish, or of menus")
    parser.add_argument("name", nargs="?", default="", help="a dish, in quotes")
    for option, purpose in (
        ("--menus", "a table of dishes, to be summed up by restaurant and by area"),
        ("--locations", "with --menus: a table with a row for each outlet"),
        ("--areas", "with --menus: the outlines of areas, as GeoJSON"),
    ):
        parser.add_argument(option, type=Path, metavar="FILE", help=purpose)
    parser.add_argument(
        "--same",
        nargs=2,
        action="append",
        default=[],
        metavar=("OUTLET", "RESTAURANT"),
        help="with --locations: count the outlets of this name for this restaurant (repeatable)",
    )
    console.add_output_options(parser, "a column `name`, and any nutrients that are known")
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    if sum(map(bool, (options.name, options.batch, options.menus))) != 1:
        raise InputError("Give one of these: the name of a dish, --batch or --menus.")
    if (options.locations or options.areas) and not options.menus:
        raise InputError("--locations and --areas go with --menus.")
    if options.same and not options.locations:
        raise InputError("--same goes with --locations.")
    run = _menus if options.menus else _batch if options.batch else _dish
    run(options, Analyst())


def _dish(options: argparse.Namespace, analyst: Analyst) -> None:
    from core.analysis.nutrition import describe_nutrition
    from core.analysis.nutrition.dishes import explain_dish, score_dish

    dish = score_dish(options.name, analyst.models, analyst.encoder)
    why = None if dish.reason else explain_dish(dish, analyst.models, analyst.encoder)
    words = first(why.words, options.top) if why else ()
    if options.json:
        effects = [{"word": each.name, "effect": each.value} for each in words]
        console.print_json(_dish_json(dish) | {"words": effects} | _version(analyst))
    elif not why:
        print(dish.reason)
    else:
        lines = (
            describe_nutrition.headline(dish),
            describe_nutrition.with_micronutrients(dish),
            describe_nutrition.make_up(why),
        )
        print(*lines, "", sep="\n")
        if words:
            rows = ([each.name, f"{each.value:+.2f}"] for each in words)
            console.print_table(["word", "effect on the score"], rows)
        print(describe_nutrition.MEANING, describe_nutrition.CAUTION)


def _batch(options: argparse.Namespace, analyst: Analyst) -> None:
    from core.analysis.nutrition.dishes import score_items
    from core.sources.menus import read_menus

    menus = read_file(options, partial(read_menus, read_bytes(options.batch), options.batch.name))
    dishes = score_items(menus.items, analyst.models, analyst.encoder)
    if options.json:
        for dish in dishes:
            console.print_json(_dish_json(dish) | _version(analyst))
    else:
        _print_dishes(dishes)
    _warn((), dishes)


def _menus(options: argparse.Namespace, analyst: Analyst) -> None:
    from core.analysis.nutrition.menus import score_menus
    from core.sources.menus import read_locations, read_menus
    from core.sources.menus.boundaries import read_boundaries

    places, areas = options.locations, options.areas
    menus = read_file(options, partial(read_menus, read_bytes(options.menus), options.menus.name))
    locations = places and read_file(
        options, lambda x: read_locations(read_bytes(places), places.name, x.for_second_file())
    )
    boundaries = read_boundaries(read_bytes(areas), areas.name) if areas else ()
    same = dict(options.same)
    answer = score_menus(menus, analyst.models, analyst.encoder, locations, boundaries, same)
    if options.json:
        console.print_json(_menus_json(answer) | _version(analyst))
    else:
        _print_menus(answer, options.top)
    _warn(answer.notes, answer.dishes)
    if near := first(answer.near_names, options.top):
        pairs = (f"  {shlex.join(['--same', x.outlet, x.restaurant])}" for x in near)
        print("To confirm a near name, add its line:", *pairs, sep="\n", file=sys.stderr)


def _dish_json(dish: "Dish") -> Json:
    item = dish.item
    answer = {key: value for key, value in asdict(dish).items() if key != "item"}
    if item.row:
        answer |= {"row": item.row, "restaurant": item.restaurant or None}
    if dish.status == "error":
        answer["error"] = dish.reason
    return {"query": item.name[:300], **answer}


def _menus_json(answer: "MenuAnswer") -> Json:
    keys = ("name", "rnd", "outlets", "predicted", "centre")
    return {
        "items": [_dish_json(dish) for dish in answer.dishes],
        "restaurants": [asdict(each) for each in answer.restaurants],
        "areas": [{key: getattr(area, key) for key in keys} for area in answer.areas],
        "near_names": [asdict(each) for each in answer.near_names],
        "unmatched": Counter(outlet.restaurant for outlet in answer.unmatched),
        "notes": answer.notes,
    }


def _version(analyst: Analyst) -> Json:
    return {"model_version": analyst.models.manifest.version}


def _print_dishes(dishes: Sequence["Dish"]) -> None:
    from core.analysis.nutrition.describe_nutrition import number, span

    def cells(dish: "Dish") -> list[str]:
        scores = number(dish.rrr_macro), span(dish.interval), number(dish.rrr)
        return [dish.item.name[:60], _KINDS[dish.status], *scores]

    console.print_table(["dish", "kind", "RRR-macro", "95% interval", "RRR"], map(cells, dishes))
    for dish in dishes:
        if dish.reason:
            print(f"Row {dish.item.row}: {dish.reason}")


def _print_menus(answer: "MenuAnswer", top: int) -> None:
    from core.analysis.nutrition import describe_nutrition

    print(
        describe_nutrition.menu_headline(answer),
        describe_nutrition.menu_counts(answer),
        "",
        sep="\n",
    )
    console.print_table(
        ["restaurant", "median", "middle half", "predicted", "computed", "no score"],
        (
            [
                *(
                    each.name[:60],
                    describe_nutrition.number(each.rnd),
                    describe_nutrition.span(each.quartiles),
                ),
                *map(str, (each.predicted, each.computed, each.unscored)),
            ]
            for each in first(answer.restaurants, top)
        ),
    )
    if areas := [area for area in answer.areas if area.outlets]:
        console.print_table(
            ["area", "mean", "outlets", "of which predicted"],
            (
                [
                    area.name[:60],
                    describe_nutrition.number(area.rnd),
                    str(area.outlets),
                    str(area.predicted),
                ]
                for area in first(areas, top)
            ),
        )
    print(describe_nutrition.MEANING, describe_nutrition.MEDIAN, "--batch lists each item.")


def _warn(notes: Sequence[str], dishes: Sequence["Dish"]) -> None:
    for note in notes:
        print(note, file=sys.stderr)
    if faults := sum(dish.status == "error" for dish in dishes):
        print(f"{faults} of {len(dishes)} rows could not be answered.", file=sys.stderr)
