"""A notification's hazards, product and origins, with blanks filled from its subject."""

import datetime
import re
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from core.sources.incidents.rasff import Notification
from core.vocabulary.categories import Scope, current_category, current_hazard_category
from core.vocabulary.countries import countries
from core.vocabulary.hazards import hazard_name, hazards_in_subject, split_hazards
from core.vocabulary.names import name_key
from core.vocabulary.subjects import origins_in_subject, product_in_subject, scope_of

_GROUP = re.compile(
    r"(?:organophosphate )?pesticides?(?: residues?)?|veterinary drug residues|heavy metals"
    r"|mycotoxins?|allergens?|(?:unauthorised )?(?:novel food(?: ingredient)?|ingredient|substance"
    r"|colou?r|(?:food )?additive)s?",
    re.IGNORECASE,
)
# Old records had their product cut out of the subject, sometimes at the wrong place.
_FRAGMENT = re.compile(r"(?:and|migration|of) ", re.IGNORECASE)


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
    category: str | None
    reference: str | None = None
    date: datetime.date | None = None
    subject: str = ""
    origins: tuple[str, ...] = ()
    method: str | None = None


def incident_of_notification(record: Notification) -> Incident:
    """The notification with its blank hazard, product and origin filled from its subject."""
    category = current_category(record.category)
    named = product_in_subject(record.subject)
    product = record.product
    if not product or _FRAGMENT.match(product):
        product = named or product
    scope = scope_of(record.type, category, record.subject, product)
    return Incident(
        source="rasff",
        scope=scope,
        year=record.date.year,
        hazards=_hazards(record),
        product=product,
        category=category,
        reference=record.reference or None,
        date=record.date,
        subject=record.subject,
        origins=tuple(countries(record.origin) or origins_in_subject(record.subject)),
    )


def _hazards(record: Notification) -> tuple[Hazard, ...]:
    # The separator is added so that a lone hazard is not split at its commas.
    texts = split_hazards(f"{record.hazards} ***")
    categories = record.hazard_categories.split("***")[: len(texts)]
    listed = [
        Hazard(text, current_hazard_category(category))
        for text, category in zip_longest(texts, categories, fillvalue="")
    ]
    named = hazards_in_subject(record.subject)
    members = [text for text in named if not is_group(text)]
    if all(is_group(hazard.text) for hazard in listed):
        group = listed[0].category if len(listed) == 1 else None
        return tuple([Hazard(text, group) for text in members] or listed or map(Hazard, named))
    # Old records list only the first of the subject's hazards: 'Sudan 1 and Sudan 4 in ...'.
    if len(listed) == 1 < len(members) and _same(listed[0].text, members[0]):
        return (*listed, *map(Hazard, members[1:]))
    return tuple(listed)


def _same(first: str, second: str) -> bool:
    return name_key(hazard_name(first)) == name_key(hazard_name(second))


def is_group(text: str) -> bool:
    return bool(_GROUP.fullmatch(hazard_name(text)))
