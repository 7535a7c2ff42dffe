"""Verdicts are shown beside predictions, and change none."""

import io
from dataclasses import replace

import pytest
from openpyxl import load_workbook

from core.analysis import review
from core.analysis.screening import screen
from core.analysis.screening.report import report_bytes
from core.analysis.screening.workbook import workbook_bytes
from core.cli.screening.output import print_screening, screening_json
from core.sources.materials import read_materials
from core.vocabulary.places import Place
from dashboard.food import views as food_views
from dashboard.substance import views as substance_views

PEANUT, NUTS = Place("food", "peanut"), Place("shelf", "popcorn, peanuts, seeds & related snacks")
REASON = "=1+1 < it is stored damp"


def screened(analyst):
    materials = read_materials(b"Material,Origin\npeanuts,China\nfigs,Turkey\n", "list.csv")
    return screen("list", materials, analyst.models, analyst.encoder, analyst.database)


def give(analyst, verdict, place=PEANUT):
    return review.judge(analyst, review.predict(analyst, "aflatoxin B1", place), verdict, REASON)


@pytest.mark.parametrize("verdict", ["plausible", "implausible"])
def test_a_verdict_changes_no_number_or_order_and_is_no_lab_result(analyst, verdict):
    def answers():
        return analyst.substance("aflatoxin B1"), analyst.food("peanut"), analyst.shelf(NUTS.id)

    def lines():
        return [(line.finding, line.score, line.rating) for line in screened(analyst).plan]

    before, plan = answers(), lines()
    in_food, on_shelf = give(analyst, verdict), give(analyst, verdict, NUTS)
    substance, food, shelf = after = answers()
    assert substance.reviews == {PEANUT: (in_food,), NUTS: (on_shelf,)}
    assert food.reviews == {"aflatoxin-b1": (in_food,)}
    assert shelf.reviews == {"aflatoxin-b1": (on_shelf,)}
    assert tuple(replace(answer, reviews={}) for answer in after) == before
    assert lines() == plan
    assert analyst.observations.substances() == []


def test_reports_show_a_verdict_on_the_line_of_its_group(analyst, capsys):
    give(analyst, "implausible")
    screening = screened(analyst)
    (line,) = (line for line in screening_json(screening)["plan"] if line["reviews"])
    assert (line["material"], line["hazard"]["name"]) == ("peanuts", "aflatoxins")
    heading, *rows = load_workbook(io.BytesIO(workbook_bytes(screening)))["Plan"].values
    (cell,) = filter(None, (row[heading.index("Expert verdicts")] for row in rows))
    assert cell.startswith("On aflatoxin B1: ")
    assert f"implausible: “{REASON}”" in cell
    assert report_bytes(screening).decode().count("=1+1 &lt; it is stored damp") == 1
    print_screening(screening)
    assert REASON in capsys.readouterr().out


def test_downloads_show_a_verdict_on_its_row(analyst):
    give(analyst, "unsure")
    food = analyst.food("peanut")
    for table, column, name in (
        (substance_views.answer_table(analyst.substance("aflatoxin B1")), "name", "peanut"),
        (food_views.answer_table(food, food.hazards), "hazard", "aflatoxins"),
    ):
        assert list(table[table["expert verdicts"].str.contains("damp")][column]) == [name]
