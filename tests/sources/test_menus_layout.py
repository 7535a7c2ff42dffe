import io

import openpyxl
import pytest

from core.errors import InputError
from core.sources.menus import read_locations, read_menus
from core.sources.tables import Choices, OpenQuestionsError


def dishes(text, **answers):
    menus = read_menus(text, "m.csv", Choices(answers=answers))
    return [f"{each.restaurant}: {each.name}".removeprefix(": ") for each in menus.items]


@pytest.mark.parametrize(
    "text",
    [
        "Store,Item\nAl,Soup\nAl,Pie\nBo,Tea",
        "Restaurant,Meal,Description\nAl,Soup,with bread\nAl,Pie,of beef\nBo,Tea,hot",
        "Restaurant,Meal,Description\nAl,Lunch,Soup\nAl,Dinner,Pie\nBo,Breakfast,Tea",
        "Store,Item,Description\nAl,101,Soup\nAl,A2,Pie\nBo,103,Tea",
        "Restaurant,Dish\nAl,Soup\n,Pie\nBo,Tea",
        "Restaurant,Dish\nAl,Soup\nditto,Pie\nBo,Tea",
        "Restaurant,Dish\nAl,\n,Soup\n,Pie\nBo,\n,Tea",
        "Restaurant,Dish\nAl,STARTERS\n,Soup\n,MAINS\n,Pie\nBo,DRINKS\n,Tea",
        "Restaurant,Dish,Price\nSTARTERS,,\nAl,Soup,4\nMAINS,,\nAl,Pie,9\nBo,Tea,2",
    ],
)
def test_layouts_give_the_same_dishes(text):
    assert dishes(text) == ["Al: Soup", "Al: Pie", "Bo: Tea"]


def test_a_restaurant_that_is_missing_from_one_row_is_not_guessed():
    assert dishes("Restaurant,Dish\nAl,Soup\nAl,Pie\n,Tea")[-1] == "Tea"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("STARTERS", "PIZZA"),
        ("SOUPS", "FROM THE OVEN"),
        ("Lunch menu", "Sides & extras"),
        ("Soups:", "-- Pizza --"),
        ("Vorspeisen", "Hauptgerichte"),
    ],
)
def test_section_headings_are_named_and_not_scored(first, second):
    menus = read_menus(f"Dish,Price\n{first},\nSoup,4\n{second},\nBLT,5\nMargherita,9", "m.csv")
    assert [each.name for each in menus.items] == ["Soup", "BLT", "Margherita"]
    assert any(f"“{first}”, “{second}”" in note for note in menus.account.notes)


@pytest.mark.parametrize(
    "text",
    [
        "Dish\nBLT\nSoup\nPie\nTea",
        "Dish\nSOUP\nPIE\nTEA",
        "Dish,Price\nSoup,4\nLobster,\nPie,9\nTea,2",
        "Dish,Price\nBreakfast,7\nSoup,4\nSide salad,\nLunch box,5",
    ],
)
def test_a_menu_without_sections_keeps_every_row(text):
    assert len(dishes(text)) == text.count("\n")


def test_one_sign_of_a_heading_is_a_question():
    text = "Dish\nSTARTERS\nSoup\nBLT\nOlives\nPIZZA\nMargherita"
    with pytest.raises(OpenQuestionsError, match="Is “BLT” a section heading or a dish"):
        dishes(text)
    answers = {"section BLT": "dish", "section PIZZA": "heading"}
    assert dishes(text, **answers) == ["Soup", "BLT", "Olives", "Margherita"]


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for number, row in enumerate(rows, start=1):
        book.active.append(row)
        if len(row) == 1:
            book.active.merge_cells(f"A{number}:B{number}")
    book.save(file)
    return file.getvalue()


def test_merged_banners_may_be_restaurants():
    data = workbook(
        ["Dish", "Price"], ["Al"], ["Soup", 4], ["MAINS"], ["Pie", 9], ["Bo"], ["Tea", 2]
    )
    with pytest.raises(OpenQuestionsError, match="restaurants, or sections"):
        dishes(data)
    assert dishes(data, titles="restaurants") == ["Al: Soup", "Al: Pie", "Bo: Tea"]
    assert dishes(data, titles="sections") == ["Soup", "Pie", "Tea"]


def test_a_restaurant_holds_across_a_merged_section_heading():
    data = workbook(["Restaurant", "Dish"], ["Al", "Soup"], ["MAINS"], [None, "Pie"])
    assert dishes(data) == ["Al: Soup", "Al: Pie"]


def test_a_list_of_outlets_needs_a_row():
    with pytest.raises(InputError, match="no rows with an outlet"):
        read_locations("restaurant,lat,lon\n", "l.csv")


def test_outlets_with_compass_letters_and_with_no_place():
    found = read_locations("restaurant,lat,lon\nAl,\uff152.4º N,1.5° W\nBo,,", "l.csv")
    assert [each.point for each in found.outlets] == [(-1.5, 52.4)]
    assert "Row 3: no place is given." in found.account.notes
