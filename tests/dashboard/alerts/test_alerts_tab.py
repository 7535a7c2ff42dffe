# ruff: noqa: F401, F811 (`services` is a fixture)
from core.workspace.access.users import Role, User
from tests.analysis.alerts.test_alerts import add, ask, save
from tests.local_services import notification, services


def buttons(app, label):
    return [each for each in app.button if each.label == label]


def test_an_alert_is_acknowledged_with_a_note(analyst, open_page):
    save(analyst)
    add(analyst, "Q-1,2025-02-01,lead,cumin,India")
    app = open_page("materials", list="spices")
    app.session_state["tab"] = "Alerts"
    assert app.run().dataframe[1].value["Reference"].tolist() == ["Q-1"]
    [each for each in app.text_input if each.label == "Note"][-1].set_value("Lot held")
    app.session_state["tab"] = "Alerts"
    assert not buttons(app, "Acknowledge this alert")[0].click().run().exception
    assert ask(analyst).acknowledged[0].acknowledgement.note == "Lot held"
    app.session_state["tab"] = "Alerts"
    assert any("No open alert" in each.value for each in app.run().markdown)


def test_old_data_is_updated_by_one_click_and_not_before(analyst, open_page, services, monkeypatch):
    def says_old(app):
        return any("more than 90 days old" in each.value for each in app.caption)

    services.notifications = [notification("2025.0001", "2025-01-10")]
    with monkeypatch.context() as patch:
        patch.setattr("dashboard.session.visitor", lambda: User("guest", frozenset([Role.VIEWER])))
        app = open_page("substance", substance="melamine")
        assert says_old(app)
        assert not buttons(app, "Update now")

    app = open_page("substance", substance="melamine")
    assert not services.asked
    services.script = [(403, {})]
    buttons(app, "Update now")[0].click().run()
    assert says_old(app)
    assert "403" in app.error[0].value
    assert not buttons(app, "Update now")[0].click().run().exception
    assert not says_old(app)
    assert [each.reference for each in analyst.models.imported] == ["2025.0001"]
