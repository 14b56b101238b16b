"""Measure matching on real exports with their ids hidden, and time an import.

    python benchmarks/import_matching.py EXPORTS

It reads the active catalogue of MOVIEREC_HOME, so run `movierec update` there first for the whole
one. Nothing there is changed. EXPORTS holds the files named below, and answer-key-for-large.csv,
which has the TMDB id of each row of the Letterboxd file. The peer is a plain matcher: the same
words and the same year, and of namesakes the most famous.

matched  of the films that the catalogue has, those matched to the right one without asking
titled   the same, of those whose title in the file is one that the catalogue has for the film,
         which sets translations that it lacks apart
wrong    of all matches, those to a film that the hidden id contradicts
asked    rows left for Review, and how many of them are offered the right film
"""

import argparse
import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.key import FilmKey
from engine.catalogue.matching.matcher import Matcher
from engine.catalogue.titles import literal
from engine.core.home import HOME_VARIABLE
from engine.transfer.importing.history import read_history
from engine.workspace import Workspace

LETTERBOXD = "letterboxd-ratings-large.csv"
# The IMDb files were dealt out in turn, in the order of their names, before any was measured.
SPLITS = {
    "To tune on": (
        *("imdb-ratings-2017.csv", "imdb-ratings-2024.csv", "imdb-ratings-resaved.csv"),
        "imdb-watchlist-2024.csv",
    ),
    "To tune on, with titles from another site than the catalogue's": (LETTERBOXD,),
    "To report": ("imdb-ratings-2018.csv", "imdb-ratings-italian.csv", "imdb-watchlist-2017.csv"),
    "To report, with titles from other sites": ("tmdb-ratings.csv", "trakt-ratings.json"),
}
RUNS = 3


class Case(NamedTuple):
    truth: FilmKey
    watched: date | None

    @property
    def hidden(self) -> FilmKey:
        return replace(self.truth, imdb_id=None, tmdb_id=None, number=None)

    def verdict(self, film: Film) -> str:
        """Where the catalogue lacks the kind of id that the file has, nothing can be said."""
        for true, ours in ((self.truth.imdb_id, film.imdb_id), (self.truth.tmdb_id, film.tmdb_id)):
            if true and ours:
                return "right" if true == ours else "wrong"
        return "unchecked"


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def cases_of(path: Path) -> list[Case]:
    rows = [row for row in read_history(path).rows if row.is_film is not False]
    cases = [Case(row.key, row.marks.first_watched) for row in rows if row.key]
    if path.name != LETTERBOXD:
        return cases
    answers = read(path.with_name("answer-key-for-large.csv"))
    ids = {a["Letterboxd URI"]: int(a["tmdb_id"]) for a in answers if a["tmdb_type"] == "movie"}
    return [Case(replace(key, tmdb_id=ids[key.link]), day) for key, day in cases if key.link in ids]


def plain_index(catalogue: Catalogue) -> dict[tuple[str, int], int]:
    titles, years = list(catalogue.titles), catalogue.years.tolist()
    return {
        (literal(title), years[position]): position
        for position in catalogue.fame.argsort().tolist()
        for title in (titles[position], *catalogue.other_titles_at(position))
    }


def measure(
    cases: list[Case], catalogue: Catalogue, matcher: Matcher, plain: dict[tuple[str, int], int]
) -> Counter[str]:
    by_imdb, by_tmdb = (
        dict(zip(ids.tolist(), range(len(ids)), strict=True))
        for ids in (catalogue.imdb_ids, catalogue.tmdb_ids)
    )
    keys, counts = [case.hidden for case in cases], Counter[str]()
    matches = matcher.match_all(keys, watched=[case.watched for case in cases])
    for case, key, match in zip(cases, keys, matches, strict=True):
        truth = case.truth
        at = by_imdb.get(truth.imdb_id) if truth.imdb_id else by_tmdb.get(truth.tmdb_id)
        if at is not None:
            film = catalogue.film_at(at)
            titles = set(map(literal, (film.title, *film.other_titles)))
            is_titled = not titles.isdisjoint(map(literal, key.titles))
            counts["known"] += 1
            counts["titled"] += is_titled
            counts["titled right"] += is_titled and match.movie_id == film.movie_id
        if match.movie_id is not None:
            counts[case.verdict(catalogue.film(match.movie_id))] += 1
        elif match.to_confirm:
            counts["asked"] += 1
            counts["offered"] += "right" in map(case.verdict, matcher.candidates(key, case.watched))
        found = (plain.get((literal(title), key.year or 0)) for title in key.titles)
        if (position := next((each for each in found if each is not None), None)) is not None:
            counts[f"plain {case.verdict(catalogue.film_at(position))}"] += 1
    return counts


def print_line(name: str, counts: Counter[str]) -> None:
    def rates(prefix: str) -> str:
        right, wrong = counts[f"{prefix}right"], counts[f"{prefix}wrong"]
        return f"{right / counts['known']:9.2%}{wrong / (right + wrong):7.2%}"

    titled = counts["titled right"] / counts["titled"]
    asked = f"{titled:8.2%}{counts['asked']:7}{counts['offered']:8}"
    print(f"  {name:30}{counts['known']:6,}{rates('')}{asked}{rates('plain ')}")


def write_longer(catalogue: Catalogue, history: Path, path: Path) -> None:
    """Ten times the rows, all different films, with a fifth outside the catalogue."""
    chance, rows = random.Random(0), read(history)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        for position in chance.sample(range(len(catalogue)), min(9 * len(rows), len(catalogue))):
            title, year = catalogue.titles[position], catalogue.years[position] or 2016
            title = title[::-1] if chance.random() < 0.2 else title
            own = {"Name": title, "Year": year, "Letterboxd URI": f"film/{position}"}
            writer.writerow(chance.choice(rows) | own)


def time_import(workspace: Workspace, path: Path, runs: int) -> None:
    """The whole command, each time in a copy of the home that has no library."""
    command = [sys.executable, "-P", "-m", "tui.cli", "import", str(path), "--json"]
    times = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as scratch:
            skipped = shutil.ignore_patterns(f"{workspace.home.library.stem}*", "backups", "models")
            shutil.copytree(workspace.home.library.parent, Path(scratch, "home"), ignore=skipped)
            environment = os.environ | {HOME_VARIABLE: str(Path(scratch, "home"))}
            started = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True, env=environment)
            times.append(time.perf_counter() - started)
    print(f"Importing {len(read(path)):,} rows: {min(times):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("exports", type=Path)
    parser.add_argument("--untimed", action="store_true", help="measure the rates alone")
    arguments, workspace = parser.parse_args(), Workspace()
    catalogue, matcher = workspace.dataset.catalogue, Matcher(workspace.dataset.search)
    plain = plain_index(catalogue)
    headings = " films  matched  wrong  titled  asked offered    plain  wrong"
    print(f"{len(catalogue):,} films".ljust(32) + headings)
    for split, names in SPLITS.items():
        print(split)
        total = Counter[str]()
        for name in names:
            counts = measure(cases_of(arguments.exports / name), catalogue, matcher, plain)
            print_line(name, counts)
            total += counts
        if len(names) > 1:
            print_line("together", total)
    if not arguments.untimed:
        time_import(workspace, arguments.exports / LETTERBOXD, RUNS)
        with tempfile.TemporaryDirectory() as scratch:
            write_longer(catalogue, arguments.exports / LETTERBOXD, Path(scratch, "longer.csv"))
            time_import(workspace, Path(scratch, "longer.csv"), 1)


if __name__ == "__main__":
    main()
