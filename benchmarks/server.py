"""A dashboard with an empty workspace, for the benchmarks that drive a browser."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil

FOODRISK = str(shutil.which("foodrisk", path=Path(sys.executable).parent))
ERRORS = "[data-testid=stException], [data-testid=stAlertContentError], [data-testid$=ChartError]"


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
            yield f"http://127.0.0.1:{port}", psutil.Process(server.pid)
        finally:
            server.kill()
            server.wait()
