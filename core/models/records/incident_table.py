"""RASFF notifications and the fraud literature as one table of substances in foods."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import pandas as pd

from core.errors import InputError
from core.models.food_reader.model import FoodReader
from core.models.records.incident_foods import incident_foods, packaging_forms
from core.sources.incidents.fraud_literature import FraudRecord, read_fraud_records
from core.sources.incidents.notifications import (
    Hazard,
    Incident,
    incident_of_notification,
)
from core.sources.incidents.rasff import read_notifications
from core.vocabulary.foods import Food
from core.vocabulary.subjects import scope_of
from core.vocabulary.substances import Substance, Substances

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
_EVERYDAY_CATEGORIES = ("allergens", "adulteration / fraud", "foreign bodies")
_FEWEST_FOR_SEARCH = 3


def read_incidents(data: Path) -> list[Incident]:
    """Every notification, then every record of the fraud literature."""
    return [
        *map(incident_of_notification, read_notifications(data)),
        *map(incident_of_fraud_record, read_fraud_records(data)),
    ]


def incident_of_fraud_record(record: FraudRecord) -> Incident:
    category = _CATEGORY_OF_GROUP.get(record.ingredient_category)
    scope = scope_of("", category, "", record.ingredient)
    return Incident(
        source="literature",
        scope=scope,
        year=record.year,
        hazards=(Hazard(record.adulterant, "adulteration / fraud"),),
        product=record.ingredient,
        category=category,
        method=record.method,
    )


def hazard_texts(incidents: Sequence[Incident]) -> Counter[str]:
    """In how many incidents each wording of a hazard occurs."""
    return Counter(
        text
        for incident in incidents
        for text in dict.fromkeys(hazard.text for hazard in incident.hazards)
    )


def incident_table(
    incidents: Sequence[Incident], substances: Substances, reader: FoodReader
) -> pd.DataFrame:
    """One row for each incident and distinct substance; `incident` is its place in `incidents`.

    An incident none of whose hazards is a known substance has no row.
    """
    resolve = cache(substances.resolve)
    searchable = _searchable(incidents, resolve, reader)
    rows = []
    foods = incident_foods(incidents, reader)
    for number, incident in enumerate(incidents):
        found: dict[str, str | None] = {}
        for hazard in incident.hazards:
            if substance := resolve(hazard.text):
                found[substance.id] = found.get(substance.id) or hazard.category
        if not found:
            found = _searched(incident, substances, searchable)
        rows += [_row(number, incident, foods[number], *pair) for pair in found.items()]
    if not rows:
        raise InputError("No incident names a known substance.")
    return pd.DataFrame(rows).astype({"date": "datetime64[ms]"})


def _searchable(
    incidents: Sequence[Incident], resolve: Callable[[str], Substance | None], reader: FoodReader
) -> set[str]:
    """The substances that running text names only as hazards: histamine, but not fish or leaf."""
    categories: defaultdict[Substance, list[str]] = defaultdict(list)
    for incident in incidents:
        for hazard in incident.hazards:
            if hazard.category and (substance := resolve(hazard.text)):
                categories[substance].append(hazard.category)
    readings = dict(zip(categories, reader.read([each.name for each in categories]), strict=True))
    return {
        substance.id
        for substance, seen in categories.items()
        if sum(category not in _EVERYDAY_CATEGORIES for category in seen) >= _FEWEST_FOR_SEARCH
        and "heavy metals" not in seen  # 'silver scabbardfish', 'dented tins'
        and readings[substance].kind not in ("food", "compound")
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
    number: int, incident: Incident, food: Food | None, substance: str, hazard_category: str | None
) -> dict[str, object]:
    is_literature = incident.source == "literature"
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
        "food": food.id if food else None,
        "materials": list(packaging_forms(incident)),
        "category": food.category if food and is_literature else incident.category,
        "origins": list(incident.origins),
        "method": incident.method,
    }
