"""Parse an ingredient statement into a tree of ingredient names, without a vocabulary.

Where the wording is ambiguous ("corn" in "corn and potato starch"), a mention carries the full
names that it may stand for ("corn starch"), and `parser` looks them up in the vocabulary.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from core.vocabulary.label.label_words import wording
from core.vocabulary.label.phrases import CLASS, HEAD, OIL_CROP, read_phrase, says_nothing
from core.vocabulary.label.sentences import BRACKET, MAX_DEPTH, split_items, split_statement

_SOURCE = re.compile(wording("allergen"))
_FLAVOUR = re.compile(r"(?:artificial|natural) flavou?r(?:ing)?s?")
_GENERAL = re.compile(rf"(?:{wording('general')} )*")
_NUTRIENT = re.compile(wording("nutrient"))
_NUTRIENT_NAME = re.compile(r"vitamin [a-k][- ]?\d{0,2}|[bdk]-?\d{1,2}|iron|zinc")
_OILS = re.compile(r"\b(?:oils?|fats?|shortening)(?: blend| shortening)?$")
_MAINLY_OIL = re.compile(rf"\b{wording('mainly oil')}$")
_MILK_SOURCE = re.compile(rf"\b{wording('milk source')}$")
_CODE = re.compile(r"(?:e|ins)?[ -]?(\d{3,4}[a-z]{0,4})")
_COLOUR = re.compile(r"(red|yellow|blue|green) \d")
_VITAMIN_LETTERS = frozenset("abcdek")
_SHORT = re.compile(r"\d{1,4}[a-z]{0,4}(?: lake)?|[a-k][- ]?\d{0,2}")


@dataclass(frozen=True, slots=True, eq=False)  # Hashed by identity, which makes it a cheap key.
class LabelMention:
    """One name in a statement.

    `guesses` are fuller names to look up before `text`, `percent` is the declared amount from 0 to
    100, and `parts` are the sub-ingredients in brackets after it.
    """

    text: str
    guesses: tuple[str, ...] = ()
    percent: float | None = None
    parts: tuple["LabelMention", ...] = ()


@dataclass(frozen=True, slots=True)
class _Item:
    """The mentions between two separators of a list."""

    mentions: tuple[LabelMention, ...]
    topic: str  # The last name or heading read. It gives the context for a bare "110" or "B6".
    leans: bool  # Some mention is incomplete without the name before it.


def read_mentions(statement: str) -> tuple[list[LabelMention], list[LabelMention]]:
    """Return a statement's ingredients, and its "may contain" traces, each in label order."""
    ingredients, traces = split_statement(statement)
    return _read_list(ingredients, "", 0), _read_list(traces, "", 0)


def _read_list(text: str, topic: str, depth: int) -> list[LabelMention]:
    mentions: list[LabelMention] = []
    among_vitamins = False  # niacin does not end the list in "vitamins C, niacin, E"
    for words, colon in split_items(text):
        among_vitamins = among_vitamins or topic.startswith("vitamin")
        item = _read_item(words.strip(), bool(colon), depth)
        if item.topic.endswith(("oil", "oils")) and mentions:
            _mark_oils(mentions)
        if item.leans:
            for mention in item.mentions:
                lettered = among_vitamins and mention.text in _VITAMIN_LETTERS
                if whole := _complete(mention, "vitamin" if lettered else topic):
                    mentions.append(whole)
                    topic = whole.text
                else:
                    mentions.extend(mention.parts)
        else:
            mentions += item.mentions
            topic = item.topic or topic
    return mentions


def _mark_oils(mentions: list[LabelMention]) -> None:
    """Read the crops before an oil as oils, as in "canola, corn and/or soybean oil".

    The run must start with a crop that is seldom eaten as it is: "corn, canola oil" is popcorn.
    """
    start = len(mentions)
    for index in reversed(range(len(mentions))):
        mention = mentions[index]
        if mention.parts or not OIL_CROP.search(mention.text):
            break
        if _MAINLY_OIL.search(mention.text):
            start = index
    mentions[start:] = [replace(each, guesses=(f"{each.text} oil",)) for each in mentions[start:]]


def _complete(mention: LabelMention, topic: str) -> LabelMention | None:
    """Complete a name from the one before it, `topic`: "yellow 5, 6", "vitamins A and D".

    Returns None if the text names no ingredient.
    """
    text = mention.text
    if _SHORT.fullmatch(text):
        if _CODE.fullmatch(text) and text[0].isdigit():
            if CLASS.fullmatch(topic) or _CODE.fullmatch(topic):
                return replace(mention, text=f"e{text}")
        elif text[0].isdigit() and (colour := _COLOUR.match(topic)):
            return replace(mention, text=f"{colour[1]} {text}")
        elif text[0].isalpha() and (topic.startswith("vitamin") or _NUTRIENT_NAME.fullmatch(text)):
            return replace(mention, text=f"vitamin {text}")
    return None if says_nothing(text) and not mention.guesses else mention


