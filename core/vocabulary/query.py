"""What a user says about a substance: a name, a description or both."""

import re
from dataclasses import dataclass
from functools import lru_cache

from core.errors import InputError

MAX_NAME = 300
MAX_TEXT = 500_000  # several times the longest Wikipedia article on a substance
OPENING_WORDS = 90  # about what fits the encoder

_BINARY = re.compile(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]")
_HTML = re.compile(
    r"<(?:!doctype|/?(?:html|head|body|div|span|p|a|b|i|br|img|svg|script|style|iframe|table|h\d))"
    r"(?:[\s/][^<>]{0,500})?>",
    re.IGNORECASE,
)
# A letter in brackets is no citation inside a word: benzo[a]pyrene.
_CITATION = re.compile(r"\[(?:\d{1,3}|[a-z](?!\]\w)|note \d+|edit|[a-z ]{1,30}(?:needed|\?))\]")
_SIGNPOST = re.compile(
    r"(?:for .{1,120}, see |not to be confused|this article |this page |from wikipedia|"
    r"please help|find sources|.{1,60} redirects here)",
    re.IGNORECASE,
)
_PROSE_WORDS = 7
_OPENING_CHARACTERS = 2000


@dataclass(frozen=True, slots=True)
class Query:
    name: str = ""
    text: str = ""

    @classmethod
    def checked(cls, name: str = "", text: str = "") -> "Query":
        """Tidy what a user typed, or refuse it."""
        query = cls(" ".join(plain(name, "name", MAX_NAME).split()), plain(text, "text", MAX_TEXT))
        if not query.parts:
            raise InputError("Give a substance's name, or a description of it.")
        return query

    @property
    def parts(self) -> tuple[str, ...]:
        """What the encoder reads: the name, the opening of the text, or both."""
        return tuple(filter(None, [self.name, opening(self.text)]))

    @property
    def title(self) -> str:
        return self.name or " ".join(self.parts[0].split()[:6])[:60] + "…"


def plain(text: str, what: str, limit: int) -> str:
    """Refuse anything that is not plain text of a sensible length."""
    if len(text) > limit:
        raise InputError(f"The {what} has {len(text):,} characters, and the limit is {limit:,}.")
    if _BINARY.search(text):
        raise InputError(f"The {what} is binary data, not readable text.")
    if _HTML.search(text):
        raise InputError(f"The {what} is HTML: copy the words from the page, not its source.")
    return text.strip()


@lru_cache(maxsize=128)
def opening(text: str) -> str:
    """The first words of the prose, without citation marks or the menus copied in above it.

    An article defines its subject first, and the rest would only dilute that.
    """
    lines = list(filter(None, map(str.strip, _CITATION.sub("", text).splitlines())))
    start = next((number for number, line in enumerate(lines) if _is_prose(line)), 0)
    if start == 1:  # one short line above the prose is its title, or its first sentence
        start = int(bool(_SIGNPOST.match(lines[0])))
    words = " ".join(lines[start:])[:_OPENING_CHARACTERS].split()
    return " ".join(words[:OPENING_WORDS])


def _is_prose(line: str) -> bool:
    words = [word for word in line.split(maxsplit=40)[:40] if word.isalpha()]
    lower_case = sum(word.islower() for word in words)
    return len(words) >= _PROSE_WORDS and 2 * lower_case > len(words) and not _SIGNPOST.match(line)
