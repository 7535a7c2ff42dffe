"""RASFF notifications and the fraud literature as one table of substances in foods."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Literal

import pandas as pd

from core.errors import InputError
from core.sources.fraud_literature import FraudRecord, read_fraud_records
from core.sources.rasff import Notification, read_notifications
from core.vocabulary.categories import Scope, current_category, current_hazard_category
from core.vocabulary.countries import countries
from core.vocabulary.foods import Food, food_of_product, is_specific
from core.vocabulary.hazards import hazard_name, hazards_in_subject, split_hazards
from core.vocabulary.names import name_key
from core.vocabulary.subjects import origins_in_subject, product_in_subject, scope_of
from core.vocabulary.substances import Substance, Substances

_GROUP = re.compile(
    r"(?:organophosphate )?pesticides?(?: residues?)?|veterinary drug residues|heavy metals"
    r"|mycotoxins?|allergens?|(?:unauthorised )?(?:novel food(?: ingredient)?|ingredient|substance"
    r"|colou?r|(?:food )?additive)s?",
    re.IGNORECASE,
)
# Old records had their product cut out of the subject, sometimes at the wrong place.
_FRAGMENT = re.compile(r"(?:and|migration|of) ", re.IGNORECASE)
# Only the USP's groups that lie within one RASFF category.
_CATEGORY_OF_GROUP = {
    "Animal feed": "feed materials",
    "Cereals, grains, and pulses": "cereals and bakery products",
    "Colors": "food additives and flavourings",
    "Dairy products and milk derivatives": "milk and milk products",
    "Emulsifiers": "food additives and flavourings",
    "Flavor chemicals": "food additives and flavourings",
    "Functional food ingredients": "dietetic foods, food supplements and fortified foods",
    "Gums": "food additives and flavourings",
    "Milk": "milk and milk products",
    "Natural flavoring complexes": "food additives and flavourings",
    "Oils": "fats and oils",
    "Preservatives": "food additives and flavourings",
    "Seafood": "fish and fish products",
    "Spices": "herbs and spices",
}
_UNCLASSIFIED = "other food product / mixed"
_EVERYDAY_CATEGORIES = ("allergens", "adulteration / fraud", "foreign bodies")
_FEWEST_FOR_SEARCH = 3


@dataclass(frozen=True, slots=True)
class Hazard:
    text: str  # in the source's words
    category: str | None = None


@dataclass(frozen=True, slots=True)
class Incident:
    source: Literal["rasff", "literature"]
    scope: Scope
    year: int
    hazards: tuple[Hazard, ...]
    product: str
    food: Food | None
    category: str | None
    reference: str | None = None
    date: datetime.date | None = None
    subject: str = ""
    origins: tuple[str, ...] = ()
    method: str | None = None


def read_incidents(data: Path) -> list[Incident]:
    """Every notification, then every record of the fraud literature."""
    return [
        *map(incident_of_notification, read_notifications(data)),
        *map(incident_of_fraud_record, read_fraud_records(data)),
    ]


def incident_of_notification(record: Notification) -> Incident:
    """The notification with its blank hazard, product and origin filled from its subject."""
    category = current_category(record.category)
    named = product_in_subject(record.subject)
    product = record.product
    if not product or _FRAGMENT.match(product):
        product = named or product
    scope = scope_of(record.type, category, record.subject, product)
    # Without 'in', a subject does not say where the hazard ends: 'Beans Kenya pesticide residue'.
    texts = [product, named] if product else [record.subject]
    return Incident(
        source="rasff",
        scope=scope,
        year=record.date.year,
        hazards=_hazards(record),
        product=product,
        food=_food(texts, category) if scope == "food" else None,
        category=category,
        reference=record.reference or None,
        date=record.date,
        subject=record.subject,
        origins=tuple(countries(record.origin) or origins_in_subject(record.subject)),
    )


def incident_of_fraud_record(record: FraudRecord) -> Incident:
    category = _CATEGORY_OF_GROUP.get(record.ingredient_category)
    scope = scope_of("", category, "", record.ingredient)
    food = _food([record.ingredient], category) if scope == "food" else None
    return Incident(
        source="literature",
        scope=scope,
        year=record.year,
        hazards=(Hazard(record.adulterant, "adulteration / fraud"),),
        product=record.ingredient,
        food=food,
        category=food.category if food else category,
        method=record.method,
    )


def _food(texts: list[str], category: str | None) -> Food | None:
    """The first specific food that the texts give, or else the remainder of the category."""
    foods = [food_of_product(text, category or _UNCLASSIFIED) for text in texts]
    return next((food for food in foods if food and is_specific(food)), foods[0])


def _hazards(record: Notification) -> tuple[Hazard, ...]:
    # The separator is added so that a lone hazard is not split at its commas.
    texts = split_hazards(f"{record.hazards} ***")
    categories = record.hazard_categories.split("***")[: len(texts)]
    listed = [
        Hazard(text, current_hazard_category(category))
        for text, category in zip_longest(texts, categories, fillvalue="")
    ]
    named = hazards_in_subject(record.subject)
    members = [text for text in named if not _is_group(text)]
    if all(_is_group(hazard.text) for hazard in listed):
        group = listed[0].category if len(listed) == 1 else None
        return tuple([Hazard(text, group) for text in members] or listed or map(Hazard, named))
    # Old records list only the first of the subject's hazards: 'Sudan 1 and Sudan 4 in ...'.
    if len(listed) == 1 < len(members) and _same(listed[0].text, members[0]):
        return (*listed, *map(Hazard, members[1:]))
    return tuple(listed)


def _same(first: str, second: str) -> bool:
    return name_key(hazard_name(first)) == name_key(hazard_name(second))


def _is_group(text: str) -> bool:
    return bool(_GROUP.fullmatch(hazard_name(text)))


def hazard_texts(incidents: Sequence[Incident]) -> Counter[str]:
    """In how many incidents each wording of a hazard occurs."""
    return Counter(
        text
        for incident in incidents
        for text in dict.fromkeys(hazard.text for hazard in incident.hazards)
    )


def incident_table(incidents: Sequence[Incident], substances: Substances) -> pd.DataFrame:
    """One row for each incident and distinct substance; `incident` is its place in `incidents`.

    An incident none of whose hazards is a known substance has no row.
    """
    resolve = cache(substances.resolve)
    searchable = _searchable(incidents, resolve)
    rows = []
    for number, incident in enumerate(incidents):
        found: dict[str, str | None] = {}
        for hazard in incident.hazards:
            if substance := resolve(hazard.text):
                found[substance.id] = found.get(substance.id) or hazard.category
        if not found:
            found = _searched(incident, substances, searchable)
        rows += [_row(number, incident, *pair) for pair in found.items()]
    if not rows:
        raise InputError("No incident names a known substance.")
    return pd.DataFrame(rows).astype({"date": "datetime64[ms]"})


def _searchable(
    incidents: Sequence[Incident], resolve: Callable[[str], Substance | None]
) -> set[str]:
    """The substances that running text names only as hazards: histamine, but not fish or leaf."""
    categories: defaultdict[Substance, list[str]] = defaultdict(list)
    for incident in incidents:
        for hazard in incident.hazards:
            if hazard.category and (substance := resolve(hazard.text)):
                categories[substance].append(hazard.category)
    return {
        substance.id
        for substance, seen in categories.items()
        if sum(category not in _EVERYDAY_CATEGORIES for category in seen) >= _FEWEST_FOR_SEARCH
        and "heavy metals" not in seen  # 'silver scabbardfish', 'dented tins'
        and not food_of_product(substance.name, None)
    }


def _searched(
    incident: Incident, substances: Substances, searchable: set[str]
) -> dict[str, str | None]:
    """The known hazards inside longer wordings, or in the subject of a record that lists none."""
    hazards = incident.hazards or (Hazard(incident.subject),)
    return {
        substance.id: hazard.category
        for hazard in hazards
        for substance in substances.find_in(hazard.text)
        if substance.id in searchable
    }


def _row(
    number: int, incident: Incident, substance: str, hazard_category: str | None
) -> dict[str, object]:
    return {
        "incident": number,
        "source": incident.source,
        "scope": incident.scope,
        "reference": incident.reference,
        "date": incident.date,
        "year": incident.year,
        "substance": substance,
        "hazard_category": hazard_category,
        "product": incident.product,
        "food": incident.food.id if incident.food else None,
        "category": incident.category,
        "origins": list(incident.origins),
        "method": incident.method,
    }
