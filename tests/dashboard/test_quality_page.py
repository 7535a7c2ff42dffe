from core.pipeline.experiments import load_results
from core.pipeline.headlines import headlines


def test_the_page_opens_with_the_headlines_and_shows_no_target(open_page, models):
    app = open_page("quality")
    text = " ".join(each.value for each in app.markdown).replace("*", "")
    sentences = [each.sentence for each in headlines(load_results(models.folder))]
    assert sentences
    assert all(each in text for each in sentences)
    assert "Target" not in text


def test_every_result_has_its_page(open_page, models):
    app = open_page("quality")
    shown = []
    for topic in app.pills[0].options:
        for title in app.pills[0].set_value(topic).run().pills[1].options:
            assert not app.pills[1].set_value(title).run().exception
            shown.append(app.subheader[0].value)
    assert shown == [each.title for each in load_results(models.folder).values()]


def test_the_model_test_and_measure_are_restored_from_the_address(open_page, models):
    result = load_results(models.folder)["label_shelves"]
    table = result.tables[1]
    app = open_page("quality", model=result.title)
    app.selectbox(key="test").select(table.title).run()
    app.selectbox(key="measure").select(table.measures[1]).run()
    copied = open_page("quality", **app.query_params)
    assert copied.subheader[0].value == result.title
    assert [each.value for each in copied.selectbox] == [table.title, table.measures[1]]
