"""What films are about: the leads of their Wikipedia articles, fetched on request and kept."""

import hashlib
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from engine.catalogue.film import Film
from engine.core.home import Home
from engine.core.storage import write_text

_REQUESTS_A_MINUTE = 10
"""What Wikipedia allows a client that gives no contact details."""


@dataclass(frozen=True)
class Lead:
    text: str
    url: str


class Leads:
    """Fetching tells Wikipedia which films the person looks at, so it needs their consent."""

    def __init__(self, home: Home) -> None:
        self._folder = home.root / "leads"
        self._turns = deque[float](maxlen=_REQUESTS_A_MINUTE)
        """When each of the latest requests stops counting."""
        self._barred_until = 0.0

    def kept(self, film: Film) -> Lead | None:
        try:
            text = self._path(film.article or "").read_text("utf-8", "replace")
        except FileNotFoundError:
            return None
        page = quote((film.article or "").replace(" ", "_"), safe="(),:")
        return Lead(text, f"https://en.wikipedia.org/wiki/{page}") if text else None

    def lacks(self, film: Film) -> bool:
        """Whether `fetch` would ask for this film."""
        article = film.article or ""
        return bool(article) and "|" not in article and not self._path(article).exists()

    @property
    def seconds_to_wait(self) -> float:
        """Until Wikipedia may be asked again."""
        turn = self._turns[0] if len(self._turns) == _REQUESTS_A_MINUTE else 0
        return max(turn - time.monotonic(), self._barred_until - time.monotonic(), 0)

    def fetch(self, films: Iterable[Film]) -> None:
        """One request, for the first 20 that are lacking. Never within `seconds_to_wait`."""
        from engine.sources import wikipedia  # slow to import
        from engine.sources.download import FetchError

        articles = list(dict.fromkeys(film.article or "" for film in films if self.lacks(film)))
        if not articles:
            return
        if wait := self.seconds_to_wait:
            raise FetchError(f"Wikipedia can be asked again in {wait + 0.5:.0f} s.")
        self._turns.append(time.monotonic() + 60)
        try:
            leads = wikipedia.fetch_leads(articles[: wikipedia.MOST_ARTICLES])
        except FetchError as error:
            self._barred_until = time.monotonic() + error.wait
            raise
        for article, text in leads.items():
            write_text(self._path(article), text)

    def _path(self, article: str) -> Path:
        return self._folder / f"{hashlib.sha256(article.encode()).hexdigest()[:24]}.txt"
