"""Bringing the stored facts up to date. Each source serves without the other."""

import json
import time
from contextlib import suppress
from datetime import date

from engine.core.progress import OnProgress, Progress, within
from engine.core.storage import Arrays, write_text
from engine.datasets.facts import IMDB, FactStore
from engine.sources import imdb
from engine.sources.download import FetchError, download, reporting, stamp_of
from engine.sources.wikidata import PROPERTIES, Wikidata

_RESUMES_FOR = 24 * 3600
"""Seconds for which the next update takes up where an unfinished one stopped."""


def fetch_imdb(facts: FactStore, on_progress: OnProgress) -> None:
    """The files are kept, since either may change without the other."""
    for name, start, end in ((imdb.RATINGS, 0, 0.05), (imdb.BASICS, 0.05, 0.75)):
        on_bytes = reporting("Downloading IMDb's titles", within(on_progress, start, end))
        download(f"{imdb.URL}/{name}", facts.folder / name, imdb.LIMITS[name], on_bytes)
    stamps = [stamp_of(facts.folder / name) for name in imdb.LIMITS]
    origin = " ".join(stamps) if all(stamps) else ""
    reading = within(on_progress, 0.75, 1)
    titles = facts.read_if_made_from(IMDB, origin) or imdb.read_titles(
        facts.folder, date.today(), lambda share: reading(Progress("Reading IMDb's titles", share))
    )
    facts.write(IMDB, titles, origin)


def fetch_wikidata(facts: FactStore, on_progress: OnProgress) -> None:
    """A table that cannot be had stays as it was, and the others are still asked for."""
    marker, started = facts.folder / "unfinished.json", time.time()
    with suppress(FileNotFoundError, ValueError, TypeError):
        if 0 <= started - (earlier := json.loads(marker.read_bytes())) < _RESUMES_FOR:
            started = earlier
    write_text(marker, json.dumps(started))
    origin, wikidata = f"the round of {started}", Wikidata()
    missing, cause, failures_in_a_row = [], "", 0
    for done, (table, wanted) in enumerate(PROPERTIES.items()):
        if facts.read_if_made_from(table, origin):
            continue
        if failures_in_a_row < 2:  # after that, the fault is not that of one query
            on_progress(Progress(f"Fetching {wanted.description}", done / len(PROPERTIES)))
            try:
                facts.write(table, _no_emptier(wikidata.read(wanted), facts.read(table)), origin)
                failures_in_a_row = 0
                continue
            except FetchError as error:
                cause, failures_in_a_row = str(error), failures_in_a_row + 1
        missing.append(wanted.description)
    if missing:
        some = f" This leaves out the {', '.join(missing)}." * (len(missing) < len(PROPERTIES))
        raise FetchError(cause + some)
    marker.unlink()


def _no_emptier(new: Arrays, old: Arrays | None) -> Arrays:
    """An endpoint that is being reloaded may answer every query with no rows."""
    if old and len(old["values"]) and not len(new["values"]):
        raise FetchError("Wikidata's answer was empty.")
    return new
