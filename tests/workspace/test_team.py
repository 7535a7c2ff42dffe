import random

import pytest

from core.errors import InputError, RoleError
from core.workspace.access.sign_outs import end_sign_in, has_ended
from core.workspace.access.team import member, read_team
from core.workspace.access.users import Role
from core.workspace.database import Database

COOKIE = random.Random(0).randbytes(32).hex()
SETTINGS = f"""
[sign_in]
server_metadata_url = "https://id.example.org/.well-known/openid-configuration"
client_id = "foodrisk"
client_secret = "hush-hush"
cookie_secret = "{COOKIE}"

[roles]
viewer = ["vic@example.org"]
analyst = ["Kim@Example.org", "both@example.org"]
reviewer = [" both@example.org "]
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "team.toml").write_text(SETTINGS)
    return tmp_path / "team.toml"


@pytest.mark.parametrize(
    ("email", "verified", "allowed"),
    [
        ("vic@example.org", True, "viewer"),
        ("kim@example.org", True, "viewer analyst"),
        ("KIM@EXAMPLE.ORG", "true", "viewer analyst"),
        ("both@example.org", True, "viewer analyst reviewer"),
    ],
)
def test_roles_go_by_address(file, email, verified, allowed):
    user = member({"email": email, "email_verified": verified}, file)
    assert user.name == email.lower()
    assert [role for role in Role if user.may(role)] == allowed.split()


@pytest.mark.parametrize(
    ("claims", "why"),
    [
        ({}, "no email address"),
        ({"email": ["kim@example.org"], "email_verified": True}, "no email address"),
        ({"email": "kim@example.org"}, "not verified"),
        ({"email": "kim@example.org", "email_verified": False}, "not verified"),
        ({"email": "kim@example.org", "email_verified": "false"}, "not verified"),
        ({"email": "\u212aim@example.org", "email_verified": True}, "has no access"),
        ({"email": "kim@example.org.test", "email_verified": True}, "has no access"),
        ({"email": "kim+x@example.org", "email_verified": True}, "has no access"),
    ],
)
def test_everyone_else_is_refused(file, claims, why):
    with pytest.raises(RoleError, match=why):
        member(claims, file)


def test_a_view_from_before_a_change_cannot_write(file, analyst):
    view = analyst.as_user(member({"email": "kim@example.org", "email_verified": True}, file))
    view.observe("melamine", "honey")
    file.write_text(SETTINGS.replace("Kim@", "Tim@"))
    with pytest.raises(RoleError):
        view.observe("melamine", "paprika")
    assert [each.author for each in analyst.substance("melamine").observations] == [
        "kim@example.org"
    ]


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ('"hush-hush"', "hush-hush", "line 5 is not valid TOML"),
        ("[sign_in]", "[auth]", r"needs a \[sign_in\] table"),
        ("[roles]", "[people]", r"needs a \[roles\] table"),
        ("[sign_in]", "open = true\n[sign_in]", "nothing outside"),
        ("analyst =", "admin =", "takes viewer, analyst, reviewer, and not admin"),
        ('client_id = "foodrisk"', "", "needs client_id"),
        ('"hush-hush"', "12", "needs client_secret"),
        ("https://id", "http://id", "must start with https"),
        ("https://id", "https://[id", "must start with https"),
        ('["vic@example.org"]', '"vic@example.org"', "write viewer as a list"),
        ("vic@example.org", "*@example.org", "entry 1 of viewer"),
        ("vic@example.org", "a@example.org, b@example.org", "entry 1 of viewer"),
        ("vic@example.org", "hush-hush", "entry 1 of viewer"),
        (COOKIE, COOKIE[:31], "random characters"),
        (COOKIE, "Ab3" * 20, "random characters"),
        (COOKIE, "abcdefghijklmnopqrstuvwxyz0123456789", "random characters"),
        (COOKIE, "please-replace-this-with-a-long-random-secret", "random characters"),
        ("hush-hush", COOKIE, "used for nothing else"),
    ],
)
def test_a_bad_file_names_its_fault_and_no_secret(file, old, new, why):
    file.write_text(SETTINGS.replace(old, new))
    with pytest.raises(InputError, match=why) as raised:
        read_team(file)
    assert "hush" not in str(raised.value)
    assert COOKIE[:20] not in str(raised.value)


def test_files_as_editors_save_them(file):
    team = read_team(file)
    assert "hush" not in repr(team)
    assert COOKIE not in repr(team)
    file.write_text(SETTINGS, encoding="utf-8-sig", newline="\r\n")
    assert read_team(file) == team
    file.write_text(SETTINGS, encoding="utf-16")
    with pytest.raises(InputError, match="UTF-8"):
        read_team(file)
    with pytest.raises(InputError, match="No such file"):
        read_team(file.with_name("missing.toml"))


@pytest.mark.parametrize("verified", [True, "1", "true"])
def test_entra_vouches_for_an_address_by_its_domain(file, verified):
    assert (
        member({"email": "kim@example.org", "xms_edov": verified}, file).name == "kim@example.org"
    )


@pytest.mark.parametrize(
    "claims", [{"xms_edov": False}, {"xms_edov": "0"}, {"xms_edov": True, "email_verified": False}]
)
def test_an_address_that_entra_does_not_vouch_for_is_refused(file, claims):
    with pytest.raises(RoleError, match="has not verified"):
        member({"email": "kim@example.org"} | claims, file)


def test_a_sign_out_reaches_other_processes_and_ends_only_that_sign_in(database):
    claims = {"iss": "https://id.example.org", "sub": "kim", "iat": 1, "nonce": "first"}
    for _ in range(2):
        end_sign_in(claims, database)
    other_process = Database(database.location)
    assert has_ended(claims, other_process)
    assert not has_ended(claims | {"nonce": "second"}, other_process)
    other_process.close()
