"""Clean the wording of a reported hazard into a name for the vocabulary."""

import re

from core.sources.knowledge import Knowledge
from core.vocabulary.glosses import abbreviates, name_and_gloss
from core.vocabulary.hazards import hazard_name

_AUTHOR = re.compile(r"(?<=[aimse]) (?:l|linn|desr|mill|ramat|dc)\.?(?=\)?$)", re.IGNORECASE)
_LATIN = re.compile(r"[a-z]+ [a-z]{3,}(?:a|um|us|is|i)|[ivx]+", re.IGNORECASE)
# Lists, sentences, other languages and stray adjectives.
_NOT_A_NAME = re.compile(
    r"\b(?:or|with|by|is|are|was|may|can|due|that|which|di|de|del|en|von|une?|della|w|z"
    r"|nicht|autorizado|migrazione)\b"
    r"|\band (?!related)|, |[/:;\[?]| - |^[^\w(]|^.{0,2}$|^(?:\S+ ){7}|\b(?:of|from|to)$|^[\d\W]+$"
    r"|^(?:(?:un|not )\w+ed|\w+ous|\w+aged|high|total|too|(?:use|market) of)$",
    re.IGNORECASE,
)
_TOO_WIDE = re.compile(
    r"(?:food ?(?:supplement|stuff)?|product|substance|nutrient|root|leave|seed|particle|error"
    r"|compliance|mismatch|rejection|exceeding level|lack of information"
    r"|(?:unauthori.ed|prohibited) substance"
    r")s?",
    re.IGNORECASE,
)


def clean_hazard(text: str) -> list[str]:
    """Return the hazard's name, followed by the other names that the wording gives it."""
    wording = hazard_name(text)
    name = _AUTHOR.sub("", wording)
    if parts := name_and_gloss(name):
        full, gloss = parts
        if abbreviates(gloss, full):
            return [full, wording]
        if name.endswith(")") and _LATIN.fullmatch(gloss):
            return [full, wording] if " " in gloss or full.startswith("Salmonella ") else [name]
        if name.endswith(")") and gloss.isalpha() and len(gloss) > 6:
            return [f"{gloss} {full}", wording]
    return [name, wording]


def is_name(knowledge: Knowledge, name: str) -> bool:
    """Return whether the text names one hazard, and is not a list, a sentence or a broad class."""
    if _TOO_WIDE.fullmatch(name) or name.count("(") != name.count(")"):
        return False
    return not _NOT_A_NAME.search(name) or (len(name) > 8 and bool(knowledge.headed(name)))
