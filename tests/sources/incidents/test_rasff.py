import datetime

import pandas as pd
import pytest

from core.errors import InputError
from core.sources.incidents.rasff import Notification, read_notifications

DAY = datetime.date(2021, 4, 3)


def write(data, rows, without=()):
    (data / "incidents").mkdir()
    columns = [name for name in Notification.__slots__ if name not in without]
    table = pd.DataFrame([{"date": pd.Timestamp(DAY), **row} for row in rows], dtype=object)
    table.reindex(columns=columns).to_parquet(data / "incidents" / "rasff.parquet")


def test_one_reference_is_one_notification_and_the_last_counts(tmp_path):
    rows = [
        {"reference": "2024.1230", "product": "figs"},
        {"product": "tea"},
        {"product": "tea"},
        {"reference": "2024.1230", "product": "dried figs"},
    ]
    write(tmp_path, rows)
    assert read_notifications(tmp_path) == [
        Notification(DAY, reference="2024.1230", product="dried figs"),
        Notification(DAY, product="tea"),
        Notification(DAY, product="tea"),
    ]


@pytest.mark.parametrize(
    ("row", "without", "message"),
    [
        ({}, ["origin"], "no column origin"),
        ({"date": None}, [], "Row 1 .* no date"),
        ({"reference": 2024.123}, [], "reference .* does not hold text"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, row, without, message):
    write(tmp_path, [row], without)
    with pytest.raises(InputError, match=message):
        read_notifications(tmp_path)


def test_a_missing_or_damaged_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="is missing"):
        read_notifications(tmp_path)
    (tmp_path / "incidents").mkdir()
    (tmp_path / "incidents" / "rasff.parquet").write_text("not parquet")
    with pytest.raises(InputError, match="not a readable Parquet"):
        read_notifications(tmp_path)
