import altair as alt
import pytest

from core.analysis.nutrition.areas import ScoredOutlet, area_scores
from core.sources.menus.outlets import Outlet
from dashboard.nutrition.area_map import area_map


def test_a_dish_in_the_url(open_page):
    app = open_page("nutrition", dish="lentil soup")
    assert any("is predicted to score" in each.value for each in app.markdown)
    assert len(app.get("vega_lite_chart")) == 1


def test_nonsense_gets_no_chart(open_page):
    app = open_page("nutrition", dish="qwrtzp")
    assert "no score" in app.info[0].value
    assert not app.get("vega_lite_chart")


def test_the_sample_menus(open_page):
    def tables(tab):
        app = open_page("nutrition", score="Menus", sample="town", by=tab)
        return [each.value for each in app.dataframe]

    (restaurants, unscored), (areas, _), (items, _) = map(tables, ["Restaurants", "Areas", "Items"])
    assert (len(restaurants), len(areas)) == (8, 4)
    assert set(items["Kind"][items["Restaurant"] == "Burger Junction"]) == {"Computed"}
    assert unscored["Dish"].tolist() == ["Gift voucher"]


def test_the_map_is_valid_and_in_kilometres_at_any_latitude():
    west, east = Outlet("A", "West", (10, 60)), Outlet("B", "East", (10.2, 60))
    areas, _ = area_scores([ScoredOutlet(west, 0.5, True), ScoredOutlet(east, 0.7, True)], [])
    table, spec = area_map(areas)
    alt.LayerChart.validate(spec | {"data": {"name": "rows"}})
    outlets = table[table["part"] == "outlet"].sort_values("x")
    assert outlets["x"].tolist() == pytest.approx([-5.56, 5.56], abs=0.02)
    assert outlets["y"].tolist() == pytest.approx([0, 0], abs=1e-6)
    assert sorted(table[table["part"] == "centre"]["score"]) == [0.5, 0.7]


def test_an_upload_is_asked_about_and_changed_and_outlasts_another_view(open_page):
    app = open_page("nutrition", score="Menus")
    data = b"Shopfront,Offer\nLeaf,Lentil soup\nDough,Jam doughnut"
    app.file_uploader(key="menus").set_value(("mine.csv", data, "text/csv")).run()
    assert not app.dataframe
    app.radio[0].set_value("Offer").run()
    assert len(app.dataframe[0].value) == 1
    next(box for box in app.selectbox if "Shopfront" in box.label).set_value("restaurant").run()
    for view in ("One dish", "Menus"):
        app.segmented_control(key="score").set_value(view).run()
    assert app.dataframe[0].value["Restaurant"].tolist() == ["Leaf", "Dough"]
    next(button for button in app.button if "invented town" in button.label).click().run()
    assert [each.value[:7] for each in app.subheader] == ["Sample:"]


def test_a_near_name_counts_once_it_is_ticked(open_page):
    app = open_page("nutrition", score="Menus", by="Areas")
    menus = b"Store,Item\nDunkin' Donuts,Glazed doughnut\nLeaf,Lentil soup"
    places = b"Name,ZIP\nDUNKIN',10001\nLEAF #2,10002"
    app.file_uploader(key="menus").set_value(("menus.csv", menus, "text/csv"))
    app.file_uploader(key="locations").set_value(("places.csv", places, "text/csv")).run()
    assert app.dataframe[0].value["Area"].tolist() == ["10002"]
    app.checkbox[0].check().run()
    assert app.dataframe[0].value["Area"].tolist() == ["10002", "10001"]
    assert not app.warning
    app.checkbox[0].uncheck().run()
    assert "confirm" in app.warning[0].value


def test_swapped_coordinates_get_a_warning_and_do_not_widen_the_map(open_page):
    app = open_page("nutrition", score="Menus", by="Areas")
    rows = ["Al,Soup,40.70,-74.00", "Bo,Pizza,40.75,-73.95", "Cy,Salad,-73.97,40.72"]
    menus = "\n".join(["Restaurant,Dish,Lat,Lon", *rows, "Di,Bagel,40.78,-73.99"]).encode()
    app.file_uploader(key="menus").set_value(("menus.csv", menus, "text/csv")).run()
    assert "swapped" in app.warning[0].value
    assert "Cy" in app.warning[0].value
    assert sorted(app.dataframe[0].value["Restaurants"]) == ["Al", "Bo", "Di"]
