"""Find the foods that a description names, and whether it denies that the substance is in them."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.models.food_reader.mentions import made_from
from core.models.food_reader.tokens import STOP_WORDS, key_words
from core.models.text_foods.food_phrases import FoodPhrases
from core.vocabulary.countries import countries
from core.vocabulary.food_forms import forms_named
from core.vocabulary.foods import FOOD_BY_ID

LONGEST_PHRASE = 4  # words
PLAIN_SENSE = 2.2  # of words that nearly always mean the food, unlike "salt" and "liver"
SHORT_TEXT = 45  # words; in so few, a food is seldom named in passing

_WORD = re.compile(r"[^\W\d_]+")
_CLAUSE_END = re.compile(r"[.;:!?)]|\b(?:but|however|although|though|whereas|while|only)\b", re.I)
_OCCURS = (
    r"(?:found|present|detect|occur|form|report|seen|grow|accumulat|affect|contaminat|associat"
    r"|link|produc|made|appear|use|appl|pass|come|enter|reach|known|evidence|trace|residue)\w*"
)
_NOT = r"(?:\b(?:not|never|no|neither|nor|cannot|rarely|seldom)|n['\u2019]t)"
# What denies the foods after it, to the end of the clause. "Not permitted in spices" and "not
# destroyed by cooking rice" deny nothing.
_DENIES_CLAUSE = re.compile(
    rf"{_NOT}(?: (?:be|been|yet|ever|longer|to|(?!only)\w+ly))* (?:{_OCCURS}|in|on|from)\b"
    r"|\b(?:absent|undetectable|undetected)\b",
    re.I,
)
# What denies only the list of foods that comes next.
_DENIES_LIST = re.compile(
    r"\b(?:unlike|except(?: for)?|excluding|(?:rather|other) than|instead of|apart from"
    r"|in contrast to|as opposed to)\b[^,]*$"
    rf"|(?:{_NOT}|\bwithout) (?:(?:to|the|an?|any) )?$",
    re.I,
)
_DENIED_AFTERWARDS = re.compile(
    rf"[- ]free\b| (?:is|are|was|were|do|does|did|has|have) ?{_NOT}(?: been| \w+ly)? "
    r"(?:affected|contaminated|contain|accumulate|implicated)| (?:is|are|was|were) unaffected",
    re.I,
)
# What stands between two items of one list: a comma or a conjunction, and perhaps an adjective.
_LIST_GAP = re.compile(r"(?: \w+)?(?:,? (?:and|n?or) (?:\w+ ){0,2}|, (?:\w+ )?| ?/ ?)| ", re.I)
_PLACED = re.compile(
    r"\b(?:in|into|on|onto|from|added to|applied to|reach\w*|contaminat\w+|infect\w*|eat\w*"
    r"|consum\w+|such as|including)\b(?: [\w'-]+){0,4} $",
    re.I,
)
# What a noun follows, so that "an orange dye", "is sweet" and "to cut" state nothing.
_BEFORE_NOUN = re.compile(
    r"(?:^ ?|\b(?:of|for|by|with|that|which|when|where|and|affects?) )"
    r"(?:the |some )?(?:(?!(?:an?|is|are|to) )\w+ )?$",
    re.I,
)
# What compares the substance with a food, or files it with one: "smells of bitter almonds".
_COMPARED = re.compile(
    r"\b(?:like|resembl\w+|similar to|reminiscent|smell\w*|odou?r|aroma|scent|taste\w*|flavou?r"
    r"|colou?r of|shape\w*|size of|named?|related to|than)\b(?: [\w'-]+){0,3} $",
    re.I,
)
_COMPARED_AFTER = re.compile(r" (?:smell|odou?r|aroma|scent|taste|flavou?r|colou?r|family)")
_SOLVENT = re.compile(r"(?:soluble|dissolv\w+|miscible) (?:in|with) (?:\w+,? ){0,3}$", re.I)
_BREAK = re.compile(r"[^\w\s'\u2019-]| and ")  # what no phrase contains
_ADJECTIVE = re.compile(r"-(?!free|based|derived|containing)[a-z]")  # "water-soluble", "grape-like"

_Span = tuple[int, int, str, tuple[str, ...]]  # start, end, the phrase's key and its foods


@dataclass(frozen=True, slots=True)
class FoodMention:
    """A phrase of a text that names one food or a group of them."""

    start: int  # the phrase is text[start:end]
    end: int
    words: str
    foods: tuple[str, ...]  # ids
    denied: bool  # the text says that the substance is not in it
    placed: bool  # it follows a word such as "in" or "on", or is listed with one that does
    stated: bool  # the text seems to say that the substance is in it
    food_sense: float  # see `FoodPhrases.food_sense`


def find_mentions(text: str, phrases: FoodPhrases) -> tuple[FoodMention, ...]:
    """Return the foods that an English text names, in order. The longest phrase wins.

    A food that the substance is only compared with, or dissolves in, is left out.
    """
    spans = list(_spans(text, phrases))
    if not spans:
        return ()
    clause_starts = [0, *(match.end() for match in _CLAUSE_END.finditer(text))]
    is_short, mentions = len(text.split()) <= SHORT_TEXT, []
    for group in _lists(text, spans):
        first, last = group[0][0], group[-1][1]
        before = text[clause_starts[bisect_right(clause_starts, first) - 1] : first]
        denied = bool(
            _DENIES_CLAUSE.search(before)
            or _DENIES_LIST.search(before)
            or _DENIED_AFTERWARDS.match(text, last)
        )
        placed = bool(_PLACED.search(before))
        compared = (_COMPARED.search(before) and not placed) or _COMPARED_AFTER.match(text, last)
        if (compared or _SOLVENT.search(before)) and not denied:
            continue
        is_noun = is_short and bool(_BEFORE_NOUN.search(before))
        for start, end, key, foods in group:
            sense = phrases.food_sense.get(key, PLAIN_SENSE)
            stated = sense >= PLAIN_SENSE and (placed or is_noun) and not denied
            words = text[start:end]
            mentions.append(FoodMention(start, end, words, foods, denied, placed, stated, sense))
    return tuple(mentions)


def _spans(text: str, phrases: FoodPhrases) -> Iterator[_Span]:
    words = [(match, stem) for match in _WORD.finditer(text) if (stem := _stem(match[0]))]
    stems = [stem for _, stem in words]
    free = 0  # the first word that no phrase has taken
    for at, stem in enumerate(stems):
        if at < free or stem not in phrases.first_words:
            continue
        for stop in range(min(at + LONGEST_PHRASE, len(words)), at, -1):
            key, start, end = (
                " ".join(stems[at:stop]),
                words[at][0].start(),
                words[stop - 1][0].end(),
            )
            if key in phrases.foods and not _BREAK.search(text, start, end):
                ids = tuple(filter(FOOD_BY_ID.__contains__, phrases.foods[key].split("|")))
                # A process before the food can make it another one: dried grapes are raisins.
                joined = at > free and text[words[at - 1][0].end() : start] == " "
                if joined and (made := _processed(ids, stems[at - 1])):
                    start, ids = words[at - 1][0].start(), (made,)
                if ids and not (_ADJECTIVE.match(text, end) or _is_country(text, start, end)):
                    yield start, end, key, ids
                free = stop
                break


@lru_cache(maxsize=2**16)
def _stem(word: str) -> str:
    """Return the word as the food reader's lexicon holds it, or "" for one that it skips."""
    return "" if word.casefold() in STOP_WORDS else "".join(key_words(word))


def _is_country(text: str, start: int, end: int) -> bool:
    """Return whether a phrase is a country's name, with its capital, within a sentence."""
    within = text[start].isupper() and text[max(start - 2, 0) : start].strip(" .")
    return bool(within and countries(text[start:end]))


def _processed(ids: Sequence[str], stem: str) -> str | None:
    if len(ids) != 1:
        return None
    food = FOOD_BY_ID[ids[0]]
    made = made_from(food, set(forms_named([stem], food.category)))
    return made.id if made and made.forms else None


def _lists(text: str, spans: Sequence[_Span]) -> list[list[_Span]]:
    """Group the spans that are items of one list, as in "wheat, rye and stored barley"."""
    groups = [[spans[0]]]
    for span in spans[1:]:
        gap = text[groups[-1][-1][1] : span[0]]
        if _LIST_GAP.fullmatch(gap) and not re.search(_NOT + r"\b(?<!nor)|except|unlike", gap):
            groups[-1].append(span)
        else:
            groups.append([span])
    return groups
