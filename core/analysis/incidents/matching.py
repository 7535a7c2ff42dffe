"""Match imported incidents to the vocabulary. A near name is never taken for a known one."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace

from core.analysis.food.names import read_foods
from core.analysis.food.origins import read_origins
from core.models.checkpoints import Checkpoints
from core.models.food_reader.reading import FoodReading
from core.models.hazard_reader.model import HazardReader
from core.models.hazard_reader.notifications import is_name, notification_hazards
from core.models.recalls.products import product_names
from core.sources.incidents.rasff import Notification
from core.sources.incidents.records import JOIN
from core.sources.lab.analyte_lookup import find_analyte
from core.vocabulary.categories import CATEGORIES, current_category
from core.vocabulary.foods import FOOD_BY_ID, REMAINDER_OF_CATEGORY, Food, is_specific, resolve_food
from core.vocabulary.hazards import hazards_in_subject
from core.vocabulary.names import name_words
from core.vocabulary.query import MAX_NAME
from core.vocabulary.subjects import origins_in_subject, product_in_subject, scope_of
from core.vocabulary.substances import Substance
from core.vocabulary.tables import words
from core.workspace.database import Database
from core.workspace.food_corrections.store import correction_key, standing_corrections
from core.workspace.incidents.store import IncidentEntry, IncidentMatch, Incidents, Watched

_UNCLASSIFIED = "other food product / mixed"
# An abbreviation mostly stands for a known hazard, and a very long word is a German one.
_PLAIN_NAME = re.compile(r"[A-Za-z][a-z]{6,19}|[A-Za-z][a-z]{3,19} [A-Za-z][a-z]{3,19}")
_SHARE_IN_ENGLISH = 2  # its place among the lexicon's features

Readings = Mapping[tuple[str, str | None], FoodReading]
"""By name and RASFF category."""


def match_entries(
    entries: Iterable[IncidentEntry], models: Checkpoints
) -> dict[IncidentEntry, IncidentMatch]:
    """Return each entry's hazards, food and origins in the vocabulary of `models`."""
    products = {entry: _products(entry) for entry in entries}
    if not products:
        return {}
    asked = list(
        {
            (name, current_category(entry.category))
            for entry, each in products.items()
            for names in each
            for name in names
        }
    )
    found = read_foods([name for name, _ in asked], models, categories=[x for _, x in asked])
    readings = dict(zip(asked, found, strict=True))
    reader = HazardReader.from_records(models.substances, models.records)
    return {
        entry: _match(entry, each, readings, reader, models) for entry, each in products.items()
    }


def standing_matches(
    models: Checkpoints,
    store: Incidents,
    terms: Sequence[str] = (),
    beyond: tuple[str, datetime.date] | None = None,
    only: Watched | None = None,
) -> list[tuple[IncidentEntry, IncidentMatch]]:
    """Return `Incidents.standing` in the vocabulary of `models`, with the team's corrections.

    After retraining, the stored words are first read again.
    """
    version = models.manifest.version
    if entries := store.unmatched(version):
        store.add_matches(match_entries(entries, models), version)
    if only and (corrections := standing_corrections(store.database)):  # they may name any food
        corrected = [x for x in store.products(version) if correction_key(x) in corrections]
        only = replace(only, products=corrected)
    return with_corrections(store.standing(version, terms, beyond, only), models, store.database)


def with_corrections(
    matched: Iterable[tuple[IncidentEntry, IncidentMatch]], models: Checkpoints, database: Database
) -> list[tuple[IncidentEntry, IncidentMatch]]:
    """Give each incident whose product's name the team has corrected the food that it chose.

    Matches are stored without corrections, so that making or withdrawing one needs no new match.
    """
    pairs, corrections = list(matched), standing_corrections(database)
    products = {match.product for _, match in pairs} if corrections else set()
    names = [name for name in products if correction_key(name) in corrections]
    readings = dict(zip(names, read_foods(names, models, database), strict=True))
    return [
        (entry, _corrected(entry, match, readings[match.product]))
        if match.product in readings
        else (entry, match)
        for entry, match in pairs
    ]


def further_foods(
    matched: Sequence[tuple[IncidentEntry, IncidentMatch]], models: Checkpoints, database: Database
) -> dict[IncidentEntry, set[str]]:
    """Return the ids of the foods that incidents name besides the one that each counts for.

    They are the parts of a blend, a recall's other products, and the foods that stand word for
    word in a name that the reader is unsure of.
    """
    names = {
        entry: [texts[0] for texts in _products(entry) if texts]
        for entry, match in matched
        if match.food and (JOIN in entry.product or not is_specific(FOOD_BY_ID[match.food]))
    }
    distinct = list({name for each in names.values() for name in each})
    foods = dict(zip(distinct, map(_named, read_foods(distinct, models, database)), strict=True))
    return {entry: {x for name in each for x in foods[name]} for entry, each in names.items()}


