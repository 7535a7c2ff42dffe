"""How a substance is shown and grouped: its name's case, id, family and lineage."""

import re
from collections.abc import Sequence
from pathlib import Path

from core.sources.knowledge import Knowledge, Term
from core.vocabulary.names import name_key, name_words, plain_words, read_rows

_MODIFIERS = {
    kind: {name_key(word) for word in words}
    for kind, *words in read_rows(Path(__file__).with_name("substance_modifiers.txt"))
}
_REWORDINGS = [
    (re.compile(pattern), wording)
    for pattern, wording in (
        (r"\bdehydrated\b", "dried"),
        (r"\bflavoring$", "flavor"),
        (r"\bcoloring$", "color"),
        (r"\bextractive\b", "extract"),
        (r"^(extract|oleoresin|oil) of ([a-z]+(?: [a-z]+)?)$", r"\2 \1"),
        (r"^oleoresin (.+)", r"\1 oleoresin"),
        (r"^concentrated (.+ (?:juice|puree))$", r"\1 concentrate"),
    )
]
_BRITISH = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"(?:(?<=\bcol)|(?<=lav|sav))or(?!ad)", "our"),
        (r"sulf(?=ate|ite|ur\b|ured|uric|ide)", "sulph"),
        (r"(?<=\w{4}[iy])z(?=ed\b|ers?\b|ing\b|ation\b)", "s"),
        (r"\baluminum\b", "aluminium"),
        (r"\bfiber(?=s?\b)", "fibre"),
        (r"\bmold", "mould"),
        (r"\bchil[ie]\b", "chilli"),
    )
]
_UPPER = re.compile(
    r"(?:(?<=vitamin )|(?<=toxin )|(?<=group )|(?<=type )|(?<=grade )|(?<=coli ))[a-z]\d*\b"
    r"|(?<= )[a-z]\d*$|^(?:dl|[ldnt]|ht)(?=-)|^e\d{3,4}|(?<= )(?:i{2,3}|iv|vi|\d[a-z])$"
    r"|\b(?:bbq|bh[at]|bse|cbd|dha|[dr]na|edta|epa|fcf|fk|gmo|hcl|ht|mct|mo[as]h|msg|pcb|tbhq|thc)\b"
)
_SEROVAR = re.compile(
    r"(?<=^salmonella )(?!group|enterica|bongori|salamae|houtenae|(?:di)?arizonae)[a-z]"
)
_BINOMIAL = re.compile(r"[a-z]{3,}(?:a|um|[^o]us|is|ps) [a-z]{4,}(?:a|um|[^o]us|is|ii|ens|oides)")
_LINEAGE_SOURCES = (
    "off_additives",
    "off_ingredients",
    "efsa_param",
    "efsa_foodex2",
    "off_categories",
    "mesh",
    "wordnet",
    "foodon",
    "chebi",
)
# Nodes that only organise a taxonomy, and are not classes of substance.
_RESIDUE_DEFINITION = re.compile(r"\bsum\b|expressed as")
# EFSA's other branches say where results are filed: Sudan IV is under food additives.
_EFSA_KINDS = ("pesticides", "microorganisms", "toxins", "pharmacologically active substances")
_FILING = re.compile(r"\b(?:term|lists?|entity|sum of|hierarchy|facets?)\b|^e\d", re.IGNORECASE)
_LONGEST_LINEAGE = 5


def wording_key(name: str) -> str:
    """Return a key shared by rewordings such as "oleoresin of paprika" and "paprika oleoresin"."""
    phrase = " ".join(name_words(name))
    for pattern, wording in _REWORDINGS:
        phrase = pattern.sub(wording, phrase)
    words = phrase.split()
    states = sorted(word for word in words if word in _MODIFIERS["state"])
    return name_key(" ".join(states + [word for word in words if word not in states]))


def is_fragment(name: str) -> bool:
    """Return whether this is a piece of a label that names nothing, such as "purple" or "both"."""
    key = name_key(name)
    return any(key in _MODIFIERS[kind] for kind in ("colour", "alone"))


def family_stem(name: str) -> str:
    """Strip a name of its state, colour and form: "dried carrot juice" gives "carrot"."""
    words = name_words(name)
    for kind in ("state", "colour", "form"):
        words = [word for word in words if word not in _MODIFIERS[kind]] or words
    return " ".join(words)


def slug(name: str) -> str:
    """Return the name as an id: its plain words, joined by hyphens."""
    return "-".join(plain_words(re.sub(r"(?<=[A-Za-z])(?=\d)", "qq", name))).replace("qq-", "")


def display_name(knowledge: Knowledge, name: str) -> str:
    """Return the name in British spelling and lower case, but for genera, serovars and codes."""
    name = "".join(filter(str.isprintable, name.lower()))
    genus = genus_of(knowledge, name)
    for pattern, spelling in () if genus else _BRITISH:
        name = pattern.sub(spelling, name)
    name = _SEROVAR.sub(lambda letter: letter[0].upper(), name)
    name = _UPPER.sub(lambda letters: letters[0].upper(), name)
    return name[0].upper() + name[1:] if genus or name.startswith("sudan ") else name


def genus_of(knowledge: Knowledge, name: str) -> str | None:
    """Return the first word if the name is a Latin binomial or starts with a bacterial genus."""
    first, *rest = plain_words(name)
    for term in knowledge.headed(first):
        path = _path(knowledge, term)[:-1]
        # Spirulina is a cyanobacterium, but is written and eaten as a plant is.
        if term.source == "mesh" and "Bacteria" in path and "Cyanobacteria" not in path:
            return first
    # MeSH capitalises every word of an English name, but only the genus of a Latin one.
    binomial = len(rest) == 1 and any(
        term.name == f"{first.capitalize()} {rest[0]}"
        and ("NCBITaxon" in term.id or "Eukaryota" in _path(knowledge, term))
        for term in knowledge.headed(name)
    )
    return first if binomial or _looks_latin(knowledge, name) else None


def _looks_latin(knowledge: Knowledge, name: str) -> bool:
    """Recognise a botanical that no taxonomy has: two Latin endings, and neither word a food."""
    terms = (term for word in name.split() for term in knowledge.headed(word))
    return bool(_BINOMIAL.fullmatch(name)) and not any(t.source.startswith("off") for t in terms)


def lineage(knowledge: Knowledge, names: Sequence[str], hazard: bool) -> tuple[str, ...]:
    """Return the classes above a substance, broadest first, from the most readable taxonomy.

    If no taxonomy has one of its `names`, the stem of the first is looked up.
    """
    sources = ("efsa_param", *_LINEAGE_SOURCES) if hazard else _LINEAGE_SOURCES
    stem = family_stem(names[0])
    for candidates, keep_last in ((names, False), ([stem], True), (stem.split()[-1:], True)):
        terms = [term for name in candidates for term in knowledge.headed(name)]
        # A part of a name is too weak a clue to place a chemical.
        for source in ("off_ingredients",) if keep_last else sources:
            for term in (term for term in terms if term.source == source):
                path = _path(knowledge, term)[: None if keep_last else -1]
                nodes = [node.lower() for node in path if not _FILING.search(node)]
                nodes = [node for node in nodes if not _RESIDUE_DEFINITION.search(node)]
                if nodes and (source != "efsa_param" or nodes[0] in _EFSA_KINDS):
                    return tuple(dict.fromkeys(nodes))[:_LONGEST_LINEAGE]
    return ()


def _path(knowledge: Knowledge, term: Term) -> list[str]:
    path = [term.name]
    while term.parent_ids:
        term = knowledge.terms[term.parent_ids[0]]
        path.append(term.name)
    return path[::-1]
