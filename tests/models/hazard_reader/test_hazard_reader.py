import datetime
import random

import pytest

from core.models.hazard_reader.evaluate import LabelledText, tally
from core.models.hazard_reader.model import HazardReader
from core.models.hazard_reader.notifications import notification_hazards
from core.sources.incidents.rasff import Notification


@pytest.fixture(scope="module")
def reader(models):
    return HazardReader.from_records(models.substances, models.records)


def names(reader, text):
    found = (reader.resolve(name) or name for name in text.split("; ") if name)
    return {getattr(each, "name", each) for each in found}


@pytest.mark.parametrize(
    ("text", "hazards"),
    [
        ("allergen sesame not listed", "sesame"),
        ("foreign body (wire)", "metal fragments"),
        ("Foreign body (glass) in jam from Peru", "glass fragments"),
        ("Foreign bodies in jam in glass jars", "foreign body"),
        ("Aflatoxin M1 in cheese", "aflatoxin M1"),
        ("Horse meat in beef lasagne", "horse meat"),
        ("migration total too high level", "overall migration"),
        ("Ethylene oxide in sesame seeds from India", "ethylene oxide"),
        ("S. Kottbus in frozen chicken", "Salmonella Kottbus"),
        ("Listeria monocytogenes was found. Listeria can cause illness.", "Listeria monocytogenes"),
        ("Chlorpyrifos and chlorpyrifos-methyl in pears", "chlorpyrifos; chlorpyrifos-methyl"),
        ("Contains cucumbers that may carry Salmonella, which can lead to illness.", "Salmonella"),
        ("Cheese tested positive for E. coli.", "Escherichia coli"),
        ("Beef may hold E. coli O157:H7", "STEC"),
        ("Product has elevated levels of lead.", "lead"),
        ("Undeclared allergens (milk, soy lecithin and wheat) in the icing.", "milk; soy; wheat"),
        ("Celery and mustard not declared on peanut sauce", "celery; mustard"),
        ("Product contains chocolate but does not declare peanuts.", "peanut"),
        ("Product contains egg, which is not declared on the label.", "egg"),
        ("Undeclared FD&C Yellow No. 5.", "tartrazine"),
        ("Recalled for misbranding and an undeclared allergen", "undeclared allergen"),
        ("Milk was diluted with water and starch", "water; starch"),
        ("Titanium dioxide in sweets", "titanium dioxide"),
        ("Patulin in gluten-free apple bars", "patulin"),
        ("No Salmonella was found; histamine not detected", ""),
        ("The milk was packed in the wrong size of bottle.", ""),
        ("Silver scabbardfish packed in tins", ""),
        ("Peanuts in shell from Sudan", ""),
        ("Acetamipirid in tea", ""),
    ],
)
def test_hazards_in_a_text(reader, text, hazards):
    assert {each.name for each in reader.read(text)} == names(reader, hazards)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Undeclared whey", "allergen"),
        ("Pieces of plastic", "foreign body"),
        ("Salmonella Infantis", "microbiological"),
        ("Norovirus", "microbiological"),
        ("Patulin", "chemical"),
        ("Ghee adulterated with palm oil", "fraud"),
    ],
)
def test_kinds(reader, text, kind):
    assert [each.kind for each in reader.read(text)] == [kind]


@pytest.mark.parametrize(
    ("field", "subject", "hazards"),
    [
        ("", "Allergen sesame not listed on bread", "sesame"),
        ("foreign body (wire)", "", "metal fragments"),
        ("migration total too high level", "", "overall migration"),
        ("pesticide residues", "Acetamiprid in tea", "acetamiprid"),
        ("adulteration", "Horse meat in beef", "horse meat"),
        ("Salmonella", "Salmonella Infantis in chicken", "Salmonella Infantis"),
        ("aflatoxins", "Aflatoxin M1 in milk", "aflatoxins; aflatoxin M1"),
        ("chlorpyrifos", "Chlorpyrifos-methyl in tea", "chlorpyrifos"),
        ("lead, cadmium and zorbamycin", "", "lead; cadmium; zorbamycin"),
    ],
)
def test_a_subject_makes_the_hazard_field_more_exact(reader, field, subject, hazards):
    record = Notification(datetime.date(2025, 1, 1), subject=subject, hazards=field)
    assert {each.name for each in notification_hazards(record, reader)} == names(reader, hazards)


def test_any_list_of_undeclared_allergens_is_read_whole(reader):
    chance = random.Random(0)
    allergens = ["milk", "eggs", "soy", "wheat", "celery", "mustard", "sesame", "fish", "cashew"]
    frames = ["Undeclared {} in pies", "{} not declared", "The label fails to list {}."]
    for _ in range(100):
        *first, last = chosen = chance.sample(allergens, chance.randint(2, 5))
        text = chance.choice(frames).format(f"{', '.join(first)} and {last}")
        text = chance.choice([str.upper, str.lower, str.title])(text)
        assert {each.name for each in reader.read(text)} == names(reader, "; ".join(chosen)), text


def test_equally_right_and_optional_names_are_scored_as_such():
    item = LabelledText("fda", "1", "", [{"milk", "whey"}, {"soy"}], {"incorrect labelling"})
    assert tally(item, {"whey", "incorrect labelling", "lead"}) == (2, 3, 1, 2)
