"""Questions whose answers are thrown away: asking them loads each model and builds its indexes.

Add one for any model whose first use takes over 0.1 s. They may read the workspace, but not write.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module

import altair as alt

from core.analysis.analyst import Analyst
from core.analysis.limits.book import LimitBook
from core.analysis.limits.questions import foods_limited, regulated_in
from core.analysis.map.regions import map_regions
from core.analysis.meals.whole_foods import whole_food_substitutes
from core.analysis.monitoring.book import SurveyBook
from core.analysis.nutrition.dishes import score_dish
from core.analysis.observations.outlook import outlook
from core.analysis.recipes.classes import classify_recipe
from core.analysis.recipes.duplicates import compare_recipes
from core.analysis.reviews.queue import leading_candidates
from core.analysis.screening import screen
from core.models.atlas.model import LAYOUTS
from core.sources.materials import read_materials
from core.sources.recipes import recipe_of_text
from core.vocabulary.query import Query

_DYE = Query("new dye", "A red dye that was found in chilli powder.")
_RECIPE = "Soup\nIngredients\n200 g red lentils\n1 onion\nMethod\nSimmer for 20 minutes and blend."


def sample_questions(analyst: Analyst) -> list[Callable[[], object]]:
    """Return the questions, those of the commonest clicks first."""
    models, encoder, database = analyst.models, analyst.encoder, analyst.database
    recipe = recipe_of_text(_RECIPE)

    def limits() -> object:
        reading = analyst.food("rice").read_as
        return reading and regulated_in(LimitBook(models, database), reading, (), "EU")

    def plan() -> object:
        materials = read_materials("Material, Origin\nCumin, India", "sample")
        return screen("Sample", materials, models, encoder, database)

    return [
        partial(analyst.substance, _DYE),
        partial(analyst.food, "rice", "Italy"),
        partial(analyst.food, "frozen cod fillets"),
        partial(analyst.food, "dried aprikots 5kg"),
        partial(analyst.label, "Wheat flour, water, yeast, salt"),
        partial(analyst.substitutes, "butter"),
        lambda: outlook(analyst.substance(_DYE), "food", models),
        limits,
        partial(foods_limited, LimitBook(models, database), "aflatoxin B1"),
        lambda: SurveyBook(models).rates(analyst.food("rice").read_as, None, None),
        lambda: alt.layer(alt.Chart("rows").mark_bar().encode(x="share:Q")).to_dict(),
        partial(score_dish, "Green salad", models, encoder),
        partial(whole_food_substitutes, "flour", analyst.shipped, encoder),
        partial(classify_recipe, analyst.shipped, recipe),
        partial(compare_recipes, recipe, recipe, analyst.shipped),
        plan,
        partial(import_module, "alembic.command"),  # the first entry creates the workspace
        *(partial(map_regions, models, layout) for layout in LAYOUTS),
        partial(leading_candidates, models, encoder),
    ]
