"""The whole-food side of `foodrisk substitutes`."""

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial

from core.analysis.analyst import Analyst
from core.analysis.meals.diary import FittedDiary, diary_substitutes, diary_swaps, fit_meals
from core.analysis.meals.reading import checked_name
from core.analysis.meals.whole_foods import (
    CAUTION,
    SCORE_MEANING,
    Swap,
    WholeFood,
    WholeFoodAnswer,
    survey_swaps,
    whole_food_substitutes,
)
from core.cli import console
from core.cli.console import Json, first
from core.cli.uploads import read_file
from core.errors import InputError
from core.sources.meals.diaries import read_diary
from core.sources.tables import read_bytes
from core.wording import percent

MAX_FAULTS = 20  # bad rows of a diary that are named
_FOOD_HEADINGS = (
    "food",
    "dish",
    "lebensmittel",
    "nom",
    "aliment",
    "nombre",
    "nome",
    "alimento",
    "naam",
)


def run(options: argparse.Namespace) -> None:
    _check(options)
    analyst = Analyst()
    fitted = _fit(options, analyst) if options.diary else None
    if options.swaps:
        _show_swaps(options, diary_swaps(fitted) if fitted else survey_swaps(analyst.shipped))
        return
    ask: Callable[[str], WholeFoodAnswer]
    if fitted:
        ask = partial(diary_substitutes, fitted=fitted, better=options.better, group=options.group)
    else:
        ask = partial(
            whole_food_substitutes,
            models=analyst.shipped,
            encoder=analyst.encoder,
            better=options.better,
            group=options.group,
            variants=options.variants,
            candidates=options.among,
        )
    show = partial(_show, options)
    if options.batch:
        console.print_batch(
            console.batch_rows(options, {"name": _FOOD_HEADINGS}),
            lambda cells: checked_name(cells["name"]),
            partial(map, ask),
            show,
            as_json=options.json,
        )
    elif fitted and not options.name:
        for food in fitted.foods:
            show(ask(food.name))
    else:
        show(ask(options.name))


def _check(options: argparse.Namespace) -> None:
    unusable = dict.fromkeys(("text", "shelf", "kind", "label"), "whole foods")
    if options.diary:
        unusable |= dict.fromkeys(("among", "variants"), "a diary")
    if options.swaps:
        unusable |= dict.fromkeys(("batch", "better", "group", "among", "variants"), "--swaps")
    for option, use in unusable.items():
        if getattr(options, option):
            raise InputError(f"--{option} does not apply to {use}.")
    if options.name and (options.batch or options.swaps):
        raise InputError(
            f"Give either one food or --{'batch' if options.batch else 'swaps'}, not both."
        )


def _fit(options: argparse.Namespace, analyst: Analyst) -> FittedDiary:
    read = partial(read_diary, read_bytes(options.diary), options.diary.name)
    diary = read_file(options, lambda x: read(x.for_second_file() if options.batch else x))
    fitted = fit_meals(diary, analyst.shipped, analyst.encoder)
    rejected = fitted.diary.rejected
    lines = [f"Row {each.row} is left out. {each.reason}" for each in rejected[:MAX_FAULTS]]
    if len(rejected) > MAX_FAULTS:
        lines.append(f"{len(rejected):,} rows are left out in all.")
    print(*lines, fitted.summary, sep="\n", file=sys.stderr)
    return fitted


def _show(options: argparse.Namespace, answer: WholeFoodAnswer) -> None:
    if options.json:
        console.print_json(_json(answer, options.top))
        return
    food = answer.food
    print(f"{food.name} ({food.group}), nutrition score {_score(food)}" if food else answer.query)
    for line in filter(None, [*answer.notes, answer.reason]):
        print(line)
    if answer.suggestions:
        print(f"{'Or did' if food else 'Did'} you mean: {'; '.join(answer.suggestions)}?")
    if not answer.substitutes:
        print()
        return
    print(f"Predicted similarity; 1 is alike. {CAUTION}")
    if options.better:
        print(SCORE_MEANING)
    console.print_table(
        ["", "score", "nutrition score", "group", *(["both eaten with"] if options.diary else [])],
        (
            [each.food.name, f"{each.score:.2f}", _score(each.food), each.food.group]
            + (["; ".join(each.companions)] if options.diary else [])
            for each in first(answer.substitutes, options.top)
        ),
    )


def _score(food: WholeFood) -> str:
    return "none" if food.rrr is None else f"{food.rrr:.2f}"


def _json(answer: WholeFoodAnswer, top: int) -> Json:
    return {
        "query": answer.query,
        "status": answer.status,
        "food": answer.food and {"id": answer.food.id, **asdict(answer.food)},
        "suggestions": answer.suggestions,
        "reason": answer.reason,
        "notes": answer.notes,
        "substitutes": [
            {
                "id": each.food.id,
                **asdict(each.food),
                **{key: value for key, value in asdict(each).items() if key != "food"},
            }
            for each in first(answer.substitutes, top)
        ],
    }


def _show_swaps(options: argparse.Namespace, swaps: Sequence[Swap]) -> None:
    if options.json:
        console.print_json({"swaps": [asdict(each) for each in first(swaps, options.top)]})
        return
    print("Predicted from meals alone: the share of either group's substitutions between the two.")
    console.print_table(
        ["", "replaces", "pairs", "share"],
        (
            [each.group, each.other, f"{each.pairs:,}", percent(each.share)]
            for each in first(swaps, options.top)
        ),
    )
