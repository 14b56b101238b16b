"""Whatever a host sends, its reader gives clean data or a plain message.

FUZZ_EXAMPLES=20000 makes it a run of some minutes.
"""

import gzip
import json
import os
from contextlib import suppress
from datetime import date

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.datasets.join import join
from engine.sources import imdb, wikidata, wikipedia
from engine.sources.download import FetchError
from tests.sources.mirror import TITLES, imdb_files

fuzz = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 40)),
    deadline=None,
    derandomize=True,
    suppress_health_check=list(HealthCheck),
)
SHARDS = [b"\t", b"\n", b"\r", b'"', b",", b"\\N", b"\0", b"\xff", b"\x1b", b"-1", b"1e999", b"nan"]
SHARDS += [b"9" * 30, b"tt", b" ", "\u2028".encode(), "\u0663".encode(), b"[]", b"null", b""]
OWN = Catalogue.from_films([Film(1, "NA", None, (), (), None, None, 0, None, (), ())])


@st.composite
def mangled(draw, data):
    for _ in range(draw(st.integers(0, 5))):
        at, gone = draw(st.integers(0, len(data))), draw(st.integers(0, 12))
        data = data[:at] + draw(st.sampled_from(SHARDS) | st.binary(max_size=4)) + data[at + gone :]
    return data


def assert_sound(tables):
    catalogue = join(OWN, tables.get, lambda: OWN)
    assert len(catalogue.titles) == len(catalogue.articles) == len(catalogue)
    for film in map(catalogue.film, catalogue.movie_ids.tolist()):
        assert film.title
        assert not {"\x1b", "\n", "\t"} & set("".join((film.title, *film.directors)))


@fuzz
@given(st.tuples(*(mangled(gzip.decompress(file)) for file in imdb_files(TITLES).values())))
def test_imdb(tmp_path, files):
    for name, file in zip((imdb.BASICS, imdb.RATINGS), files, strict=True):
        (tmp_path / name).write_bytes(gzip.compress(file))
    with suppress(FetchError):
        assert_sound({"imdb": imdb.read_titles(tmp_path, date.today())})


ROWS = b"""tt0000123,http://www.wikidata.org/entity/Q10,"Name, A",,12\r
tt20000001,http://www.wikidata.org/entity/Q11,,Name B,\r\n"""


@fuzz
@given(mangled(ROWS), st.sampled_from(["directors", "articles", "tmdb_ids"]))
def test_wikidata(tmp_path, monkeypatch, rows, table):
    for path, file in imdb_files(TITLES).items():
        (tmp_path / path.rpartition("/")[2]).write_bytes(file)
    answer = b"imdb,value,en,mul,sitelinks\r\n" + rows
    monkeypatch.setattr(wikidata.Wikidata, "_ask", lambda *asked: answer)
    with suppress(FetchError):
        found = wikidata.Wikidata().read(wikidata.PROPERTIES[table])
        assert_sound({"imdb": imdb.read_titles(tmp_path, date.today()), table: found})


PAGES = {"redirects": [{"from": "A", "to": "B"}], "pages": [{"title": "B", "extract": "Text."}]}


@fuzz
@given(mangled(json.dumps({"query": PAGES}).encode()))
def test_wikipedia(answer):
    with suppress(FetchError):
        for lead in wikipedia.read_leads(answer, ["A"]).values():
            assert b"\x1b" not in lead.encode()
