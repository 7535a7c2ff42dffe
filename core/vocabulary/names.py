"""Normalise a substance's name, so that all its spellings give one look-up key.

Only spelling is normalised. Different names for one substance are listed as its synonyms.
"""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path


def read_rows(path: Path) -> list[list[str]]:
    """Read a text table with cells separated by ` | `. Lines that start with `#` are comments."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split(" | ") for line in lines if line and not line.startswith("#")]


_SPELLINGS = {
    variant: row[0]
    for row in read_rows(Path(__file__).with_name("name_spellings.txt"))
    for variant in row[1:]
}
_NUMERALS = {
    numeral: str(value)
    for value, numeral in enumerate(["i", "ii", "iii", "iv", "v", "vi", "vii", "viii"], start=1)
}
_SYMBOLS = str.maketrans(
    {
        "\N{GREEK SMALL LETTER ALPHA}": " alpha ",
        "\N{GREEK SMALL LETTER BETA}": " beta ",
        "\N{GREEK SMALL LETTER GAMMA}": " gamma ",
        "\N{GREEK SMALL LETTER DELTA}": " delta ",
        "\N{GREEK SMALL LETTER LAMDA}": " lambda ",
        "\N{GREEK SMALL LETTER OMEGA}": " omega ",
        "\N{RIGHT SINGLE QUOTATION MARK}": "",
        "\N{MINUS SIGN}": "-",
        "'": "",
        "&": " and ",
    }
)
_STEM_SPELLINGS = (
    (re.compile("sulph"), "sulf"),
    (re.compile("(?<=col|lav|sav)our"), "or"),
    (re.compile(r"(?<=\w{4}[iy])s(?=ed$|ers?$|ing$|ation$)"), "z"),
    (re.compile("phos$"), "fos"),
)
_WORD = re.compile(r"[^\W\d_]+|\d+")
_PADDED_CAS = re.compile(r"0+[1-9]\d{1,6} \d\d \d")
_E_NUMBER = re.compile(r"(?:e|ins(?: no| number)?) (\d{3,4}(?: [a-z]{1,5}){0,2})")
# A lake is the same dye laid on alumina, and labels use the two names interchangeably.
_US_COLOUR = re.compile(
    r"(?:f ?d ?(?:and )?c )?(?:color |lake )?(red|yellow|blue|green) (?:dye |lake )?"
    r"(?:no |number )?(\d{1,2})(?: dye)?(?: aluminum| alum| al)?(?: lake)?"
)


def plain_words(text: str) -> list[str]:
    """Split text into lower-case runs of letters and of digits, without accents."""
    text = text.lower()
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter)).lower()
    # (+) and (-) are kept as words, because some isomers' names differ only in them.
    text = text.translate(_SYMBOLS).replace("(+)", " plus ").replace("(-)", " minus ")
    return _WORD.findall(text.replace("(s)", "s") if text.endswith("e(s)") else text)


def name_words(text: str) -> list[str]:
    """Split a name into words, each made singular and given its standard spelling."""
    return [_stem(word) for word in plain_words(text)]


def name_key(text: str) -> str:
    """Return a look-up key that ignores case, accents, punctuation, plurals and UK/US spelling."""
    words = name_words(text)
    phrase = " ".join(words)
    if additive := _E_NUMBER.fullmatch(phrase):
        return "e" + additive[1].replace(" ", "")
    if colour := _US_COLOUR.fullmatch(phrase):
        return colour[1] + colour[2]
    if phrase.startswith("cas ") and words[-1].isdigit():
        words = [word for word in words if word not in ("cas", "no", "number", "rn")]
    if _PADDED_CAS.fullmatch(" ".join(words)):  # some registers write 108-78-1 as 000108-78-1
        words = [words[0].lstrip("0"), *words[1:]]
    # Spaces go, so that corn starch is cornstarch, but 2,4-D must not become 24-D.
    parts = words[:1]
    for word in words[1:]:
        word = _NUMERALS.get(word, word)
        parts.append("-" + word if word.isdigit() and parts[-1][-1].isdigit() else word)
    return "".join(parts)


@lru_cache(maxsize=1 << 17)
def _stem(word: str) -> str:
    for pattern, spelling in _STEM_SPELLINGS:
        word = pattern.sub(spelling, word)
    if word not in _SPELLINGS:
        word = _singular(word)
    return _SPELLINGS.get(word, word)


def _singular(word: str) -> str:
    """Strip a plural ending. The stem need not be a word: cookie and cookies give `cooky`."""
    if len(word) <= 3 or word.endswith(("ss", "us", "is")):
        return word
    if len(word) > 4 and word.endswith(("ies", "ie")):
        return word.removesuffix("s")[:-2] + "y"
    if word.endswith(("ches", "shes", "xes", "sses")) or (len(word) > 5 and word.endswith("oes")):
        return word[:-2]
    return word.removesuffix("s")
