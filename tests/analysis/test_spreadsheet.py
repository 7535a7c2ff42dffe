import csv
import io

import pandas as pd
import pytest

from core.analysis.spreadsheet import csv_bytes


def cells(table):
    return list(csv.reader(io.StringIO(csv_bytes(table).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1"])
def test_what_a_spreadsheet_would_run_stays_text_in_cells_and_headings(text):
    assert cells(pd.DataFrame({text: [text]})) == [[f"'{text}"], [f"'{text}"]]


@pytest.mark.parametrize(
    ("text", "cell"), [("a\r=1", "a\n=1"), ("\r=1", "'\n=1"), ("a\r\n=1", "a\r\n=1")]
)
def test_a_line_break_stays_inside_its_cell(text, cell):
    assert cells(pd.DataFrame({"note": [text]})) == [["note"], [cell]]


def test_numbers_and_other_text_are_left_alone():
    assert cells(pd.DataFrame({"a": [-1.5], "b": ["2,4-D = é"]}))[1] == ["-1.5", "2,4-D = é"]
