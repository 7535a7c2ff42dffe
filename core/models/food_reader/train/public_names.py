"""Collect the lexicon's names from FoodEx2, Open Food Facts, WordNet and the project's tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from core.models.food_catalogue.model import FoodCatalogue
from core.models.food_reader.lexicon import LANGUAGES, LexiconEntry, NameSource, WordCounts
from core.models.food_reader.mentions import made_from
from core.models.food_reader.tokens import NUMBER, key_words
from core.models.food_reader.train.foodex2_names import food_term_names, species_names
from core.sources.foodex2 import read_foodex2
from core.vocabulary.food_forms import form_words, forms_named, in_order
from core.vocabulary.foods import FOOD_BY_ID, FOODS, SYNONYMS, broader_ids, is_specific
from core.vocabulary.names import read_rows
from core.vocabulary.tables import entries

ENGLISH = 1
_OTHER_LANGUAGES = ("pl", "pt", "ro", "sv", "da", "cs", "hu")
_WORDNET_FOODS = ("wordnet:00021265", "wordnet:07555863")
_TAXONOMIES = ("off_ingredients", "off_categories", "off_additives", "off_additives_classes")
_NUTRIENTS = ("off_vitamins", "off_minerals", "off_amino_acids")
_MOST_WORDS = 5
_EVERYDAY_WORD = 8  # uses in English prose


def collect_names(
    data: Path, catalogue: FoodCatalogue, counts: Mapping[str, WordCounts]
) -> list[LexiconEntry]:
    """Every name with its label. Where sources disagree on an English name, the earlier wins."""
    rows = read_foodex2(data)
    names = _NameTable()
    names.add(_written_names())
    terms, shortened = food_term_names(rows, catalogue)
    names.add(terms)
    taxonomy = pq.read_table(data / "knowledge" / "hierarchies.parquet").to_pylist()
    labelled = _label_taxonomy(taxonomy, names)
    open_food_facts = [(NameSource.OPEN_FOOD_FACTS, each) for each in ("off_additives", "off_")]
    for source, prefix in (*open_food_facts, (NameSource.WORDNET, "wordnet")):
        for synonyms in (False, True):
            names.add(
                _entry(name, labelled[row["id"]], source, ENGLISH)
                for row in taxonomy
                if row["id"] in labelled and row["source"].startswith(prefix)
                for name in (row["synonyms"] if synonyms else [row["name"]])
                if not _is_everyday(name, counts)
                or not (synonyms or row["e_number"] or source is NameSource.WORDNET)
            )
    names.add(_translations(data, labelled, counts), against_english=False)
    rare = [*shortened, *species_names(rows, catalogue)]
    names.add(each for each in rare if not _is_everyday(each.key, counts))
    return names.entries()


class _NameTable:
    def __init__(self) -> None:
        self._by_key: dict[str, dict[str, LexiconEntry]] = defaultdict(dict)

    def add(self, new: Iterable[LexiconEntry], *, against_english: bool = True) -> None:
        """A key that an earlier call gave a label gains no other, unless in another language."""
        taken = {key for key, labels in self._by_key.items() if labels}
        for entry in new:
            words = entry.key.split()
            if not 0 < len(words) <= _MOST_WORDS or len(entry.key) < 2 or words == [NUMBER]:
                continue
            labels = self._by_key[entry.key]
            if old := labels.get(entry.label):
                labels[entry.label] = old._replace(
                    term=old.term or entry.term,
                    additive=old.additive or entry.additive,
                    sources=old.sources | entry.sources,
                    languages=old.languages | entry.languages,
                )
            elif entry.key not in taken or (not against_english and not self._near(entry)):
                labels[entry.label] = entry
            elif not against_english:
                for label, old in labels.items():
                    labels[label] = old._replace(languages=old.languages | entry.languages)

    def _near(self, entry: LexiconEntry) -> bool:
        """Whether the key already stands for this food's parent, child or raw commodity."""
        return any(
            label in broader_ids(entry.label) or entry.label in broader_ids(label)
            for label in self._by_key[entry.key]
        )

    def meaning(self, words: Iterable[str]) -> LexiconEntry | None:
        """The key's first food."""
        labels = self._by_key.get(" ".join(words), {})
        return next((each for each in labels.values() if each.label in FOOD_BY_ID), None)

    def entries(self) -> list[LexiconEntry]:
        return [entry for labels in self._by_key.values() for entry in labels.values()]


def _entry(name: str, meaning: LexiconEntry, source: NameSource, languages: int) -> LexiconEntry:
    key = " ".join(key_words(name))
    return meaning._replace(key=key, sources=int(source), languages=languages)


def _written_names() -> Iterator[LexiconEntry]:
    for food in FOODS:
        yield _entry(food.name, LexiconEntry("", food.id), NameSource.OWN_NAME, ENGLISH)
    rows = read_rows(Path(__file__).with_name("food_names.txt"))
    for meaning, *names in [*([food, *names] for food, names in SYNONYMS.items()), *rows]:
        label, _, term = meaning.partition("@")
        for name in names:
            yield _entry(name, LexiconEntry("", label, term), NameSource.MODEL_WRITTEN, 0)


def _is_everyday(name: str, counts: Mapping[str, WordCounts]) -> bool:
    """Whether a name is one word that English uses more for other things than for food."""
    key = " ".join(key_words(name))
    used = counts.get(key, WordCounts(0, 0))
    return len(key) < 4 or key in form_words() or used.in_prose >= _EVERYDAY_WORD


