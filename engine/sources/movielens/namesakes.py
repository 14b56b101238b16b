"""Telling which rows of a typed table mean one film, when it has no ids."""

from collections import defaultdict
from collections.abc import Sequence

from engine.catalogue.titles import LONGEST_TITLE, parse_title, without_article, words_of
from engine.sources.movielens.source import ListedFilm


def one_name_each(films: Sequence[ListedFilm]) -> list[str]:
    """Spelling does not matter. A title without a year is the film of that title with one."""
    spelled, years_of = [], defaultdict(set)
    for film in films:
        title = parse_title(film.title[:LONGEST_TITLE])
        words, year = tuple(words_of(title.text)) or (title.text,), title.year or film.year
        spelled.append((words, year))
        if year:
            years_of[words].add(year)
    names = []
    for words, year in spelled:
        # Heat 1995 is Heat where that has this year. Blade Runner 2049 is not Blade Runner.
        if words[-1] in map(str, years_of.get(words[:-1], ())):
            words, year = words[:-1], int(words[-1])
        if year is None and len(years_of[words]) == 1:
            (year,) = years_of[words]
        # Only a year shows that Matrix is The Matrix. Suicide Squad is not The Suicide Squad.
        names.append(f"{''.join(without_article([*words]) if year else words)} ({year})")
    return names


def filled_in(first: ListedFilm, later: ListedFilm) -> ListedFilm:
    """People often give a film's year and genres on only one of its rows."""
    year = first.year or later.year or parse_title(later.title[:LONGEST_TITLE]).year
    return ListedFilm(first.title, first.genres or later.genres, year)
