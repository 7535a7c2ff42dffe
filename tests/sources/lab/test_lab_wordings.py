import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.sources.lab.analytes import analyte_names
from core.sources.lab.headings import read_heading, row_label
from core.sources.lab.wordings import Amount, Outcome, comparable, read_limit, read_result

ABSENT = [
    *("ND", "nd", "n.d.", "N.D", "N/D", "Not Detected", "not-detected", "none detected", "BDL"),
    *("neg", "Neg.", "NEGATIVE", "-ve", "absent", "Absent in 25 g", "absent/25g", "no", "FALSE"),
    *("not detected in 25g", "Not detected (in 25 g)", "nicht nachweisbar", "non détecté", "n.n."),
    *("<LOQ", "< LOD", "<l.o.q.", "below LOQ", "below the limit of detection", "<LOQ (0.01)"),
    *("<0,01", "< 0.01", "<.5", "≤0.01", "<= 0.01", "＜0.01", "<10 cfu/g", "<0.01 (LOQ)", "<1,000"),
    *("less than 0.05 mg/kg", "ND (<0.01)", "n.d. (< LOQ)", "0", "0,00", "0.0 mg/kg", "<1.0E+01"),
    *("ND (LOQ = 0.01 mg/kg)", "Not Detected (LOD 0.01)", "<0.01 U", "< 0.010*", "'-ve"),
    *(
        "absence dans 25 g",
        "Ausencia/25g",
        "assente in 25 g",
        "niet aangetoond",
        "< BG",
        "<LQ",
        "ND*",
    ),
    *("inférieur à la LQ", "kleiner als 0,01", "<10^2"),
]
PRESENT = [
    *("detected", "Detected in 25 g", "detected/25g", "POSITIVE", "pos", "+", "++", "+ve", "yes"),
    *("present", "présent", "TNTC", ">LOQ", "nachgewiesen in 25 g", "présence dans 25 g"),
]
LEVELS = [
    ("0.52", 0.52, ""),
    ("0,52", 0.52, ""),
    ("0,520", 0.52, ""),
    ("1.234", 1.234, ""),
    ("12", 12, ""),
    ("1500 est", 1500, ""),
    ("40 (estimated) cfu/g", 40, "cfu/g"),
    ("ca. 0,5 mg/kg", 0.5, "mg/kg"),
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
    ("0.52 mg/kg (± 20%)", 0.52, "mg/kg"),
    ("120 KbE/g", 120, "kbe/g"),
    ("0.52*", 0.52, ""),
    ("positive: 12 ppm", 12, "ppm"),
]
UNCLEAR = [
    *("", "-", "--", "?", "n/a", "n.a.", "NT", "not tested", "pending", "invalid", "trace", "+/-"),
    *("pass", "compliant", "fail", "<MRL", "below limit", "presumptive positive", "false positive"),
    *("positive?", "detected (<LOQ)", "ND (0.5)", "<LOQ >LOD", ">LOD <LOQ", "not negative", "-0.2"),
    *("2/5", "0/5", "1-5", "3.4.2025", "2025-03-04", "12 apples", "nan", "inf", "=A1", "<", "1 2"),
    "9" * 500,
]


@pytest.mark.parametrize("text", ABSENT)
def test_absent(text):
    assert (read_result(text).present, read_result(text).level) == (False, None)


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        *((text, Outcome(True)) for text in PRESENT),
        *((text, Outcome(True, level, unit)) for text, level, unit in LEVELS),
        *((text, None) for text in UNCLEAR),
        ("> 3.0E+05 cfu/g", Outcome(True, 300_000, "cfu/g", at_least=True)),
        ("<LOQ (0,01 mg/kg)", Outcome(False, unit="mg/kg", loq=0.01)),
    ],
)
def test_wordings(text, outcome):
    assert read_result(text) == outcome


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        *(
            (text, Amount(2))
            for text in ("2", "<2", "≤ 2,0", "max. 2", "NMT 2", "2 max", "0 - 2", "2*")
        ),
        *((text, Amount(0)) for text in ("Absent", "absent in 25 g", "n.n.", "<LOQ")),
        ("max 5 µg/kg", Amount(5, "µg/kg")),
        *((text, None) for text in ("min 2", ">2", "5-7", "m=10 M=100", "see spec", "present")),
    ],
)
def test_limits(text, limit):
    assert read_limit(text) == limit


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Ergebnis / Result [mg/kg]", ("result", "", "mg/kg")),
        ("Lead, µg/kg", ("", "Lead", "µg/kg")),
        ("lead_mg_kg", ("", "lead", "mg/kg")),
        ("LOQ Lead", ("loq", "Lead", "")),
        ("Lead (LOQ)", ("loq", "Lead", "")),
        ("Limite de quantification", ("loq", "", "")),
        ("LOD/LOQ", ("loq", "", "")),
        ("EU limit", ("limit", "EU", "")),
        ("Reg. (EU) 2023/915", ("limit", "", "")),
        ("Spec min", ("unused", "", "")),
        ("Aerobic plate count", ("", "Aerobic plate count", "")),
    ],
)
def test_headings(text, read):
    heading = read_heading(text)
    assert (heading.field, heading.subject, heading.unit) == read


@pytest.mark.parametrize("text", ["ML-001", "SPEC-12", "Pepsi Max", "Eis", "Cola 330 ml", "LQ1"])
def test_a_sample_is_no_row_of_limits(text):
    assert row_label(text).field == ""


@pytest.mark.parametrize(
    ("written", "name"),
    [
        *(
            (text, "lead")
            for text in ("Blei", "Plomb (Pb)", "Lead (as Pb)", "Piombo totale", "Lood*")
        ),
        ("Aflatoxins (sum B1, B2, G1, G2)", "aflatoxins"),
        ("Summe Aflatoxine B1+B2+G1+G2", "aflatoxins"),
        ("B1+B2+G1+G2", "aflatoxins"),
        ("Aflatoxine B1", "aflatoxin B1"),
        ("Ocratossina A", "ochratoxin A"),
        ("Arsenic (inorganic)", "inorganic arsenic"),
        ("Salmonelles /25g", "Salmonella"),
        ("Aflatoxin B1+B2", None),
        ("Fumonisins B1+B2+G1+G2", None),
    ],
)
def test_analytes(models, written, name):
    found = filter(None, map(models.substances.resolve, analyte_names(written)))
    assert next((each.name for each in found), None) == name


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("007", "7", True),
        ("µg/kg", "UG/KG", True),
        ("L1.1", "L1.10", False),
        ("24.1", "24.11", False),
        ("12345678901234567", "12345678901234568", False),
    ],
)
def test_what_survives_saving_again(one, other, same):
    assert (comparable(one) == comparable(other)) == same


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789.,<> e-+x^/'gnd(%", max_size=14))
def test_no_text_fails_and_a_limit_is_never_a_find(text):
    outcome = read_result(text)
    read_limit(text), read_heading(text)
    assert not (outcome and outcome.present and "<" in text)
