import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.vocabulary.names import name_key


@pytest.mark.parametrize(
    "spellings",
    [
        ["E102", "e 102", "E-102", "INS 102", "INS No. 102"],
        ["E500(ii)", "E500ii", "E 500 (ii)", "INS 500(ii)"],
        ["E160a(ii)", "E160aii"],
        ["FD&C Yellow No. 5", "Yellow #5", "yellow 5 lake", "FD & C yellow 5 aluminum lake"],
        ["Blue 1", "blue lake 1", "lake blue 1", "F.D.&C. Blue #1"],
        ["sulphur dioxide", "Sulfur Dioxide"],
        ["aluminium", "aluminum"],
        ["natural flavours", "NATURAL FLAVOR"],
        ["hydrolysed soya protein", "hydrolyzed soy protein"],
        ["Sudan I", "sudan 1", "Sudan-1"],
        ["Sudan IV", "sudan 4"],
        ["vitamin B12", "Vitamin B-12", "vitamin b 12"],
        ["jalapeño", "JALAPENOS"],
        ["β-carotene", "beta carotene"],
        ["tomatoes", "tomato"],
        ["cherries", "cherry"],
        ["cookies", "cookie"],
        ["peaches", "peach"],
        ["aloes", "aloe"],
        ["bay leaves", "bay leaf"],
        ["chillies", "chili", "chiles"],
        ["corn starch", "cornstarch"],
        ["mono- and diglycerides", "mono & diglycerides"],
        ["cow's milk", "cow’s milk", "cows milk"],
        ["chlorpyriphos", "chlorpyrifos"],
        ["Salmonella München", "Salmonella Muenchen"],
        ["1934-21-0", "CAS 1934-21-0", "CAS No. 1934-21-0"],
    ],
)
def test_spellings_share_a_key(spellings):
    assert len({name_key(spelling) for spelling in spellings}) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("E102", "E120"),
        ("E450", "E450i"),
        ("E450i", "E4501"),
        ("E150a", "E150d"),
        ("sodium nitrate", "sodium nitrite"),
        ("sulphate", "sulphite"),
        ("Sudan I", "Sudan IV"),
        ("chlorpyrifos", "chlorpyrifos-methyl"),
        ("vitamin B1", "vitamin B12"),
        ("ethanol", "methanol"),
        ("2,4-D", "24-D"),
        ("(+)-limonene", "(-)-limonene"),
        ("D-alanine", "L-alanine"),
        ("red 2", "citrus red 2"),
        ("red 2", "red 2G"),
        ("yellow 5", "acid yellow 5"),
        ("50-00-0", "500-0-0"),
        ("牛奶", "鸡蛋"),
    ],
)
def test_different_things_keep_different_keys(one, other):
    assert name_key(one) != name_key(other)


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(max_codepoint=127)))
def test_case_and_padding_never_matter(text):
    assert name_key(f" {text.upper()} ") == name_key(text.lower())