@lru_cache(maxsize=1 << 17)
def _read_item(text: str, colon: bool, depth: int) -> _Item:
    """Read phrases and the brackets between them: "butter (milk) 12%"."""
    pieces = _join_split_name(BRACKET.split(text))
    mentions: list[LabelMention] = []
    topic = ""
    for index, piece in enumerate(pieces):
        if index % 2:
            parent = mentions.pop() if mentions else None
            mentions += _with_bracket(parent, piece[1:].removesuffix(")"), depth)
            continue
        phrase = read_phrase(piece)
        named = [mention for run in phrase.runs for mention in _share_words(run)]
        topic = named[-1].text if named else topic
        if colon and index == len(pieces) - 1 and not phrase.linked:
            heading = phrase.runs[-1] if phrase.runs else ()
            named = named[: len(named) - len(heading)]
        mentions += named
        if phrase.percent is not None and mentions:
            mentions[-1] = replace(mentions[-1], percent=phrase.percent)
    leans = any(_SHORT.fullmatch(each.text) or says_nothing(each.text) for each in mentions)
    return _Item(tuple(mentions), topic, leans)


def _join_split_name(pieces: list[str]) -> list[str]:
    """Move a bracket out of the middle of a name: "vegetable (palm) oil"."""
    if len(pieces) == 3 and pieces[0].strip() and HEAD.fullmatch(pieces[2].strip(" *")):
        return [f"{pieces[0].strip()} {pieces[2].strip()}", pieces[1], ""]
    return pieces


def _share_words(run: Sequence[str]) -> list[LabelMention]:
    """Make mentions of names joined by "and", guessing shared words: "palm and canola oil"."""
    first, last = run[0].split(), run[-1].split()
    head = HEAD.search(run[-1])
    mentions = []
    for index, name in enumerate(run):
        guesses = []
        if head and index < len(run) - 1 and _takes_head(name, head[1]):
            guesses += [" ".join([name, *last[start:]]) for start in range(1, len(last))]
        if index and len(first) > 1:
            if first[1] == "of":
                guesses.append(f"{first[0]} of {name}")
            elif first[-1].endswith("ate") and name.endswith("ate") and " " not in name:
                guesses.append(f"{first[0]} {name}")
        mentions.append(LabelMention(name, tuple(guess for guess in guesses if guess not in run)))
    return mentions


def _takes_head(name: str, head: str) -> bool:
    """Whether `name` can be completed with the head noun `head`, as "palm" can with "oil"."""
    # "Garlic and olive oil" holds no garlic oil, nor "cocoa and skim milk" any cocoa milk.
    if head in ("oil", "fat"):
        return bool(OIL_CROP.search(name))
    return bool(_MILK_SOURCE.search(name)) if head == "milk" else not HEAD.search(name)


def _with_bracket(parent: LabelMention | None, inner: str, depth: int) -> list[LabelMention]:
    """Combine a name with the text `inner` of the bracket after it, and return the mentions."""
    if depth >= MAX_DEPTH:
        inner = inner.replace("(", ",").replace(")", ",")
    parts = _read_list(inner, parent.text if parent else "", depth + 1)
    if parent is None:
        return [part for part in parts if not CLASS.fullmatch(part.text)]
    if not parts:
        percent = read_phrase(inner).percent
        return [parent if percent is None else replace(parent, percent=percent)]
    if all(CLASS.fullmatch(part.text) or _FLAVOUR.fullmatch(part.text) for part in parts):
        return [_as_colour(parent, parts[0].text)]
    if CLASS.fullmatch(parent.text):
        return [_as_colour(part, parent.text) for part in parts]
    parts = _inherit_head(parent.text, parts)
    if all(_SOURCE.fullmatch(part.text) and not part.guesses for part in parts):
        return [parent]
    if len(parts) == 1 and not parts[0].parts:
        (part,) = parts
        if _NUTRIENT_NAME.fullmatch(part.text) and _NUTRIENT.search(parent.text):
            return [replace(part, guesses=(parent.text,), percent=parent.percent)]
        if _NUTRIENT_NAME.fullmatch(parent.text) and _NUTRIENT.search(part.text):
            return [replace(parent, guesses=(f"{parent.text} {part.text}", part.text))]
    return [replace(parent, parts=(*parent.parts, *parts))]


def _as_colour(mention: LabelMention, kind: str) -> LabelMention:
    """Rename "caramel" to "caramel color" if its additive class, `kind`, is a colour."""
    if "colo" in kind and mention.text == "caramel":
        return replace(mention, text="caramel color")
    return mention


def _inherit_head(parent: str, parts: list[LabelMention]) -> list[LabelMention]:
    """Guess that sub-ingredients share their parent's head noun: "vegetable oil (palm)"."""
    if _OILS.search(parent):
        heads = ["oil"]
    elif HEAD.search(parent):
        general = _GENERAL.match(parent)
        words = parent[general.end() if general else 0 :].split()
        if not all(map(HEAD.fullmatch, words)) or words[-1].startswith(("cheese", "chocolate")):
            return parts
        heads = [" ".join(words), words[0]]
    else:
        return parts
    return [
        replace(part, guesses=(*(f"{part.text} {head}" for head in heads), *part.guesses))
        if _takes_head(part.text, heads[0])
        else part
        for part in parts
    ]
