"""RASFF notifications and the fraud literature as one table of substances in foods."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from core.arrays import Ints
from core.errors import InputError
from core.models.food_reader.model import FoodReader
from core.models.hazard_reader.model import HazardReader
from core.models.hazard_reader.notifications import stated_hazards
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
from core.vocabulary.substances import Substances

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
    incidents: Sequence[Incident],
    substances: Substances,
    reader: FoodReader,
    label_names: Mapping[str, int] | None = None,
) -> pd.DataFrame:
    """One row for each incident and distinct substance; `incident` is its place in `incidents`.

    Hazards are read from the hazard field and the subject. An incident none of whose hazards is a
    known substance has no row. `label_names` counts the products that list each ingredient name.
    """
    notified = hazard_texts([each for each in incidents if each.source == "rasff"])
    hazard_reader = HazardReader(
        substances, _by_position(notified, substances), _by_position(label_names or {}, substances)
    )
    rows = []
    foods = incident_foods(incidents, reader)
    for number, incident in enumerate(incidents):
        found = _hazard_categories(incident, hazard_reader)
        rows += [_row(number, incident, foods[number], *pair) for pair in found.items()]
    if not rows:
        raise InputError("No incident names a known substance.")
    return pd.DataFrame(rows).astype({"date": "datetime64[ms]"})


def _by_position(counts: Mapping[str, int], substances: Substances) -> Ints:
    """Sum the counts of names by the substance that each stands for."""
    totals = np.zeros(len(substances), dtype=int)
    for name, count in counts.items():
        if substance := substances.resolve(name):
            totals[substances.position(substance.id)] += count
    return totals


def _hazard_categories(incident: Incident, reader: HazardReader) -> dict[str, str | None]:
    """The ids of the incident's known hazards, each with the source's category for it, if any."""
    stated: dict[str, str | None] = {}
    for hazard in incident.hazards:
        if substance := reader.resolve(hazard.text):
            stated[substance.id] = stated.get(substance.id) or hazard.category
    if stated and incident.source == "literature":
        return stated
    mentions = stated_hazards([each.text for each in incident.hazards], incident.subject, reader)
    categories = {each.category for each in incident.hazards}
    shared = categories.pop() if len(categories) == 1 else None
    ids = (each.substance.id for each in mentions if each.substance)
    return stated | {each: shared for each in ids if each not in stated}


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
