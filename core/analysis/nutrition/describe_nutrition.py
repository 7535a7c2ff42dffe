"""What the Nutrition page and `foodrisk nutrition` say."""

from core.analysis.nutrition.dishes import Dish, Explanation
from core.analysis.nutrition.menus import MenuAnswer
from core.wording import counted, percent

MEANING = (
    "The score (RRR-macro) is protein and fibre, divided by energy, sugars, saturated fat, "
    "cholesterol and sodium, each as a share of its US daily value. Higher is better, and a day's "
    "food that meets every daily value scores 0.40."
)
CAUTION = (
    "A name says nothing of the recipe or the portion, so a prediction is for a typical US version "
    "and is no dietary advice. The score means little for drinks with almost no energy."
)
MEDIAN = "A restaurant's score (RND) is the median of its items, drinks and sides included."
AREA_MEAN = "An area's score is the mean of its outlets' scores."


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def span(interval: tuple[float, float] | None) -> str:
    return f"{interval[0]:.2f} to {interval[1]:.2f}" if interval else ""


def headline(dish: Dish) -> str:
    """Return the sentence that states a dish's score. The dish must have one."""
    name, score = dish.item.name, number(dish.rrr_macro)
    rank = f"higher than about {percent(dish.above)} of" if dish.above else "among the lowest of"
    if dish.status == "computed":
        return f"“{name}” scores {score}, computed from its nutrients: {rank} everyday foods."
    return (
        f"“{name}” is predicted to score {score}, {rank} everyday foods. "
        f"The true score is likely to be from {span(dish.interval)}."
    )


def with_micronutrients(dish: Dish) -> str:
    if dish.rrr is None:
        return ""
    opening = "With vitamins A and C, calcium and iron counted too (RRR), it"
    if dish.status == "computed":
        return f"{opening} scores {number(dish.rrr)}."
    return f"{opening} is predicted to score {number(dish.rrr)} ({span(dish.rrr_interval)})."


def make_up(explanation: Explanation) -> str:
    return (
        f"{explanation.restricted[0].name.capitalize()} is predicted to count most against it, and "
        f"{explanation.recommended[0].name} most for it."
    )


def menu_headline(answer: MenuAnswer) -> str:
    scored = [each for each in answer.restaurants if each.rnd is not None]
    if not scored:
        return "No item could be scored."
    best, worst = (f"{number(each.rnd)} ({each.basis.lower()})" for each in (scored[0], scored[-1]))
    if len(scored) == 1:
        return f"The median item scores {best}."
    return (
        f"Of {len(scored):,} restaurants, {scored[0].name} scores highest, at {best}, and "
        f"{scored[-1].name} lowest, at {worst}."
    )


def menu_counts(answer: MenuAnswer) -> str:
    computed = sum(each.computed for each in answer.restaurants)
    predicted = sum(each.predicted for each in answer.restaurants)
    unscored = len(answer.dishes) - computed - predicted
    return (
        f"{counted(len(answer.dishes), 'item')}: {predicted:,} predicted from the name, "
        f"{computed:,} computed from nutrients, {unscored:,} without a score."
    )
