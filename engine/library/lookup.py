"""From a typed title to exactly one film. A guess is offered, and never acted on."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from enum import IntEnum
from math import log
from typing import NamedTuple

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film, label
from engine.catalogue.key import FilmKey
from engine.catalogue.titles import (
    LONGEST_TITLE,
    literal,
    name_keys,
    parse_title,
    pieces_of,
    split_year,
    title_words,
    without_article,
)
from engine.core.errors import InputError
from engine.core.text import printable
from engine.library.entry import Entry
from engine.library.search import LibrarySearch

_CANDIDATES_SHOWN, _CANDIDATES_WEIGHED = 8, 100
_OVERSHADOWS, _OUTSHINES = log(20), log(2)
"""How much more fame puts a namesake out of the question, and puts a lesser fit back in it."""
_YEARS_AHEAD = 10
_SERIES = "{} is a series, and movierec keeps films."


class UnknownTitleError(InputError):
    """A title that the catalogue may well lack. `new_key` keeps such a film anyway."""


class TitleFit(IntEnum):
    NONE = 0
    LOOSE = 1
    """But for its article, its subtitle or how a number is written."""
    EXACT = 2


class _Claim(NamedTuple):
    fit: TitleFit
    is_own: bool
    fame: float
    has_year: bool
    """The text gave its year."""
    label: str
    film: Film | Entry | None
    """None for a series."""


def resolve(search: LibrarySearch, text: str, new: bool = False) -> Film | Entry | FilmKey:
    """The one film that `text` names, or an error that lists the candidates.

    Short of an exact title with its year, it must be a well-known film or the person's own, since
    the film that they mean may be missing. With `new`, a missing film is given a key.
    """
    claims = _claims(search, text)
    named = [claim for claim in claims if claim.fit]
    if new:
        named = [
            each for each in named if each.fit == TitleFit.EXACT and (each.has_year or each.is_own)
        ]
        if not any(claim.film for claim in named):
            return new_key(text)
    familiar = search.catalogue_search.works.familiar_fame
    best = max(named, key=lambda claim: claim[:3], default=None)
    if best and not any(_rivals(each, best, familiar) for each in named if each is not best):
        if best.film is None:
            raise InputError(_SERIES.format(best.label) + _list(claims))
        is_exact, is_known = best.fit == TitleFit.EXACT, best.is_own or best.fame >= familiar
        if is_exact + best.has_year + is_known >= 2:
            return best.film
    elif len(named) > 1 and best and (best.has_year or best.is_own or best.fame >= familiar):
        raise InputError(f"{text!r} fits several films. Add the year, or use --id:{_list(named)}")
    catalogue = search.catalogue_search.catalogue
    if not claims:
        raise UnknownTitleError(describe_miss(catalogue, text))
    raise UnknownTitleError(
        f"{text!r} is not the exact title of a well-known film. Give the full title and year, "
        f"or use --id:{_list(claims)}\n{describe_coverage(catalogue)}".rstrip()
    )


def resolve_among(entries: Sequence[Entry], search: LibrarySearch, text: str) -> Entry | None:
    """The one of a person's entries that `text` names, in the catalogue or not."""
    by_film = {entry if entry.movie_id is None else entry.movie_id: entry for entry in entries}
    named = {
        by_film[film]: claim
        for claim in _claims(search, text)
        if (film := claim.film.movie_id if isinstance(claim.film, Film) else claim.film) in by_film
    }
    best = max((claim.fit for claim in named.values()), default=TitleFit.NONE)
    named = {entry: claim for entry, claim in named.items() if claim.fit == best}
    if not named:
        return None
    (entry, claim), *others = named.items()
    if others or not best or (best == TitleFit.LOOSE and not claim.has_year):
        raise InputError(
            f"{text!r} is not the title of exactly one of these. Give the full title and year, "
            f"or use --id:{_list(list(named.values()))}"
        )
    return entry


def is_dated(text: str) -> bool:
    """Whether it ends in a year that a film could be of. Blade Runner 2049 does not."""
    dated = split_year(" ".join(text.split()))
    return bool(dated and dated.year and dated.year <= date.today().year + _YEARS_AHEAD)


def new_key(text: str) -> FilmKey:
    """For a film that the catalogue lacks. Its year is what finds it after an update."""
    dated = split_year(" ".join(text.split()))
    if not (dated and is_dated(text)):
        raise InputError("A new film needs its year. End the title with it, as in Anora 2024.")
    if len(dated.text) > LONGEST_TITLE:
        raise InputError(f"A title has at most {LONGEST_TITLE} characters. Shorten it.")
    return FilmKey(printable(dated.text), dated.year)


