"""The checks on requests, round a stand-in app. tests/browser has them on a real server."""

import asyncio
import os
import re
import socket
import sys
from pathlib import Path
from unittest.mock import MagicMock

import pytest
from starlette.responses import PlainTextResponse
from starlette.routing import Route
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.web.server.starlette.starlette_app import create_streamlit_routes

from core.workspace.access.serving import Serving
from core.workspace.database import open_database
from dashboard.access import demo, local_accounts
from dashboard.access.guard import HEALTH, UPLOADS, Guard
from dashboard.access.members import SIGN_IN_BUTTON, MembersOnly

LOCAL = Serving("127.0.0.1")
TEAM = Serving("127.0.0.1", "https://lab.example", Path("team.toml"))
OPEN_DEMO = Serving("127.0.0.2", demo=True)
INNER = PlainTextResponse("inside", headers={"set-cookie": "a=b"})


def ask(app, headers, path="/", method="GET", listening="127.0.0.1"):
    """The status and headers of the reply."""
    raw = [(name.encode(), value.encode()) for name, value in headers.items()]
    scope = {"type": "http", "method": method, "path": path, "headers": raw}
    sent = []

    async def send(message):
        sent.append(message)

    asyncio.run(
        app(scope | {"server": (listening, 8501), "client": ("127.0.0.1", 50000)}, None, send)
    )
    return sent[0]["status"], dict(sent[0]["headers"])


@pytest.mark.parametrize(
    ("serving", "host", "origin", "status"),
    [
        (LOCAL, "localhost:8501", "http://localhost:8501", 200),
        (LOCAL, "[::1]:8501", "http://[::1]:8501", 200),
        (LOCAL, "localhost:9000", "http://localhost:9000", 200),  # through an SSH tunnel
        (LOCAL, "localhost:8501", "http://127.0.0.1:8501", 403),
        (LOCAL, "localhost:8501", "http://localhost", 403),
        (LOCAL, "localhost:8501", "", 403),
        (LOCAL, "localhost.evil.example", "http://localhost.evil.example", 403),
        (LOCAL, "localhost:1@evil.example", None, 403),
        (LOCAL, "0.0.0.0:8501", "http://0.0.0.0:8501", 403),
        (LOCAL, "", None, 403),
        (TEAM, "lab.example", "https://lab.example", 200),
        (TEAM, "lab.example", "http://lab.example", 403),
        (TEAM, "lab.example", "https://wiki.lab.example", 403),
        (TEAM, "127.0.0.1:8501", None, 403),
        (OPEN_DEMO, "laptop:8501", "http://laptop:8501", 200),
        (OPEN_DEMO, "laptop:8501", "http://evil.example", 403),
    ],
)
def test_hosts_and_origins(serving, host, origin, status):
    headers = {"host": host} | ({} if origin is None else {"origin": origin})
    assert ask(Guard(INNER, serving), headers)[0] == status


def test_the_local_app_is_not_served_through_a_proxy_or_another_socket():
    app, host = Guard(INNER, LOCAL), {"host": "127.0.0.1:8501"}
    assert ask(app, host | {"x-forwarded-for": "127.0.0.2"})[0] == 403
    assert ask(app, host, listening="127.0.0.2")[0] == 403


def test_behind_a_proxy_health_is_open_and_cookies_are_secure():
    status, headers = ask(Guard(INNER, TEAM), {"host": "127.0.0.1:8501"}, HEALTH)
    assert (status, headers[b"set-cookie"]) == (200, b"a=b; Secure")


@pytest.fixture
def members_only():
    return lambda inner: MembersOnly(inner, TEAM.team, open_database())


