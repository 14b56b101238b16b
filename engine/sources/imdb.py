"""IMDb's list of every title, with its votes."""

import csv
import gzip
import io
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.catalogue.titles import LONGEST_TITLE
from engine.core.storage import Arrays, pack_lines
from engine.core.text import one_line
from engine.sources.download import FetchError, discard

URL = "https://datasets.imdbws.com"
BASICS, RATINGS = "title.basics.tsv.gz", "title.ratings.tsv.gz"
LIMITS = {RATINGS: 60_000_000, BASICS: 1_000_000_000}
"""Bytes as they are sent, several times today's."""
_UNPACKS_TO = 4
"""Times a file's limit."""

FILM_VOTES = {
    "movie": 100,
    **dict.fromkeys(("short", "tvMovie", "tvShort", "tvSpecial", "video"), 200),
}
"""The votes that put each type of title in the catalogue."""
NON_FILM_VOTES = {
    **dict.fromkeys(("tvSeries", "tvMiniSeries"), 300),
    **dict.fromkeys(("tvEpisode", "tvPilot", "videoGame"), 1000),
}
"""The votes from which the other types are known by name."""
_RECENT_YEARS, _RECENT_SHARE = 2, 0.25
"""A new title has had little time to gather votes, so it needs this share of them."""
_BLOCK = 1 << 24
_LONGEST_LINE = 1 << 20
_MOST_DIGITS = 9
_NONE = "\\N"


def read_titles(
    folder: Path, today: date, on_share: Callable[[float], None] = lambda share: None
) -> Arrays:
    """The figures of every rated title but minor episodes, and the names of the `is_listed` ones.

    Rows are in the order of their ids. `folder` holds the two files.
    """
    with _reading(folder / RATINGS) as blocks:
        ratings = _read_ratings(blocks)
    with _reading(folder / BASICS, ratings.index.to_numpy(), on_share) as blocks:
        titles = pd.concat([_chosen(block, ratings, today) for block in blocks])
        titles = titles[~titles.index.duplicated()].sort_index()
        if not (titles.is_listed & titles.is_film).any():
            raise ValueError("it lists no films")
    mixes, genres = pd.factorize(titles.genres)
    return {
        "imdb_ids": titles.index.to_numpy(np.int64),
        **{name: titles[name].to_numpy(np.int32) for name in ("years", "minutes", "votes")},
        **{name: titles[name].to_numpy(bool) for name in ("is_film", "is_episode", "is_listed")},
        "ratings": titles.ratings.to_numpy(np.float32),
        "genre_mixes": mixes.astype(np.int32),
        "genres": pack_lines(map(_text, genres.tolist())),
        "titles": pack_lines(map(_text, titles.titles.tolist())),
        "original_titles": pack_lines(map(_text, titles.original_titles.tolist())),
    }


@contextmanager
def _reading(
    path: Path,
    only: NDArray[np.int64] | None = None,
    on_share: Callable[[float], None] = lambda share: None,
) -> Iterator[Iterator[pd.DataFrame]]:
    try:
        with closing(_tables(path, only, on_share)) as blocks:
            yield blocks
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, KeyError) as error:
        discard(path)
        raise FetchError(
            f"IMDb's {path.name} is damaged, or not laid out as it was. It was thrown away."
        ) from error


def _text(cell: str) -> str:
    return one_line(cell, LONGEST_TITLE) if cell and cell != _NONE else ""


def _numbers(cells: "pd.Series[Any]", most: float) -> NDArray[np.float64]:
    """0 for a cell that holds no number up to `most`."""
    codes, kinds = pd.factorize(cells)
    numbers = pd.to_numeric(pd.Series(kinds, dtype=object), errors="coerce").to_numpy(float)
    return np.where((numbers >= 0) & (numbers <= most), numbers, 0)[codes]


