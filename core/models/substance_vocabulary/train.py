"""Builds the list of substances from label names, reported hazards and the taxonomies.

Names join a substance one at a time, commonest first, and only by a direct link to it. Links are
never chained, since a chain of loose synonyms ends at something else.
"""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from core.models.records.incident_foods import trained_reader
from core.models.records.incident_table import hazard_texts, incident_table, read_incidents
from core.models.substance_vocabulary.hazard_names import clean_hazard, is_name
from core.models.substance_vocabulary.label_names import ingredient_names
from core.models.substance_vocabulary.naming import (
    display_name,
    family_stem,
    genus_of,
    is_fragment,
    lineage,
    slug,
    wording_key,
)
from core.models.substance_vocabulary.synonyms import (
    agreed_synonyms,
    cas_number,
    chemical_synonyms,
    is_typo_of,
)
from core.models.training_context import Metrics, TrainingContext
from core.sources.knowledge import Knowledge
from core.sources.labels import read_products
from core.sources.regulated_substances import read_regulated_names
from core.vocabulary.glosses import number_and_name
from core.vocabulary.names import name_key, name_words, read_rows
from core.vocabulary.substances import Substance, Substances

MAX_INGREDIENTS = 6_800
_TYPO_RATIO = 5
_REGULATED_FILE = "regulated_names.json"
_ALWAYS_KEPT = " !"  # after a name in the table of identities
# One substance's common name: no strain, mixture, sum or systematic name.
_COMMON_NAME = re.compile(r"(?:[\d,]{1,7}-)?[A-Za-z][A-Za-z-]{2,29}(?: [A-Za-z][a-z-]*)?")
_E_NUMBER = re.compile(r"(E\d{3,4}[a-h]?)[a-z]*")


@dataclass
class _Draft:
    """A substance while its names and counts are being collected."""

    name: str
    names: list[str] = field(default_factory=list)
    additive: bool = False
    regulated: bool = False
    cas: str | None = None  # as a legal list gives it
    products: int = 0
    records: int = 0

    @property
    def e_number(self) -> str | None:
        return next((name for name in self.names if _E_NUMBER.fullmatch(name)), None)


