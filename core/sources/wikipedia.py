"""The lead of a Wikipedia article, to describe a substance that foodrisk does not know."""

from dataclasses import dataclass
from urllib.parse import quote, urlencode

from core.sources.services import Service

SERVICE = Service("Wikipedia", "FOODRISK_WIKIPEDIA_URL", "https://en.wikipedia.org")
LICENCE = "CC BY-SA 4.0"
LICENCE_URL = "https://creativecommons.org/licenses/by-sa/4.0/"
CHOICES = 8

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
    title: str
    url: str
    lead: str


def article_titled(title: str) -> Article | None:
    """The article with this title or a redirect from it. None for a disambiguation page."""
    if "|" in title:  # it would ask for several titles
        return None
    return next(iter(_articles(titles=title)), None)


def search_articles(words: str) -> list[Article]:
    """For the user to choose from: the top hit for 'black-eyed peas' is a pop group."""
    return _articles(generator="search", gsrsearch=words, gsrlimit=CHOICES)


def _articles(**asked: object) -> list[Article]:
    # Someone is waiting at the page, so it tries only twice.
    reply = SERVICE.get(f"{SERVICE.base}/w/api.php?{urlencode(_LEADS | asked)}", retries=1)
    query = reply.get("query", {})  # absent when a search finds nothing
    if "error" in reply or not isinstance(query, dict):
        raise SERVICE.unreadable()
    pages = sorted(SERVICE.objects(query.get("pages", [])), key=lambda page: page.get("index", 0))
    return [
        Article(title, f"{SERVICE.default}/wiki/{quote(title.replace(' ', '_'))}", lead)
        for page in pages
        if "disambiguation" not in page.get("pageprops", {})
        and (title := str(page.get("title", "")))
        and (lead := str(page.get("extract") or "").strip())
    ]
