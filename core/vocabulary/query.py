"""A user's query about a substance, and checks on the text that users enter."""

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
    r"except where otherwise|please help|find sources|.{1,60} redirects here)",
    re.IGNORECASE,
)
_DEFINITION = re.compile(r"[^\t]{1,300}? (?:is|are|was|were|refers to) (?:an?|the|any|one|\w+s\b)")
_PARAGRAPH_WORDS = 30
_OPENING_CHARACTERS = 2000


@dataclass(frozen=True, slots=True)
class Query:
    """A substance to ask about: its `name`, a description in `text`, or both."""

    name: str = ""
    text: str = ""

    @classmethod
    def checked(cls, name: str = "", text: str = "") -> "Query":
        """Make a query with tidied white space. Raises InputError if it is empty or unusable."""
        query = cls(" ".join(plain(name, "name", MAX_NAME).split()), plain(text, "text", MAX_TEXT))
        if not query.parts:
            raise InputError("Give a substance's name, or a description of it.")
        return query

    @property
    def parts(self) -> tuple[str, ...]:
        """The texts to encode: the name, the opening of the description, or both."""
        return tuple(filter(None, [self.name, opening(self.text)]))

    @property
    def title(self) -> str:
        """The name or, without one, the first words of the description."""
        return self.name or " ".join(self.parts[0].split()[:6])[:60] + "…"


def plain(text: str, what: str, limit: int) -> str:
    """Return `text` stripped, or raise InputError if it is binary, HTML or too long.

    `limit` is in characters. `what` names the field in the message, such as "reason".
    """
    if len(text) > limit:
        raise InputError(f"The {what} has {len(text):,} characters, and the limit is {limit:,}.")
    if _BINARY.search(text):
        raise InputError(f"The {what} is binary data, not readable text.")
    if _HTML.search(text):
        raise InputError(f"The {what} is HTML: copy the words from the page, not its source.")
    return text.strip()


@lru_cache(maxsize=128)
def opening(text: str) -> str:
    """Return the first `OPENING_WORDS` words of a description, without citation marks or menus.

    An article defines its subject first, and the rest would only dilute the embedding.
    """
    lines = list(filter(None, map(str.strip, _CITATION.sub("", text).splitlines())))
    words = " ".join(lines[_start_of_prose(lines) :])[:_OPENING_CHARACTERS].split()
    return " ".join(words[:OPENING_WORDS])


def _start_of_prose(lines: list[str]) -> int:
    """Return the index of the line that defines a pasted page's subject, or else 0."""
    if sum(len(line.split()) for line in lines) <= OPENING_WORDS:
        return 0
    for number, line in enumerate(lines):
        # Menus and infoboxes come before the sentence that says what the subject is.
        if _DEFINITION.match(line) and not _SIGNPOST.match(line):
            return number
        if _is_paragraph(line):
            break
    return 0


def _is_paragraph(line: str) -> bool:
    return len(line.split()) >= _PARAGRAPH_WORDS and not _SIGNPOST.match(line)
