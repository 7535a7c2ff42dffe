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
    """List the synonyms that two publishers give. A shared CAS number counts as one publisher."""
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
        and not _are_distinct(knowledge, name, other)
    ]


def chemical_synonyms(knowledge: Knowledge, name: str) -> list[str]:
    """List systematic and trade names. One publisher is enough if no other term has the name."""
    key = name_key(name)
    return [
        synonym
        for term in knowledge.headed(name)
        if term.source in _CHEMICAL_SOURCES and term.cas
        for synonym in term.synonyms
        if 5 <= len(synonym) <= 50
        and not knowledge.headed(synonym)
        and all(_same_name_or_cas(other, key, term) for other in knowledge.listing(synonym))
        and not _are_distinct(knowledge, name, synonym)
    ]


def _same_name_or_cas(other: Term, key: str, term: Term) -> bool:
    return name_key(other.name) == key or (other.cas is not None and other.cas == term.cas)


def is_typo_of(knowledge: Knowledge, name: str, other: str) -> bool:
    """Return whether `name` is `other` with one wrong keystroke that makes an unknown word."""
    words, other_words = name_words(name), name_words(other)
    changed = [pair for pair in zip(words, other_words, strict=False) if pair[0] != pair[1]]
    if len(words) != len(other_words) or len(changed) != 1:
        return False
    typo, word = changed[0]
    # In chemistry one letter at either end is another substance: methyl and ethyl, -ite and -ate.
    affix = typo[1:] == word or typo == word[1:] or (_ION.search(typo) and typo[-3:] != word[-3:])
    return (
        typo not in knowledge.words
        and typo.isalpha()
        and len(name) > 6
        and not affix
        and OSA.distance(typo, word) == 1
    )


def cas_number(knowledge: Knowledge, name: str) -> str | None:
    """Return the CAS number given by most of the terms with this name, if any."""
    headings = name, f"{name} atom", f"{name}(0)"  # as ChEBI names an element
    terms = [term for heading in headings for term in knowledge.headed(heading)]
    votes = Counter(
        term.cas for source in _CAS_SOURCES for term in terms if term.source == source and term.cas
    )
    return votes.most_common(1)[0][0] if votes else None


def _are_distinct(knowledge: Knowledge, name: str, other: str) -> bool:
    """Return whether there is evidence that the two names are different substances."""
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
