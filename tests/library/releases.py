"""Tiny data sets, each with the traps of a real release."""

import csv

from engine.library import database
from engine.workspace import Workspace

# Movie id, title as MovieLens writes it, IMDb id, TMDB id, and how many have rated it.
FULL = [
    (1, "Toy Story (1995)", 114709, 862, 9),
    (6, "Heat (1995)", 113277, 949, 8),
    (260, "Star Wars: Episode IV - A New Hope (1977)", 76759, 11, 9),
    (293, "Léon: The Professional (a.k.a. The Professional) (Léon) (1994)", 110413, 101, 7),
    (838, "Emma (1996)", 116191, 3573, 6),
    (1459, "Donnie Brasco (1997)", 119008, 9366, 5),
    (2571, "Matrix, The (1999)", 133093, 603, 9),
    (4973, "Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)", 211915, 194, 8),
    (26958, "Emma (1996)", 118308, 12254, 2),
    (57274, "[REC] (2007)", 1038988, 8329, 3),
    (115713, "Ex Machina (2015)", 470752, 264660, 5),
    (170705, "Band of Brothers (2001)", 185906, 331214, 3),
]
# Like ml-100k: ids of its own, and no IMDb or TMDB ids.
OLD = [
    (1, "Toy Story (1995)", 0, 0, 5),
    (50, "Star Wars (1977)", 0, 0, 5),
    (55, "Professional, The (1994)", 0, 0, 5),
    (273, "Heat (1995)", 0, 0, 5),
    (286, "Emma (1996)", 0, 0, 5),
    (293, "Donnie Brasco (1997)", 0, 0, 5),
    (900, "Lighthouse Winter (1993)", 0, 0, 5),
]


def install(folder, name, films):
    """Add a data set, as the active one."""
    source = folder / name
    source.mkdir()
    tables = {
        "movies": [("movieId", "title", "genres"), *((film[0], film[1], "") for film in films)],
        "ratings": [
            ("userId", "movieId", "rating", "timestamp"),
            *((user, film[0], 4.0, 1) for film in films for user in range(1, film[4] + 1)),
        ],
    }
    if any(film[2] for film in films):
        links = ((film[0], film[2], film[3]) for film in films)
        tables["links"] = [("movieId", "imdbId", "tmdbId"), *links]
    for table, rows in tables.items():
        with (source / f"{table}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    datasets = Workspace().datasets
    datasets.add(source, name)
    datasets.use(name)


def said(profile):
    """Each film's marks, by movie id, or by label for one outside the catalogue."""
    return {entry.movie_id or entry.label: entry.marks for entry in profile.entries()}


def stars(profile):
    return {film: marks.stars for film, marks in said(profile).items() if marks.stars}


def limit_library(monkeypatch, pragma):
    """Every later connection is held to it, as permissions and small disks cannot hold root."""
    configure = database.configure

    def limited(connection):
        configure(connection)
        connection.execute(f"PRAGMA {pragma}")

    monkeypatch.setattr(database, "configure", limited)
