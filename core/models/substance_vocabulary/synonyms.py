"""Which of the taxonomies' synonyms name the same thing.

Any one taxonomy is loose: MeSH lists salts under their acid, and Open Food Facts lists glutamate
under MSG. So two names are joined only where two publishers agree and none tells them apart.
"""

import re
from collections import Counter, defaultdict

from rapidfuzz.distance import OSA

from core.sources.knowledge import Knowledge, Term
from core.vocabulary.names import name_key, name_words

_CHEMICAL_SOURCES = ("chebi", "efsa_param")
_CAS_SOURCES = ("chebi", "efsa_param", "fda")
_ION = re.compile(r"(?:ate|ite|ide)$")


def agreed_synonyms(knowledge: Knowledge, name: str) -> list[str]:
    """Names that two publishers give for this one."""
    spellings: dict[str, str] = {}
    publishers: dict[str, set[str]] = defaultdict(set)
    pairs = [(term, synonym) for term in knowledge.headed(name) for synonym in term.synonyms]
    for term, other in pairs + [(term, term.name) for term in knowledge.listing(name)]:
        # WordNet's sets are colloquial: a bun is a roll there, and treacle is golden syrup.
        if term.source != "wordnet":
            key = name_key(other)
            spellings.setdefault(key, other)
            publishers[key].add(term.source.partition("_")[0])
    cas = cas_number(knowledge, name)
    return [
        other
        for key, other in spellings.items()
        if len(publishers[key]) + bool(cas and cas == cas_number(knowledge, other)) >= 2
        and not _told_apart(knowledge, name, other)
    ]


def chemical_synonyms(knowledge: Knowledge, name: str) -> list[str]:
    """Systematic and trade names: one publisher will do where no other term claims the name."""
    key = name_key(name)
    return [
        synonym
        for term in knowledge.headed(name)
        if term.source in _CHEMICAL_SOURCES and term.cas
        for synonym in term.synonyms
        if 5 <= len(synonym) <= 50
        and not knowledge.headed(synonym)
        and all(_names_or_numbers(other, key, term) for other in knowledge.listing(synonym))
        and not _told_apart(knowledge, name, synonym)
    ]


def _names_or_numbers(other: Term, key: str, term: Term) -> bool:
    return name_key(other.name) == key or (other.cas is not None and other.cas == term.cas)


def is_slip_of(knowledge: Knowledge, name: str, other: str) -> bool:
    """Whether `name` is `other` with one keystroke wrong, in a word that no source has."""
    words, other_words = name_words(name), name_words(other)
    changed = [pair for pair in zip(words, other_words, strict=False) if pair[0] != pair[1]]
    if len(words) != len(other_words) or len(changed) != 1:
        return False
    slip, word = changed[0]
    # In chemistry one letter at either end is another substance: methyl and ethyl, -ite and -ate.
    affix = slip[1:] == word or slip == word[1:] or (_ION.search(slip) and slip[-3:] != word[-3:])
    return (
        slip not in knowledge.words
        and slip.isalpha()
        and len(name) > 6
        and not affix
        and OSA.distance(slip, word) == 1
    )


def cas_number(knowledge: Knowledge, name: str) -> str | None:
    """The number that most of the terms headed by this name give."""
    headings = name, f"{name} atom", f"{name}(0)"  # as ChEBI names an element
    terms = [term for heading in headings for term in knowledge.headed(heading)]
    votes = Counter(
        term.cas for source in _CAS_SOURCES for term in terms if term.source == source and term.cas
    )
    return votes.most_common(1)[0][0] if votes else None


def _told_apart(knowledge: Knowledge, name: str, other: str) -> bool:
    words, other_words = name_words(name), name_words(other)
    # Abbreviations are shared: AMP is ampicillin, and adenosine monophosphate.
    if min(len("".join(words)), len("".join(other_words))) <= 4:
        return True
    # One name inside the other is a narrower thing: sildenafil citrate, sea salt, L-carnitine.
    if set(words) <= set(other_words) or set(other_words) <= set(words):
        return True
    ends = {words[-1], other_words[-1]}
    if "acid" in ends and any(_ION.search(end) for end in ends):
        return True
    numbers = cas_number(knowledge, name), cas_number(knowledge, other)
    if all(numbers):
        return numbers[0] != numbers[1]
    sources = {term.source for term in knowledge.headed(name)}
    return any(term.source in sources for term in knowledge.headed(other))
