"""Draw random joins of a food, a substance and a limit, and print each beside its source row.

    python -m benchmarks.limit_joins --data DIR [--seed N]

The figure and the row are compared here. Whether the row covers the food is left to the reader.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

from core import paths
from core.analysis.limits.answer import FoodItem
from core.analysis.limits.book import LimitBook
from core.analysis.limits.describe_limits import holds
from core.models.checkpoints import Checkpoints
from core.models.limits.analytes import analyte_of
from core.models.limits.limit import Limit, Market
from core.models.limits.model import LegalLimits
from core.models.limits.train.tables import corrected
from core.sources.limits.published import Row
from core.vocabulary.foods import FOODS, is_specific

# How many joins are drawn from each table, and how its limits' `law` begins.
DRAWS = {
    "contaminants": (55, "Regulation (EU) 2023/915"),
    "pesticides": (15, "Regulation (EC) No 396/2005"),
    "veterinary": (10, "Regulation (EU) No 37/2010"),
    "criteria": (10, "Regulation (EC) No 2073/2005"),
    "us-contaminants": (7, "FDA"),
    "us-pesticides": (3, "EPA"),
}
_LEVELS = ("max_level", "later_level", "MRL", "mrl_ug_per_kg", "limit_m", "limit_M_upper")


def draw(table: str, models: Checkpoints, rng: random.Random) -> Iterator[tuple[str, str, Limit]]:
    """Endless joins of a food's name, a substance and a limit.

    Half of the foods tried are foodrisk's own, and half are any FoodEx2 term. Limits that hold for
    nearly all foods or only for the raw commodity would crowd out the others, and are passed over.
    """
    law, book = models.model(LegalLimits.load), LimitBook(models)
    texts = [x.limit.substance for x in law.provisions if x.limit.law.startswith(DRAWS[table][1])]
    names = sorted({analyte_of(each).names[0] for each in texts or law.definitions} - {"Melamine"})
    foods, terms = list(filter(is_specific, FOODS)), sorted(law.term_positions)
    market: Market = "US" if table.startswith("us") else "EU"
    while True:
        food, term, substance = rng.choice(foods), rng.choice(terms), rng.choice(names)
        name, item = rng.choice(
            [
                (food.name, FoodItem(food.id)),
                (f"{law.term(term).name} [{term}]", FoodItem(term=term)),
            ]
        )
        limits = [
            each
            for each in book.limits(substance, item, market).limits
            if each.law.startswith(DRAWS[table][1])
            and each.fit != "raw commodity"
            and not each.special_use
            and not each.applies_to.startswith(("All foods", "Foods", "Food of animal"))
        ]
        if limits:
            yield name, substance, rng.choice(limits)


def has_source(limit: Limit, rows: list[Row]) -> bool:
    """Whether a row of the source has the limit's substance, its point or food, and its figure."""
    place = limit.point.split()[-1]
    for row in rows:
        cells = set(row.values())
        if {place, limit.applies_to} & cells or limit.applies_to == (
            f"{row.get('species')}: {row.get('tissue', '').lower()}"
        ):
            measured = ", ".join(filter(None, (row.get("contaminant"), row.get("measured_as"))))
            levels = [row.get(key, "") for key in (*_LEVELS, "Level", "EPA_TV")]
            named = limit.substance in (*cells, measured) or "methyl mercury" in levels[-2]
            if named and any(_figure(each) == limit.value for each in levels if each):
                return True
    return False


def _figure(level: str) -> float | None:
    number = level.split()[0].rstrip("*%")
    return float(number) if number[0].isdigit() else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    models, rng, wrong = Checkpoints(paths.checkpoints()), random.Random(options.seed), 0
    for table, (count, _) in DRAWS.items():
        rows, joins = corrected(options.data, table), draw(table, models, rng)
        for _ in range(count):
            food, substance, limit = next(joins)
            mark = "" if has_source(limit, rows) else "NOT IN THE SOURCE: "
            wrong += bool(mark)
            print(f"{mark}{substance} in {food}: {limit.level} {holds(limit)}")
            print(f"    {limit.point}: {limit.substance}. {limit.applies_to}")
    print(f"{wrong} figures have no matching row in their source.")


if __name__ == "__main__":
    main()
