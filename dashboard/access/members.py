"""Require sign-in for the requests that Streamlit serves without running app.py.

These are fragments, callbacks, downloads and uploads, which outlive the page that offered them.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.auth_util import get_cookie_with_chunks, get_signing_secret
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from core.errors import FoodriskError
from core.workspace.access.sign_outs import end_sign_in, has_ended
from core.workspace.access.team import member
from core.workspace.database import Database
from dashboard.access.guard import HEALTH, refusal

SIGN_IN_BUTTON = "sign-in-or-out"  # the key of the one button that anyone may press
SIGN_OUT = "/auth/logout"
# Every other path is a page's address, which gets only Streamlit's static front end.
_SERVICES = ("/_stcore/", "/media/", "/component/", "/app/static/")
_PUBLIC_SERVICES = (HEALTH, "/_stcore/host-config")


@dataclass(frozen=True, slots=True)
class MembersOnly:
    """ASGI middleware that checks each such request against the `team` settings file."""

    app: ASGIApp
    team: Path
    database: Database

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        private = path.startswith(_SERVICES) and path not in _PUBLIC_SERVICES
        if scope["type"] != "websocket" and not private and path != SIGN_OUT:
            return await self.app(scope, receive, send)
        claims = _claims(HTTPConnection(scope))

        async def checked() -> Message:
            message = await receive()
            if message.get("bytes") and not await run_in_threadpool(self._admits, claims):
                return {**message, "bytes": _as_full_rerun(message["bytes"])}
            return message

        if scope["type"] == "websocket":
            return await self.app(scope, checked, send)
        app = self.app
        if path == SIGN_OUT:
            try:
                await run_in_threadpool(self._sign_out, claims)
            except FoodriskError:
                app = refusal(scope, "You are not signed out: reload this page to try again.")
        elif not await run_in_threadpool(self._admits, claims):
            app = refusal(scope, "Sign in first.")
        return await app(scope, receive, send)

    def _admits(self, claims: dict[str, object]) -> bool:
        try:
            member(claims, self.team)
            return not has_ended(claims, self.database)
        except FoodriskError:
            return False

    def _sign_out(self, claims: dict[str, object]) -> None:
        if claims:
            end_sign_in(claims, self.database)


def _claims(request: HTTPConnection) -> dict[str, object]:
    """Return the ID token claims in `st.login`'s signed cookie. Streamlit has no API for this."""

    def verified(name: str) -> bytes | None:
        return decode_signed_value(get_signing_secret(), name, request.cookies.get(name, ""))

    return json.loads(get_cookie_with_chunks(verified, USER_COOKIE_NAME) or "{}")


def _as_full_rerun(data: bytes) -> bytes:
    """Turn any request into a plain run of app.py, which shows only the sign-in page."""
    asked, plain = BackMsg.FromString(data).rerun_script, BackMsg()
    plain.rerun_script.page_name = asked.page_name
    plain.rerun_script.page_script_hash = asked.page_script_hash
    plain.rerun_script.query_string = asked.query_string
    plain.rerun_script.widget_states.widgets.extend(
        widget for widget in asked.widget_states.widgets if widget.id.endswith(f"-{SIGN_IN_BUTTON}")
    )
    return plain.SerializeToString()
