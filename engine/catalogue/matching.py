"""Finding a film that was named elsewhere in the active catalogue."""

from engine.catalogue.catalogue import Catalogue
from engine.library.entry import FilmKey


class Matcher:
    def __init__(self, catalogue: Catalogue) -> None:
        ids = catalogue.movie_ids.tolist()
        self._by_imdb = dict(zip(catalogue.imdb_ids.tolist(), ids, strict=True))
        names = zip(catalogue.titles, catalogue.years.tolist(), strict=True)
        self._by_title = dict(zip(names, ids, strict=True))

    def match(self, key: FilmKey) -> int | None:
        return self._by_imdb.get(key.imdb_id) or self._by_title.get((key.title, key.year or 0))
