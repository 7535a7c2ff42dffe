"""Read the CSV lookup tables that ship with the code, and normalise text to match them."""

import csv
import re
import unicodedata
from pathlib import Path

_ACCENT = re.compile("[\u0300-\u036f]")
# Unicode does not count these as letters with an accent.
_STROKED = str.maketrans("\u0142\u00f8\u0111\u0131", "lodi")
_WORD = re.compile(r"[^\W_]+")


def read_table(name: str, beside: str = __file__) -> list[dict[str, str]]:
    """Return the rows of the CSV file `name`, which is in the folder of the file `beside`."""
    with Path(beside).with_name(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def entries(cell: str) -> list[str]:
    """Split a cell that lists several items, such as `prawn|scampi`."""
    return cell.split("|") if cell else []


def words(text: str) -> list[str]:
    """Split text into lower-case words without accents or punctuation. `&` becomes `and`."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold().translate(_STROKED)))
    return _WORD.findall(plain.replace("&", " and "))


def singular(word: str) -> str:
    """Return a stem that a word's singular and plural share: cookie and cookies give `cooki`."""
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if word.endswith(("ie", "oe", "che", "she", "sse", "xe")) and len(word) > 3:
        return word[:-1]
    return word[:-1] + "i" if len(word) > 3 and word.endswith("y") else word


def phrase_key(text: str) -> str:
    """Return a look-up key that ignores case, spacing, punctuation, `and` and plurals."""
    return "".join(singular(word) for word in words(text) if word != "and")
