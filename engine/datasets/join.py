"""The whole catalogue: a data set's own films and IMDb's others, each with the fetched facts."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import TITLE_SEPARATOR, Catalogue, versioned
from engine.catalogue.facts import FACETS, Facet, Ints, NonFilms, fame_of, spans
from engine.catalogue.genres import imdb_genres
from engine.catalogue.titles import literal
from engine.core.storage import Arrays, pack_lines, unpack_lines
from engine.datasets.facts import IMDB
from engine.datasets.linking import linked_ids, renewed_ids

IMDB_ONLY = 100_000_000
"""A film that only IMDb lists has this plus its IMDb number as its id."""
_MOST_NAMES = 30
"""For one film and facet. Wikidata has no billing order, so the best known are kept."""
_TRANSLATED_FROM = fame_of(100, 0)
"""Lesser films keep no translated titles, which would slow every search for little gain."""
_DISAMBIGUATION = re.compile(r" \([^()]*\)$")

_NO_TITLES: Arrays = {
    **dict.fromkeys(("imdb_ids", "years", "minutes", "votes", "genre_mixes"), np.zeros(0, "i4")),
    **dict.fromkeys(("is_film", "is_episode", "is_listed"), np.zeros(0, bool)),
    **dict.fromkeys(("titles", "original_titles", "genres"), pack_lines([])),
    "ratings": np.zeros(0, np.float32),
}


def join(
    own: Catalogue, read: Callable[[str], Arrays | None], read_reference: Callable[[], Catalogue]
) -> Catalogue:
    """`read` gives a table of facts by name. Any of them may be missing.

    The reference is a MovieLens release with IMDb ids, for a data set that has none.
    """
    imdb = read(IMDB) or _NO_TITLES
    titles, originals = unpack_lines(imdb["titles"]), unpack_lines(imdb["original_titles"])
    own_imdb_ids = renewed_ids(own, linked_ids(own, imdb, read_reference), imdb)
    is_outside = imdb["is_listed"] & ~np.isin(imdb["imdb_ids"], own_imdb_ids)
    added = imdb["imdb_ids"][is_outside & imdb["is_film"]]
    added = added[~np.isin(added + IMDB_ONLY, own.movie_ids)]
    movie_ids = np.append(own.movie_ids, added + IMDB_ONLY)
    order = movie_ids.argsort()
    imdb_ids = np.append(own_imdb_ids, added)[order]
    # By position, the film's row among the data set's films and among IMDb's, or -1.
    own_rows, imdb_rows = np.where(order < len(own), order, -1), _rows(imdb["imdb_ids"], imdb_ids)

    def from_imdb(column: str, otherwise: object = 0) -> NDArray[Any]:
        return _take(imdb[column], imdb_rows, otherwise)

    def texts(table: str, wanted: Ints = imdb_ids) -> list[list[str]]:
        return _texts(read(table), wanted)

    fame = fame_of(np.expm1(_take(own.fame, own_rows)).round(), from_imdb("votes"))
    years, tmdb_ids = _take(own.years, own_rows), _take(own.tmdb_ids, own_rows)
    articles = [names[0] if names else "" for names in texts("articles")]
    titles.append("")
    originals.append("")
    own_names = [*map(own.titles_at, range(len(own))), ()]
    names = [
        _names(own_names[own_row], titles[row], originals[row], article, english, translated)
        for own_row, row, article, english, translated in zip(
            own_rows.tolist(),
            imdb_rows.tolist(),
            articles,
            texts("english_titles"),
            texts("translated_titles", imdb_ids * (fame >= _TRANSLATED_FROM)),
            strict=True,
        )
    ]
    arrays = {
        "has_facts": np.array(len(imdb["imdb_ids"]) > 0),
        "movie_ids": movie_ids[order],
        "titles": pack_lines(title for title, _, _ in names),
        "original_titles": pack_lines(original for _, original, _ in names),
        "other_titles": pack_lines(others for _, _, others in names),
        "articles": pack_lines(articles),
        # IMDb dates the first showing anywhere, so an earlier year is that of a plan that slipped.
        "years": np.maximum(years, from_imdb("years")),
        "imdb_ids": imdb_ids,
        "tmdb_ids": np.where(tmdb_ids, tmdb_ids, list(map(_only_number, texts("tmdb_ids")))),
        "minutes": from_imdb("minutes"),
        "votes": from_imdb("votes"),
        "imdb_ratings": from_imdb("ratings"),
        "fame": fame,
        "is_film": from_imdb("is_film", True),
        **_genres(own, own_rows, imdb, imdb_rows),
        **_tags(own.facts["tags"], own_rows),
        **NonFilms.pack(
            (
                *(imdb["imdb_ids"].item(row), titles[row], originals[row], imdb["years"].item(row)),
                *(imdb["votes"].item(row), imdb["is_episode"].item(row)),
            )
            for row in np.flatnonzero(is_outside & ~imdb["is_film"]).tolist()
        ),
    }
    for facet in set(FACETS) - {"tags"}:
        tables = [read(facet), read("voices")] if facet == "cast" else [read(facet)]
        arrays |= _facet(facet, [table for table in tables if table], imdb_ids)
    return Catalogue(versioned(arrays))


def _rows(ordered: Ints, wanted: Ints) -> Ints:
    """Where each wanted id is, or -1."""
    rows = ordered.searchsorted(wanted)
    return np.where(np.append(ordered, -1)[rows] == wanted, rows, -1)


def _take(column: NDArray[Any], rows: Ints, otherwise: object = 0) -> NDArray[Any]:
    last = np.full((1, *column.shape[1:]), otherwise, column.dtype)
    return np.concatenate([column, last])[rows]


def _pairs(table: Arrays, imdb_ids: Ints) -> tuple[Ints, Ints]:
    """Each statement about these films, as the film's position and an index into the names."""
    starts = table["imdb_ids"].searchsorted(imdb_ids)
    sizes = (table["imdb_ids"].searchsorted(imdb_ids, "right") - starts) * (imdb_ids > 0)
    return np.repeat(np.arange(len(imdb_ids)), sizes), table["values"][spans(starts, sizes)]


