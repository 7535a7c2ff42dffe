"""Compile the food branch of FoodEx2. The food reader's training step saves it."""

from collections.abc import Mapping

from core.models.food_catalogue.model import FoodCatalogue, FoodTerm
from core.sources.foodex2 import FOOD_ROOT, FoodEx2Row
from core.vocabulary.food_forms import forms_named, in_order
from core.vocabulary.tables import singular, words

# FoodEx2's processes (facet F28) that are a form, whatever the term's name says.
_FORM_OF_PROCESS = {
    "A07KG": "dried",
    "A07LN": "juice",
    "A0C02": "oil",
    "A0C0A": "flour",
    "A0C0B": "starch",
    "A0BYP": "canned",
    "A07JV": "smoked",
    "A0C6N": "paste",
}


def build_catalogue(rows: Mapping[str, FoodEx2Row]) -> FoodCatalogue:
    def is_food(code: str | None) -> bool:
        if code == FOOD_ROOT:
            return True
        return code is not None and code in rows and is_food(rows[code].parent)

    def term(row: FoodEx2Row, forms: tuple[str, ...]) -> FoodTerm:
        product = row.matrix_code[1:8] if row.matrix_code.startswith("P") else None
        parent = None if row.code == FOOD_ROOT else row.parent
        raw = tuple(filter(is_food, row.facet("F27")))
        return FoodTerm(row.code, " ".join(row.name.split()), parent, raw, product, forms)

    foods = [row for row in rows.values() if is_food(row.code)]
    tree = FoodCatalogue(term(row, ()) for row in foods)
    return FoodCatalogue(term(row, _forms(row, tree.food(row.code).category)) for row in foods)


def _forms(row: FoodEx2Row, category: str) -> tuple[str, ...]:
    # Brackets hold examples, and FoodEx2's "fresh meat" includes frozen meat.
    stems = map(singular, words(row.name.partition("(")[0]))
    named = {*forms_named(stems, category)} - {"fresh", "raw"}
    if row.code in row.facet("F27"):  # a raw commodity, such as oil palm fruits
        return ("dried",) if "(dry" in row.name else ()
    return in_order([*named, *(_FORM_OF_PROCESS.get(each, "") for each in row.facet("F28"))])
