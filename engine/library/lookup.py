"""From a typed title to exactly one film. A guess is offered, and never acted on."""

import re
from collections.abc import Sequence
from enum import IntEnum

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.search.search import Search
from engine.catalogue.search.word_index import name_keys, search_words
from engine.catalogue.titles import ARTICLES, parse_title, split_year
from engine.core.errors import InputError
from engine.library.entry import Entry
from engine.sources.movielens.releases import FULL, FULL_LAST_YEAR

_CANDIDATES_SHOWN = 8
_CANDIDATES_WEIGHED = 100
_SUBTITLE = re.compile(r": | [-–] ")


class Fit(IntEnum):
    NONE = 0
    PART = 1
    """The title before or after a colon, with the year: star wars 1977."""
    LOOSE = 2
    """Another of the film's titles, or its own but for the article or the spacing."""
    EXACT = 3


def fit_of(text: str, title: str, year: int | None, others: Sequence[str] = ()) -> Fit:
    """How surely `text` names this film. 1917 and Blade Runner 2049 are titles, not years."""
    text = " ".join(text.split())
    fit = _title_fit(text, title, others)
    if (dated := split_year(text)) and dated.year == year:
        is_part = _keys([dated.text]) & _keys([title, *_SUBTITLE.split(title)])
        return max(fit, _title_fit(dated.text, title, others), Fit.PART if is_part else Fit.NONE)
    return fit


def _title_fit(text: str, title: str, others: Sequence[str]) -> Fit:
    listed = parse_title(text)  # as MovieLens writes it: Matrix, The
    spellings = [text] if listed.year else [text, listed.text]
    if search_words(title) in map(search_words, spellings):
        return Fit.EXACT
    # An article may be left out but not added, since The Suicide Squad is not Suicide Squad.
    names = [name for name in (title, *others) if _has_article(name) or not _has_article(text)]
    return Fit.LOOSE if _keys(spellings) & _keys(names) else Fit.NONE


def _has_article(name: str) -> bool:
    return not ARTICLES.isdisjoint(search_words(name)[:1])


def _keys(names: Sequence[str]) -> set[str]:
    return {key for name in names for key in name_keys(search_words(name))}


def resolve(search: Search, text: str) -> Film:
    """The one film that `text` names, or an error that lists the candidates."""
    hits = search.hits(text, _CANDIDATES_WEIGHED)
    fits = {hit.film: _film_fit(text, hit.film, search) for hit in hits}
    named = [film for film, fit in fits.items() if fit]
    if named:
        best = max(named, key=fits.__getitem__)
        # "matrix" must not go to an obscure Matrix while The Matrix is there.
        rivals = [
            film
            for film in named
            if fits[film] == fits[best] or film.rating_count > best.rating_count
        ]
        if rivals == [best] and (fits[best] == Fit.EXACT or best == hits[0].film):
            return best
    if not hits:
        raise InputError(describe_miss(search.catalogue, text))
    candidates = named if len(named) > 1 else list(fits)
    lines = "\n".join(
        _line(film.movie_id, f"{film.label}, rated by {film.rating_count:,}")
        for film in candidates[:_CANDIDATES_SHOWN]
    )
    advice = "" if named else f"\n{describe_coverage(search.catalogue)}".rstrip()
    raise InputError(
        f"{text!r} is not the title of exactly one film. "
        f"Give the full title and year, or use --id:\n{lines}{advice}"
    )


def resolve_among(entries: Sequence[Entry], search: Search, text: str) -> Entry | None:
    """The one of a person's entries that `text` names, in the catalogue or not."""
    fits = {entry: _entry_fit(text, entry, search) for entry in _plausible(entries, search, text)}
    best = max(fits.values(), default=Fit.NONE)
    named = [entry for entry, fit in fits.items() if fit and fit == best]
    if len(named) > 1:
        lines = "\n".join(_line(entry.movie_id, entry.label) for entry in named)
        raise InputError(
            f"{text!r} fits several of your films. Add the year, or use --id:\n{lines}"
        )
    return named[0] if named else None


def _plausible(entries: Sequence[Entry], search: Search, text: str) -> list[Entry]:
    found = {film.movie_id for film in search.find(text, _CANDIDATES_WEIGHED)}
    return [entry for entry in entries if entry.movie_id is None or entry.movie_id in found]


def _entry_fit(text: str, entry: Entry, search: Search) -> Fit:
    if entry.movie_id is None:
        return fit_of(text, entry.key.title, entry.key.year)
    return _film_fit(text, search.catalogue.film(entry.movie_id), search)


def _film_fit(text: str, film: Film, search: Search) -> Fit:
    return fit_of(text, film.title, film.year, search.other_names(film))


def _line(movie_id: int | None, label: str) -> str:
    return f"  {f'--id {movie_id}' if movie_id is not None else '':<12} {label}"


def describe_miss(catalogue: Catalogue, query: str) -> str:
    return f"No film matches {query!r}. Check the spelling. {describe_coverage(catalogue)}".strip()


def describe_coverage(catalogue: Catalogue) -> str:
    """Why a real film may be missing, and what to do about it."""
    last_year = catalogue.last_year
    ending = f"This catalogue ends in {last_year}." if last_year else ""
    if last_year and last_year >= FULL_LAST_YEAR:
        return ending
    offer = f"`movierec data add {FULL}` gets the full one, to {FULL_LAST_YEAR}."
    return f"{ending} {offer}" if ending else ""
