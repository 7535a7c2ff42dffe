import itertools

import pytest

from core.vocabulary.units import convert


@pytest.mark.parametrize(
    ("value", "unit", "to", "converted"),
    [
        (0.6, "mg/kg", "µg/kg", 600),
        (580, "ug/kg", "ppm", 0.58),
        (2, "ng/g", "μg/kg", 2),
        (1.2, "%", "mg/kg", 12000),
        (3, "mg/100 g", "mg kg-1", 30),
        (50, "mg NO3/kg", "PPM", 50),
        (1, "pg/g wet weight", "ng/kg", 1),
        (1, "ng/g fat", "µg/kg (fat)", 1),
        (230, "MPN/100 g", "MPN/g", 2.3),
        (20, "KBE/g", "cfu/g", 20),
        (5, "Bq/kg", "bq/kg", 5),
        (1, "mg/l", "mg/kg", None),
        (1, "cfu/g", "MPN/g", None),
        (1, "mg/kg fat", "mg/kg", None),
        (1, "mg/kg DM", "mg/kg", None),
        (1, "ppt", "ng/kg", None),
        (3.2, "log cfu/g", "cfu/g", 1585),
        (2, "Log₁₀ (MPN/100 g)", "MPN/g", 1),
        (1000, "cfu/g", "log10 cfu/g", 3),
        (3.2, "log cfu/g", "log cfu/g", 3.2),
        (400, "log cfu/g", "cfu/g", None),
        (3, "log cfu/ml", "cfu/g", None),
        (1, "", "", None),
    ],
)
def test_conversion(value, unit, to, converted):
    assert convert(value, unit, to) == converted


def test_a_round_trip_is_exact():
    units = ["%", "g/kg", "mg/kg", "ppb", "pg/g"]
    for value, (unit, to) in itertools.product([0.07, 1.15, 600], itertools.permutations(units, 2)):
        assert convert(convert(value, unit, to), to, unit) == value


def test_milligrams_per_cent_are_per_100_g():
    assert convert(25, "mg%", "mg/kg") == 250