def _read_ratings(blocks: Iterator[pd.DataFrame]) -> pd.DataFrame:
    ratings = pd.concat(
        pd.DataFrame(
            {"ratings": _numbers(block.pop("averageRating"), 10)}
            | {"votes": _numbers(block.pop("numVotes"), 1e9)},
            block.index,
        )
        for block in blocks
    )
    return ratings[~ratings.index.duplicated()].sort_index()


def _chosen(block: pd.DataFrame, ratings: pd.DataFrame, today: date) -> pd.DataFrame:
    figures = ratings.iloc[ratings.index.searchsorted(block.index)]
    kinds, years = block["titleType"], _numbers(block["startYear"], today.year + 10)
    needed = kinds.map(FILM_VOTES | NON_FILM_VOTES).to_numpy(float)
    needed = needed * np.where(years >= today.year - _RECENT_YEARS, _RECENT_SHARE, 1)
    title, original = (block[name].to_numpy() for name in ("primaryTitle", "originalTitle"))
    is_listed = (figures.votes.to_numpy() >= needed) & (block["isAdult"].to_numpy() != "1")
    is_listed &= (title != "") & (title != _NONE)
    chosen = figures.assign(
        years=years,
        minutes=_numbers(block["runtimeMinutes"], 100_000),
        genres=block["genres"].to_numpy(),
        is_film=~kinds.isin(list(NON_FILM_VOTES)).to_numpy(),
        is_episode=(kinds == "tvEpisode").to_numpy(),
        is_listed=is_listed,
        titles=np.where(is_listed, title, ""),
        original_titles=np.where(is_listed & (original != title), original, ""),
    )
    return chosen[chosen.is_listed | ~chosen.is_episode]


def _tables(
    path: Path, only: NDArray[np.int64] | None, on_share: Callable[[float], None]
) -> Generator[pd.DataFrame, None, None]:
    """Blocks of rows by id, as text.

    Seven titles in eight have no votes. Passing over their bytes is several times as fast as
    having pandas make strings of them, so rows are chosen by id before they are parsed.
    """
    size = path.stat().st_size
    with path.open("rb") as packed, gzip.open(packed) as file:
        columns = file.readline(_LONGEST_LINE).decode("utf-8-sig").strip().split("\t")
        while block := file.read(_BLOCK) + file.readline(_LONGEST_LINE):
            if file.tell() > LIMITS[path.name] * _UNPACKS_TO:
                raise ValueError("it unpacks to far more than it should")
            ids, lines = _rows(block.replace(b"\r", b"") + b"\n", len(columns), only)
            if lines:
                yield pd.read_csv(
                    io.BytesIO(b"".join(lines).replace(b"\0", b"")),
                    sep="\t",
                    names=columns,
                    usecols=range(1, len(columns)),
                    dtype=object,
                    na_filter=False,
                    quoting=csv.QUOTE_NONE,
                    encoding_errors="replace",
                ).set_axis(pd.Index(ids))
            on_share(packed.tell() / size)


def _rows(
    block: bytes, width: int, only: NDArray[np.int64] | None
) -> tuple[NDArray[np.int64], list[bytes]]:
    """The lines that start with an id, of `only` if that is given, and have `width` cells."""
    text = np.frombuffer(block, np.uint8)
    ends = np.flatnonzero(text == ord("\n")) + 1
    starts = np.append(0, ends[:-1])
    ids, is_open = np.zeros(len(starts), np.int64), text[starts] == ord("t")
    for place in range(len("tt"), len("tt") + _MOST_DIGITS + 1):
        digits = text.take(starts + place, mode="clip") - np.uint8(ord("0"))
        is_open &= digits < 10
        ids = np.where(is_open, ids * 10 + digits, ids)
    wanted = (ids > 0) & ~is_open
    if only is not None:
        wanted &= only.take(only.searchsorted(ids), mode="clip") == ids
    spans = zip(starts[wanted].tolist(), ends[wanted].tolist(), strict=True)
    lines = [block[start:end] for start, end in spans]
    is_whole = [line.count(b"\t") == width - 1 for line in lines]
    return ids[wanted][is_whole], [line for line, ok in zip(lines, is_whole, strict=True) if ok]
