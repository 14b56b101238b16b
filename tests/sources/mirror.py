"""IMDb, Wikidata, Wikipedia and GroupLens on loopback, with made-up films and scripted faults."""

import gzip
import json
import threading
import zlib
from dataclasses import dataclass, field
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

BASICS = "/datasets.imdbws.com/title.basics.tsv.gz"
RATINGS = "/datasets.imdbws.com/title.ratings.tsv.gz"
QLEVER, WIKIMEDIA = "/qlever.dev/api/wikidata", "/query-next.wikidata.org/sparql"
WIKIPEDIA = "/en.wikipedia.org/w/api.php"
TRAILER = (
    b"\n !!!!>># An error has occurred while exporting the query result.\nOperation timed out.\n"
)
YEAR = date.today().year

# IMDb number: type, title, original title, year, minutes, genres, rating, votes
TITLES = {
    123: ("movie", "Der Kaffee", "Der Kaffee", 1999, 101, "Comedy,Music", 7.5, 8000),
    124: ("tvMiniSeries", "Harbour", "Harbour", 2001, 300, "Drama", 8.0, 40),
    500: ("movie", '"Open Quote', '"Open Quote', 1950, "\\N", "\\N", 6.0, 100),
    501: ("movie", "Forgotten", "Forgotten", 1950, 70, "Drama", 6.0, 99),
    502: ("tvSeries", "Lanterns", "Lanterns", 2019, 60, "Drama", 9.3, 900_000),
    503: ("tvEpisode", "Pilot", "Pilot", 2019, 60, "Drama", 9.0, 20),
    504: ("movie", "NA", "NA", 2010, 90, "Family", 5.0, 300),
    20_000_001: ("movie", "Glass Tide", "Marea de vidrio", YEAR, 95, "Horror", 7.1, 50_000),
    20_000_002: ("movie", "Just Out", "Just Out", YEAR, 88, "Drama", 6.9, 30),
}
GRAPH = """
@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix schema: <http://schema.org/> .
@prefix wikibase: <http://wikiba.se/ontology#> .
wd:Q1 wdt:P345 "tt0000123"; wdt:P57 wd:Q10; wdt:P161 wd:Q11, wd:Q12, []; wdt:P725 wd:Q12, wd:Q13;
  wdt:P179 wd:Q30, wd:Q31; wdt:P4947 "999"; rdfs:label "Vandalised"@en .
wd:Q2 wdt:P345 "tt20000001"; wdt:P57 wd:Q10; wdt:P58 wd:Q10; wdt:P161 wd:Q11; wdt:P364 wd:Q20;
  wdt:P495 wd:Q21; wdt:P136 wd:Q22; wdt:P1657 wd:Q23; wdt:P272 wd:Q24; wdt:P4947 "77";
  rdfs:label "Glass Tide"@mul, "Glasflut"@de .
<https://en.wikipedia.org/wiki/A> schema:about wd:Q1; schema:name "The Café (1999 film)"@en;
  schema:isPartOf <https://en.wikipedia.org/> .
<https://en.wikipedia.org/wiki/B> schema:about wd:Q2; schema:name "Glass Tide"@en;
  schema:isPartOf <https://en.wikipedia.org/> .
wd:Q10 rdfs:label "Director Ö"@mul; wdt:P345 "nm0000123"; wdt:P495 wd:Q21 .
wd:Q11 rdfs:label "Minor, \\"Actor\\"\\u001B[2J"@en; wikibase:sitelinks 2 .
wd:Q12 rdfs:label "Star Actor"@en, "Other Spelling"@mul; wikibase:sitelinks 90 .
wd:Q13 rdfs:label "Voice Actor"@en; wikibase:sitelinks 9 .
wd:Q20 rdfs:label "Spanish"@en . wd:Q21 rdfs:label "Mexico"@en .
wd:Q22 rdfs:label "folk horror film"@en . wd:Q23 rdfs:label "R"@en .
wd:Q24 rdfs:label "A Studio"@en .
wd:Q30 wdt:P31 wd:Q24856; rdfs:label "Cafés"@en . wd:Q31 rdfs:label "100 Best Films"@en .
"""
LEADS = {"Glass Tide": "Glass Tide is a film about [/] the sea.\n\nIt was well liked."}


def imdb_files(titles):
    basics = ["tconst\ttitleType\tprimaryTitle\toriginalTitle\tisAdult\tstartYear\tendYear"]
    basics[0] += "\truntimeMinutes\tgenres"
    ratings = ["tconst\taverageRating\tnumVotes"]
    for number, (kind, title, original, year, minutes, genres, rating, votes) in titles.items():
        basics.append(
            f"tt{number:07}\t{kind}\t{title}\t{original}\t0\t{year}\t\\N\t{minutes}\t{genres}"
        )
        ratings.append(f"tt{number:07}\t{rating}\t{votes}")
    return {
        path: gzip.compress("".join(f"{row}\n" for row in rows).encode(), mtime=0)
        for path, rows in ((BASICS, basics), (RATINGS, ratings))
    }


@dataclass
class Answer:
    status: int = 200
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    sent: int | None = None
    """The connection drops after this many bytes of the body."""


@dataclass
class Request:
    path: str
    headers: dict
    form: dict


class Mirror(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.graph, self.leads = imdb_files(TITLES), GRAPH, dict(LEADS)
        self.requests, self.waits, self.faults = [], [], {}
        self.finished = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.finished.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """The client hangs up on purpose."""

    def fail(self, path, fault, times=10**9):
        """`fault` is an Answer, or a function from the request and the right Answer to one."""
        self.faults[path] = fault, times

    def asked(self, path):
        return [request for request in self.requests if request.path == path]

    def answer(self, request):
        self.requests.append(request)
        right = self._right_answer(request)
        fault, times = self.faults.get(request.path, (None, 0))
        if not times:
            return right
        self.faults[request.path] = fault, times - 1
        return fault(request, right) if callable(fault) else fault

    def _right_answer(self, request):
        if request.path in (QLEVER, WIKIMEDIA):
            oxigraph = pytest.importorskip("pyoxigraph")
            store = oxigraph.Store()
            store.load(self.graph, oxigraph.RdfFormat.TURTLE)
            rows = store.query(request.form["query"])
            return Answer(200, rows.serialize(format=oxigraph.QueryResultsFormat.CSV))
        if request.path == WIKIPEDIA:
            pages = [
                {"title": name, "extract": self.leads[name]}
                if name in self.leads
                else {"title": name, "missing": True}
                for name in request.form["titles"].split("|")
            ]
            return Answer(200, json.dumps({"query": {"pages": pages[::-1]}}).encode())
        if (body := self.files.get(request.path)) is None:
            return Answer(404)
        headers = {"ETag": f'"{zlib.crc32(body)}-2"'}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return Answer(304, b"", headers)
        if request.headers.get("If-Range") == headers["ETag"]:
            start = int(request.headers["Range"].removeprefix("bytes=").rstrip("-"))
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
            return Answer(206, body[start:], headers)
        return Answer(200, body, headers)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        posted = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        form = {name: value for name, (value,) in parse_qs(url.query or posted).items()}
        answer = self.server.answer(Request(url.path, dict(self.headers), form))
        self.send_response(answer.status)
        for name, value in {"Content-Length": len(answer.body), **answer.headers}.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.body[: answer.sent])

    do_POST = do_GET  # noqa: N815

    def log_message(self, *args):
        pass
