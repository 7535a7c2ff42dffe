"""Fetch the introduction of a Wikipedia article, to describe an unknown substance."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from core.sources.services import Service, new_deadline

SERVICE = Service("Wikipedia", "FOODRISK_WIKIPEDIA_URL", "https://en.wikipedia.org")
LICENCE = "CC BY-SA 4.0"
LICENCE_URL = "https://creativecommons.org/licenses/by-sa/4.0/"
CHOICES = 8

_NOT_IN_TITLES = frozenset("|#")  # "|" separates titles, and "#" starts a section's name
_LEADS = {
    "action": "query",
    "format": "json",
    "formatversion": 2,
    "prop": "extracts|pageprops",
    "exintro": 1,
    "explaintext": 1,
    "redirects": 1,
    "ppprop": "disambiguation",
}


@dataclass(frozen=True, slots=True)
class Article:
    """A Wikipedia article. `lead` is the plain text before its first heading."""

    title: str
    url: str
    lead: str


@dataclass(frozen=True, slots=True)
class ArticleLookup:
    """The article with the exact title, or search results for the user to choose from."""

    articles: list[Article]
    is_exact: bool  # true for the former


def look_up(name: str, cancelled: threading.Event | None = None) -> ArticleLookup:
    """Return the article titled `name`, or else the results of a search for it.

    A disambiguation page is no match. Nor is a redirect to a section of another article, whose
    lead describes something else. The top search result is never taken: for 'black-eyed peas' it
    is a pop group.
    """
    deadline = new_deadline()
    if not _NOT_IN_TITLES.intersection(name):
        query = _query({"titles": name}, cancelled, deadline)
        redirects = SERVICE.objects(query.get("redirects", []))
        if not any(each.get("tofragment") for each in redirects) and (exact := _articles(query)):
            return ArticleLookup(exact[:1], is_exact=True)
    search = {"generator": "search", "gsrsearch": name, "gsrlimit": CHOICES}
    return ArticleLookup(_articles(_query(search, cancelled, deadline)), is_exact=False)


def _query(
    asked: Mapping[str, object], cancelled: threading.Event | None, deadline: float
) -> dict[str, Any]:
    url = f"{SERVICE.base}/w/api.php?{urlencode({**_LEADS, **asked})}"
    reply = SERVICE.get(url, cancelled, deadline=deadline)
    query = reply.get("query", {})  # absent when a search finds nothing
    if "error" in reply or not isinstance(query, dict):
        raise SERVICE.unreadable()
    return query


def _articles(query: Mapping[str, Any]) -> list[Article]:
    pages = sorted(SERVICE.objects(query.get("pages", [])), key=lambda page: page.get("index", 0))
    return [
        Article(title, f"{SERVICE.default}/wiki/{quote(title.replace(' ', '_'))}", lead)
        for page in pages
        if "disambiguation" not in page.get("pageprops", {})
        and (title := str(page.get("title", "")))
        and (lead := str(page.get("extract") or "").strip())
    ]
