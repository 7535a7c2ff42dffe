"""Another web page, open in the same browser, against the localhost app.

Foreign names appear only in headers: every connection goes to this test's own servers.
"""

import http.client
import http.server
import socket
import threading

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

FOREIGN = [
    ("127.0.0.1:{port}", "https://evil.example"),
    ("127.0.0.1:{port}", "null"),
    ("127.0.0.1:{port}", "http://127.0.0.1:1"),
    ("localhost:{port}", "http://localhost:1"),
    ("evil.example:{port}", "http://evil.example:{port}"),  # DNS rebinding
]
OWN = [(f"{name}:{{port}}", f"http://{name}:{{port}}") for name in ("127.0.0.1", "localhost")]


def opens_a_websocket(server, host, origin):
    with socket.create_connection(("127.0.0.1", server.port)) as own:
        try:
            with connect(f"ws://{host}/_stcore/stream", sock=own, origin=origin):
                return True
        except InvalidStatus:
            return False


def status(server, method, path, headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request(method, path, headers=headers)
    with connection.getresponse() as reply:
        return reply.status


@pytest.mark.parametrize(("host", "origin"), FOREIGN + OWN)
def test_only_the_apps_own_page_gets_in(server, host, origin):
    own = (host, origin) in OWN
    host, origin = host.format(port=server.port), origin.format(port=server.port)
    assert opens_a_websocket(server, host, origin) == own
    # Another port of localhost shares our cookies, so the XSRF token is given.
    headers = {"Host": host, "Origin": origin, "Cookie": "_streamlit_xsrf=ab", "X-Xsrftoken": "ab"}
    upload = "/_stcore/upload_file/session/file"
    assert status(server, "PUT", upload, headers) == (400 if own else 403)  # 400: no such session
    assert status(server, "DELETE", upload, headers) == (204 if own else 403)
    assert server.outside.read_text() == ""


@pytest.mark.parametrize("path", ["/", "/media/report.csv", "/_stcore/health"])
def test_a_rebound_name_reads_nothing(server, path):
    assert status(server, "GET", path, {"Host": f"evil.example:{server.port}"}) == 403


@pytest.fixture
def hostile(server):
    class Page(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<iframe src="{server.url}/?embed=true"></iframe>'.encode())

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Page) as site:
        threading.Thread(target=site.serve_forever).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


def test_a_page_on_another_port_can_neither_frame_nor_connect(new_page, server, hostile):
    page = new_page(server, hostile, "chrome-error:")
    page.goto(hostile)
    assert page.frames[1].url.startswith("chrome-error:")
    attempt = """url => new Promise(done => {
        const socket = new WebSocket(url, ["streamlit"]);
        socket.onopen = () => done("open");
        socket.onerror = () => done("refused");
    })"""
    assert page.evaluate(attempt, f"ws://127.0.0.1:{server.port}/_stcore/stream") == "refused"


def test_a_link_writes_nothing(page, server):
    """tests/dashboard/test_access.py tries every page and parameter."""

    def stored():
        return {file: file.read_bytes() for file in server.home.glob("workspace*")}

    before = stored()
    page.goto("/observations?substance=melamine&tested=honey+(food)&Present=true")
    expect(page.get_by_role("heading", name="melamine")).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    assert stored() == before
