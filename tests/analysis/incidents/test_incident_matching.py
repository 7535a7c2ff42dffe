import datetime

import pytest

from core.analysis.incidents.matching import Matcher
from core.workspace.incidents.store import IncidentEntry


@pytest.fixture(scope="module")
def match(models):
    matcher = Matcher(models)

    def run(source="own", product="", subject="", hazards=""):
        day = datetime.date(2025, 1, 1)
        return matcher.match(
            IncidentEntry("", source, False, day, "", "", "", product, subject, hazards, "", "")
        )

    return run


def ids(models, names):
    return [models.substances.resolve(name).id for name in names]


@pytest.mark.parametrize(
    ("hazards", "known", "new"),
    [
        ("2,4-D", ["2,4-D"], []),
        ("lead, cadmium and zorbamycin", ["lead", "cadmium"], ["zorbamycin"]),
        ("aflatoxin B1 (12.5 µg/kg)", ["aflatoxin B1"], []),
        ("chlorpyrifos unauthorised substance *** Chlorpyrifos", ["chlorpyrifos"], []),
        ("chlorpyrifos dimer", [], ["chlorpyrifos dimer"]),
        ("sodium nitrote", [], ["sodium nitrote"]),
        ("sample was positive for norovirus", ["norovirus"], []),
        ("=SUM(A1) *** <b>x</b> *** 12", [], []),
    ],
)
def test_listed_hazards(match, models, hazards, known, new):
    found = match(product="tea", hazards=hazards)
    assert (found.substances, found.new_hazards) == (ids(models, known), new)


@pytest.mark.parametrize(
    ("subject", "known", "new"),
    [
        ("Ethylene oxide in sesame seeds from India", ["ethylene oxide"], []),
        ("Beans rejected due to excess aflatoxin B1.", ["aflatoxin B1"], []),
        ("Quorvexatin in honey from Peru", [], ["Quorvexatin"]),
        ("Quorvexic acid in honey from Peru", [], ["Quorvexic acid"]),
        ("S. Kottbus in frozen chicken from Poland", ["Salmonella Kottbus"], []),
        ("Mistake in the date of cheese from France", [], []),
        ("Strange noises in pasta from Italy", [], []),
        ("Barley quorvexes in flour from Spain", [], []),
        ("Labelling irregularities in pasta from Italy", [], []),
        ("QVX in spoons from China", [], []),
        ("Höchstmengenüberschreitung in tea from China", [], []),
        ("Acetamipirid in tea from China", [], []),
        ("Silver scabbardfish packed in tins", [], []),
    ],
)
def test_subjects(match, models, subject, known, new):
    found = match("RASFF", subject=subject)
    assert (found.substances, found.new_hazards) == (ids(models, known), new)


@pytest.mark.parametrize(
    ("reason", "known"),
    [
        ("Potential contamination with Listeria monocytogenes.", ["Listeria monocytogenes"]),
        (
            "Contains cucumbers that may carry Salmonella, which can lead to illness.",
            ["Salmonella"],
        ),
        ("Cheese tested positive for E. coli.", ["Escherichia coli"]),
        ("Product has elevated levels of lead.", ["lead"]),
        ("Undeclared allergens (milk, soy and wheat) in the icing.", ["milk", "soy", "wheat"]),
        ("Product contains chocolate but does not declare peanuts.", ["peanut"]),
        ("Product contains egg, which is not declared on the label.", ["egg"]),
        ("Undeclared FD&C Yellow No. 5.", ["tartrazine"]),
        ("May contain pieces of metal.", ["metal fragments"]),
        ("The milk was packed in the wrong size of bottle.", []),
    ],
)
def test_reasons_for_recalls(match, models, reason, known):
    assert match("openFDA", "Salad", reason).substances == ids(models, known)


def test_a_recall_counts_for_most_of_its_products(match):
    products = "Acme Honey, 8 oz *** Acme Ground Cinnamon 2 oz, packed for Tea Co *** 1 lb cinnamon"
    found = match("openFDA", products, "Lead")
    assert (found.food, found.product, found.origins) == ("cinnamon", "Acme Ground Cinnamon", [])
