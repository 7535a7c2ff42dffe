import pytest

from core.errors import InputError
from core.sources.meals.diaries import read_diary

MEALS = (("egg", "toast"), ("soup",), ("rice",))


@pytest.mark.parametrize(
    "text",
    [
        "date,meal,food\n2025-03-01,am,egg\n2025-03-01,am,toast\n2025-03-01,pm,soup\n"
        "2025-03-02,pm,rice",
        "My diary\n\nDay;Meal Type;Food Name\n1;AM;egg\n1;am;toast\n\n1;pm;soup\n2;pm;rice",
        "date,meal,food\n1/3/2025 8:01,am,egg\n2025-03-01,am,toast\n1 March 2025,pm,soup\n"
        "2/3/2025,pm,rice",
        "date,meal,food\nMon,am,egg\n,,toast\n,pm,soup\n,,TOTAL\nTue,pm,rice",
        "meal_id,food\n1,egg\n2,soup\n1,toast\n3,rice",
        "user,date,meal,food\nA,1,am,egg\nA,1,am,toast\nB,1,am,soup\nC,1,am,rice",
    ],
)
def test_ways_to_write_one_diary(text):
    diary = read_diary(text, "diary.csv")
    assert (diary.meals, diary.rejected) == (MEALS, ())


def test_bad_rows_are_named_and_the_rest_are_read():
    diary = read_diary(f"meal,food\n,egg\n1,\n1,12\n1,a,b\n1,{'x' * 301}\n1,tea", "diary.csv")
    assert diary.meals == (("tea",),)
    assert [each.row for each in diary.rejected] == [2, 3, 4, 5, 6]


def test_assumptions_are_stated():
    notes = read_diary("date,food\nMon,egg\n,tea", "diary.csv").account.notes
    assert "each day counts as one meal" in notes[0]
    assert "the one above" in notes[1]


@pytest.mark.parametrize(
    ("text", "message"), [("date,meal\n1,2", "“food”"), ("food\negg", "“meal”"), ("", "empty")]
)
def test_unusable_tables(text, message):
    with pytest.raises(InputError, match=message):
        read_diary(text, "diary.csv")
