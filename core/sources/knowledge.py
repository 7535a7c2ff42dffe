"""Public taxonomies and descriptions of substances and foods, looked up by name."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from core.errors import InputError
from core.vocabulary.names import name_key, name_words, plain_words

_DESCRIPTION_ORDER = (
    "wikipedia",
    "open_food_facts",
    "simple_wikipedia",
    "chebi",
    "foodon",
    "wordnet",
    "efsa_foodex2",
    "chebi_roles",
)
# Only these need a check of the topic. The others hold only foods, chemicals and organisms.
_GENERAL_SOURCES = ("wikipedia", "simple_wikipedia")
_ON_TOPIC = re.compile(
    r"\b(?:food|edible|eat(?:en|ing)?\b|cook|culinar|cuisine|dish|drink|beverage|flavou?r|spice"
    r"|herb|fruit|vegetable|plants?\b|trees?\b|seed|grain|cereal|nuts?\b|meat|fish|milk|dairy"
    r"|cheese|sauce|bak(?:ed|ing)|bread|sweet|sugar|oils?\b|fats?\b|wine|species|genus|bacteri"
    r"|virus|fung|chemical|compound|acid|protein|enzyme|vitamin|mineral|metal|dyes?\b|pigment"
    r"|drug|medic|toxi|poison|\w+icide|molecul|polymer|liquid|substance|ingredient|animal)",
    re.IGNORECASE,
)
_OTHER_SENSE = re.compile(
    r"may (?:also )?refer to|\(born |\bis a (?:\w+-\w+ )?colou?r(?:[.,]| that| between)"
    r"|\b(?:is|was|are|were) (?:an?|the) (?:[\w-]+ ){0,4}"
    r"(?:film|movie|album|song|band|novel|city|town|village|commune|municipality|county|country"
    r"|state|province|river|island|company|singer|actor|actress|series|game|magazine)"
    r"(?: (?:in|of|by|from|that|which|and|located|directed)\b|[.,])",
    re.IGNORECASE,
)
# The FDA gives numbers of its own, from 977000, to substances that have no CAS number.
_CAS = re.compile(r"(?!977\d{3}-)\d{2,7}-\d\d-\d")


@dataclass(frozen=True, slots=True)
class Term:
    """One entry of a taxonomy. Its synonyms are loose: some are broader, narrower or brands."""

    id: str
    source: str
    name: str
    synonyms: tuple[str, ...] = ()
    parent_ids: tuple[str, ...] = ()
    e_number: str | None = None
    cas: str | None = None


@dataclass(frozen=True, slots=True)
class Description:
    """A text that describes a substance or food, and the source that it is from."""

    text: str
    source: str


class Knowledge:
    """Taxonomy terms and descriptions, indexed by normalised name. Used in training."""

    def __init__(
        self, terms: Iterable[Term], descriptions: Iterable[tuple[str, Description]] = ()
    ) -> None:
        """Index `terms`, and `descriptions` given as (name, description) pairs."""
        self.terms = {term.id: term for term in terms}
        self._headed: dict[str, list[Term]] = defaultdict(list)
        self._listed: dict[str, list[Term]] = defaultdict(list)
        for term in self.terms.values():
            heading = name_key(term.name)
            self._headed[heading].append(term)
            for key in {name_key(synonym) for synonym in term.synonyms} - {heading}:
                self._listed[key].append(term)
        self._descriptions: dict[str, list[Description]] = defaultdict(list)
        for name, description in descriptions:
            self._descriptions[name_key(name)].append(description)

    @classmethod
    def read(cls, data: Path) -> Self:
        """Read `knowledge/` under the data folder."""
        folder = data / "knowledge"
        try:
            terms = [
                *_read_terms(folder / "hierarchies.parquet"),
                *_read_fda(folder / "fda_substances_added_to_food.csv"),
            ]
            descriptions = [
                (row["name"], Description(row["text"], row["source"]))
                for row in pq.read_table(folder / "descriptions.parquet").to_pylist()
            ]
        except (OSError, KeyError, ValueError, pa.ArrowException) as error:
            raise InputError(f"The taxonomies in {folder} are missing or damaged.") from error
        return cls(terms, descriptions)

    def headed(self, name: str) -> list[Term]:
        """Return the terms that have `name` as their main name."""
        return self._headed.get(name_key(name), [])

    def listing(self, name: str) -> list[Term]:
        """Return the terms that have `name` as a synonym."""
        return self._listed.get(name_key(name), [])

    @cached_property
    def words(self) -> frozenset[str]:
        """The normalised words of all names and descriptions, as a spelling dictionary."""
        texts = [name for term in self.terms.values() for name in (term.name, *term.synonyms)]
        texts += (each.text for group in self._descriptions.values() for each in group)
        return frozenset(name_words(" ".join(set(" ".join(texts).split()))))

    def above(self, terms: Iterable[Term]) -> frozenset[str]:
        """Return the ids of these terms and of all their ancestors."""
        seen: set[str] = set()
        waiting = [term.id for term in terms]
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                waiting += self.terms[node].parent_ids
        return frozenset(seen)

    def ancestors(self, names: Sequence[str]) -> frozenset[str]:
        """Return the ids of the terms that match `names`, and of their ancestors (thesis ch. 5).

        When no name matches, ever shorter parts of the first are tried: "organic dried carrot"
        falls back on "dried carrot", then on "organic dried", then on "carrot".
        """
        terms = self._matching(names)
        if not terms and names:
            terms = next(filter(None, (self._matching([cut]) for cut in _cuts(names[0]))), [])
        return self.above(terms)

    def _matching(self, names: Sequence[str]) -> list[Term]:
        """Return the terms that match by main name or, in a source with none, by synonym."""
        headed = [term for name in names for term in self.headed(name)]
        sources = {term.source for term in headed}
        listing = [term for name in _unambiguous(names) for term in self.listing(name)]
        terms = headed + [term for term in listing if term.source not in sources]
        return [term for term in terms if term.source != "fda"]

    def descriptions(self, names: Sequence[str]) -> list[Description]:
        """Return a substance's descriptions, best first. `names` is its name, then synonyms."""
        found = dict.fromkeys(
            description
            for name in _unambiguous(names)
            for description in self._descriptions.get(name_key(name), [])
            if _right_sense(description)
        )
        rank = {source: place for place, source in enumerate(_DESCRIPTION_ORDER)}
        return sorted(found, key=lambda description: rank.get(description.source, len(rank)))


