"""A team's server on another address, against a real OIDC provider on loopback."""

import secrets
import sqlite3
import sys
from contextlib import closing
from operator import attrgetter

import pytest
from authlib.oauth2 import OAuth2Request
from oidc_provider_mock import User, run_server_in_thread
from oidc_provider_mock._app import OpenIDCode
from playwright.sync_api import expect

PEOPLE = {
    "vic": ("vic@example.org", True),
    "ana": ("Ana@Example.org", True),
    "rex": ("rex@example.org", True),
    "leaver": ("leaver@example.org", True),
    "unlisted": ("eve@example.org", True),
    "unverified": ("ana@example.org", False),
}
SETTINGS = """
[sign_in]
server_metadata_url = "{provider}/.well-known/openid-configuration"
client_id = "foodrisk"
client_secret = "secret"
cookie_secret = "{cookie}"

[roles]
viewer = ["vic@example.org", "leaver@example.org"]
analyst = ["ana@example.org"]
reviewer = ["REX@example.org"]
"""


def adapt_to_authlib(patch):
    """oidc-provider-mock 0.3.4 uses names that Authlib 1.10 has dropped. The app is untouched."""
    for name in ("data", "redirect_uri"):
        patch.setattr(OAuth2Request, name, property(attrgetter(f"payload.{name}")), raising=False)
    for name, method in {
        "get_client_claims": lambda self, _: {"iss": self.get_jwt_config(None)["iss"]},
        "resolve_client_private_key": lambda self, _: self.get_jwt_config(None)["key"],
    }.items():
        patch.setattr(OpenIDCode, name, method, raising=False)


@pytest.fixture(scope="module")
def provider():
    users = [
        User(sub=name, claims={"email": email, "email_verified": verified})
        for name, (email, verified) in PEOPLE.items()
    ]
    with pytest.MonkeyPatch.context() as patch, run_server_in_thread(user_claims=users) as mock:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # the provider's own check for https
        adapt_to_authlib(patch)
        yield f"http://127.0.0.1:{mock.server_port}"


@pytest.fixture(scope="module")
def team(browser, new_server, provider):
    server = new_server("127.0.0.2" if sys.platform == "linux" else "127.0.0.1")
    file = server.home / "team.toml"
    file.write_text(SETTINGS.format(provider=provider, cookie=secrets.token_hex(32)))
    file.chmod(0o600)
    server.options += ["--team", str(file), "--url", server.url]
    server.start()
    yield server
    server.stop()
    assert server.outside.read_text() == ""


@pytest.fixture
def sign_in(new_page, team, provider):
    def signed_in(name):
        styles = "https://cdn.jsdelivr.net/"  # the provider's pages name a style sheet there
        page = new_page(team, provider, styles)
        page.route(f"{styles}**", lambda route: route.abort())
        page.goto("/food?food=honey")
        expect(page.get_by_role("button", name="Sign in")).to_be_visible()
        assert_only_the_door(page)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("button", name=name, exact=True).click()
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        return page

    return signed_in


def assert_only_the_door(page):
    expect(page.get_by_role("heading")).to_have_text(["foodrisk"])
    expect(page.get_by_test_id("stSidebar")).to_have_count(0)


def authors(server, table):
    with closing(sqlite3.connect(server.home / "workspace.sqlite")) as database:
        return [name for (name,) in database.execute(f"SELECT author FROM {table}")]


@pytest.mark.parametrize(
    ("name", "role"), [("vic", "Viewer"), ("ana", "Analyst"), ("rex", "Reviewer")]
)
def test_each_role_enters_only_its_own(sign_in, team, name, role):
    page = sign_in(name)
    expect(page.get_by_test_id("stSidebar")).to_contain_text(role)

    page.get_by_role("link", name="Data").click()
    page.get_by_role("tab", name="Import").click()
    if role == "Analyst":
        table = b"date,hazard,product\n2025-02-01,patulin,cumin\n"
        page.locator("input[type=file]").set_input_files(
            {"name": "site.csv", "mimeType": "text/csv", "buffer": table}
        )
        page.get_by_role("button", name="Import this file").click()
        expect(page.get_by_text("Imports add 1 incident")).to_be_visible()
        assert authors(team, "imports") == ["ana@example.org"]
    else:
        expect(page.get_by_text("needs the analyst role")).to_be_visible()

    page.get_by_role("link", name="Review").click()
    verdict = page.get_by_role("button", name="it is found in similar foods")
    if role == "Reviewer":
        page.wait_for_timeout(1500)  # the page ignores a verdict that is given without reading
        verdict.click()
        expect(page.get_by_role("button", name="Undo")).to_be_visible()
        assert authors(team, "reviews") == ["rex@example.org"]
    else:
        expect(verdict).to_be_disabled()


@pytest.mark.parametrize(
    ("name", "why"), [("unlisted", "ask whoever runs"), ("unverified", "has not verified")]
)
def test_others_see_nothing(sign_in, name, why):
    page = sign_in(name)
    expect(page.get_by_text(why)).to_be_visible()
    assert_only_the_door(page)


def test_removal_takes_effect_even_in_a_fragment(sign_in, team):
    page = sign_in("leaver")
    page.goto("/observations?mode=Replay")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert download.value.failure() is None

    file = team.home / "team.toml"
    file.write_text(file.read_text().replace("leaver@", "joiner@"))
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.get_by_text("has no access")).to_be_visible()
    assert_only_the_door(page)
    assert page.request.get(download.value.url).status == 403

    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("button", name="End session").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()


def test_signing_out_ends_the_browsers_other_tabs_but_not_another_sign_in(sign_in):
    page, elsewhere = sign_in("vic"), sign_in("vic")
    other_tab = page.context.new_page()
    other_tab.goto("/history")
    expect(other_tab.get_by_role("button", name="Sign out")).to_be_visible()

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("button", name="End session")).to_be_visible()
    other_tab.get_by_role("link", name="Data").click()
    expect(other_tab.get_by_role("button", name="Sign in")).to_be_visible()
    assert_only_the_door(other_tab)

    elsewhere.get_by_role("link", name="Data").click()
    expect(elsewhere.get_by_role("heading", name="Data", exact=True)).to_be_visible()
