import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


# The server runs with this as its sitecustomize, so that even a faulty one reaches nothing.
STAY_INSIDE = """
import os, sys

def watch(event, args):
    if event in ("socket.getaddrinfo", "socket.connect"):
        target = args[0] if event == "socket.getaddrinfo" else args[1][0]
        if not str(target).startswith(("127.", "localhost", "::1", "/")):
            with open(os.environ["OUTSIDE_LOG"], "a") as log:
                print(target, file=log)
            raise OSError("Nothing may leave the machine.")

sys.addaudithook(watch)
"""


class Server:
    """`foodrisk serve`, started from a folder other than the checkout."""

    def __init__(self, home, address="127.0.0.1"):
        self.home = home
        with socket.socket() as probe:
            probe.bind((address, 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://{address}:{self.port}"
        self.options = ["--address", address, "--port", str(self.port)]
        self.environment = {}
        self.outside = home / "outside.log"  # the hosts that it tried to reach
        self.outside.touch()
        (home / "sitecustomize.py").write_text(STAY_INSIDE)

    def start(self):
        command = shutil.which("foodrisk", path=Path(sys.executable).parent)
        modules = [str(self.home), os.environ.get("PYTHONPATH")]
        self.process = subprocess.Popen(
            [command, "serve", *self.options],
            cwd=self.home,
            env={
                **os.environ,
                "FOODRISK_HOME": str(self.home),
                "FOODRISK_DATABASE_URL": "",
                "STREAMLIT_SERVER_HEADLESS": "true",
                "PYTHONPATH": os.pathsep.join(filter(None, modules)),
                "OUTSIDE_LOG": str(self.outside),
                **self.environment,
            },
        )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        while self.process.poll() is None:
            try:
                direct.open(f"{self.url}/_stcore/health", timeout=60).close()
                return
            except urllib.error.URLError as error:
                if not isinstance(error.reason, ConnectionError):
                    break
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
def new_server(tmp_path_factory, encoder):
    """A server to set up and start. The encoder is fetched here, as a server cannot."""
    encoder.encode(["salt"])
    return lambda address="127.0.0.1": Server(tmp_path_factory.mktemp("home"), address)


@pytest.fixture(scope="session")
def server(new_server):
    started = new_server()
    started.start()
    yield started
    started.stop()


@pytest.fixture
def new_page(browser):
    """Opens a new visitor's browser for a server. It may also go to the origins in `also`."""
    contexts, outside = [], []

    def opened(server, *also):
        context = browser.new_context(base_url=server.url, viewport={"width": 1366, "height": 1400})
        context.set_default_timeout(60_000)
        own = (server.url, "data:", "blob:", *also)
        context.on("request", lambda asked: asked.url.startswith(own) or outside.append(asked.url))
        contexts.append(context)
        return context.new_page()

    yield opened
    for context in contexts:
        context.close()
    assert outside == [], "Nothing may leave the machine."


@pytest.fixture
def page(new_page, server):
    """A new visitor. The server and its workspace are shared by all browser tests."""
    return new_page(server)
