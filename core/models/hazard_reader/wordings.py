"""The hazard reader's tables: patterns of hazards, of allergens, and of the words around them."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, cast

from core.vocabulary.hazards import PROBLEMS
from core.vocabulary.names import read_rows

HazardKind = Literal["allergen", "foreign body", "microbiological", "chemical", "fraud", "other"]
Level = Literal["named", "problem", "general", "fallback"]

_MACROS = {
    "PIECE": r"(?:piece|fragment|particle|shard|splinter|shaving|sliver|bit|chip|part|object"
    r"|flake|strand|foreign \w+|contamination)s?\b",
    "CARRIER": r"(?:^|contain(?:s|ed|ing)?|presence of|contaminat\w+ (?:with|by)"
    r"|(?:foreign|extraneous) \w+\W{0,3}(?:specifically|namely|\w+ ?\w*(?:/|,| and| or))?) ?",
}


@dataclass(frozen=True, slots=True)
class HazardWording:
    name: str
    kind: HazardKind
    level: Level
    pattern: re.Pattern[str] | None


def _read_wordings() -> list[HazardWording]:
    shared = {name: pattern.pattern for name, pattern in PROBLEMS}
    wordings = []
    for name, kind, level, own in read_rows(Path(__file__).with_name("hazard_wordings.txt")):
        expanded = own.replace("CARRIER ", "CARRIER")
        for macro, meaning in _MACROS.items():
            expanded = expanded.replace(macro, meaning)
        either = "|".join(each for each in (shared.pop(name, "-"), expanded) if each != "-")
        pattern = re.compile(either) if either else None
        wordings.append(HazardWording(name, cast(HazardKind, kind), cast(Level, level), pattern))
    rest = [HazardWording(name, "other", "problem", re.compile(p)) for name, p in shared.items()]
    return [*wordings, *rest]


WORDINGS = _read_wordings()
ALLERGENS = [
    (name, re.compile(pattern))
    for name, pattern in read_rows(Path(__file__).with_name("allergens.txt"))
]

# Names and synonyms of reported hazards that are also ordinary words, and so need a cue.
EVERYDAY = re.compile(
    r"(?:lead|tin|gold|silver|sand|gluten|bamboo|rubber|worm|thawed|breakage|iodine|sudan|apollo"
    r"|pirate|torque|zephyr|offered online|illegal use|deterioration|impurit(?:y|ie))s?"
)
# Words that may stand between a cue and the name that it points at. They name nothing themselves.
FILLER = (
    r"the|an?|of|for|with|by|its|as|and|or|major|known|food|feed|allergens?|allergenes?"
    r"|ingredients?|additives?|substances?|novel|colou?rs?|dyes?|sweeteners?|preservatives?"
    r"|proteins?|traces?|presence|possible|potential|use|namely|e\.g|including|such|chemicals?"
    r"|pesticides?|residues?|fd&c|sub-?ingredients?|source|organic|natural|extract|high|too|following"
    r"|declaration|herbs?|oils?"
)
_GAP = rf"(?:\W{{1,4}}(?:{FILLER})\b){{0,6}}\W{{0,4}}"
_NOT_DECLARED = (
    r"(?:not|n't|never)(?: \w+){0,2} (?:declared?|list(?:ed)?|mention(?:ed)?|label+ed|stated?"
    r"|indicated?|identif(?:y|ied)|disclosed?|included?|highlighted)"
)
_UNDECLARED = (
    rf"un-?declared?|undisclosed|unlabell?ed|unlisted|non[- ]declared|{_NOT_DECLARED}"
    r"|(?:fail\w+ to|omit\w*) (?:\w+ )?(?:declare|list|identify|disclose|include)"
)

# What the text before a name ends with, and what the text after it begins with.
UNDECLARED_BEFORE = re.compile(rf"\b(?:{_UNDECLARED}|allergens?|allergenes|missing|omits?){_GAP}$")
UNDECLARED_AFTER = re.compile(
    rf"(?! (?:with|for|by)\b){_GAP}(?:(?:which|that|is|are|was|were) ){{0,2}}"
    rf"(?:{_UNDECLARED}|allergens?|missing|traces|declared in)\b"
)
ADULTERANT_BEFORE = re.compile(
    r"\b(?:(?:adulterat|dilut|substitut|replac|bulk|blend|mix)(?:ed|ing|ion)(?: \w+){0,3} with"
    rf"|by (?:adding|mixing)|for adding|addition of|adulterants?(?: include[ds]?)?){_GAP}$"
)
ADULTERANT_AFTER = re.compile(r" (?:\w+ ){0,3}?(?:sold|mislabell?ed|passed off|disguised) as ")
FINDING_BEFORE = re.compile(
    r"\b(?:contaminat\w+ (?:with|by)|(?:levels?|contents?|amounts?|excess|detection|migration) of"
    r"|elevated|excessive|positive for|un-?aut?h?ori[sz]ed|unapproved|prohibited|banned|unsafe"
    rf"|non[- ](?:permitted|authori[sz]ed)|novel food|fortification of|exceeding){_GAP}$"
)
FINDING_AFTER = re.compile(
    r"\W{1,3}(?:levels?|content|contamination|poisoning|above|exceeding|too high|unauthori[sz]ed)\b"
)
CONTAINS_BEFORE = re.compile(rf"\b(?:contain(?:s|ed|ing)?|presence of|due to){_GAP}$")
OPENING = re.compile(rf"\W*(?:(?:{FILLER})\b\W*){{0,6}}")
PLACE_AFTER = re.compile(rf"{_GAP}(?:\([^()]*\) )?(?:in|on) (?!shell|brine|oil|syrup|sauce)")
PRODUCT_BEFORE = re.compile(r"\b(?:in|from)(?: \w+){0,2} $")
NEGATED_BEFORE = re.compile(r"\b(?:no|non|negative for|free (?:of|from)|instead of)[ -]$")
NEGATED_AFTER = re.compile(
    r"[ -]free\b|:? (?:(?:was|were|is) )?(?:not (?:detected|found|present)|negative|absent)\b"
)
# Between two names of one list: a separator, and at most a few words that start no new phrase.
LIST_GAP = re.compile(
    r"(?=.*(?:[,;/&(]|\b(?:and|or)\b))(?:\W*\b(?!(?:in|on|from|of|to|with|by|for|that|which|is|are"
    r"|was|were|but|because|due)\b)\w+\b){0,4}\W*"
)
ABOUT_ALLERGENS = re.compile(rf"{_UNDECLARED}|allerg|contains statement|ingredient statement")
# 'Undeclared cod, clams, milk': nothing but short items, some of which the vocabulary may lack.
UNDECLARED_LIST = re.compile(r"undeclared(?:(?: (?!in |on |from )\w+){1,3} ?(?:,|\.?$))+")
