"""Time to find the duplicate groups of a collection, and of one ten times as large."""

import argparse
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from core import paths
from core.analysis.recipes.duplicates import find_duplicates
from core.models.checkpoints import Checkpoints
from core.models.recipe_duplicates.ingredient_lines import parse_ingredient_line
from core.sources.recipes import Recipe
from core.sources.recipes.tagged import read_tagged_recipes


def collection(real: list[Recipe], count: int, copies: int) -> list[Recipe]:
    """Real recipes, then splices of three as they run out, and slightly edited copies of one."""
    random = Random(0)
    recipes = random.sample(real, min(count - copies, len(real)))
    while len(recipes) < count - copies:
        parts = list(enumerate(random.sample(real, 3)))
        lines = [line for at, each in parts for line in each.ingredients[at::3]]
        steps = [step for at, each in parts for step in each.instructions.split(". ")[at::3]]
        recipes.append(Recipe(parts[0][1].title, tuple(lines), ". ".join(steps)))
    copied = next(each for each in real if len(each.ingredients) == 10)
    for number in range(copies):
        words = copied.instructions.split()
        del words[random.randrange(len(words))]
        recipes.append(replace(copied, instructions=f"{' '.join(words)} Serves {number}."))
    random.shuffle(recipes)
    return recipes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--recipes", type=int, default=25_000, help="the larger size")
    options = parser.parse_args()
    real = [each.recipe for each in read_tagged_recipes(options.data)]
    models = Checkpoints(paths.checkpoints())
    find_duplicates(real[:10], models)
    print("| Recipes | Copies of one | Time | Processor time | Pairs scored | Largest group |")
    print("| --- | --- | --- | --- | --- | --- |")
    for share in (0, 0.2):
        for count in (options.recipes // 10, options.recipes):
            recipes = collection(real, count, copies := int(share * count))
            parse_ingredient_line.cache_clear()
            start, processor = time.perf_counter(), time.process_time()
            found = find_duplicates(recipes, models)
            times = f"{time.perf_counter() - start:.1f} s | {time.process_time() - processor:.1f} s"
            largest = max(map(len, found.groups), default=0)
            print(f"| {count:,} | {copies:,} | {times} | {found.pairs_scored:,} | {largest:,} |")


if __name__ == "__main__":
    main()
