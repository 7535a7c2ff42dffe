"""Split a name into tokens: singular words without accents, numbers and E numbers."""

import re
from dataclasses import dataclass
from functools import lru_cache

from core.vocabulary.tables import singular, words

NUMBER = "0"  # stands for any run of numbers
MAX_TOKENS = 28  # a long description names its product first
# Punctuation before a token, by its effect: a list, a translation, a gloss, a full stop, a join.
SEPARATORS = (",", "/|\u2013\u2014", "([", ")]", ".;:*", "-")
# Names match with or without these words.
STOP_WORDS = frozenset(
    {"of", "and", "s", "de", "d", "di", "du", "des", "del", "della", "la", "le", "l", "van"}
)

_TOKEN = re.compile(
    r"\b(?:e|ins)[ -]?(?P<additive>\d{3,4}[a-h]?)(?:i{1,3}|iv|vi{0,3})?\b"
    r"|(?P<number>\d+(?:[.,/x-]\d+)*%?)|[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*|[&+]"
)
_STATEMENT_OPENERS = frozenset({"ingredient", "contain", "zutaten"})  # the name ends here
_NET_WEIGHT = re.compile(r"(?<=.{12})\bnet\.? ?w(?:t|eight)\b", re.IGNORECASE)  # and here
_SAME_WORD = {"thé": "thee", "+": "and"}  # without its accent, French tea is an English article


@dataclass(frozen=True, slots=True)
class Token:
    word: str
    before: str  # the punctuation between it and the previous token


def tokenise(text: str) -> list[Token]:
    text = (
        _NET_WEIGHT.split(text, maxsplit=1)[0].casefold().replace(" - ", " / ").replace("œ", "oe")
    )
    tokens: list[Token] = []
    end = 0
    for match in _TOKEN.finditer(text):
        if match["additive"]:
            word = f"e{match['additive']}"
        else:
            word = NUMBER if match["number"] else _stem(match[0])
        if tokens and word in _STATEMENT_OPENERS:
            break
        if word and not (word == NUMBER and tokens and tokens[-1].word == NUMBER):
            tokens.append(Token(word, text[end : match.start()].strip()))
        end = match.end()
        if len(tokens) == MAX_TOKENS:
            break
    return tokens


def key_words(name: str) -> tuple[str, ...]:
    """The words by which the lexicon holds a name."""
    return tuple(token.word for token in tokenise(name) if token.word not in STOP_WORDS)


@lru_cache(maxsize=2**16)
def _stem(word: str) -> str:
    return singular("".join(words(_SAME_WORD.get(word, word))))
