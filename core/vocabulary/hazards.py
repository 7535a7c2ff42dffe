"""Extract hazard names from the hazard cells and subject lines of RASFF notifications."""

import re
from pathlib import Path

from core.vocabulary.names import read_rows

# Longer text is prose. The bound also keeps the patterns' work linear in the input.
_LONGEST_NAME = 200
_LONGEST_SUBJECT = 500

PROBLEMS = [
    (name, re.compile(pattern))
    for name, pattern in read_rows(Path(__file__).with_name("hazard_problems.txt"))
]
_STATUS = r"(?:un|non|not)[ -]?(?:au?thori[sz]ed|approved|permitted)|prohibited|forbidden|banned"
_ROLE = (
    r"(?:active |pesticide )?substances?|novel foods?(?: ingredients?)?|(?:food |feed )?additives?"
    r"|ingredients?|colou?r(?:ing|ant)?s?|pesticides?|use"
)
_QUALIFIER = (
    rf"(?:{_STATUS}|unsafe)(?: (?:{_ROLE}))?"
    r"|(?:too |very )?(?:high|higher|excessive|elevated|increased)"
    r" (?:content|count|level|intake|amount|concentration)s?"
    r"|(?:increasing |specific |(?:too )?high |excessive )?migration"
    r"|(?:possible |suspected )?presence"
    r"|(?:undeclared|(?:un|non-)labell?ed|improperly declared|not declared)(?: allergens?)?"
    r"|not mentioned(?: on the label)?"
    r"|residue levels? above (?:the )?mrl|traces|suspicion|suspected|presumptive|detected|detection"
    r"|(?:parasitic )?infestation|infested|contaminated|risk of overdosage"
    r"|exceed[ae]nce of (?:the )?mrl|mrl exceed[ae]nce"
)
_LEADING = re.compile(
    rf"^(?:(?:{_QUALIFIER})(?: (?:of|for|with|by))?"
    r"|(?:residues?|content|exceed[ae]nce|excess|potential growth|(?:the )?sum) of"
    r"|contamination (?:with|by)|no definition|(?:food|feed) additive|novel food(?: ingredient)?"
    r"|colou?r(?! added)|sweetener(?= e ?\d)|allergen|possible|visible|residue"
    r"|placing on the market of|new food(?: ingredient)?|(?:use )?of|the|an?(?= ))[ _:-]+(?=\S)",
    re.IGNORECASE,
)
_TRAILING = re.compile(
    rf"[ -]+(?:(?:{_QUALIFIER})(?: (?:of|for|with))?|sum of|spp?\.?|for(?: sale)?|growth"
    r"|\(antimicrobial compound\))$",
    re.IGNORECASE,
)
_HIGH_CONTENT = re.compile(r"^(?:too )?high (?!level)(.+) (?:content|level)$", re.IGNORECASE)
# Without its qualifier, "unauthorised operator" would name nothing.
_EMPTY_ALONE = re.compile(
    rf"(?:{_ROLE}|operator|establishment|placing on the market|plant parts|allergens?|food"
    r"|of|with|for|acidity|alkalinity|parasitic|overall|high|too|nutrients|spp?\.?)",
    re.IGNORECASE,
)
_ADJECTIVE_LAST = re.compile(
    r"(.*?\w)[ ,-]+"
    r"(total|global|overall|fa?ecal|dead|live|(?:in)?organic|illegal|alpha|beta|gamma)",
    re.IGNORECASE,
)
_SEROVAR = re.compile(
    r"^salmonella[ -]+(?:salmonella |spp?\.? )?(?:enterica,? )?"
    r"(?:(?:subsp|ssp)\.? (?:enterica,? )?)?"
    r"(?:(?:ser|serovar|serotype|sv)\b\.? ?)?(?=\w)",
    re.IGNORECASE,
)
_CATEGORY = re.compile(r"\{[^{}]*\}")
# A comma in a name stands between locants (2,4-D; N,N-dimethyl), or inside brackets.
_LIST_MARK = re.compile(r"\*\*\*|[(\[)\]]|(?<![\d']),|,(?!\d)")
_LOCANTS = re.compile(r"(?<![a-z])[nop]'?,[nop]'?[-,]", re.IGNORECASE)

