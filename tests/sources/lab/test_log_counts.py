import pytest

from core.errors import InputError
from core.sources.lab.outcomes import ResultCells, read_finding
from core.sources.lab.wordings import Amount


@pytest.mark.parametrize(
    ("result", "unit", "limit", "read"),
    [
        ("3.2", "log cfu/g", "5", Amount(5, "log cfu/g")),
        ("3.2", "log cfu/g", "1000", Amount(1000, "cfu/g")),
        ("3.2 log cfu/g", "", "10^3", Amount(1000, "cfu/g")),
        ("3.2 log cfu/g", "cfu/g", "5", Amount(5, "cfu/g")),
        ("1500 cfu/g", "log cfu/g", "3", Amount(3, "log cfu/g")),
    ],
)
def test_a_bare_limit_beside_a_log_count_gets_its_unit(result, unit, limit, read):
    assert read_finding(ResultCells(result, unit=unit, limit=limit)).limit == read


def test_a_plain_count_in_a_column_of_logs_is_refused():
    with pytest.raises(InputError, match="too large"):
        read_finding(ResultCells("2400", unit="log cfu/g"))
