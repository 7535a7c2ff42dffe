import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


class Server:
    """`foodrisk serve`, started from a folder other than the checkout."""

    def __init__(self, home):
        self.home = home
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        command = shutil.which("foodrisk", path=Path(sys.executable).parent)
        self.process = subprocess.Popen(
            [command, "serve", "--port", str(self.port)],
            cwd=self.home,
            env={
                **os.environ,
                "FOODRISK_HOME": str(self.home),
                "STREAMLIT_SERVER_HEADLESS": "true",
            },
        )
        for _ in range(300):
            with contextlib.suppress(OSError), urllib.request.urlopen(f"{self.url}/_stcore/health"):
                return
            time.sleep(0.2)
        self.stop()
        pytest.fail("The dashboard did not start.")

    def stop(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome")
        found = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
        if not Path(found).exists():
            (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
        yield playwright.chromium.launch(executable_path=found)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("home"))
    started.start()
    yield started
    started.stop()


@pytest.fixture
def page(browser, server):
    """A new visitor. The server and its workspace are shared by all browser tests."""
    context = browser.new_context(base_url=server.url, viewport={"width": 1366, "height": 1400})
    context.set_default_timeout(60_000)
    asked = []
    context.on("request", lambda request: asked.append(request.url))
    yield context.new_page()
    context.close()
    outside = [url for url in asked if not url.startswith((server.url, "data:", "blob:"))]
    assert outside == [], "Nothing may leave the machine."
