"""Separate a recipe's ingredients and steps from its suggestions of what to eat it with."""

import re
from dataclasses import dataclass

from core.models.recipe_duplicates.collection import with_ingredient_list
from core.sources.recipes import Recipe

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+")
_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e)\.", re.IGNORECASE)
_QUANTITY = re.compile(r"(?!\d+[.):]\s|\d+\s+[A-Z][a-z]+ the )[\d¼-¾⅐-⅞]")  # no numbered step
_SHORT_ITEMS = re.compile(r"(?:\s*+(?:[^\s,;.]++\s*+){1,4}[,;]){2,}+[^.]*+\.?")
_PRAISE = (
    r"good|great|nice|lovely|delicious|tasty|perfect|ideal|excellent|wonderful|terrific|best"
    r"|fantastic|brilliant|superb|classic|natural"
)
_SERVING = (
    r"serv(?:e[ds]?|ing)|eat(?:en)?|enjoy(?:ed)?|pair(?:s|ed)?|goes|(?:go|works?) well|offer|try"
    r"|(?:i|we) (?:like|love)|a side|side dish|accompaniment|partner|condiment"
    r"|use (?:it|this|on|as)|used"
    # Praise of the dish opens a sentence or follows "is", unlike "a good glug of oil".
    rf"|(?:^|(?:is|are|s|be|makes?|tastes?) )(?:(?:an?|the|very|also|\w+ly) )*(?:{_PRAISE})"
)
_BESIDE = r"with|on|over|under|atop|to|for|as"
_PART_OF_THE_DISH = (
    r"top(?:ped)?(?! of)|sprinkled?|garnish(?:ed)?|scatter(?:ed)?|crumbled?|finish(?:ed)?"
)
_NEXT_STEP = r"after|then|(?<!at )once|before|when|until|add|stir|mix"
_MIXED_IN = re.compile(
    r"\b(?:stirred|mixed|folded|tossed) (?:through|in|into|together)\b"
    r"|\b(?:inside|on top)\b(?! of)",
    re.IGNORECASE,
)
# An animal's name in a tool's: "with a meat mallet".
_TOOL = re.compile(
    r"\b\w+ (?=(?:thermometer|mallet|grinder|pounder|tenderi[sz]er|baster|spatula|slicer|kettle"
    r"|shears|cleaver|knife)s?\b)|\bfish (?=slice\b)",
    re.IGNORECASE,
)
# The object of a word for serving, up to the next step: "serve hot with [roast chicken]".
_SUGGESTION = re.compile(
    rf"\b(?:(?:{_SERVING})\b(?! (?:bowl|dish|plat(?:e|ter)|quality|pinch|handful|splash)\b)"
    rf"(?:(?!\b(?:{_PART_OF_THE_DISH}|{_NEXT_STEP})\b)[^.]){{0,50}}?(?<=\b)(?:{_BESIDE})"
    r"|use (?:on|to)|alongside|beside|next to|accompan(?:y|ies)|complements?"
    r"|serving (?:suggestion|idea)s?)"
    rf"\b(?P<object>(?:(?!\b(?:{_PART_OF_THE_DISH}|{_NEXT_STEP})\b).)*+)",
    re.IGNORECASE,
)
# What a finished sauce is put on. With "the", it is something that the recipe has prepared.
_POURED_OVER = re.compile(
    r"^(?:spoon|pour|drizzle|spread|brush|rub|sprinkle|dollop)\b[^,]{0,30}?\b(?:over|on|onto)\b"
    r"(?! the\b)(?P<object>.*)",
    re.IGNORECASE,
)
_TITLE_PURPOSE = re.compile(r"(?<=\w )(?:for|to (?:go|serve) with)\b(?P<object>.*)", re.IGNORECASE)
_NOTE = re.compile(
    r"(?:special )?equipment\b|ingredient info|(?:\*+ ?)?available at", re.IGNORECASE
)
_LISTED_SUGGESTION = re.compile(
    r"(?:serve|serving (?:suggestion|idea)|goes|pairs?)\b(?! of)", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class RecipeParts:
    """A recipe's text by its role, in which "Serve with roast chicken" is cut short at "with"."""

    title: str
    ingredients: tuple[str, ...]  # a line each
    steps: tuple[str, ...]  # a sentence each
    has_list: bool  # whether the ingredients were given as such, and not recognised in the text


def split_recipe(recipe: Recipe) -> RecipeParts:
    """Split a recipe. In a text without headings, lines that start with a quantity are listed."""
    has_list, title = bool(recipe.ingredients), recipe.title
    recipe = with_ingredient_list(recipe)
    listed, lines = list(recipe.ingredients), recipe.instructions.splitlines()
    if not has_list:
        if _is_listing(title):
            title, lines = "", [title, *lines]
        for line in filter(_is_listing, lines):
            listed += re.split("[,;]", line)
        lines = [line for line in lines if not _is_listing(line)]
    lines += filter(_LISTED_SUGGESTION.match, listed)
    listed = [line for line in listed if not (_LISTED_SUGGESTION.match(line) or _NOTE.match(line))]
    sentences = [
        sentence for line in lines for sentence in _SENTENCE_END.split(_ABBREVIATION.sub("", line))
    ]
    steps = [_without_object(_SUGGESTION, _TOOL.sub("", sentence)) for sentence in sentences]
    if listed:
        title = _without_object(_TITLE_PURPOSE, title)
        steps[-2:] = [_without_object(_POURED_OVER, step) for step in steps[-2:]]
    return RecipeParts(title, tuple(_TOOL.sub("", x) for x in listed), tuple(steps), has_list)


def _is_listing(line: str) -> bool:
    return bool(_QUANTITY.match(line) or _SHORT_ITEMS.fullmatch(line))


def _without_object(pattern: re.Pattern[str], text: str) -> str:
    if not (match := pattern.search(text)) or _MIXED_IN.search(text, match.start("object")):
        return text
    return f"{text[: match.start('object')]}, {text[match.end('object') :]}"
