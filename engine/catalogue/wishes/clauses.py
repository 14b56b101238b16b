"""The second pass over a wish: what "not", "or" and the comparatives make of its pieces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.filters import Filter, ForChild, Genres, Limit, Mood, Released
from engine.catalogue.wishes.limits import AllOf, AnyOf, Credit, Kind, Length, Origin
from engine.catalogue.wishes.moods import Acclaim, Either, Like
from engine.catalogue.wishes.scanner import Piece
from engine.catalogue.wishes.vocabulary import Default, Link, Relative

_JOINS = {Link.AND, Link.OR, Link.COMMA}


@dataclass(frozen=True)
class Clause:
    filter: Filter | None
    """None for words that are not understood."""
    start: int
    end: int
    lead: str = ""
    links: frozenset[Link] = frozenset()
    """Those between it and the clause before."""
    is_negated: bool = False


def clauses_of(text: str, pieces: Sequence[Piece], catalogue: Catalogue) -> list[Clause]:
    clauses = _negated(list(_linked(_settled(pieces, catalogue))))
    return _grouped(text, _unknown_joined(clauses))


def _settled(pieces: Sequence[Piece], catalogue: Catalogue) -> Iterator[Piece]:
    """With a filter for each word whose meaning depends on the rest of the wish."""
    meanings = [piece.meaning for piece in pieces]
    liked = [film for each in meanings if isinstance(each, Like) for film in each.movie_ids]
    positions = catalogue.positions(liked)
    years, minutes = (
        [value for value in column[positions].tolist() if value]
        for column in (catalogue.years, catalogue.minutes)
    )
    compared: dict[str, Filter] = {}
    if years:
        compared |= {
            "newer": Released(max(years) + 1, None),
            "older": Released(None, min(years) - 1),
        }
    if minutes:
        compared |= {
            "shorter": Length(None, min(minutes) - 1),
            "longer": Length(max(minutes) + 1, None),
        }
    spelled_out = {*map(type, meanings)}
    defaults = {type(each.alone) for each in meanings if isinstance(each, Default)}
    if Released in spelled_out | defaults:
        compared["classic"] = Acclaim()
    for before, piece in zip([None, *meanings], pieces, strict=False):
        meaning = piece.meaning
        if isinstance(meaning, Relative):
            meaning = compared.get(meaning.word, meaning.alone)
        elif isinstance(meaning, Default):
            gives_way = type(meaning.alone) in spelled_out and not {before, *meanings} & {Link.OR}
            meaning = Link.FILLER if gives_way and before is not Link.NOT else meaning.alone
        yield replace(piece, meaning=meaning)


def _linked(pieces: Iterator[Piece]) -> Iterator[Clause]:
    """A clause starts at its "not", and a "not" with nothing after it is not understood."""
    links: set[Link] = set()
    opening: Piece | None = None
    for piece in pieces:
        meaning = piece.meaning
        if isinstance(meaning, Link):
            if opening and meaning in (Link.STOP, Link.COMMA):
                yield Clause(None, opening.start, opening.end)
                links, opening = set(), None
            if meaning in (Link.NOT, Link.SETTING):
                opening = opening or piece
            links.add(meaning)
            continue
        assert meaning is None or isinstance(meaning, Filter)
        # Where a film is set is not where or when it was made.
        if Link.SETTING in links and isinstance(meaning, Origin | Released):
            meaning = None
        start, lead = (opening.start, "") if opening else (piece.start, piece.lead)
        yield Clause(meaning, start, piece.end, lead, frozenset(links), Link.NOT in links)
        links, opening = set(), None
    if opening:
        yield Clause(None, opening.start, opening.end)


def _negated(clauses: list[Clause]) -> list[Clause]:
    """ "No horror, war or westerns" leaves out all three, and "no horror, comedy" only one."""
    for at, clause in enumerate(clauses):
        before = clauses[at - 1]
        if at and before.is_negated and not clause.is_negated and Link.STOP not in clause.links:
            is_alike = _family(before.filter) == _family(clause.filter)
            is_listed = Link.AND in clause.links or _ends_in_or(clauses[at:])
            if Link.OR in clause.links or (is_alike and is_listed):
                clauses[at] = replace(clause, is_negated=True, lead=f"no {clause.lead}")
    return [
        replace(clause, filter=clause.filter.opposite())
        if clause.filter and clause.is_negated
        else clause
        for clause in clauses
    ]


def _family(asked: Filter | None) -> type:
    return Genres if isinstance(asked, Kind | AllOf) else type(asked)


def _ends_in_or(clauses: Sequence[Clause]) -> bool:
    """Whether these are the rest of a list such as "horror, war or crime"."""
    for clause in clauses:
        if _family(clause.filter) != _family(clauses[0].filter) or not clause.links & _JOINS:
            return False
        if Link.OR in clause.links:
            return True
    return False


def _unknown_joined(clauses: list[Clause]) -> list[Clause]:
    joined: list[Clause] = []
    for clause in clauses:
        follows = joined and not joined[-1].filter and clause.links <= {Link.FILLER}
        if follows and not clause.filter:
            joined[-1] = replace(joined[-1], end=clause.end)
        else:
            joined.append(clause)
    return joined


def _grouped(text: str, clauses: list[Clause]) -> list[Clause]:
    """Each run of alternatives as one clause."""
    groups: list[list[Clause]] = []
    for at, clause in enumerate(clauses):
        if at and _is_alternative(text, clauses[at - 1], clauses[at:]):
            groups[-1].append(clause)
        else:
            groups.append([clause])
    return _with_sides([_any_of(group) if len(group) > 1 else group[0] for group in groups])


def _can_be_chosen(clause: Clause) -> bool:
    """A child's limit is never one choice among others."""
    is_choice = isinstance(clause.filter, Limit | Mood) and not isinstance(clause.filter, ForChild)
    return is_choice and not clause.is_negated