def _label_taxonomy(rows: list[dict[str, Any]], names: _NameTable) -> dict[str, LexiconEntry]:
    """Label each term by its own name, by that name without its forms, or by its parents."""
    by_id = {row["id"]: row for row in rows}

    @cache
    def is_food(term: str) -> bool:
        return term in _WORDNET_FOODS or any(map(is_food, by_id[term]["parent_ids"]))

    @cache
    def meaning(term: str) -> LexiconEntry | None:
        row, words = by_id[term], key_words(by_id[term]["name"])
        if row["e_number"]:
            return _additive(row["e_number"], words, names)
        if found := names.meaning(words) or _with_forms(words, names):
            return found
        if row["source"] in _NUTRIENTS:
            return LexiconEntry("", "vitamins-and-minerals")
        if row["source"] == "off_additives_classes":
            return LexiconEntry("", "other-food-additives")
        return _inherited(words, list(filter(None, map(meaning, row["parent_ids"]))), names)

    wanted = (
        row["id"]
        for row in rows
        if row["source"] in (*_TAXONOMIES, *_NUTRIENTS)
        or (row["source"] == "wordnet" and is_food(row["id"]))
    )
    labelled = {term: found for term in wanted if (found := meaning(term))}
    # WordNet's classes are too loose to say which category an unlisted food belongs to.
    return {
        term: found
        for term, found in labelled.items()
        if is_specific(FOOD_BY_ID[found.label]) or not term.startswith("wordnet")
    }


def _additive(e_number: str, words: tuple[str, ...], names: _NameTable) -> LexiconEntry:
    """Colours, sweeteners and modified starches each have a range of E numbers."""
    number = int(re.sub(r"\D", "", e_number))
    named = names.meaning([f"e{number}"]) or names.meaning(words)
    label = "other-food-additives"
    if (
        named
        and is_specific(FOOD_BY_ID[named.label])
        and FOOD_BY_ID[named.label].kind == "additive"
    ):
        label = named.label
    elif 100 <= number < 170 or 171 <= number < 200:
        label = "food-colouring"
    elif 950 <= number < 970 or number in (420, 421):
        label = "sweetener"
    elif 1400 < number < 1460:
        label = "modified-starch"
    return LexiconEntry("", label, additive=re.sub(r"(?<=[\da-h])[iv]+$", "", e_number))


def _with_forms(words: tuple[str, ...], names: _NameTable) -> LexiconEntry | None:
    """The meaning of a name that is a plain food's and words of form: "dried mango"."""
    base = names.meaning(word for word in words if word not in form_words())
    if not base or (food := FOOD_BY_ID[base.label]).kind != "food" or not is_specific(food):
        return None
    stated = [forms_named([word], food.category) for word in words if word in form_words()]
    forms = {form for each in stated for form in each}
    if not all(stated):
        return None
    if made := made_from(food, forms):
        return LexiconEntry("", made.id, forms="|".join(in_order(forms)))
    return None if "juice" in forms else base._replace(forms="|".join(in_order(forms)))


def _inherited(
    words: tuple[str, ...], parents: list[LexiconEntry], names: _NameTable
) -> LexiconEntry | None:
    """The narrowest parent's meaning, unless the parents or the name's last noun disagree."""
    opening = next((words[:at] for at, w in enumerate(words) if w in ("with", "in", "from")), words)
    head = next(filter(None, (names.meaning(opening[at:]) for at in range(len(opening)))), None)
    if head:
        category = FOOD_BY_ID[head.label].category
        parents = [each for each in parents if FOOD_BY_ID[each.label].category == category]
        parents += [head] if parents and is_specific(FOOD_BY_ID[head.label]) else []
    specific = [each for each in parents if is_specific(FOOD_BY_ID[each.label])] or parents
    broader = {label for each in specific for label in broader_ids(each.label)}
    narrowest = [each for each in specific if each.label not in broader]
    if len({each.label for each in narrowest}) != 1:
        return None
    food = FOOD_BY_ID[narrowest[0].label]
    named = filter(None, (names.meaning([word]) for word in opening))
    if not is_specific(food) and any(
        is_specific(other := FOOD_BY_ID[each.label]) and other.category == food.category
        for each in named
    ):
        return None  # "veal fillet" is veal, though it is filed under meat
    stated = forms_named(opening, food.category) if food.kind == "food" else ()
    forms = in_order([*stated, *entries(narrowest[0].forms)])
    return narrowest[0]._replace(forms="|".join(forms), additive="")


def _translations(
    data: Path, labelled: Mapping[str, LexiconEntry], counts: Mapping[str, WordCounts]
) -> list[LexiconEntry]:
    """Open Food Facts' names in other languages. Of a name's labels, only the commonest count."""
    found = []
    for row in pq.read_table(data / "knowledge" / "off_ingredient_names.parquet").to_pylist():
        language, meaning = row["language"], labelled.get(f"off_ingredients:{row['id']}")
        minor = language in _OTHER_LANGUAGES
        if meaning and (language in LANGUAGES[1:] or minor):
            bit = 1 << LANGUAGES.index("other" if minor else language)
            entry = _entry(row["name"], meaning, NameSource.OPEN_FOOD_FACTS, bit)
            if not (minor and (_is_everyday(row["name"], counts) or entry.key.count(" ") > 1)):
                found.append(entry)
    votes = Counter((each.key, each.label) for each in found)
    most: Counter[str] = Counter()
    for (key, _), count in votes.items():
        most[key] = max(most[key], count)
    return [each for each in found if 2 * votes[each.key, each.label] > most[each.key]]
