"""The lookup tables that lie beside these modules, and the form in which their entries match."""

import csv
import re
import unicodedata
from pathlib import Path

_ACCENT = re.compile("[\u0300-\u036f]")
# Unicode does not count these as letters with an accent.
_STROKED = str.maketrans("\u0142\u00f8\u0111\u0131", "lodi")
_WORD = re.compile(r"[^\W_]+")


def read_table(name: str, beside: str = __file__) -> list[dict[str, str]]:
    """A table of these modules, or one that lies `beside` another module's file."""
    with Path(beside).with_name(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def entries(cell: str) -> list[str]:
    """The items of a cell that lists several, such as `prawn|scampi`."""
    return cell.split("|") if cell else []


def words(text: str) -> list[str]:
    """Lower-case words without accents or punctuation; `&` reads as `and`."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold().translate(_STROKED)))
    return _WORD.findall(plain.replace("&", " and "))


def singular(word: str) -> str:
    """One stem for a word's singular and plural. It need not be a word: cookie gives `cooki`."""
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if word.endswith(("ie", "oe", "che", "she", "sse", "xe")) and len(word) > 3:
        return word[:-1]
    return word[:-1] + "i" if len(word) > 3 and word.endswith("y") else word


def phrase_key(text: str) -> str:
    """The same for spellings that differ in case, spacing, punctuation, `and` or plurals."""
    return "".join(singular(word) for word in words(text) if word != "and")
