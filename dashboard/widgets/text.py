"""Keep users' text as text, and link names to their pages."""

import re
from urllib.parse import urlencode

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Emoji codes and bare addresses are found after escapes are removed, so a word joiner splits them.
_CODE_OR_ADDRESS = re.compile(r"(?i):(?=\S)|@|www")


def literal(text: str) -> str:
    """Markdown that shows exactly this text."""
    text = _CODE_OR_ADDRESS.sub("\\g<0>\u2060", " ".join(text.split()))
    return _PUNCTUATION.sub(r"\\\g<0>", text)


def link(name: str, page: str, **query: str) -> str:
    return f"[{literal(name)}](./{page}?{urlencode(query)})"


def food_link(name: str) -> str:
    return link(name, "food", food=name)


def shelf_link(name: str) -> str:
    return link(name, "", shelf=name)


def substance_link(name: str) -> str:
    return link(name, "", substance=name)
