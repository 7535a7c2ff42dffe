"""Which hazards is a food likely to be notified for?"""

from collections.abc import Sequence

from core.analysis.food_answer import FoodAnswer, HazardShare
from core.arrays import largest, shares
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.encoder import Encoder
from core.vocabulary.countries import countries
from core.vocabulary.foods import food_of_product, resolve_food
from core.vocabulary.places import FOOD_POSITION


def answer_food(name: str, origin: str | None, models: Checkpoints, encoder: Encoder) -> FoodAnswer:
    """Every hazard, likeliest first. A bad name or an unknown country is an InputError."""
    return answer_foods([(name, resolve_origin(origin))], models, encoder, 0)[0]


def answer_foods(
    queries: Sequence[tuple[str, str | None]], models: Checkpoints, encoder: Encoder, top: int
) -> list[FoodAnswer]:
    """One answer a query, with `top` hazards or all for 0. A bad query abstains and says why."""
    about = models.manifest.version, models.cutoff

    def answer(name: str, origin: str | None) -> FoodAnswer:
        try:
            origin = resolve_origin(origin)
        except InputError as error:
            return FoodAnswer(name, "abstained", *about, reason=str(error))
        if not (food := resolve_food(name) or food_of_product(name, None)):
            return FoodAnswer(name, "abstained", *about, reason="This names no known food.")
        counts = models.records.reported[:, FOOD_POSITION[food.id]]
        share = shares(counts)
        hazards = tuple(
            HazardShare(
                models.substances[at],
                "other",
                float(share[at]),
                int(counts[at]),
                0,
                None,
                (),
                rising=False,
                why="Reported in this food.",
            )
            for at in largest(counts, top or len(counts))
            if counts[at]
        )
        return FoodAnswer(
            name,
            "known",
            *about,
            food=food,
            reading="name" if resolve_food(name) else "product",
            origin=origin,
            incidents=int(counts.sum()),
            hazards=hazards,
        )

    return [answer(*query) for query in queries]


def resolve_origin(origin: str | None) -> str | None:
    """A country's current name, or None for a blank."""
    if not origin or not origin.strip():
        return None
    if len(found := countries(origin)) != 1:
        raise InputError(f"No country is called “{origin}”.")
    return found[0]
