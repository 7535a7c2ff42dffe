"""How long one answer takes, from the command line and in a running app."""

import argparse
import shlex
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import psutil

from benchmarks.commands import Timing, time_command
from core import Analyst, Query, sampling_plan, score_dish, whole_food_substitutes
from core.analysis.limits.questions import answer_limit
from core.arrays import largest
from core.vocabulary.foods import FOODS, is_specific

Item = TypeVar("Item")
REPEATS = 30
PARAGRAPH = (
    "A bright orange-red synthetic azo dye that dissolves in fats and oils but not in water. It is "
    "made for colouring waxes, polishes, solvents and plastics, is suspected of causing cancer, "
    "and is not permitted in food. "
) * 3
COMMANDS = (
    "substance melamine",
    "food turmeric",
    "limit lead --in cinnamon",
    "label 'Potatoes, palm oil, salt'",
    "substitutes carmine",
    "nutrition 'Grilled chicken salad'",
)


def print_row(what: str, timings: Sequence[Timing]) -> None:
    elapsed, processor = zip(*timings, strict=True)
    figures = statistics.median(elapsed), max(elapsed), statistics.median(processor)
    print(f"| {what} |", *(f"{1000 * each:,.0f} ms |" for each in figures), flush=True)


def report(what: str, action: Callable[[Item], object], items: Iterable[Item]) -> None:
    """Time the action on each item. The slowest is mostly the first, which loads the models."""
    timings = []
    for item in items:
        start, processor = time.perf_counter(), time.process_time()
        action(item)
        timings.append(Timing(time.perf_counter() - start, time.process_time() - processor))
    print_row(what, timings)


def substance_answers(analyst: Analyst) -> None:
    analyst.observe(Query(text=PARAGRAPH), "paprika")  # loads everything
    names = [substance.name for substance in analyst.models.substances][: 50 * REPEATS : 50]
    report("A known name", analyst.substance, names)
    report("A new name", analyst.substance, (f"solvent red {n + 300}" for n in range(REPEATS)))
    texts = (Query(text=f"Dye {n}. {PARAGRAPH}") for n in range(REPEATS))
    report("A pasted paragraph", analyst.substance, texts)
    places = ["paprika", "palm oil", "candy"] * (REPEATS // 3)
    report("Writing a result to disk and refining", partial(analyst.observe, "Sudan I"), places)
    report(f"Refining by {REPEATS} results", analyst.substance, ["Sudan I"] * REPEATS)
    answers = analyst.substances(names[:5])
    report("A plan of 20 samples", lambda x: sampling_plan(x, "food", 20, analyst.models), answers)


def other_answers(analyst: Analyst) -> None:
    models, encoder = analyst.models, analyst.encoder
    foods = [food.name for food in FOODS if is_specific(food)][: 10 * REPEATS : 10]
    common = [models.substances[at].name for at in largest(models.records.products, 2 * REPEATS)]
    report("A food", analyst.food, foods)
    report("A limit", lambda food: answer_limit("lead", food, models, analyst.database), foods)
    report("A label", analyst.label, (", ".join(common[at : at + 12]) for at in range(REPEATS)))
    report("Substitutes", analyst.substitutes, common[:REPEATS])
    report("Whole foods", lambda food: whole_food_substitutes(food, models, encoder), foods)
    report("A dish", lambda food: score_dish(f"Salad with {food}", models, encoder), foods)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="of each command")
    runs = parser.parse_args().runs
    print("| What | Median | Slowest | Median CPU time |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        for command in COMMANDS:
            timings = [time_command(home, *shlex.split(command)) for _ in range(runs)]
            print_row(f"`foodrisk {command}`", timings)
        analyst = Analyst(home=home)
        substance_answers(analyst)
        other_answers(analyst)
    print(f"| Memory, with the encoder | {psutil.Process().memory_info().rss / 1e6:,.0f} MB | | |")


if __name__ == "__main__":
    main()
