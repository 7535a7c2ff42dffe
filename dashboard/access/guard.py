"""Keep other web pages from driving the app.

Streamlit's own checks fall short. They admit any port of localhost as an origin, check the host
of websockets only, allow framing, and meet a foreign origin by asking checkip.amazonaws.com for
this machine's address. What passes here is same-origin to them, so they never get that far.
"""

import logging
import re
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from core.workspace.access.serving import LOCAL_NAMES, Serving

HEALTH = "/_stcore/health"
UPLOADS = "/_stcore/upload_file/"
HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # our URLs carry the query
    "X-Content-Type-Options": "nosniff",
}
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?", re.IGNORECASE)
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


@dataclass(frozen=True, slots=True)
class Guard:
    """ASGI middleware that refuses foreign hosts and origins, and adds security headers."""

    app: ASGIApp
    serving: Serving

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def hardened(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                if self.serving.url.startswith("https:"):  # Streamlit cannot see a proxy's TLS
                    message["headers"] = [
                        (name, value + b"; Secure" if name == b"set-cookie" else value)
                        for name, value in headers.raw
                    ]
            await send(message)

        app = self.app
        if scope["type"] != "lifespan" and (why := _fault(HTTPConnection(scope), self.serving)):
            logging.getLogger(__name__).warning("Refused a request. %s", why)
            app = refusal(scope, why)
        await app(scope, receive, hardened)


def refusal(scope: Scope, why: str) -> ASGIApp:
    """Return an ASGI app that answers with 403 and `why`, or closes the websocket."""
    return PlainTextResponse(why, 403) if scope["type"] == "http" else WebSocketClose(1008)


def _fault(request: HTTPConnection, serving: Serving) -> str | None:
    """Return the reason for refusing a request, or None if it is allowed."""
    host = request.headers.get("host", "")
    if serving.url:
        # A load balancer asks each process for its health by address.
        if host != serving.url.partition("://")[2] and request.scope["path"] != HEALTH:
            return f"foodrisk is at {serving.url}. A proxy must pass the Host header on."
    elif serving.address in LOCAL_NAMES:
        proxied = any(name in request.headers for name in _PROXY_HEADERS)
        listening, _ = request.scope["server"]
        if proxied or listening not in LOCAL_NAMES or not _LOCAL_HOST.fullmatch(host):
            return "This foodrisk is for its own machine. Others need --url with --team or --demo."
    own = [serving.url] if serving.url else [f"http://{host}", f"https://{host}"]
    # Browsers send Origin with every websocket and upload, so one without it is not from a page.
    origin = request.headers.get("origin")
    if origin is not None and (origin not in own or origin.partition("://")[2] != host):
        return "Other web pages may not use foodrisk."
    return None
