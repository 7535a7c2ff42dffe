import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.sources.lab.wordings import Outcome, decimal_mark, essence, read_result

ABSENT = [
    *("ND", "nd", "n.d.", "N.D", "N/D", "Not Detected", "not-detected", "none detected", "BDL"),
    *("neg", "Neg.", "NEGATIVE", "-ve", "absent", "Absent in 25 g", "absent/25g", "no", "FALSE"),
    *("not detected in 25g", "Not detected (in 25 g)", "nicht nachweisbar", "non détecté", "n.n."),
    *("<LOQ", "< LOD", "<l.o.q.", "below LOQ", "below the limit of detection", "<LOQ (0.01)"),
    *("<0,01", "< 0.01", "<.5", "≤0.01", "<= 0.01", "＜0.01", "<10 cfu/g", "<0.01 (LOQ)", "<1,000"),
    *("less than 0.05 mg/kg", "ND (<0.01)", "n.d. (< LOQ)", "0", "0,00", "0.0 mg/kg", "<1.0E+01"),
    *("ND (LOQ = 0.01 mg/kg)", "Not Detected (LOD 0.01)", "<0.01 U", "< 0.010*", "'-ve"),
]
PRESENT = [
    *("detected", "Detected in 25 g", "detected/25g", "POSITIVE", "pos", "+", "++", "+ve", "yes"),
    *("present", "présent", "TNTC", ">1000", "> 3.0E+05 cfu/g", "≥ 10", ">LOQ"),
]
LEVELS = [
    ("0.52", 0.52, ""),
    ("0,52", 0.52, ""),
    ("0,520", 0.52, ""),
    ("1.234", 1.234, ""),
    ("12", 12, ""),
    ("= 0.5", 0.5, ""),
    ("0,52 mg/kg", 0.52, "mg/kg"),
    ("3.1µg/kg", 3.1, "µg/kg"),
    ("15 PPB", 15, "ppb"),
    ("2.5 %", 2.5, "%"),
    ("4 mg/100 g", 4, "mg/100 g"),
    ("1,234.5", 1234.5, ""),
    ("1.234,5", 1234.5, ""),
    ("1 234,5", 1234.5, ""),
    ("1,200,000", 1_200_000, ""),
    ("1.2E+03 CFU/g", 1200, "cfu/g"),
    ("5e-05", 0.00005, ""),
    ("1,2 x 10^3", 1200, ""),
    ("1.2×10³ cfu/g", 1200, "cfu/g"),
    ("0.52 ± 0.05 mg/kg", 0.52, "mg/kg"),
    ("Detected (0,5 mg/kg)", 0.5, "mg/kg"),
    ("positive: 12 ppm", 12, "ppm"),
]
UNCLEAR = [
    *("", "-", "--", "?", "n/a", "n.a.", "NT", "not tested", "pending", "invalid", "trace", "+/-"),
    *("pass", "compliant", "fail", "<MRL", "below limit", "presumptive positive", "false positive"),
    *("positive?", "detected (<LOQ)", "ND (0.5)", "<LOQ >LOD", ">LOD <LOQ", "not negative", "-0.2"),
    *("2/5", "0/5", "1-5", "3.4.2025", "2025-03-04", "12 apples", "nan", "inf", "=A1", "<", "1 2"),
    "9" * 500,
]


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        *((text, Outcome(False)) for text in ABSENT),
        *((text, Outcome(True)) for text in PRESENT),
        *((text, Outcome(True, level, unit)) for text, level, unit in LEVELS),
        *((text, None) for text in UNCLEAR),
    ],
)
def test_wordings(text, outcome):
    assert read_result(text) == outcome


@pytest.mark.parametrize(
    ("text", "others", "level"),
    [
        ("1,234", ["<0,01"], 1.234),
        ("1,234", ["0.5"], 1234),
        ("1.234", ["0,5"], 1234),
        ("1,234", ["ND"], None),
        ("1,234", ["0,5", "0.5"], None),
    ],
)
def test_the_other_numbers_say_what_a_comma_is(text, others, level):
    outcome = read_result(text, decimal_mark([text, *others]))
    assert outcome == Outcome(True, level, unclear=level is None)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("0,010", "0.01", True),
        ("007", "7", True),
        ("µg/kg", "UG/KG", True),
        ("1.2E+03", "1200", True),
        ("<0.01", "0.01", False),
        ("L1.1", "L1.10", False),
        ("24.1", "24.11", False),
        ("L1E2", "L100", False),
        ("12345678901234567", "12345678901234568", False),
    ],
)
def test_what_survives_saving_again(one, other, same):
    assert (essence(one) == essence(other)) == same


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789.,<> e-+x^/'gnd(%", max_size=14), st.sampled_from(["", ".", ","]))
def test_no_text_fails_and_a_limit_is_never_a_find(text, decimal):
    outcome = read_result(text, decimal)
    assert isinstance(essence(text, decimal), str)
    assert not (outcome and outcome.present and "<" in text)
