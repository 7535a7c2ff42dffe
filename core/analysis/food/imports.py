"""What a food's answer needs of the imported incidents, as tables that the workspace caches."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from core.analysis.incidents.extension import summary_of_imports
from core.models.checkpoints import Checkpoints
from core.models.common.storage import Columns
from core.models.hazards.keyed_counts import hashed
from core.models.hazards.notification_counts import NotificationCounts
from core.models.records.model import ImportedIncident
from core.vocabulary.foods import FOODS, Food
from core.vocabulary.hazard_families import family_position
from core.vocabulary.tables import phrase_key

ANY_SUBSTANCE = -1


def imported_counts(models: Checkpoints) -> NotificationCounts:
    def count(incidents: Sequence[ImportedIncident]) -> Columns:
        return NotificationCounts.of(incidents, models.substances).to_arrays()

    return NotificationCounts.from_arrays(summary_of_imports(models, "monthly counts", count))


def imported_food(product: str, models: Checkpoints) -> Food | None:
    """The food under which imported incidents of this very product are counted."""

    def products(incidents: Sequence[ImportedIncident]) -> Columns:
        foods = {each.product: each.food for each in incidents}
        return {"key": hashed(map(phrase_key, foods)), "food": np.array([*foods.values()], int)}

    table, key = summary_of_imports(models, "products", products), phrase_key(product)
    foods = table["food"][table["key"] == hashed([key])[0]]
    return FOODS[foods[-1]] if key and len(foods) else None


def not_rasff_counts(models: Checkpoints) -> Columns:
    """Incidents from other sources: food, substance (a family, or ANY_SUBSTANCE) and count."""

    def count(incidents: Sequence[ImportedIncident]) -> Columns:
        counts = Counter(
            (each.food, at)
            for each in incidents
            if each.source != "RASFF"
            for at in {
                ANY_SUBSTANCE,
                *(family_position(s, models.substances) for s in each.substances),
            }
        )
        food, substance = np.array(list(counts), dtype=int).reshape(-1, 2).T
        return {"food": food, "substance": substance, "count": np.array([*counts.values()], int)}

    return summary_of_imports(models, "not RASFF", count)


def imported_references(models: Checkpoints) -> Columns:
    """The latest imported RASFF reference for each food, substance and origin."""

    def latest(incidents: Sequence[ImportedIncident]) -> Columns:
        references = {
            (each.food, at, origin): each.reference
            for each in sorted(incidents, key=lambda each: each.date)
            if each.source == "RASFF"
            for at in each.substances
            for origin in each.origins
        }
        rows = [(*key, reference) for key, reference in references.items()]
        types = {"food": int, "substance": int, "origin": str, "reference": str}
        return {
            name: np.array([row[at] for row in rows], dtype=kind)
            for at, (name, kind) in enumerate(types.items())
        }

    return summary_of_imports(models, "references by origin", latest)