def _unambiguous(names: Sequence[str]) -> list[str]:
    """Drop synonyms of up to four characters: an abbreviation's sense varies by source."""
    return [*names[:1], *(name for name in names[1:] if len(name) > 4)]


def _right_sense(description: Description) -> bool:
    """Whether a description is about a food or chemical, and not a film or town of that name."""
    if description.source not in _GENERAL_SOURCES:
        return True
    opening = description.text[:400]
    return bool(_ON_TOPIC.search(opening)) and not _OTHER_SENSE.search(opening[:200])


def _cuts(name: str) -> Iterator[str]:
    """Yield runs of a name's words, longest first, and from the end, where the noun is."""
    words = plain_words(name)[-8:]
    for length in range(len(words) - 1, 0, -1):
        for start in range(len(words) - length, -1, -1):
            if len(cut := " ".join(words[start : start + length])) > 2:
                yield cut


def _read_terms(path: Path) -> Iterator[Term]:
    for row in pq.read_table(path).to_pylist():
        yield Term(
            row["id"],
            row["source"],
            row["name"],
            tuple(row["synonyms"]),
            tuple(row["parent_ids"]),
            row["e_number"],
            _cas(row["cas"] or ""),
        )


def _read_fda(path: Path) -> Iterator[Term]:
    table = pd.read_csv(path, encoding="latin-1", skiprows=4, dtype=str, index_col=False)
    columns = table[["CAS Reg No (or other ID)", "Substance", "Other Names"]].fillna("")
    for row, (number, name, others) in enumerate(columns.itertuples(index=False)):
        cells = (cell.replace("&diams;", "") for cell in others.split("<br />"))
        synonyms = tuple(filter(None, (html.unescape(cell).strip().lower() for cell in cells)))
        if name := html.unescape(name).strip().lower():
            yield Term(f"fda:{row}", "fda", name, synonyms, cas=_cas(number))


def _cas(text: str) -> str | None:
    return text.strip() if _CAS.fullmatch(text.strip()) else None
