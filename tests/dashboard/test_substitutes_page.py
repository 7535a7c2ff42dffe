import pytest

COLA = "carbonated water, caramel color, aspartame, phosphoric acid, caffeine"


@pytest.fixture
def ask(open_page):
    def run(name, **query):
        app = open_page("substitutes", **query)
        return app.selectbox(key="substance").select(name).run()

    return run


def test_a_label_adds_the_fit(ask):
    app = ask("aspartame")
    assert "Predicted fit in the label" not in app.table[0].value
    app = ask("aspartame", label=COLA)
    assert "Predicted fit in the label" in app.table[0].value
    assert not app.warning


def test_a_label_from_a_link_shows_and_the_table_has_the_ranking_score(ask, analyst):
    app = ask("aspartame", label=COLA)
    assert app.text_area(key="label").value == COLA
    scores = [
        f"{each.score:.2f}" for each in analyst.substitutes("aspartame", label=COLA).substitutes
    ]
    shown = app.table[0].value["Predicted score in this label"].tolist()
    assert shown == scores[: len(shown)]


def test_filters_come_from_the_address(ask):
    table = ask("allura red", no_animal="true", eu=["authorised"]).table[0].value
    assert set(table["Animal origin"]) == {"no"}
    assert set(table["EU status"]) == {"authorised as of 2020-11"}


def test_an_unreadable_label_says_why(ask):
    app = ask("aspartame", label="zorblax, quuxite")
    assert "No ingredient is recognised" in app.info[0].value
    assert not app.table


def test_candidates_that_cannot_be_ranked_are_named(ask):
    app = ask("butter", among=["margarine", "zorblax"])
    assert "zorblax" in app.warning[0].value
    assert len(app.table[0].value) == 1


def test_an_adulterant_gets_no_substitutes(ask):
    assert "adulterant" in ask("Sudan I").info[0].value
