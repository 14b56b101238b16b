"""The films of a director, a writer or an actor, with what the person made of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from engine.catalogue.film import Film
from engine.catalogue.filters import Filters
from engine.catalogue.search.people import ROLES
from engine.library.profile import Profile

_NEWEST, _BEST, _BEST_KNOWN = ORDERS = ("newest", "best for you", "best known")


@dataclass(frozen=True)
class Filmography:
    name: str
    films: list[Film]
    """The newest first. A child is shown only those that suit them."""
    watched: int
    mean_stars: float | None
    """Of the person's own ratings."""

    @classmethod
    def of(cls, name: str, profile: Profile) -> "Filmography":
        catalogue = profile.dataset.catalogue
        allowed = Filters().for_people(profile.person()).passing(catalogue)
        positions = profile.dataset.search.people.best_known_films(name)
        films = [catalogue.film_at(position) for position in positions if allowed[position]]
        films.sort(key=lambda film: -(film.year or 0))
        marks = [profile.marks(film) for film in films]
        stars = [each.stars for each in marks if each.stars]
        return cls(
            name, films, sum(each.watched for each in marks), fmean(stars) if stars else None
        )

    def in_order(self, order: str, stars: Mapping[int, float]) -> list[Film]:
        """`stars` are the person's, given or predicted, by movie id."""
        if order == _BEST:
            return sorted(self.films, key=lambda film: -stars.get(film.movie_id, 0))
        if order == _BEST_KNOWN:
            return sorted(self.films, key=lambda film: (-film.votes, -film.rating_count))
        return self.films

    def roles_in(self, film: Film) -> tuple[str, ...]:
        return tuple(role for facet, role in ROLES.items() if self.name in getattr(film, facet))
