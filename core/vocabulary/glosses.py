"""Split a name that includes a second name: "E 102 - tartrazine", "deoxynivalenol (DON)"."""

import re

from core.vocabulary.names import plain_words

_E_NUMBER = r"(?:e|ins) ?-?\d{3,4}[a-j]?(?: ?\([ivx]+\)|[ivx]+)?"
_NUMBER_THEN_NAME = re.compile(rf"(?P<number>{_E_NUMBER})[ :-]+(?P<name>.+)", re.IGNORECASE)
_NAME_THEN_NUMBER = re.compile(rf"(?P<name>.+?)[ (-]+(?P<number>{_E_NUMBER})\)?", re.IGNORECASE)
_GLOSSED = re.compile(r"(.+) \(([^()]+)\)|(.+?) [-/] (.+)")


def number_and_name(text: str) -> tuple[str, str] | None:
    """Split text into (E or INS number, name), written in either order. None if it is not both."""
    match = _NUMBER_THEN_NAME.fullmatch(text) or _NAME_THEN_NUMBER.fullmatch(text)
    return (match["number"], match["name"]) if match else None


def name_and_gloss(text: str) -> tuple[str, str] | None:
    """Split "X (Y)", "X - Y" or "X / Y" into its two names, or return None.

    If one abbreviates the other, the abbreviation is returned second.
    """
    match = _GLOSSED.fullmatch(text)
    if not match:
        return None
    first, second = filter(None, match.groups())
    return (second, first) if abbreviates(first, second) else (first, second)


def abbreviates(short: str, name: str) -> bool:
    """Whether `short` is one short word whose letters all occur in `name`, in order."""
    letters = "".join(plain_words(short))
    words = plain_words(name)
    rest = iter("".join(words))
    return (
        " " not in short
        and 2 <= len(letters) <= 6
        and letters not in words
        and not set(letters) <= set("ivx0123456789")
        and any(word[0] == letters[0] for word in words)
        and all(letter in rest for letter in letters)
    )
