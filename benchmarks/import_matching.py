"""Measure an import against the answer key, and time the whole command at 1 and 10 times the rows.

    python benchmarks/import_matching.py EXPORTS RELEASE

EXPORTS holds letterboxd-ratings-large.csv and answer-key-for-large.csv, which has the TMDB id of
each row. RELEASE is a zip or folder with the ml-32m catalogue. All work is in a scratch home.
The peer is a plain matcher: the same words and the same year.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.titles import literal
from engine.core.home import HOME_VARIABLE
from engine.workspace import Workspace

RUNS = 3
Rows = list[dict[str, str]]


def read(path: Path) -> Rows:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def run_import(workspace: Workspace, path: Path) -> tuple[float, list[dict[str, Any]]]:
    """The best time of the whole command, each time into an empty library, and its rows."""
    command = [sys.executable, "-P", "-m", "tui.cli", "import", str(path), "--json"]
    times = []
    for _ in range(RUNS):
        workspace.home.library.unlink(missing_ok=True)
        started = time.perf_counter()
        output = subprocess.run(command, check=True, capture_output=True).stdout
        times.append(time.perf_counter() - started)
    return min(times), json.loads(output)["rows"]


def plain_matches(catalogue: Catalogue, rows: Rows) -> list[int | None]:
    films = [catalogue.film_at(position) for position in catalogue.fame.argsort().tolist()]
    index = {
        (literal(title), str(film.year)): film.movie_id
        for film in films
        for title in (film.title, *film.other_titles)
    }
    return [index.get((literal(row["Name"]), row["Year"])) for row in rows]


def score(
    name: str, catalogue: Catalogue, truth: Sequence[int | None], found: Sequence[int | None]
) -> None:
    listed = set(catalogue.tmdb_ids.tolist())
    pairs = [
        (true, catalogue.film(movie_id).tmdb_id or 0)
        for true, movie_id in zip(truth, found, strict=True)
        if movie_id is not None
    ]
    right = sum(true == ours for true, ours in pairs)
    in_catalogue = sum(true in listed for true in truth)
    wrong = sum(true != ours and true in listed for true, ours in pairs)
    # The key calls these series, or gives an id that the catalogue lacks. Some are namesakes,
    # and others are the same work under an id that TMDB has since changed.
    unconfirmed = len(pairs) - right - wrong
    print(
        f"{name:9} {right:,} of {in_catalogue:,} in the catalogue ({right / in_catalogue:.2%})."
        f" Of {len(pairs):,} matches, {wrong} are another film than the key's"
        f" ({wrong / len(pairs):.2%}), and {unconfirmed} have a key id outside the catalogue"
        f" ({unconfirmed / len(pairs):.2%})."
    )


def write_longer(catalogue: Catalogue, rows: Rows, path: Path) -> None:
    """Ten times the rows, all different films, with as large a share outside the catalogue."""
    chance = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        for position in chance.sample(range(len(catalogue)), min(9 * len(rows), len(catalogue))):
            film = catalogue.film_at(position)
            title = film.title[::-1] if chance.random() < 0.2 else film.title
            own = {"Name": title, "Year": film.year or 2016, "Letterboxd URI": f"film/{position}"}
            writer.writerow(chance.choice(rows) | own)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("exports", type=Path)
    parser.add_argument("release", type=Path)
    arguments = parser.parse_args()
    history = arguments.exports / "letterboxd-ratings-large.csv"
    rows = read(history)
    key = {
        row["Letterboxd URI"]: int(row["tmdb_id"])
        for row in read(arguments.exports / "answer-key-for-large.csv")
        if row["tmdb_type"] == "movie"
    }
    truth = [key.get(row["Letterboxd URI"]) for row in rows]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ[HOME_VARIABLE] = scratch
        workspace = Workspace()
        workspace.datasets.use(workspace.datasets.add(arguments.release, "release").name)
        catalogue = workspace.dataset.catalogue
        seconds, results = run_import(workspace, history)
        score("movierec", catalogue, truth, [result["movie_id"] for result in results])
        score("plain", catalogue, truth, plain_matches(catalogue, rows))
        print(f"{sum(each['outcome'] == 'to_confirm' for each in results)} rows wait for review.")
        print(f"{len(results):6,} rows against {len(catalogue):,} films: {seconds:.2f} s")
        write_longer(catalogue, rows, Path(scratch, "longer.csv"))
        longer, results = run_import(workspace, Path(scratch, "longer.csv"))
        print(f"{len(results):6,} rows: {longer:.2f} s, {longer / seconds:.1f} times as long")


if __name__ == "__main__":
    main()