def test_every_route_of_streamlit_is_closed_to_strangers_or_known_to_be_public(members_only):
    """A route that a new release of Streamlit adds fails this, until someone has looked at it."""
    public = {HEALTH, "/_stcore/host-config", "/auth/login", "/auth/logout", "/oauth2callback"}
    routes = create_streamlit_routes(MagicMock())
    paths = {re.sub(r"{.*?}", "x", route.path) for route in routes if isinstance(route, Route)}
    assert {"/media/x", f"{UPLOADS}x/x", "/_stcore/metrics"} <= paths
    forged = {"cookie": "_streamlit_user=forged"}
    reached = {path for path in paths if ask(members_only(INNER), forged, path)[0] != 403}
    assert reached <= public
    assert ask(members_only(INNER), forged, "/food")[0] == 200


def test_outsiders_reach_no_fragment_callback_or_download(members_only):
    click, clearing, arrived = BackMsg(), BackMsg(clear_cache=True), []
    click.rerun_script.fragment_id = "queue"
    for key in ("save", SIGN_IN_BUTTON):
        click.rerun_script.widget_states.widgets.add(id=f"$$ID-0-{key}", trigger_value=True)
    waiting = [clearing, click]

    async def receive():
        return {"type": "websocket.receive", "bytes": waiting.pop().SerializeToString()}

    async def inner(_, receive, __):
        while waiting:
            arrived.append(BackMsg.FromString((await receive())["bytes"]))

    scope = {"type": "websocket", "headers": []}
    asyncio.run(members_only(inner)(scope, receive, None))
    assert [each.WhichOneof("type") for each in arrived] == ["rerun_script"] * 2
    assert not arrived[0].rerun_script.fragment_id
    assert [each.id for each in arrived[0].rerun_script.widget_states.widgets] == [
        f"$$ID-0-{SIGN_IN_BUTTON}"
    ]


def test_a_demo_counts_uploads_and_tabs(monkeypatch):
    monkeypatch.setattr(demo, "visits", demo.Visits())
    demo.visits.attend("ana")
    app, ana = demo.Visitors(INNER), {"cookie": f"{demo.COOKIE}=ana"}
    statuses = [ask(app, ana, UPLOADS, "PUT")[0] for _ in range(demo.MOST_UPLOADS + 1)]
    assert statuses == [200] * demo.MOST_UPLOADS + [403]
    assert ask(app, {"cookie": f"{demo.COOKIE}=invented"}, UPLOADS, "PUT")[0] == 403

    sent = []

    async def send(message):
        sent.append(message["type"])

    async def open_tabs():
        scope = {"type": "websocket", "path": "/", "headers": [(b"cookie", ana["cookie"].encode())]}
        await asyncio.gather(*(app(scope, None, send) for _ in range(demo.MOST_TABS + 1)))

    app = demo.Visitors(lambda *_: asyncio.sleep(0))
    asyncio.run(open_tabs())
    assert (sent, app.tabs) == (["websocket.close"], [])


on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists sockets' owners")


@on_linux
def test_the_owner_of_a_real_connection_is_found():
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as client,
    ):
        ports = client.getsockname()[1], server.getsockname()[1]
        assert local_accounts.socket_owners(*ports) == {os.getuid()}
        assert not local_accounts.socket_owners(ports[0], ports[0])


@on_linux
@pytest.mark.parametrize(
    ("owner", "path", "status"),
    [
        (1000, "/", 200),
        (0, "/", 200),
        (1001, "/", 403),
        (1001, "/media/a.csv", 403),
        (1001, HEALTH, 200),
    ],
)
def test_another_account_of_the_machine_is_refused(owner, path, status, tmp_path, monkeypatch):
    def line(own, peer, uid):
        return f"0: 0100007F:{own:04X} 0100007F:{peer:04X} 01 0:0 00:0 0 {uid} 0 1\n"

    sockets = [(8501, 50000, 1000), (50000, 8501, owner), (50001, 8501, 1002)]
    (tmp_path / "tcp").write_text("heading\n" + "".join(line(*each) for each in sockets))
    monkeypatch.setattr(local_accounts, "SOCKET_TABLES", (tmp_path / "tcp", tmp_path / "no IPv6"))
    monkeypatch.setattr(os, "getuid", lambda: 1000)
    assert ask(local_accounts.OwnAccountOnly(INNER), {}, path)[0] == status
