"""What the name of a food or material was read as."""

from dataclasses import dataclass
from typing import Literal

from core.vocabulary.foods import Food, MaterialKind
from core.vocabulary.substances import Substance

# read: by the reader, which is sure. corrected: by the team. unsure: the user must be asked.
ReadingStatus = Literal["read", "corrected", "unsure"]

NOT_A_FOOD = "not a food"
_MADE_OF = ("oil", "flour", "starch", "powder", "juice", "paste", "extract", "concentrate")


@dataclass(frozen=True, slots=True)
class FoodReading:
    """What a name was read as: its foods, their forms, and any origin or additive that it names.

    An unsure reading has no foods and the kind "other", and its guesses are in `alternatives`.
    Packaging, and a name that is surely no food, have no foods either.
    """

    text: str  # the name as it was given
    status: ReadingStatus
    kind: MaterialKind = "other"
    foods: tuple[Food, ...] = ()  # several for a blend
    terms: tuple[str, ...] = ()  # for each food, the narrowest FoodEx2 code that the name supports
    forms: tuple[str, ...] = ()  # see core.vocabulary.food_forms
    additive: Substance | None = None  # which additive it is, if the name says
    origins: tuple[str, ...] = ()  # countries in the name
    confidence: float = 1.0  # the probability that this reading, or the first guess, is right
    alternatives: tuple["FoodReading", ...] = ()  # up to three other readings, best first

    @property
    def sure(self) -> bool:
        return self.status != "unsure"

    @property
    def food(self) -> Food | None:
        """The food, if there is exactly one."""
        return self.foods[0] if len(self.foods) == 1 else None

    @property
    def name(self) -> str:
        """The reading in words, such as "hazelnut paste (roasted)" or "packaging (paper)"."""
        if not self.sure:
            return "not read"
        base = " and ".join(food.name for food in self.foods)
        if self.additive:
            base = self.additive.name
        elif not base:
            base = "packaging" if self.kind == "packaging" else NOT_A_FOOD
        implied = {form for food in self.foods for form in food.forms}
        forms = [form for form in self.forms if form not in implied]
        name = " ".join([base, *(form for form in forms if form in _MADE_OF)])
        others = ", ".join(form for form in forms if form not in _MADE_OF)
        return f"{name} ({others})" if others else name
