"""Fetch JSON from a web service, with retries and a deadline, only at the user's request."""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Generic, TypeVar
from urllib.parse import urlsplit

from core.errors import FoodriskError

Value = TypeVar("Value")

DEADLINE_SECONDS = 20.0  # for one whole reply, retries and pauses included
TICK_SECONDS = 1.0  # between reports of progress
RETRIES = 4
BACKOFF_SECONDS = 1.0
MAX_REPLY_BYTES = 50_000_000  # a full page of openFDA is about 2 MB
_CHUNK_BYTES = 1 << 16


class ServiceError(FoodriskError):
    """An outside service cannot be reached, or its reply cannot be used."""


class BackgroundCall(Generic[Value]):
    """Run a function on its own thread, so that the caller can show progress or give up.

    The function is passed an event, which is set when the caller stops waiting. A daemon thread
    is used instead of an executor, so that a stuck connection cannot keep the process alive.
    """

    def __init__(self, function: Callable[[threading.Event], Value]) -> None:
        self._future: Future[Value] = Future()
        self._cancelled = threading.Event()
        threading.Thread(target=self._run, args=(function,), daemon=True).start()

    def ticks(self) -> Iterator[float]:
        """Yield the seconds waited, about once a second, until the call has ended.

        Leaving the loop early cancels the call.
        """
        start = time.monotonic()
        try:
            while not wait([self._future], TICK_SECONDS).done:
                yield time.monotonic() - start
        finally:
            self._cancelled.set()

    def result(self) -> Value:
        """Return what the function returned, or raise what it raised."""
        return self._future.result()

    def _run(self, function: Callable[[threading.Event], Value]) -> None:
        try:
            self._future.set_result(function(self._cancelled))
        except Exception as error:
            self._future.set_exception(error)


@dataclass(frozen=True, slots=True)
class _HttpReply:
    status: int
    body: bytes
    retry_after: float | None  # seconds


@dataclass(frozen=True, slots=True)
class Service:
    """A web service that replies with JSON."""

    name: str
    variable: str  # the environment variable that overrides the base URL
    default: str  # the base URL

    @property
    def base(self) -> str:
        """The base URL in use, without a trailing slash."""
        return (os.environ.get(self.variable) or self.default).rstrip("/")

    def get(
        self,
        url: str,
        cancelled: threading.Event | None = None,
        *,
        also: int | None = None,
        deadline: float | None = None,
    ) -> dict[str, Any]:
        """Return the JSON object at `url`, retrying on 429 and 5xx, or raise `ServiceError`.

        `also` is a status other than 200 whose body is returned too. `deadline` is the
        `time.monotonic()` at which to give up, by default `DEADLINE_SECONDS` from now.
        """
        cancelled, deadline = cancelled or threading.Event(), deadline or new_deadline()
        for attempt in range(RETRIES + 1):
            reply = self._reply(url, cancelled, deadline)
            if reply.status in (200, also):
                return self._object(reply.body)
            pause = reply.retry_after or BACKOFF_SECONDS * 2**attempt
            is_busy = reply.status == 429 or reply.status >= 500
            if not is_busy or attempt == RETRIES or time.monotonic() + pause > deadline:
                break
            cancelled.wait(pause)
        when = f"again in {reply.retry_after:,.0f} seconds" if reply.retry_after else "later"
        raise ServiceError(f"{self.name} answered with error {reply.status}: try {when}.")

    def objects(self, value: object) -> list[dict[str, Any]]:
        """Return `value` if it is a list of JSON objects, and raise `ServiceError` if not."""
        if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
            raise self.unreadable()
        return value

    def unreadable(self) -> ServiceError:
        """Return the error to raise for a reply of the wrong form."""
        return ServiceError(f"{self.name} sent a reply that foodrisk cannot read.")

    def _reply(self, url: str, cancelled: threading.Event, deadline: float) -> _HttpReply:
        # A socket's time-out starts again with every byte, so it never stops a trickling reply.
        if not cancelled.is_set():
            call = BackgroundCall(lambda abandoned: self._download(url, abandoned))
            if not any(cancelled.is_set() or time.monotonic() > deadline for _ in call.ticks()):
                return call.result()
        raise self._too_slow()

    def _download(self, url: str, abandoned: threading.Event) -> _HttpReply:
        import requests
        import urllib3

        contact = os.environ.get("FOODRISK_CONTACT", "").encode("ascii", "ignore").decode().strip()
        about = "; ".join(filter(None, ["food-safety analysis", contact]))
        headers = {"User-Agent": f"foodrisk/{version('foodrisk')} ({about})"}
        try:
            if urlsplit(url)[:2] != urlsplit(self.base)[:2]:
                raise ServiceError(f"{self.name} linked to another host, which was not followed.")
            with requests.get(
                url, headers=headers, timeout=DEADLINE_SECONDS, allow_redirects=False, stream=True
            ) as reply:
                body = bytearray()
                while chunk := reply.raw.read1(_CHUNK_BYTES, decode_content=True):
                    body += chunk
                    if abandoned.is_set() or len(body) > MAX_REPLY_BYTES:
                        raise self.unreadable()
                pause = _seconds(reply.headers.get("Retry-After", ""))
                return _HttpReply(reply.status_code, bytes(body), pause)
        except (requests.Timeout, urllib3.exceptions.ReadTimeoutError) as error:
            raise self._too_slow() from error
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
            raise ServiceError(
                f"{self.name} could not be reached at {self.base}: check the connection and try "
                "again."
            ) from error

    def _object(self, body: bytes) -> dict[str, Any]:
        try:
            parsed = json.loads(body)
        except (ValueError, RecursionError) as error:
            raise self.unreadable() from error
        if not isinstance(parsed, dict):
            raise self.unreadable()
        return parsed

    def _too_slow(self) -> ServiceError:
        return ServiceError(
            f"{self.name} did not answer within {DEADLINE_SECONDS:.0f} seconds: try later."
        )


def new_deadline() -> float:
    """Return the `time.monotonic()` by which a request that starts now must be answered."""
    return time.monotonic() + DEADLINE_SECONDS


def _seconds(retry_after: str) -> float | None:
    """Read a Retry-After header, which holds seconds or a date."""
    import urllib3

    try:
        return urllib3.Retry().parse_retry_after(retry_after)
    except urllib3.exceptions.InvalidHeader:
        return None