class _Drafts:
    """The substances so far, by each of their names."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.all: list[_Draft] = []
        self._by_key: dict[str, _Draft] = {}
        self._by_wording: dict[str, _Draft] = {}

    def get(self, name: str) -> _Draft | None:
        return self._by_key.get(name_key(name))

    def start(self, name: str) -> _Draft:
        self.all.append(_Draft(name))
        self.add(self.all[-1], name)
        return self.all[-1]

    def add(self, draft: _Draft, name: str) -> None:
        """Give the draft another name, unless that name is taken."""
        if (key := name_key(name)) and key not in self._by_key:
            self._by_key[key] = draft
            self._by_wording.setdefault(wording_key(name), draft)
            draft.names.append(name)

    def find_or_start(self, name: str) -> _Draft:
        """Add the name to the draft that it belongs to, or to a new one, and return that draft."""
        draft = self.get(name) or self._by_wording.get(wording_key(name)) or self._synonym(name)
        draft = draft or self.start(display_name(self.knowledge, name))
        self.add(draft, name)
        return draft

    def _synonym(self, name: str) -> _Draft | None:
        for synonym in agreed_synonyms(self.knowledge, name):
            if (draft := self.get(synonym)) and name_key(draft.name) == name_key(synonym):
                return draft
        return None


def build_substances(
    knowledge: Knowledge,
    ingredients: Counter[str],
    hazards: Counter[str],
    regulated: Mapping[str, str | None] | None = None,
) -> Substances:
    """Build the vocabulary, commonest first.

    It holds the commonest ingredients, every additive, every hazard that was reported twice or that
    a taxonomy confirms, and the substances that the law lists. `ingredients` counts products by
    clean name, `hazards` counts records by raw wording, and `regulated` gives each listed name's
    CAS number, if it has one.
    """
    drafts = _Drafts(knowledge)
    for name, *synonyms in read_rows(Path(__file__).with_name("substance_identities.txt")):
        draft = drafts.start(name.removesuffix(_ALWAYS_KEPT))
        draft.regulated = name.endswith(_ALWAYS_KEPT)
        for synonym in synonyms:
            drafts.add(draft, synonym)
    _add_additives(drafts)
    _add_ingredients(drafts, ingredients)
    _add_hazards(drafts, hazards)
    kept = [draft for draft in drafts.all if _is_kept(knowledge, draft)]
    kept.sort(key=lambda draft: (-draft.products - draft.records, draft.name))
    _add_synonyms(drafts, kept)
    # These come after the synonyms, so that another name for a known substance starts no new one.
    listed = _add_regulated(drafts, kept, regulated or {})
    _add_synonyms(drafts, listed)
    return _finish(drafts, kept + listed)


def _add_synonyms(drafts: _Drafts, chosen: list[_Draft]) -> None:
    for find in (agreed_synonyms, chemical_synonyms):
        _add_unclaimed(drafts, [(draft, find(drafts.knowledge, draft.name)) for draft in chosen])


def _add_regulated(
    drafts: _Drafts, kept: list[_Draft], regulated: Mapping[str, str | None]
) -> list[_Draft]:
    """The drafts of the listed names that are not in `kept`, by any name or by CAS number."""
    taken = {draft.name for draft in kept}
    numbers = {_cas(drafts.knowledge, draft) for draft in kept}
    added = []
    for name, cas in sorted(regulated.items()):
        if _COMMON_NAME.fullmatch(name) and not (cas and cas in numbers):
            draft = drafts.find_or_start(name)
            if draft.name not in taken:
                draft.cas = cas
                taken.add(draft.name)
                numbers.add(cas)
                added.append(draft)
    return added


def _cas(knowledge: Knowledge, draft: _Draft) -> str | None:
    numbers = (cas_number(knowledge, name) for name in _full_names(draft))
    return next(filter(None, numbers), draft.cas)


def _full_names(draft: _Draft) -> list[str]:
    """Its names without abbreviations, which a taxonomy may use for something else."""
    return [name for name in draft.names if name == draft.name or len(name) > 4]


def _commonest(counts: Counter[str]) -> list[tuple[str, int]]:
    """Sort by falling count, and then by name so that the order of the input has no effect."""
    named = (item for item in counts.items() if name_key(item[0]))
    return sorted(named, key=lambda item: (-item[1], item[0]))


def _add_additives(drafts: _Drafts) -> None:
    numbered: set[str] = set()
    for source in ("off_additives", "efsa_param"):
        for term in drafts.knowledge.terms.values():
            if term.source == source and term.e_number and term.e_number not in numbered:
                numbered.add(term.e_number)
                draft = drafts.get(term.e_number) or drafts.get(term.name)
                draft = draft or drafts.start(display_name(drafts.knowledge, term.name))
                draft.additive = True
                drafts.add(draft, term.e_number)
                drafts.add(draft, term.name)


def _add_ingredients(drafts: _Drafts, ingredients: Counter[str]) -> None:
    declared = 0
    for name, products in _commonest(ingredients):
        # A name with its E number is two names, which the label parser reads one by one.
        if declared < MAX_INGREDIENTS and not number_and_name(name) and not is_fragment(name):
            draft = _typo_target(drafts, name, products) or drafts.find_or_start(name)
            drafts.add(draft, name)
            declared += not draft.products
            draft.products += products
        elif known := drafts.get(name):
            known.products += products


def _typo_target(drafts: _Drafts, name: str, products: int) -> _Draft | None:
    """Return the much commoner ingredient that this name is a typo of, if there is only one."""
    if drafts.get(name) or drafts.knowledge.words.issuperset(name_words(name)):
        return None
    targets = [
        draft
        for draft in drafts.all
        if draft.products >= _TYPO_RATIO * products
        and abs(len(draft.name) - len(name)) <= 4
        and is_typo_of(drafts.knowledge, name, draft.name)
    ]
    return targets[0] if len(targets) == 1 else None


def _add_hazards(drafts: _Drafts, hazards: Counter[str]) -> None:
    known = Substances([Substance(d.name, d.name, tuple(d.names), d.e_number) for d in drafts.all])
    for text, records in _commonest(hazards):
        name, *other_names = clean_hazard(text)
        if substance := known.resolve(text):
            name, other_names = substance.name, []
        elif numbered := number_and_name(name):
            # RASFF's own spelling of an additive. If it is another substance's, one side is wrong.
            number, spelling = numbered
            settled = records >= 2 and name.startswith(number)
            if not settled or drafts.get(spelling) or not drafts.get(number):
                continue
            name, other_names = number, [name]
        elif not drafts.get(name) and not is_name(drafts.knowledge, name):
            continue
        draft = _with_final_e(drafts, name) or drafts.find_or_start(name)
        draft.records += records
        for other in (name, *other_names):
            drafts.add(draft, other)


def _with_final_e(drafts: _Drafts, name: str) -> _Draft | None:
    """Find the draft whose name differs by a final e, as in imidaclopride or procymidon."""
    if len(name) < 8 or drafts.get(name) or drafts.knowledge.headed(name):
        return None
    draft = drafts.get(name[:-1] if name.endswith("e") else name + "e")
    return draft if draft and drafts.knowledge.headed(draft.name) else None


def _is_kept(knowledge: Knowledge, draft: _Draft) -> bool:
    if draft.additive or draft.regulated or draft.products or draft.records >= 2:
        return True
    sources = {term.source for name in draft.names for term in knowledge.headed(name)}
    # WordNet and FoodOn would confirm almost any noun.
    return draft.records == 1 and bool(sources - {"wordnet", "foodon"})


def _add_unclaimed(drafts: _Drafts, claims: list[tuple[_Draft, list[str]]]) -> None:
    """Add each synonym that was proposed for only one substance."""
    claimants = Counter(key for _, names in claims for key in {name_key(name) for name in names})
    for draft, names in claims:
        for name in names:
            if claimants[name_key(name)] == 1:
                drafts.add(draft, name)


def _finish(drafts: _Drafts, kept: list[_Draft]) -> Substances:
    substances = []
    numbers: set[str | None] = set()
    for draft in kept:
        names, cas = _full_names(draft), _cas(drafts.knowledge, draft)
        substances.append(
            Substance(
                id=slug(draft.name),
                name=draft.name,
                synonyms=tuple(draft.names[1:]),
                e_number=draft.e_number,
                # Sources give one number to a group and its members. It goes to the commonest.
                cas=None if cas in numbers else cas,
                lineage=lineage(drafts.knowledge, names, hazard=_is_hazard(draft)),
                family=_family(drafts, draft),
            )
        )
        numbers.add(cas)
    return Substances(substances)


def _is_hazard(draft: _Draft) -> bool:
    return draft.records > draft.products or not (draft.products or draft.additive)


def _family(drafts: _Drafts, draft: _Draft) -> str:
    if number := _E_NUMBER.fullmatch(draft.e_number or ""):
        return slug((drafts.get(number[1]) or draft).name)
    stem = genus_of(drafts.knowledge, draft.name) or family_stem(draft.name)
    # Lettered and numbered members go with their group: aflatoxin B1, Sudan IV.
    if not draft.products:
        stem = re.sub(r"(?<=\w{5})(?: (?:[a-z]|\d+|[ivx]+))+$", "", stem)
    root = drafts.get(stem)
    if root and root.e_number:
        return _family(drafts, root)
    return slug(family_stem(root.name) if root else stem)


def collect_label_names(context: TrainingContext, out: Path) -> Metrics:
    """Write the ingredient names that labels use, with the number of products for each."""
    names = ingredient_names(read_products(context.data))
    (out / "names.json").write_text(json.dumps(names))
    return {"names": len(names)}


def collect_regulated_names(context: TrainingContext, out: Path) -> Metrics:
    """Write the names in the legal lists, each with its CAS number if it has one."""
    names = read_regulated_names(context.data)
    (out / _REGULATED_FILE).write_text(json.dumps(names))
    return {"names": len(names)}


def train_vocabulary(context: TrainingContext, out: Path) -> Metrics:
    """Write the list of substances, and the table of incidents matched to it."""
    names = Counter(json.loads((context.folder / "names.json").read_text()))
    listed = context.folder / _REGULATED_FILE  # absent if the data has no legal lists
    regulated = json.loads(listed.read_text()) if listed.exists() else {}
    incidents = read_incidents(context.data)
    substances = build_substances(context.knowledge, names, hazard_texts(incidents), regulated)
    substances.save(out / "substances.parquet")
    table = incident_table(incidents, substances, trained_reader(context), names)
    table.to_parquet(out / "incidents.parquet")
    return {
        "substances": len(substances),
        "incidents": len(incidents),
        "incidents with a known hazard": table["incident"].nunique(),
    }
