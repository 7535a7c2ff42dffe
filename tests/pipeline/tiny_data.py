"""A tiny generated data folder for `foodrisk train`, with patterns that the models should find.

A step that reads a new file adds a function here with `@writes("folder")`.
"""

import datetime
from random import Random

import pandas as pd

SHELVES = {
    "Candy": "sugar, corn syrup, gelatin, pectin, dextrose, beeswax, honey, molasses, caramel, "
    "toffee, glucose, fructose, sorbitol, maltose, menthol, licorice, marzipan, nougat",
    "Cheese": "milk, cream, rennet, whey, annatto, buttermilk, lipase, casein, cheddar, butter, "
    "lactose, natamycin, yogurt, parmesan, mozzarella, ricotta, gouda, brie",
    "Pickles, Olives, Peppers & Relishes": "cucumber, vinegar, dill, garlic, onion, turmeric, "
    "olive, caper, mustard, celery, cabbage, carrot, radish, ginger, fennel, beet, clove, thyme",
    "Cereal": "oat, wheat, barley, rice, bran, malt, raisin, almond, cinnamon, millet, quinoa, "
    "rye, spelt, walnut, pecan, coconut, sorghum, buckwheat",
}
INGREDIENTS = {shelf: names.split(", ") for shelf, names in SHELVES.items()}
HAZARDS = {
    ("tuna", "fish and fish products"): "histamine, mercury, cadmium, anisakis, dioxins, arsenic",
    ("peanuts", "nuts, nut products and seeds"): "aflatoxins, ochratoxin, nickel, moulds, mites",
    ("paprika", "herbs and spices"): "sudan 1, rhodamine, chlorpyrifos, lead, bixin, atropine",
    ("chicken", "poultry meat and poultry meat products"): "salmonella, campylobacter, listeria, "
    "doxycycline, nicarbazin, enrofloxacin",
}
WRITERS = []


def writes(folder):
    def register(writer):
        WRITERS.append((folder, writer))
        return writer

    return register


def write_tiny_data(data):
    for folder, writer in WRITERS:
        (data / folder).mkdir(parents=True, exist_ok=True)
        writer(data / folder, Random(0))
    return data


@writes("labels")
def labels(folder, random):
    rows = [
        (str(number), f"Maker {number % 9}", shelf, ", ".join(random.sample(names, 5)))
        for number, (shelf, names) in enumerate(list(INGREDIENTS.items()) * 100)
    ]
    columns = ["gtin_upc", "brand_owner", "branded_food_category", "ingredients"]
    pd.DataFrame(rows, columns=columns).to_parquet(folder / "usda_branded.parquet")


@writes("incidents")
def incidents(folder, random):
    rows = [
        {
            "reference": f"{2019 + number % 6}.{number:04}",
            "date": datetime.date(2019 + number % 6, 6, 1),
            "type": "food",
            "category": category,
            "product": food,
            "subject": f"{(hazard := random.choice(hazards.split(', ')))} in {food}",
            "hazards": hazard,
            "hazard_categories": "other",
            "origin": random.choice(["India", "Spain"]),
            "notifying_country": "Italy",
            "classification": "alert",
            "risk_decision": "serious",
        }
        for number, ((food, category), hazards) in enumerate(list(HAZARDS.items()) * 60)
    ]
    pd.DataFrame(rows).to_parquet(folder / "rasff.parquet")
    (folder / "fraud_literature.csv").write_text(
        "ingredient_category,ingredient,adulterant,fraud_type,year,report_type,detection_method,"
        "citation\n" + "Milk,Milk,Melamine,Replacement,2008,Scholarly,HPLC,Invented\n" * 2
    )


@writes("knowledge")
def knowledge(folder, random):
    groups = {
        ("off_ingredients", "ingredient"): [name for each in INGREDIENTS.values() for name in each],
        ("efsa_param", "toxins"): [name for each in HAZARDS.values() for name in each.split(", ")],
    }
    terms, descriptions = [], []
    for (source, root), names in groups.items():
        terms.append((source, root, root, [], [], None, None))
        for name in names:
            terms.append((source, name, name, [], [root], None, None))
            text = f"{name} is a substance that is found in food, and a kind of {root}."
            descriptions.append((name, name, text, "wikipedia", "none"))
    columns = ["source", "id", "name", "synonyms", "parent_ids", "e_number", "cas"]
    pd.DataFrame(terms, columns=columns).to_parquet(folder / "hierarchies.parquet")
    columns = ["name", "title", "text", "source", "licence"]
    pd.DataFrame(descriptions, columns=columns).to_parquet(folder / "descriptions.parquet")
    (folder / "fda_substances_added_to_food.csv").write_text(
        "Preamble\n" * 4
        + "CAS Reg No (or other ID),Substance,Other Names,Used for (Technical Effect)\n"
        + "9000-69-5,PECTIN,,STABILIZER OR THICKENER\n"
    )


@writes("thesis")
def thesis(folder, random):
    rows = [(name, shelf.lower()) for shelf, names in INGREDIENTS.items() for name in names]
    table = pd.DataFrame(rows, columns=["name", "kind"])
    table.assign(rank=table.index + 1).to_csv(folder / "ingredients.csv", index=False)
