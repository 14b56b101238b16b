"""Credits, languages and other facts from Wikidata, by IMDb id, one property at a time."""

import io
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from engine.catalogue.titles import LONGEST_TITLE
from engine.core.storage import Arrays, pack_lines
from engine.core.text import one_line
from engine.sources.download import CutShortError, FetchError, TooLargeError, fetch

ENDPOINTS = ("https://qlever.dev/api/wikidata", "https://query-next.wikidata.org/sparql")
PAUSE = 1.5
"""Seconds between queries, which QLever's rate limit calls for."""
LIMIT = 100_000_000
"""Bytes of one answer, unpacked. A larger one is asked for again in halves."""
_MOST_HALVINGS = 6
_TRAILER = b"\n !!!!>># An error has occurred"
_ENTITY = "http://www.wikidata.org/entity/Q"
_COLUMNS = ["imdb", "value", "en", "mul", "sitelinks"]
# A slice is a range of ids as text, so tt1234567 and tt12345678 fall in the same one.
_ALL = (0, 10_000_000)
_THIRDS = (0, 120_000, 1_500_000, 10_000_000)
_SIXTHS = (0, 60_000, 120_000, 400_000, 1_500_000, 3_000_000, 10_000_000)
_LANGUAGES = ("de", "es", "fr", "it", "nl", "pl", "pt", "ru", "sv", "tr")

_QUERY = """PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX schema: <http://schema.org/>
PREFIX wikibase: <http://wikiba.se/ontology#>
SELECT {columns} WHERE {{
  {{ SELECT DISTINCT ?film ?imdb WHERE {{
    ?film wdt:P345 ?imdb . FILTER(?imdb >= "{first}" && ?imdb < "{end}") }} }}
  {pattern}
}}"""
_NAMES = """
  OPTIONAL { ?value rdfs:label ?en FILTER(LANG(?en) = "en") }
  OPTIONAL { ?value rdfs:label ?mul FILTER(LANG(?mul) = "mul") }
  OPTIONAL { ?value wikibase:sitelinks ?sitelinks }"""


def _labels(*languages: str) -> str:
    # QLever has an index for each language, which only a filter on one language uses.
    one = '{{ ?film rdfs:label ?value FILTER(LANG(?value) = "{}") }}'
    return " UNION ".join(map(one.format, languages))


@dataclass(frozen=True)
class Property:
    description: str
    pattern: str
    """Binds `?value` for a `?film`."""
    is_text: bool = False
    """Whether the value is text, and not an item with a name."""
    cuts: tuple[int, ...] = _ALL


PROPERTIES = {
    "directors": Property("directors", "?film wdt:P57 ?value ."),
    "cast": Property("casts", "?film wdt:P161 ?value .", cuts=_SIXTHS),
    "voices": Property("voice casts", "?film wdt:P725 ?value ."),
    "languages": Property("languages", "?film wdt:P364 ?value ."),
    "countries": Property("countries", "?film wdt:P495 ?value ."),
    "subgenres": Property("finer genres", "?film wdt:P136 ?value ."),
    "writers": Property("writers", "?film wdt:P58 ?value ."),
    "companies": Property("companies", "?film wdt:P272 ?value ."),
    "age_ratings": Property("age ratings", "?film wdt:P1657 ?value ."),
    # P179 also points to rankings, so only film series and media franchises are taken.
    "series": Property(
        "series",
        "?film wdt:P179 ?value . ?value wdt:P31 ?class . FILTER(?class IN (wd:Q24856, wd:Q196600))",
    ),
    "articles": Property(
        "articles",
        "?page schema:about ?film ; schema:name ?value ;"
        " schema:isPartOf <https://en.wikipedia.org/> .",
        is_text=True,
    ),
    "tmdb_ids": Property("TMDB ids", "?film wdt:P4947 ?value .", is_text=True),
    "english_titles": Property("English titles", _labels("en", "mul"), is_text=True),
    "translated_titles": Property(
        "translated titles", _labels(*_LANGUAGES), is_text=True, cuts=_THIRDS
    ),
}


