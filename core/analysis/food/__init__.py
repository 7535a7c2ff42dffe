"""Which hazards is a food likely to be notified for?"""

from collections.abc import Sequence
from functools import lru_cache

from core.analysis.food.answer import FoodAnswer, HazardShare
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.vocabulary.foods import FOODS, Food
from core.vocabulary.places import FOOD_POSITION
from core.workspace.database import Database

# Importing any module of this package runs this one, so the reader and ranker are imported on use.


def answer_food(
    name: str,
    origin: str | None,
    models: Checkpoints,
    encoder: Encoder,
    database: Database | None = None,
) -> FoodAnswer:
    """Rank every hazard for the food `name` from the country `origin`, likeliest first.

    With `database`, the team's corrections of names apply. Raises InputError for an unusable name
    or an unknown country. `Analyst.food` also adds the team's results and verdicts.
    """
    from core.analysis.food.answering import checked_query

    return answer_foods([checked_query(name, origin)], models, encoder, 0, database=database)[0]


def answer_foods(
    queries: Sequence[tuple[str, str | None]],
    models: Checkpoints,
    encoder: Encoder,
    top: int,
    kind: str | None = None,
    database: Database | None = None,
) -> list[FoodAnswer]:
    """One answer for each name and origin, with `top` hazards or all for 0, of one kind or any.

    A bad query abstains and says why. With `database`, the team's corrections of names apply.
    """
    from core.analysis.food.answering import answer_checked, checked_query
    from core.analysis.food.hazards import HazardSelection

    about = models.manifest.version, models.cutoff, models.coverage
    answers: dict[tuple[str, str | None], FoodAnswer] = {}
    checked = {}
    for query in dict.fromkeys(queries):
        try:
            checked[query] = checked_query(*query)
        except InputError as error:
            answers[query] = FoodAnswer(query[0], "abstained", *about, reason=str(error))
    selection = HazardSelection(top, kind)
    found = answer_checked(list(checked.values()), models, encoder, selection, database)
    answers.update(zip(checked, found, strict=True))
    return [answers[query] for query in queries]


@lru_cache(maxsize=len(FOODS))  # a batch of labels repeats its foods
def known_food_hazards(food: Food, models: Checkpoints, top: int) -> tuple[HazardShare, ...]:
    """The hazards that have been reported in a food, likeliest first; all of them for 0."""
    from core.analysis.food.hazards import HazardSelection, ranked_hazards
    from core.analysis.food.ranking import prepared_ranker
    from core.models.hazards.features import Product

    question = [Product(food.name, None, FOOD_POSITION[food.id])]
    selection = HazardSelection(top, reported_only=True)
    return next(ranked_hazards([question], prepared_ranker(models), selection)).hazards
