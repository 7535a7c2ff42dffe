COLA = "carbonated water, caramel color, aspartame, phosphoric acid, caffeine"


def test_a_label_adds_the_fit(open_page):
    app = open_page("substitutes", substance="aspartame")
    assert "Predicted fit in the label" not in app.table[0].value
    app.text_input(key="label").set_value(COLA).run()
    assert "Predicted fit in the label" in app.table[0].value
    assert not app.warning


def test_an_unreadable_label_says_why(open_page):
    app = open_page("substitutes", substance="aspartame", label="zorblax, quuxite")
    assert "No ingredient is recognised" in app.info[0].value
    assert not app.table


def test_candidates_that_cannot_be_ranked_are_named(open_page):
    app = open_page("substitutes", substance="butter", among=["margarine", "zorblax"])
    assert "zorblax" in app.warning[0].value
    assert len(app.table[0].value) == 1


def test_an_adulterant_gets_no_substitutes(open_page):
    assert "adulterant" in open_page("substitutes", substance="Sudan I").info[0].value
