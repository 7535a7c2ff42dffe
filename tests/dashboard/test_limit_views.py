def test_a_substance_shows_its_limits_in_all_foods_or_in_one(open_page):
    app = open_page("substance", substance="patulin", details="Limits")
    assert "Fruit juices" in app.table[-1].value["Applies to"].iloc[0]
    app.selectbox(key="limit-food").select("apple juice").run()
    (limit,) = app.table[-1].value["Limit"]
    assert "50 µg" in limit
    app.selectbox(key="limit-food").select("rice").run()
    assert any("not in this copy" in each.value for each in app.markdown)
