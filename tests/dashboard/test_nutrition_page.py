from core.analysis.nutrition.areas import area_scores
from core.sources.menus import Outlet
from dashboard.nutrition.charts import area_map


def test_a_dish_in_the_url(open_page):
    app = open_page("nutrition", dish="lentil soup")
    assert any("is predicted to score" in each.value for each in app.markdown)
    assert len(app.get("vega_lite_chart")) == 1


def test_nonsense_gets_no_chart(open_page):
    app = open_page("nutrition", dish="qwrtzp")
    assert "no score" in app.info[0].value
    assert not app.get("vega_lite_chart")


def test_the_sample_menus(open_page):
    app = open_page("nutrition", score="Menus", sample="town")
    restaurants, areas, items, unscored = (each.value for each in app.dataframe)
    assert (len(restaurants), len(areas)) == (8, 4)
    assert set(items["Kind"][items["Restaurant"] == "Burger Junction"]) == {"Computed"}
    assert unscored["Dish"].tolist() == ["Gift voucher"]


def test_the_map_has_no_tiles_and_shows_names_as_text():
    figure = area_map(area_scores([(Outlet("A", "<a href=x>", (1, 2)), 0.5, True)], []))
    assert {trace.type for trace in figure.data} == {"scatter"}
    assert "<a" not in figure.data[-1].hovertext[0] + figure.layout.annotations[0].text