def _texts(table: Arrays | None, imdb_ids: Ints) -> list[list[str]]:
    texts: list[list[str]] = [[] for _ in imdb_ids]
    if table:
        names, (positions, values) = unpack_lines(table["names"]), _pairs(table, imdb_ids)
        for position, value in zip(positions.tolist(), values.tolist(), strict=True):
            texts[position].append(names[value])
    return texts


def _only_number(texts: Sequence[str]) -> int:
    return int(texts[0]) if len(texts) == 1 and re.fullmatch("[0-9]{1,9}", texts[0]) else 0


def _names(
    own: Sequence[str],
    imdb: str,
    original: str,
    article: str,
    english: list[str],
    translated: list[str],
) -> tuple[str, str, str]:
    """The title that people know, the original one, and the line of all the others.

    Wikipedia names an article as most English speakers do, so it decides between the titles that
    IMDb and the data set give. Since anyone can edit it, it never brings a title of its own.
    """
    listed = [name for name in (imdb, original, *own) if name]
    common = [name for name in (_DISAMBIGUATION.sub("", article), *english) if name]
    every = list(dict.fromkeys((*listed, *common, *translated)))
    if len(every) == 1:
        return every[0], "", ""
    spellings = {name: literal(name) for name in every}
    by_spelling = {spellings[name]: name for name in reversed(every)}
    known = {spellings[name] for name in listed}
    choices = (name for name in common if spellings[name] in known)
    title = next(choices, listed[0])
    # An article's name always starts with a capital, even that of eXistenZ.
    title = next((name for name in listed if name[0].upper() + name[1:] == title), title)
    del by_spelling[spellings[title]]
    original = original or imdb
    others = [name for name in every if by_spelling.get(spellings[name]) == name]
    is_translated = original and spellings[original] != spellings[title]
    return title, original if is_translated else "", TITLE_SEPARATOR.join(others)


def _genres(own: Catalogue, own_rows: Ints, imdb: Arrays, imdb_rows: Ints) -> Arrays:
    """A film keeps its own genres, and gains those of IMDb's that its data set never uses."""
    mixes = [imdb_genres(mix, own.genres) for mix in unpack_lines(imdb["genres"])]
    genres = sorted({*own.genres, *(genre for mix in mixes for genre in mix)})
    by_mix = np.array([[genre in mix for genre in genres] for mix in mixes], bool)
    by_mix = by_mix.reshape(len(mixes), len(genres))
    theirs = _take(by_mix, _take(imdb["genre_mixes"], imdb_rows, -1))
    is_own = np.isin(genres, own.genres)
    flags = np.zeros_like(theirs)
    flags[:, is_own] = _take(own.genre_flags, own_rows)
    flags |= theirs & (~is_own | ~flags.any(1, keepdims=True))
    return {"genres": pack_lines(genres), "genre_flags": flags, "imdb_genre_flags": theirs}


def _tags(tags: Facet, own_rows: Ints) -> Arrays:
    sizes = _take(tags.sizes, own_rows)
    return Facet.pack("tags", tags.names, sizes, tags.values[spans(tags.offsets[own_rows], sizes)])


def _facet(facet: str, tables: Sequence[Arrays], imdb_ids: Ints) -> Arrays:
    if not tables:
        return Facet.pack(facet, [], np.zeros_like(imdb_ids), [])
    names = [name for table in tables for name in unpack_lines(table["names"])]
    items, sitelinks = (np.concatenate([t[key] for t in tables]) for key in ("items", "sitelinks"))
    # An actor is in the table of voices too. Each item's first row stands for it.
    _, firsts, same = np.unique(items, return_index=True, return_inverse=True)
    best_known = firsts[np.argsort(-sitelinks[firsts], kind="stable")]
    ranks = np.zeros(len(items), np.int64)
    ranks[best_known] = np.arange(len(best_known))
    cells = np.unique(np.concatenate(list(_cells(tables, imdb_ids, ranks[firsts[same]]))))
    positions, values = np.divmod(cells, max(len(items), 1))
    is_kept = np.arange(len(cells)) - positions.searchsorted(positions) < _MOST_NAMES
    used, values = np.unique(values[is_kept], return_inverse=True)
    kept = [names[row] for row in best_known[used].tolist()]
    if facet == "subgenres":
        kept = [name.removesuffix(" film") for name in kept]
    return Facet.pack(facet, kept, np.bincount(positions[is_kept], minlength=len(imdb_ids)), values)


def _cells(tables: Sequence[Arrays], imdb_ids: Ints, ranks: Ints) -> Iterator[Ints]:
    """Each statement as one number, which sorts by film and then by the rank of its name."""
    first = 0
    for table in tables:
        positions, values = _pairs(table, imdb_ids)
        yield positions * len(ranks) + ranks[first + values]
        first += len(table["items"])
