import re
from dataclasses import replace

import pytest

from engine.core.storage import unpack_lines
from engine.sources.download import FetchError
from engine.sources.wikidata import PROPERTIES, Wikidata
from tests.sources.mirror import QLEVER, TRAILER, WIKIMEDIA, Answer

TIMED_OUT = Answer(429, b'{"exception": "Operation timed out.", "status": "ERROR"}')
EXPECTED = [(123, "Director Ö"), (20_000_001, "Director Ö")]


def directors():
    table = Wikidata().read(PROPERTIES["directors"])
    names = unpack_lines(table["names"])
    return [(film, names[at]) for film, at in zip(table["imdb_ids"], table["values"], strict=True)]


@pytest.mark.parametrize(
    "fault",
    [
        lambda right: TIMED_OUT,
        lambda right: Answer(504, b"<html>"),
        lambda right: Answer(200, right.body[:-30] + TRAILER),
        lambda right: Answer(200, right.body[: right.body.rindex(b"tt2")] + TRAILER),
        lambda right: Answer(200, right.body[:-9]),
        lambda right: replace(right, sent=40),
    ],
    ids=["timeout", "proxy", "trailer in a row", "trailer between rows", "short", "dropped"],
)
def test_a_query_that_is_too_large_is_asked_in_slices(mirror, fault):
    mirror.fail(QLEVER, lambda _, right: fault(right) if right.body.count(b"\ntt") > 1 else right)
    assert directors() == EXPECTED
    assert not mirror.asked(WIKIMEDIA)


def test_throttling_is_waited_out_with_the_same_query(mirror):
    mirror.fail(QLEVER, Answer(429, b"slow down", {"Retry-After": "9"}), times=2)
    assert (directors(), mirror.waits) == (EXPECTED, [9, 9])
    assert len({request.form["query"] for request in mirror.requests}) == 1


@pytest.mark.parametrize(
    "fault", [TIMED_OUT, Answer(400), Answer(503), Answer(200, b"<html>Sign in</html>\n")]
)
def test_the_second_endpoint_steps_in_and_stays(mirror, fault):
    mirror.fail(QLEVER, fault)
    assert directors() == EXPECTED
    wikidata = Wikidata()
    wikidata.read(PROPERTIES["directors"])
    tries = len(mirror.asked(QLEVER))
    wikidata.read(PROPERTIES["writers"])
    assert len(mirror.asked(QLEVER)) == tries


def test_two_failed_endpoints_are_both_named(mirror):
    mirror.fail(QLEVER, TIMED_OUT)
    mirror.fail(WIKIMEDIA, Answer(403))
    with pytest.raises(FetchError, match=r"qlever\.dev ran out of time.*wikidata\.org .* 403"):
        directors()
    assert len(mirror.requests) < 10


def test_slices_cover_every_id_once(mirror):
    Wikidata().read(PROPERTIES["cast"])
    spans = [re.findall(r'[=<] "(t[tu]\d*)"', each.form["query"]) for each in mirror.requests]
    assert [end for _, end in spans] == [*(first for first, _ in spans[1:]), "tu"]
    assert spans[0][0] == "tt0000000"