_PLACE = re.compile(r" (?:in|on) (?!the market|an unauthori|[^()]*\))", re.IGNORECASE)
_MIGRATION_SOURCE = re.compile(r"(.*migration.*?) from ", re.IGNORECASE)
_INNER = r"(?:[^()]|\([^()]*\))*"
_AMOUNT = re.compile(
    rf"\({_INNER}(?:\d ?%|\b(?:[mµμun]?g|ppm|ppb|cfu|mpn|bq)\b|\d[mµμu]?g|presen){_INNER}\)",
    re.IGNORECASE,
)
_GROUP_WITH_MEMBERS = re.compile(
    r"[^(),]*(?:pesticides?|residues?|allergens?|substances?|toxins?|metals?|additives?|bodies"
    r"|body|ingredients?|foods?|colou?rs?) ?(?:\(([^()]*)\)|: (.*))",
    re.IGNORECASE,
)
_AND = re.compile(r"(?:,? and |, | & |; )(?![^()]*\))", re.IGNORECASE)


def split_hazards(cell: str) -> list[str]:
    """Split a cell at ` *** ` or commas into hazards, which keep their qualifiers."""
    cell = _CATEGORY.sub("", cell)
    parts = cell.split("***") if "***" in cell else _split_at_commas(cell)
    return [name for part in parts if (name := " ".join(part.split()).strip(" -"))]


def _split_at_commas(cell: str) -> list[str]:
    parts, start, depth = [], 0, 0
    for mark in _LIST_MARK.finditer(cell):
        at = mark.start()
        if mark[0] != ",":
            depth = depth + 1 if mark[0] in "([" else max(depth - 1, 0)
        elif not (depth or cell.startswith(" ", at + 1) or _LOCANTS.search(cell, at - 2, at + 4)):
            parts.append(cell[start:at])
            start = at + 1
    return [*parts, cell[start:]]


def hazard_name(text: str) -> str:
    """Strip RASFF's qualifiers from a hazard: "too high content of sulphite" gives "sulphite"."""
    name = " ".join(_CATEGORY.sub("", text).split()).strip(" -")
    if len(name) > _LONGEST_NAME:
        return name
    if problem := _problem(name):
        return problem
    name = _HIGH_CONTENT.sub(r"\1", name)
    while (shorter := _without_a_qualifier(name)) != name:
        name = shorter
    return _problem(name) or _SEROVAR.sub("Salmonella ", name)


def adjective_first(text: str) -> str | None:
    """Reorder a hazard that RASFF files under its noun, or return None if it is not one.

    "coliforms faecal - too high count of" gives "faecal coliforms". The result has been through
    `hazard_name`. The order is mended first, because "migration" alone is also a qualifier.
    """
    name = " ".join(_CATEGORY.sub("", text).split()).strip(" -")
    while not (parts := _ADJECTIVE_LAST.fullmatch(name)):
        if (shorter := _without_a_qualifier(name)) == name:
            return None
        name = shorter
    return hazard_name(f"{parts[2]} {parts[1]}")


def _without_a_qualifier(name: str) -> str:
    for qualifier in (_TRAILING, _LEADING):
        rest = qualifier.sub("", name).strip(" -")
        if rest and rest != name and not _EMPTY_ALONE.fullmatch(rest):
            return rest
    return name


def _problem(text: str) -> str | None:
    """Return the standard name of the problem in hazard_problems.txt that the text matches."""
    text = text.lower()
    return next((name for name, pattern in PROBLEMS if pattern.search(text)), None)


def hazards_in_subject(subject: str) -> list[str]:
    """Return the hazards named before the product in a subject: "X and Y in Z from India".

    If the subject is written in two languages, each version is read.
    """
    found: list[str] = []
    subject = _AMOUNT.sub("", " ".join(subject[:_LONGEST_SUBJECT].split()))
    for half in re.split(r" ?//+ ?| / ", subject):
        head, *product = _PLACE.split(half, maxsplit=1)
        if migration := _MIGRATION_SOURCE.match(head):
            head = migration[1]
        elif not product:
            found += filter(None, [_problem(half)])
            continue
        head = _GROUP_WITH_MEMBERS.sub(lambda group: " " + (group[1] or group[2] or ""), head)
        found += (hazard_name(part) for part in _AND.split(head))
    return list(dict.fromkeys(filter(None, found)))
