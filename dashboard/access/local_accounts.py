"""Keep a shared Linux machine's other accounts out of one person's dashboard.

Every account can connect to localhost. Linux lists the owner of each socket in /proc/net (see
proc_net(5)), so the owner of a connection's other end can be looked up with no password or token.
"""

import os
from dataclasses import dataclass
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Receive, Scope, Send

from dashboard.access.guard import HEALTH, refusal

SOCKET_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))
_ROOT = 0  # can read the workspace's file anyway, and relays connections for WSL and containers


@dataclass(frozen=True, slots=True)
class OwnAccountOnly:
    """ASGI middleware that refuses a connection made by another account of this machine."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app, path = self.app, scope.get("path", "")
        if scope["type"] != "lifespan" and path != HEALTH and not path.startswith("/static/"):
            owners = await run_in_threadpool(socket_owners, scope["client"][1], scope["server"][1])
            if owners - {os.getuid(), _ROOT}:
                app = refusal(scope, "This foodrisk is another account's. Sharing needs --team.")
        await app(scope, receive, send)


def socket_owners(own_port: int, peer_port: int) -> set[int]:
    """Return the user ids of this machine's TCP sockets that connect one port to the other."""
    owners = set()
    for table in filter(Path.exists, SOCKET_TABLES):
        for line in table.read_text(encoding="ascii").splitlines()[1:]:
            _, own, peer, _, _, _, _, owner, *_ = line.split()
            if own.endswith(f":{own_port:04X}") and peer.endswith(f":{peer_port:04X}"):
                owners.add(int(owner))
    return owners
