"""A demo's pages reach no server. The guard cannot be taken off, so it gets its own process."""

import select
import socket
import subprocess
import sys

FETCHING_PAGE = """
import asyncio, sys
from streamlit.testing.v1 import AppTest
from dashboard.access.demo import demonstration

async def main():
    async with demonstration():
        page = AppTest.from_string(f"import requests; requests.get({sys.argv[1]!r}, timeout=1)")
        print(page.run(timeout=60).exception[0].message)

asyncio.run(main())
"""


def test_a_page_that_fetches_is_stopped_before_it_connects(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as feed:
        url = f"http://127.0.0.1:{feed.getsockname()[1]}"
        command = [sys.executable, "-c", FETCHING_PAGE, url]
        # In the clone, the settings file would hide the error's message.
        shown = subprocess.check_output(command, cwd=tmp_path, text=True)
        assert select.select([feed], [], [], 0)[0] == []
    assert shown.splitlines()[-1] == "The demo fetches nothing from outside."