class Wikidata:
    """Goes on with whichever endpoint answered last."""

    def __init__(self) -> None:
        self._endpoints = list(ENDPOINTS)
        self._free_at = 0.0

    def read(self, wanted: Property) -> Arrays:
        """Pairs of `imdb_ids` and `values`, which index `names`, the best known first."""
        slices = [part for span in pairwise(wanted.cuts) for part in self._slice(wanted, *span)]
        pairs = pd.concat([pairs for pairs, _ in slices])
        names = pd.concat([names for _, names in slices]).drop_duplicates("value")
        names = names.sort_values(["sitelinks", "name", "value"], ascending=[False, True, True])
        pairs["value"] = pd.Index(names.value).get_indexer(pd.Index(pairs.value))
        pairs = pairs[pairs.value >= 0].drop_duplicates().sort_values(["imdb", "value"])
        return {
            "imdb_ids": pairs.imdb.to_numpy(np.int32),
            "values": pairs.value.to_numpy(np.int32),
            "names": pack_lines(names.name.tolist()),
            "sitelinks": names.sitelinks.to_numpy(np.int32),
            "items": (names.sitelinks * 0 if wanted.is_text else names.value).to_numpy(np.int64),
        }

    def _slice(
        self, wanted: Property, first: int, end: int
    ) -> list[tuple[pd.DataFrame, pd.DataFrame]]:
        failures = []
        for _ in ENDPOINTS:
            try:
                return list(self._halving(wanted, first, end, _MOST_HALVINGS))
            except FetchError as error:
                failures.append(str(error))
                self._endpoints.append(self._endpoints.pop(0))
        raise FetchError(" ".join(dict.fromkeys(failures)))

    def _halving(
        self, wanted: Property, first: int, end: int, halvings: int
    ) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        try:
            yield read_answer(self._ask(wanted, first, end), wanted.is_text)
        except (TooLargeError, CutShortError):
            if not halvings:
                raise
            # Low ids are the old films, of which Wikidata has far more.
            middle = int(((first**0.5 + end**0.5) / 2) ** 2)
            yield from self._halving(wanted, first, middle, halvings - 1)
            yield from self._halving(wanted, middle, end, halvings - 1)

    def _ask(self, wanted: Property, first: int, end: int) -> bytes:
        query = _QUERY.format(
            columns=" ".join(f"?{column}" for column in _columns(wanted.is_text)),
            first=f"tt{first:07}",
            end=f"tt{end:07}" if end < _ALL[-1] else "tu",
            pattern=wanted.pattern + ("" if wanted.is_text else _NAMES),
        )
        time.sleep(max(0, self._free_at - time.monotonic()))
        try:
            return fetch(self._endpoints[0], {"query": query}, "text/csv", LIMIT)
        finally:
            self._free_at = time.monotonic() + PAUSE


def _columns(is_text: bool) -> list[str]:
    return _COLUMNS[:2] if is_text else _COLUMNS


def read_answer(answer: bytes, is_text: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The pairs of `imdb` and `value`, and each value's `name` and `sitelinks`."""
    columns = _columns(is_text)
    if not answer.startswith(",".join(columns).encode()):
        raise FetchError("Wikidata's answer was not the table that was asked for.")
    # A failure after the first rows comes with status 200.
    if _TRAILER in answer or not answer.endswith(b"\n"):
        raise TooLargeError("Wikidata's answer broke off.")
    try:
        rows = pd.read_csv(
            io.BytesIO(answer.replace(b"\0", b"")),
            usecols=columns,
            index_col=False,
            dtype=object,
            na_filter=False,
            encoding_errors="replace",
        )
    except ValueError as error:
        raise FetchError("Wikidata's answer could not be read.") from error
    rows = rows[rows.imdb.str.fullmatch("tt[0-9]{7,9}").astype(bool)]
    if is_text:
        rows = rows.assign(en=rows.value, mul="", sitelinks="0")
    else:  # an unknown value is a blank node, or has no number
        rows = rows[rows.value.str.fullmatch(f"{_ENTITY}[0-9]{{1,12}}").astype(bool)]
        rows["value"] = rows.value.str[len(_ENTITY) :].astype(np.int64)
    named = rows.drop_duplicates("value")
    labels = zip(named.en.tolist(), named["mul"].tolist(), strict=True)
    names = pd.DataFrame(
        {
            "value": named.value,
            "name": [one_line(english or any_, LONGEST_TITLE) for english, any_ in labels],
            "sitelinks": pd.to_numeric(named.sitelinks, errors="coerce").fillna(0).clip(0, 10_000),
        }
    )
    pairs = pd.DataFrame({"imdb": rows.imdb.str[2:].astype(np.int64), "value": rows.value})
    return pairs, names[names.name != ""]
