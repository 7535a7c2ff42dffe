"""What every page shows to whom, and the life of a demo's workspace."""

import random
import re

import pytest

from core import paths
from core.errors import InputError
from dashboard import session
from dashboard.access import demo

DASHBOARD = paths.ROOT / "dashboard"
PAGES = sorted(file.stem for file in (DASHBOARD / "app_pages").glob("*.py"))


@pytest.fixture
def sign_in(monkeypatch, tmp_path):
    file = tmp_path / "team.toml"
    file.write_text(
        '[sign_in]\nserver_metadata_url = "https://id.example.org/"\nclient_id = "foodrisk"\n'
        f'client_secret = "hush"\ncookie_secret = "{random.Random(0).randbytes(32).hex()}"\n'
        '[roles]\nviewer = ["vic@example.org"]\n'
    )
    monkeypatch.setenv("FOODRISK_SERVE_TEAM", str(file))
    monkeypatch.setenv("FOODRISK_SERVE_URL", "https://foodrisk.example.org")

    def signed_in(email):
        claims = {"is_logged_in": True, "email": email, "email_verified": True}
        monkeypatch.setattr("streamlit.user_info._get_user_info", lambda: claims)
        return file

    return signed_in


@pytest.fixture
def visits(monkeypatch, tmp_path):
    monkeypatch.setenv("FOODRISK_SERVE_DEMO", "1")
    monkeypatch.setattr(demo.visits, "root", tmp_path / "demo")
    monkeypatch.setattr(demo.visits, "_visits", {})
    return demo.visits


@pytest.mark.parametrize("name", PAGES)
def test_an_unlisted_person_sees_only_the_door(open_page, sign_in, name):
    sign_in("eve@example.org")
    app = open_page(name, substance="melamine")
    assert [each.type for each in app.main.children.values()] == ["title", "warning", "button"]
    assert not app.sidebar.children


def test_broken_settings_close_the_app_and_show_no_detail(open_page, sign_in):
    sign_in("vic@example.org").write_text("[roles")
    app = open_page("food", food="honey")
    assert [each.type for each in app.main.children.values()] == ["title", "warning", "button"]
    assert "toml" not in app.warning[0].value


def test_a_page_that_is_run_without_the_app_fails_closed(monkeypatch):
    monkeypatch.setattr("streamlit.get_option", lambda _: None)  # the default: every address
    with pytest.raises(InputError, match="every address needs sign-in"):
        session.analyst()


@pytest.mark.parametrize("name", PAGES)
def test_no_url_causes_a_write(open_page, monkeypatch, name):
    """Every key and parameter that the dashboard's source names is put in the URL."""
    source = "".join(file.read_text(encoding="utf-8") for file in DASHBOARD.rglob("*.py"))
    keys = re.findall(r'(?:key=|query_params\[|query_params\.get\()"([^"]+)"', source)
    writes = []
    monkeypatch.setattr("core.workspace.database.Database.writing", writes.append)
    open_page(name, **dict.fromkeys(keys, "true") | {"substance": "melamine", "food": "honey"})
    assert writes == []


def test_a_full_demo_workspace_is_read_only_until_deleted(open_page, visits, monkeypatch, home):
    app = open_page("food")
    (visit,) = visits._visits.values()
    visit.analyst.observe("melamine", "milk")
    monkeypatch.setattr(demo, "MOST_BYTES", 10)
    visit.step = 4
    app.switch_page("app_pages/observations.py").run()
    assert "workspace is full" in app.warning[0].value
    next(each for each in app.button if each.label.startswith("Enter it")).click().run()
    assert "Nothing was changed" in app.error[0].value
    app.sidebar.button[0].click().run()
    assert not visit.folder.exists()
    assert not home.exists()


def test_idle_visits_are_removed_and_make_room(visits, monkeypatch):
    monkeypatch.setattr(demo, "MOST_VISITS", 2)
    ana, bob = visits.attend("../ana"), visits.attend("bob")
    assert ana.folder.parent == visits.root
    for visit in (ana, bob):
        visit.folder.mkdir(parents=True)
    with pytest.raises(demo.DemoError, match="full"):
        visits.attend("cy")
    ana.seen -= demo.KEPT_SECONDS_WHEN_FULL + 1
    visits.attend("cy")
    visits.sweep()
    assert list(visits.root.iterdir()) == [bob.folder]
    bob.seen -= demo.KEPT_SECONDS + 1
    visits.sweep()
    assert list(visits.root.iterdir()) == []


def test_each_step_of_the_tour_has_a_real_answer(open_page, visits):
    app = open_page("substance")

    def press(label):
        next(each for each in app.main.button if each.label.startswith(label)).click().run()
        assert [*app.exception, *app.error] == []
        return f"{app.title[0].value}: {[each.value for each in app.header][:1]}"

    assert press("Take the") == "Substance: ['Sudan I']"
    assert press("Next").startswith("Substance: ['A bright orange")
    assert press("Next") == "Food: ['sesame from India']"
    assert press("Next") == "Materials: ['Sample spice list']"
    assert press("Back") == "Food: ['sesame from India']"
    press("Next")
    assert press("Next") == "Observations: ['rhodamine B']"
    press("Enter it")
    assert "share of honey went from" in app.success[0].value
    press("Enter it")
    assert "share of honey is now" in app.success[0].value
    assert any("Refined by 1 observation" in each.value for each in app.caption)
    assert press("Next").startswith("Review")
    assert press("Next").startswith("Model quality")
    press("Exit")
    assert app.main.button[0].label == "Take the two-minute tour"
