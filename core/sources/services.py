"""Asking an outside service for JSON. Nothing calls this unless the user has asked for it."""

import os
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

from core.errors import FoodriskError

TIMEOUT_SECONDS = (10, 60)  # to connect, and between bytes
RETRIES = 4
BACKOFF_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 300


class ServiceError(FoodriskError):
    """An outside service cannot be reached, or its reply cannot be used."""


@dataclass(frozen=True, slots=True)
class Service:
    name: str
    variable: str  # of the environment, to set another base URL
    default: str

    @property
    def base(self) -> str:
        return (os.environ.get(self.variable) or self.default).rstrip("/")

    def get(self, url: str, *, also: int | None = None, retries: int = RETRIES) -> dict[str, Any]:
        """The reply's object. `also` is a status other than 200 that is no failure."""
        import requests
        from requests.adapters import HTTPAdapter
        from urllib3.util import Retry

        retry = Retry(
            total=retries,
            backoff_factor=BACKOFF_SECONDS,
            status_forcelist=(429, *range(500, 600)),
            retry_after_max=LONGEST_WAIT_SECONDS,
            raise_on_status=False,
        )
        contact = os.environ.get("FOODRISK_CONTACT", "").encode("ascii", "ignore").decode().strip()
        about = "; ".join(filter(None, ["food-safety analysis", contact]))
        headers = {"User-Agent": f"foodrisk/{version('foodrisk')} ({about})"}
        try:
            if urlsplit(url)[:2] != urlsplit(self.base)[:2]:
                raise ServiceError(f"{self.name} linked to another host, which was not followed.")
            with requests.Session() as session:
                session.mount(url.partition(":")[0] + "://", HTTPAdapter(max_retries=retry))
                reply = session.get(
                    url, headers=headers, timeout=TIMEOUT_SECONDS, allow_redirects=False
                )
        except (requests.RequestException, ValueError) as error:
            raise ServiceError(
                f"{self.name} could not be reached at {self.base}: check the connection and try "
                "again."
            ) from error
        if reply.status_code not in (200, also):
            raise ServiceError(f"{self.name} answered with error {reply.status_code}: try later.")
        try:
            body = reply.json()
        except ValueError as error:
            raise self.unreadable() from error
        if not isinstance(body, dict):
            raise self.unreadable()
        return body

    def objects(self, value: object) -> list[dict[str, Any]]:
        """`value`, which a reply should hold as a list of objects."""
        if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
            raise self.unreadable()
        return value

    def unreadable(self) -> ServiceError:
        return ServiceError(f"{self.name} sent a reply that foodrisk cannot read.")
