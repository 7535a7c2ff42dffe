import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.analysis.observations.typed_entries import number_text, read_number, with_typed
from core.errors import InputError
from core.workspace.entries import Details


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *(("0,52", 0.52), ("0.52", 0.52), (",5", 0.5), ("0,125", 0.125), ("12", 12)),
        *(("1,2E+03", 1200), ("12 000", 12_000), ("12\u00a0000,5", 12_000.5)),
        *(
            ("1,234.5", 1234.5),
            ("1.234,5", 1234.5),
            ("1.234.567", 1_234_567),
            ("1234,567", 1234.567),
        ),
    ],
)
def test_numbers_as_people_type_them(text, value):
    assert read_number(text, "level") == value


@pytest.mark.parametrize("text", ["-3", "1,234", "2.500", "1,2,3", "nan", "inf", "1_0", "5 2", "½"])
def test_an_unclear_or_impossible_number_is_refused(text):
    with pytest.raises(InputError, match="level"):
        read_number(text, "level")


@settings(derandomize=True, deadline=None)
@given(st.floats(1e-12, 1e12) | st.integers(1, 10**6).map(lambda n: n / 1000))
def test_a_written_number_is_read_back_with_either_mark(value):
    text = number_text(value)
    assert read_number(text, "level") == read_number(text.replace(".", ","), "level") == value


@pytest.mark.parametrize(
    ("typed", "present", "expected"),
    [
        ({"level": "0,52 mg/kg"}, True, Details(level=0.52, unit="mg/kg")),
        ({"level": "1.2E+03", "samples": " 3"}, True, Details(samples=3, level=1200)),
        ({"level": "> 1000"}, True, Details(level=1000, at_least=True)),
        ({"level": "<0,01", "unit": "ppm"}, False, Details(loq=0.01, unit="ppm")),
        ({"limit": "600 µg/kg"}, True, Details(limit=600, limit_unit="µg/kg")),
        ({"limit": "Absent in 25 g", "lot": " A17 "}, True, Details(limit=0, lot="A17")),
    ],
)
def test_typed_details(typed, present, expected):
    assert with_typed(Details(), typed, present=present) == expected


@pytest.mark.parametrize(
    "typed",
    [
        *({"level": text} for text in ("<0.01", "trace", "5 to 6", "5 apples", ">")),
        *({"samples": text} for text in ("", "2.5", "-1", "two")),
        {"level": "5 ppb", "unit": "mg/kg"},
        {"limit": "-1"},
    ],
)
def test_details_that_cannot_be_read_are_refused(typed):
    with pytest.raises(InputError):
        with_typed(Details(), typed, present=True)
