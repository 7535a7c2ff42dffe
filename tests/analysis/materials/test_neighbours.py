"""The rows around a name, in an invented seafood importer's list."""

from core.analysis.food.names import reading_named
from core.analysis.materials.decisions import current_decisions
from core.analysis.materials.reading import correct_reading, read_rows
from core.sources.materials import read_materials

PRAWNS = "PRAWN VANN HLSO 26/30 IQF", "PRAWN VANN PD RAW 31/40"
FISH = "SWORDFISH STEAK 170-230G", "INDIAN MACKEREL WR 6/8"


def read(analyst, *names):
    materials = read_materials("\n".join(["material", *names]), "list.csv").materials
    decisions = current_decisions("list", materials, analyst.database)
    return read_rows(materials, decisions, analyst.models, analyst.database)


def test_a_reading_unlike_its_neighbours_is_flagged_until_it_is_confirmed(analyst):
    row = read(analyst, *PRAWNS, "HOSO 15KG", *PRAWNS)[2]
    assert (row.status, [x.name for x in row.alternatives]) == (
        "check",
        ["shrimp", "sunflower oil"],
    )
    correct_reading("list", row.material, row.alternatives[1], analyst.models, analyst.database)
    assert read(analyst, *PRAWNS, "HOSO 15KG", *PRAWNS)[2].status == "corrected"


def test_a_food_that_is_named_or_lies_between_two_groups_is_not_doubted(analyst):
    assert read(analyst, *PRAWNS, "SUNFLOWER OIL 15KG", *PRAWNS)[2].status == "interpreted"
    assert read(analyst, *PRAWNS, "HOSO 15KG", *FISH)[2].status == "interpreted"


def test_guesses_of_the_neighbours_category_come_first_and_a_choice_ends_the_question(analyst):
    row = read(analyst, *FISH, "KINGFISH STEAKS", *FISH)[2]
    assert (row.status, row.alternatives[0].name) == ("not screened", "other fish")
    chosen = reading_named("other fish", analyst.models)
    correct_reading("list", row.material, chosen, analyst.models, analyst.database)
    assert read(analyst, *FISH, "KINGFISH STEAKS", *FISH)[2].status == "corrected"


def test_a_name_among_different_foods_of_one_category_is_not_doubted(analyst):
    names = "Goji berries", "Enoki mushrooms", "Edamame in pod", "Birds eye chilli", "Okra"
    assert read(analyst, *names)[2].status == "interpreted"
