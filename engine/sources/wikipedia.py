"""The opening paragraphs of articles on the English Wikipedia."""

import json
from collections.abc import Sequence
from urllib.parse import urlencode

from engine.core.text import one_line
from engine.sources.download import FetchError, fetch_once

API = "https://en.wikipedia.org/w/api.php"
MOST_ARTICLES = 20
_LIMIT = 2_000_000
_LONGEST_LEAD = 4000
_FORM = {"action": "query", "prop": "extracts", "exintro": 1, "explaintext": 1, "redirects": 1}


def fetch_leads(articles: Sequence[str]) -> dict[str, str]:
    """Empty text for an article that does not exist. One that got no answer is left out."""
    form = _FORM | {"exlimit": MOST_ARTICLES, "format": "json", "formatversion": 2}
    url = f"{API}?{urlencode(form | {'titles': '|'.join(articles)})}"
    return read_leads(fetch_once(url, "application/json", _LIMIT), articles)


def read_leads(answer: bytes, articles: Sequence[str]) -> dict[str, str]:
    leads = {}
    try:
        found = json.loads(answer)["query"]
        pages = {page["title"]: page for page in found["pages"]}
        normalized, redirected = (
            {step["from"]: step["to"] for step in found.get(kind, ())}
            for kind in ("normalized", "redirects")
        )
        for article in articles:
            name = normalized.get(article, article)
            for _ in redirected:
                name = redirected.get(name, name)
            if pages.get(name, {}).keys() & {"extract", "missing", "invalid"}:
                paragraphs = pages[name].get("extract", "")[:_LONGEST_LEAD].split("\n")
                lines = (one_line(paragraph, _LONGEST_LEAD) for paragraph in paragraphs)
                leads[article] = "\n".join(filter(None, lines))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise FetchError("Wikipedia answered with an error.") from error
    return leads
