"""The demo's throwaway workspaces, and the bounds on what a visitor can use.

A random cookie names the visit, so a reload or a link in a new tab finds the same entries. It is
never in a URL, where it could be shared, and never part of a path.
"""

import asyncio
import os
import secrets
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.errors import FoodriskError
from dashboard.access.guard import UPLOADS, refusal

if TYPE_CHECKING:
    from core.analysis.analyst import Analyst

COOKIE = "foodrisk_demo"
MOST_VISITS = 50
MOST_TABS = 10  # of one visitor
MOST_CONNECTIONS = 200
MOST_UPLOADS = 20  # of one visitor; Streamlit holds each in memory
MOST_BYTES = 10_000_000  # stored by one visitor
KEPT_SECONDS = 3600  # after the last action
KEPT_SECONDS_WHEN_FULL = 300


class DemoError(FoodriskError):
    """The demo does not allow this."""


@dataclass(slots=True)
class Visit:
    """One demo visitor's temporary workspace and usage."""

    folder: Path
    seen: float = 0  # `time.monotonic()` at the last action
    uploads: int = 0
    step: int | None = None  # of the tour
    analyst: "Analyst | None" = None

    @property
    def full(self) -> bool:
        """Whether the workspace has grown past `MOST_BYTES`."""
        try:
            return sum(file.stat().st_size for file in self.folder.iterdir()) > MOST_BYTES
        except FileNotFoundError:  # nothing is entered yet, or a journal has just gone
            return False


class Visits:
    """The demo's current visits, by the token in their cookie."""

    def __init__(self) -> None:
        self._visits: dict[str, Visit] = {}
        self._lock = threading.RLock()
        self.root = Path(tempfile.gettempdir())  # `demonstration` gives it a folder of its own

    def find(self, token: str) -> Visit | None:
        """Return the visit with this token, or None."""
        return self._visits.get(token)

    def attend(self, token: str) -> Visit:
        """Return this token's visit, new if need be, and mark it active. May raise DemoError."""
        with self._lock:
            if token not in self._visits:
                if len(self._visits) >= MOST_VISITS:
                    self._make_room()
                self._visits[token] = Visit(self.root / secrets.token_hex(8))
            self._visits[token].seen = time.monotonic()
            return self._visits[token]

    def end(self, token: str) -> None:
        """Forget a visit and delete its workspace."""
        with self._lock:
            if visit := self._visits.pop(token, None):
                shutil.rmtree(visit.folder, ignore_errors=True)

    def sweep(self) -> None:
        """End the visits that have been idle for more than `KEPT_SECONDS`."""
        with self._lock:
            for token, visit in list(self._visits.items()):
                if time.monotonic() - visit.seen > KEPT_SECONDS:
                    self.end(token)

    def _make_room(self) -> None:
        token, visit = min(self._visits.items(), key=lambda item: item[1].seen)
        if time.monotonic() - visit.seen < KEPT_SECONDS_WHEN_FULL:
            raise DemoError("The demo is full: try again in a few minutes.")
        self.end(token)


visits = Visits()


@asynccontextmanager
async def demonstration() -> AsyncIterator[None]:
    """Point this process at a temporary folder instead of the real workspace, until exit."""

    async def sweep() -> None:
        while True:
            await asyncio.sleep(60)
            visits.sweep()

    with tempfile.TemporaryDirectory(prefix="foodrisk-demo-") as root:
        visits.root = Path(root)
        os.environ["FOODRISK_HOME"] = root
        os.environ.pop("FOODRISK_DATABASE_URL", None)
        sys.addaudithook(_block_outgoing_requests)
        sweeping = asyncio.create_task(sweep())
        yield
        sweeping.cancel()


def _block_outgoing_requests(event: str, _: tuple[object, ...]) -> None:
    """An audit hook that refuses a page's host look-ups, which every HTTP client starts with."""
    if event == "socket.getaddrinfo" and get_script_run_ctx(suppress_warning=True):
        raise DemoError("The demo fetches nothing from outside.")


@dataclass(frozen=True, slots=True)
class Visitors:
    """ASGI middleware that gives each browser its cookie, and limits its tabs and uploads."""

    app: ASGIApp
    tabs: list[str] = field(default_factory=list)  # the token of each open one

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Static files get no cookie, because a shared cache would pass it to other visitors.
        if scope["type"] == "lifespan" or scope["path"].startswith("/static/"):
            return await self.app(scope, receive, send)
        token = HTTPConnection(scope).cookies.get(COOKIE, "")
        if scope["type"] == "websocket":
            return await self._tab(token, scope, receive, send)
        if scope["method"] == "PUT" and scope["path"].startswith(UPLOADS):
            visit = visits.find(token)
            if not visit or visit.uploads >= MOST_UPLOADS:
                return await refusal(scope, "The demo takes no more files.")(scope, receive, send)
            visit.uploads += 1

        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and not token:
                cookie = f"{COOKIE}={secrets.token_urlsafe(32)}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        return await self.app(scope, receive, with_cookie)

    async def _tab(self, token: str, scope: Scope, receive: Receive, send: Send) -> None:
        if self.tabs.count(token) >= MOST_TABS or len(self.tabs) >= MOST_CONNECTIONS:
            return await refusal(scope, "The demo is full.")(scope, receive, send)
        self.tabs.append(token)
        try:
            return await self.app(scope, receive, send)
        finally:
            self.tabs.remove(token)
