import pytest

from core.errors import InputError
from core.sources.incidents.fraud_literature import FraudRecord, read_fraud_records

HEADER = b"ingredient_category,ingredient,adulterant,year,detection_method\n"


def write(data, content):
    (data / "incidents").mkdir()
    (data / "incidents" / "fraud_literature.csv").write_bytes(content)


def test_records_are_cleaned(tmp_path):
    rows = b"Oils,Argan oil*,Lard,1999,NR\nSpices,Salt &amp; pepper,Chalk,2001,Microscopy\n"
    write(tmp_path, b"\xef\xbb\xbf" + HEADER + rows)
    assert read_fraud_records(tmp_path) == [
        FraudRecord("Oils", "Argan oil", "Lard", 1999, None),
        FraudRecord("Spices", "Salt & pepper", "Chalk", 2001, "Microscopy"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no column ingredient_category"),
        (HEADER + b"Oils,Argan oil,Lard\n", "Line 2 .* year"),
        (b"\xff\xfe\x00", "not a readable UTF-8"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, content, message):
    write(tmp_path, content)
    with pytest.raises(InputError, match=message):
        read_fraud_records(tmp_path)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="is missing"):
        read_fraud_records(tmp_path)
