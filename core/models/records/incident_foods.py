"""Read which food, or which packaging, each incident is about."""

from collections.abc import Sequence

from core import paths
from core.models.food_reader.lexicon import PACKAGING
from core.models.food_reader.model import FILE, FoodReader
from core.models.food_reader.records import foods_of_records
from core.models.training_context import TrainingContext
from core.sources.incidents.notifications import Incident
from core.vocabulary.food_forms import forms_named
from core.vocabulary.foods import Food
from core.vocabulary.subjects import product_in_subject
from core.vocabulary.tables import singular, words


def trained_reader(context: TrainingContext) -> FoodReader:
    """The reader from the step "food-reader", or the shipped one if that step had no data."""
    trained = (context.folder / FILE).exists()
    return FoodReader.load(context.folder if trained else paths.SHIPPED_CHECKPOINTS)


def incident_foods(incidents: Sequence[Incident], reader: FoodReader) -> list[Food | None]:
    """Each incident's food; None for one about feed or packaging."""
    in_food = [each for each in incidents if each.scope == "food"]
    texts = list(map(_texts, in_food))
    foods = iter(foods_of_records(reader, texts, [each.category for each in in_food]))
    return [next(foods) if each.scope == "food" else None for each in incidents]


def packaging_forms(incident: Incident) -> tuple[str, ...]:
    """What a food-contact article is said to be made of."""
    if incident.scope != "food contact":
        return ()
    return forms_named(map(singular, words(" ".join(_texts(incident)))), PACKAGING)


def _texts(incident: Incident) -> list[str]:
    # Without 'in', a subject does not say where the hazard ends: 'Beans Kenya pesticide residue'.
    if not incident.product:
        return [incident.subject]
    return list(
        dict.fromkeys(filter(None, [incident.product, product_in_subject(incident.subject)]))
    )
