"""Measure the answer that a user sees, after the gate and the check for animal ingredients."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from core.models.common.metrics import mean_score
from core.models.common.results import ResultRow, ResultTable, Role
from core.models.gate.evaluate import ABSTENTION_TEXTS
from core.models.recipe_classes.animal_ingredients import find_animal_ingredients
from core.models.recipe_classes.recipe_fit import LabelledRecipes
from core.models.recipe_classes.recipe_words import stems
from core.models.recipe_classes.train import MEAT_TAGS
from core.models.recipe_classes.verdict import RecipeJudge
from core.sources.recipes import Recipe, recipe_of_text
from core.sources.recipes.tagged import TaggedRecipe
from core.vocabulary.names import read_rows

_OFF_TOPIC = ABSTENTION_TEXTS / "off_topic_paragraphs.txt"
_HARD_CASES = Path(__file__).with_name("hard_cases.txt")
_FISH_TAGS = ("fish", "seafood", "shellfish")
_BASE = ("1 onion", "2 carrots", "1 tsp cumin", "2 tbsp olive oil")

Rule = Callable[[Recipe], bool]
Groups = Mapping[str, tuple[Sequence[Recipe], bool]]  # by column: recipes, and the right answer


def answer_tables(
    judge: RecipeJudge,
    tagged: Sequence[TaggedRecipe],
    recipes: Sequence[Recipe],
    data: LabelledRecipes,
) -> list[ResultTable]:
    """Score the test recipes, fish recipes, held-out hard cases and texts that are no recipe."""
    test, used = data.split.test, {recipe.row for recipe in recipes}
    vegetarian, meat = ([recipes[at] for at in test[data.labels[test] == side]] for side in (0, 1))
    fish = [each.recipe for each in tagged if not each.tags.isdisjoint(_FISH_TAGS)]
    fish = [recipe for recipe in fish if recipe.row not in used]
    groups = {
        "Fish recipes not called vegetarian": (fish, False),
        "Meat recipes not called vegetarian": (meat, False),
        "Vegetarian recipes called vegetarian": (vegetarian, True),
    }
    note = (
        f"The test recipes, and {len(fish):,} tagged as fish or seafood that are in no split. An "
        "uncertain answer does not call a recipe vegetarian. Some recipes that the sites tag "
        "vegetarian hold chicken stock or Worcestershire sauce, and count as wrong. The table of "
        "names counts only training recipes, and the rules that read a line were chosen on "
        "validation recipes."
    )
    return [
        ResultTable("Wrongly vegetarian", _vegetarian_rows(judge, groups), note),
        *_hard_cases(judge),
        _abstention(judge, vegetarian + meat),
    ]


def _row(name: str, role: Role, rule: Rule, groups: Groups) -> ResultRow:
    scores = {
        column: mean_score(np.array([rule(each) == right for each in recipes]))
        for column, (recipes, right) in groups.items()
    }
    return ResultRow(name, role, scores)


def _names_none(words: Sequence[str]) -> Rule:
    wanted = set(stems(" ".join(words)))
    return lambda recipe: wanted.isdisjoint(stems(recipe.text))


def _vegetarian_rows(judge: RecipeJudge, groups: Groups) -> list[ResultRow]:
    def by_classifier(recipe: Recipe) -> bool:
        return not judge.shipped.logits(stems(recipe.text)).argmax()

    def by_names(recipe: Recipe) -> bool:
        return not any(map(judge.names.is_animal, stems(recipe.text)))

    def by_everything(recipe: Recipe) -> bool:
        return judge.judge(recipe).label == "vegetarian"

    by_tags = _names_none(MEAT_TAGS + _FISH_TAGS)
    return [
        _row("Keyword rule: the meat and fish tags", "baseline", by_tags, groups),
        _row("Keyword rule: every common name of an animal", "baseline", by_names, groups),
        _row("The classifier alone", "baseline", by_classifier, groups),
        _row("The classifier and the ingredients' origins", "ours", by_everything, groups),
    ]


def _held_out_cases() -> Iterator[tuple[str, Recipe]]:
    """Yield each case's diet and recipe. A lone ingredient is put into a plain vegan recipe."""
    for diet, _, *cases in read_rows(_HARD_CASES):
        for case in cases[1::2]:
            if "::" in case:
                title, listed, method = (part.strip() for part in case.split("::"))
                yield diet, Recipe(title, tuple(listed.split("; ")), method)
            elif case.endswith("."):
                yield diet, recipe_of_text(case)
            else:
                yield diet, Recipe("Supper", (case, *_BASE), "Cook everything until tender.")


def _hard_cases(judge: RecipeJudge) -> list[ResultTable]:
    cases = list(_held_out_cases())
    animal, dairy, plant = (
        [recipe for own, recipe in cases if own == diet] for diet in ("animal", "dairy", "plant")
    )
    groups = {
        "Meat or fish not called vegetarian": (animal, False),
        "Vegetarian called vegetarian": (dairy + plant, True),
    }
    note = (
        f"{len(animal)} cases with a rare, hidden or misspelt animal, and {len(dairy + plant)} "
        "vegetarian ones with an imitation, a rare plant or a serving suggestion. The same "
        "language model wrote and labelled the cases and then wrote the rules, which flatters the "
        "rules. This half of the cases was held out from that work, and has been scored twice."
    )

    def passes(recipe: Recipe) -> bool:
        findings = find_animal_ingredients(judge.names, recipe, vegan=True)
        return not (findings.found or findings.unknown)

    vegan = {"Eggs, dairy or honey stopped": (dairy, False), "Vegan passed": (plant, True)}
    keywords = _names_none((*MEAT_TAGS, *_FISH_TAGS, "egg milk butter cream cheese yoghurt honey"))
    rows = [
        _row("Keyword rule: the tags, and seven dairy words", "baseline", keywords, vegan),
        _row("The ingredients' origins", "ours", passes, vegan),
    ]
    vegan_note = f"The vegetarian hard cases, of which {len(plant)} are vegan."
    return [
        ResultTable("Hard cases (model-labelled)", _vegetarian_rows(judge, groups), note),
        ResultTable("The check of a user's vegan class (model-labelled)", rows, vegan_note),
    ]


def _abstention(judge: RecipeJudge, recipes: Sequence[Recipe]) -> ResultTable:
    others = [recipe_of_text(" | ".join(cells)) for cells in read_rows(_OFF_TOPIC)]
    groups = {"Other texts refused": (others, True), "Recipes answered": (recipes, False)}

    def is_short(recipe: Recipe) -> bool:
        return len(stems(recipe.text)) < 30

    def is_refused(recipe: Recipe) -> bool:
        return judge.judge(recipe).status == "abstained"

    rows = [
        _row("Refuse a text of under 30 words", "baseline", is_short, groups),
        _row("Kitchen words and foods", "ours", is_refused, groups),
    ]
    note = f"{len(others)} model-written paragraphs on other subjects, and the test recipes."
    return ResultTable("Is it a recipe?", rows, note)
