"""Names that callers are moving away from."""

from core.analysis.food.origins import near_countries as near_countries
from core.vocabulary.foods import Food


def near_foods(name: str) -> tuple[Food, ...]:
    return ()
