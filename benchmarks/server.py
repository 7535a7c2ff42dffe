"""A dashboard with an empty workspace, for the benchmarks of pages and sessions."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

import psutil

FOODRISK = str(shutil.which("foodrisk", path=Path(sys.executable).parent))
ERRORS = "[data-testid=stException], [data-testid=stAlertContentError], [data-testid$=ChartError]"


class PageError(Exception):
    """The page showed an error, or lacks something that it should show."""


@contextlib.contextmanager
def serve() -> Iterator[tuple[str, psutil.Process]]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as home:
        server = subprocess.Popen(
            [FOODRISK, "serve", "--port", str(port)],
            env={**os.environ, "FOODRISK_HOME": home, "STREAMLIT_SERVER_HEADLESS": "true"},
            stdout=subprocess.PIPE,
        )
        try:
            if not (server.stdout and server.stdout.readline()):  # it prints its address
                raise SystemExit("The dashboard did not start.")
            copied = (
                server.stdout,
                sys.stderr.buffer,
            )  # a traceback, say; a full pipe would block
            threading.Thread(target=shutil.copyfileobj, args=(*copied, 1), daemon=True).start()
            yield f"http://127.0.0.1:{port}", psutil.Process(server.pid)
        finally:
            server.kill()
            server.wait()