def _is_alternative(text: str, before: Clause, rest: Sequence[Clause]) -> bool:
    first, second, links = before.filter, rest[0].filter, rest[0].links
    if not (_can_be_chosen(before) and _can_be_chosen(rest[0])) or Link.STOP in links:
        return False
    if _family(first) != _family(second):
        return False
    if _ends_in_or(rest):
        return True
    # No film is both, so "70s and 80s" and "French and Italian" offer a choice as well.
    if isinstance(first, Released) and isinstance(second, Released):
        return None not in (first.least, first.most, second.least, second.most)
    if isinstance(first, Origin) and isinstance(second, Origin):
        return bool(links & _JOINS and first.countries and second.countries)
    if isinstance(first, Credit) and isinstance(second, Credit):
        return bool(links & _JOINS) and first.role == second.role == "directors"
    are_plural = all(text[each.end - 1] in "sS" for each in (before, rest[0]))
    return _family(first) is Genres and Link.AND in links and are_plural


def _any_of(clauses: Sequence[Clause], *sides: Filter) -> Clause:
    choices = sides or tuple(clause.filter for clause in clauses if clause.filter)
    limits = tuple(each for each in choices if isinstance(each, Limit))
    either = Either(tuple(each for each in choices if isinstance(each, Limit | Mood)))
    chosen = AnyOf(limits) if len(limits) == len(choices) else either
    return replace(clauses[0], filter=chosen, end=clauses[-1].end)


def _with_sides(clauses: list[Clause]) -> list[Clause]:
    """An "or" between unlike things parts whole phrases: Korean thriller or Japanese horror."""
    for at in range(1, len(clauses)):
        if Link.OR in clauses[at].links and all(map(_can_be_chosen, clauses[at - 1 : at + 1])):
            start, end = at - 1, at + 1
            while start and _adjoin(clauses[start - 1], clauses[start]):
                start -= 1
            while end < len(clauses) and _adjoin(clauses[end - 1], clauses[end]):
                end += 1
            if at - start != end - at:  # what only one side has is meant for both
                start, end = at - 1, at + 1
            sides = map(_all_of, (clauses[start:at], clauses[at:end]))
            choice = _any_of(clauses[start:end], *sides)
            return _with_sides([*clauses[:start], choice, *clauses[end:]])
    return clauses


def _adjoin(first: Clause, second: Clause) -> bool:
    are_limits = all(isinstance(each.filter, Limit) for each in (first, second))
    return are_limits and not second.links and all(map(_can_be_chosen, (first, second)))


def _all_of(clauses: Sequence[Clause]) -> Filter:
    limits = tuple(clause.filter for clause in clauses if isinstance(clause.filter, Limit))
    assert clauses[0].filter
    return AllOf(limits) if len(limits) > 1 else clauses[0].filter