def _named(reading: FoodReading) -> list[str]:
    written = set(name_words(reading.text))
    guessed = (food for each in reading.alternatives for food in each.foods)
    named = (food for food in guessed if written.issuperset(name_words(food.name)))
    return [food.id for food in (reading.foods if reading.sure else named) if is_specific(food)]


def _corrected(entry: IncidentEntry, match: IncidentMatch, reading: FoodReading) -> IncidentMatch:
    category = current_category(entry.category)
    scope = _scope(entry, match.product, reading, category)
    food = _food(reading, category) if scope == "food" else None
    if food and category not in CATEGORIES:
        category = food.category
    return replace(match, scope=scope, food=food.id if food else None, category=category)


def _scope(
    entry: IncidentEntry, product: str, reading: FoodReading | None, category: str | None
) -> str:
    scope: str = scope_of(entry.type, category, entry.subject, product)
    if scope == "food" and reading and not reading.foods and not (category or entry.type):
        return "food contact" if reading.kind == "packaging" else "other"
    return scope


def _products(entry: IncidentEntry) -> list[list[str]]:
    """Return, for each of an incident's products, the texts that may name it, best first."""
    if entry.source == "openFDA":
        return [product_names(text) for text in entry.product.split(JOIN)]
    # Without 'in', a subject does not say where the hazard ends: 'Beans Kenya pesticide residue'.
    names = [name for name in (entry.product, product_in_subject(entry.subject)) if name]
    return [[name[:MAX_NAME] for name in names or [entry.subject]]]


def _match(
    entry: IncidentEntry,
    products: Sequence[Sequence[str]],
    readings: Readings,
    reader: HazardReader,
    models: Checkpoints,
) -> IncidentMatch:
    category = current_category(entry.category)
    product, reading = _main_product(products, category, readings)
    scope = _scope(entry, product, reading, category)
    food = _food(reading, category) if scope == "food" else None
    if food and category not in CATEGORIES:
        category = food.category

    record = Notification(**{x.name: getattr(entry, x.name) for x in fields(Notification)})
    mentions = notification_hazards(record, reader)
    known = {x.name: x.substance or _by_other_name(x.name, models) for x in mentions}
    substances = list(dict.fromkeys(filter(None, known.values())))
    new = [name for name, substance in known.items() if not substance]
    origins = [] if entry.source == "openFDA" else _origins(entry)
    if not mentions and origins_in_subject(entry.subject):
        new = [name for name in hazards_in_subject(entry.subject) if _is_clearly_new(name, models)]

    texts = [entry.reference, entry.product, entry.subject, entry.hazards, entry.category]
    texts += [entry.origin, *origins, *(x.name for x in substances), food.name if food else ""]
    return IncidentMatch(
        scope,
        product,
        food.id if food else None,
        category,
        [substance.id for substance in substances],
        new,
        origins,
        f" {' '.join(words(' '.join(texts)))} ",
    )


def _by_other_name(name: str, models: Checkpoints) -> Substance | None:
    """Find a renamed substance, whose id is made from its first name, or a lab's name for one."""
    if renamed := models.substances.named(_slug(name)):
        return renamed
    standard = find_analyte(name, models.substances).name
    return models.substances.resolve(standard) if standard else None


def _main_product(
    products: Sequence[Sequence[str]], category: str | None, readings: Readings
) -> tuple[str, FoodReading | None]:
    """Return the name and sure reading of the product that an incident counts for.

    A recall of several products counts once, for the food that most of them are.
    """
    best = []
    for names in products:
        sure = [each for name in names if (each := readings[name, category]).sure]
        specific = [each for each in sure if each.food and is_specific(each.food)]
        best.append((names[0] if names else "", next(iter(specific or sure), None)))
    foods = [reading and reading.food for _, reading in best]
    votes = Counter(food for food in foods if food and is_specific(food))
    return best[foods.index(votes.most_common(1)[0][0]) if votes else 0]


def _food(reading: FoodReading | None, category: str | None) -> Food:
    """An unsure reading or a blend counts for no named food, but for its category's remainder."""
    if reading and reading.food:
        return reading.food
    return REMAINDER_OF_CATEGORY.get(category or "") or REMAINDER_OF_CATEGORY[_UNCLASSIFIED]


def _origins(entry: IncidentEntry) -> list[str]:
    return list(read_origins(entry.origin).countries) or origins_in_subject(entry.subject)


def _slug(name: str) -> str:
    return "-".join(name.casefold().split())


def _is_clearly_new(name: str, models: Checkpoints) -> bool:
    """Most unknown words in a subject are slips, translations or prose, so little passes."""
    first = name.partition(" ")[0]
    return (
        bool(_PLAIN_NAME.fullmatch(name))
        and is_name(name)
        and not models.gate.lexicon.features(first)[_SHARE_IN_ENGLISH]
        and not first.endswith(("ed", "ing"))
        and not any(map(resolve_food, [name, *name.split()]))
        and not models.substances.suggest(name, 1)
    )