def missing_key(search: LibrarySearch, text: str) -> FilmKey | None:
    """The key that a title and year would be kept under, unless that film is there already."""
    with suppress(InputError):
        if isinstance(film := resolve(search, text, new=True), FilmKey):
            return film
    return None


def _claims(search: LibrarySearch, text: str) -> list[_Claim]:
    """What search finds, in its order, and then any series of that name."""
    text, works = " ".join(text.split()), search.catalogue_search.works
    claims = []
    for hit in search.film_hits(text, _CANDIDATES_WEIGHED):
        if isinstance(film := hit.found, Film):
            year, is_own = film.year, search.has(film.movie_id)
            fame = works.fame.item(works.catalogue.position(film.movie_id))
        else:
            year, is_own, fame = film.key.year, True, float("inf")
        fit, has_year = _fit(text, search.titles_of(film), year)
        claims.append(_Claim(fit, is_own, fame, has_year, film.label, film))
    return [*claims, *_series(search, text)]


def _series(search: LibrarySearch, text: str) -> Iterator[_Claim]:
    works, dated = search.catalogue_search.works, split_year(text)
    for work in search.catalogue_search.titles.called(text, dated.text if dated else text):
        if works.movie_id(work) is None and not works.is_episode[work]:
            titles, year = works.titles_of(work), works.years.item(work)
            fit, has_year = _fit(text, titles, year)
            # Whoever names a Fargo to a program for films means the film.
            fame = works.fame.item(work) - _OVERSHADOWS
            if fit == TitleFit.EXACT:
                yield _Claim(fit, False, fame, has_year, label(titles[0], year), None)


def _fit(text: str, titles: Sequence[str], year: int | None) -> tuple[TitleFit, bool]:
    """And whether the text ends in the film's year. 1917 and Blade Runner 2049 are titles."""
    whole, dated = _title_fit(text, titles), split_year(text)
    if dated and dated.year == year and (fit := _title_fit(dated.text, titles)) >= whole:
        return fit, bool(fit)
    return whole, False


def _title_fit(text: str, titles: Sequence[str]) -> TitleFit:
    listed = parse_title(text)  # as MovieLens writes it: Matrix, The
    typed = text if listed.year else listed.text
    if not {literal(text), literal(typed)}.isdisjoint(map(literal, titles)):
        return TitleFit.EXACT
    words = title_words(typed)
    for known in map(title_words, (*titles, *pieces_of(titles[0]))):
        # An article may be left out but not added, since The Suicide Squad is not Suicide Squad.
        is_added = words != without_article(words) and known == without_article(known)
        if name_keys(words) & name_keys(known) and not is_added:
            return TitleFit.LOOSE
    return TitleFit.NONE


def _rivals(claim: _Claim, best: _Claim, familiar: float) -> bool:
    if claim.is_own and claim.fit == best.fit:
        return True
    if best.is_own:
        return claim.fame >= max(best.fame, familiar) and claim.fit == best.fit
    return claim.fame > best.fame + (-_OVERSHADOWS if claim.fit == best.fit else _OUTSHINES)


def _list(claims: Sequence[_Claim]) -> str:
    films = [claim.film for claim in claims if claim.film][:_CANDIDATES_SHOWN]
    return "".join(f"\n  {_describe(film)}" for film in films)


def _describe(film: Film | Entry) -> str:
    if isinstance(film, Entry):
        return f"{'':<15}{film.label}, in your library"
    audience = f"{film.votes:,} votes" if film.votes else f"rated by {film.rating_count:,}"
    maker = f" by {film.directors[0]}" if film.directors else ""
    return f"{f'--id {film.movie_id}':<15}{film.label}{maker}, {audience}"


def describe_miss(catalogue: Catalogue, query: str) -> str:
    return f"No film matches {query!r}. Check the spelling. {describe_coverage(catalogue)}".strip()


def describe_series(search: LibrarySearch, text: str) -> str:
    """A sentence, if the text is far more likely to name a series than any film."""
    best = max(_series(search, text), key=lambda claim: claim.fame, default=None)
    if best is None:
        return ""
    films = (claim for claim in _claims(search, text) if claim.film and claim.fit)
    return _SERIES.format(best.label) if all(each.fame < best.fame for each in films) else ""


def describe_ending(catalogue: Catalogue) -> str:
    return f"This catalogue ends in {catalogue.last_year}." if catalogue.last_year else ""


def describe_coverage(catalogue: Catalogue) -> str:
    """Why a real film may be missing, and what to do about it."""
    offer = "" if catalogue.has_facts else "`movierec update` gets every film up to today."
    return f"{describe_ending(catalogue)} {offer}".strip()
