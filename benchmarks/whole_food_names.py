"""How often an everyday name, such as "flour", is read as the staple that people mean by it.

python -m benchmarks.whole_food_names [--split development] [--misses]

The names and their acceptable readings, as patterns over the catalogue's names, are model-labelled.
The same model wrote the reader. The test names have been scored twice, without listing the misses.
The baseline takes the catalogue's shortest name that holds every word of the query.
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from core import Analyst, whole_food_substitutes
from core.models.meals.model import MealModel
from core.vocabulary.tables import read_table, singular, words

NAMES = Path(__file__).parent / "lists" / "everyday_foods.csv"
OUTCOMES = ("right", "wrong", "no answer")


def shortest_with_every_word(name: str, catalogue: Sequence[str]) -> str | None:
    wanted = set(map(singular, words(name)))
    holding = (each for each in catalogue if wanted <= set(map(singular, words(each))))
    return min(holding, key=len, default=None)


def outcome(reading: str | None, acceptable: str) -> str:
    if reading is None:
        return "no answer"
    return "right" if re.fullmatch(acceptable, reading) else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("development", "test"), default="test")
    parser.add_argument("--misses", action="store_true", help="list the names that are not right")
    options = parser.parse_args()
    rows = read_table(NAMES.name, str(NAMES))
    cases = {row["name"]: row["acceptable"] for row in rows if row["split"] == options.split}
    analyst = Analyst()
    catalogue = analyst.models.model(MealModel.load).foods.names.tolist()
    foods = {x: whole_food_substitutes(x, analyst.models, analyst.encoder).food for x in cases}
    methods = {
        "Shortest name with every word": {x: shortest_with_every_word(x, catalogue) for x in cases},
        "foodrisk": {name: food.name if food else None for name, food in foods.items()},
    }
    print(f"| {len(cases)} names | {' | '.join(OUTCOMES)} |\n| --- | --- | --- | --- |")
    for method, readings in methods.items():
        counts = Counter(outcome(readings[name], cases[name]) for name in cases)
        print(f"| {method} | {' | '.join(str(counts[each]) for each in OUTCOMES)} |")
    for name, reading in methods["foodrisk"].items():
        if options.misses and outcome(reading, cases[name]) != "right":
            print(f"{name}: {reading or 'no answer'}")


if __name__ == "__main__":
    main()
