"""A film's identity across data sets."""

from dataclasses import dataclass, replace

from engine.catalogue.film import Film, label


@dataclass(frozen=True, slots=True)
class FilmKey:
    """Names a film by what outlives a release. Releases number their films differently."""

    title: str
    year: int | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None
    number: int | None = None
    """Its id in the release that it came from. It counts only where the title bears it out."""
    other_titles: tuple[str, ...] = ()
    link: str = ""
    """Its page on Letterboxd, which gives no ids."""
    ambiguous: bool = False
    """Its title and year may well lead to another film, so they are never enough."""

    @classmethod
    def of(cls, film: Film) -> "FilmKey":
        ids = film.imdb_id, film.tmdb_id, film.movie_id
        return cls(film.title, film.year, *ids, film.other_titles)

    @property
    def label(self) -> str:
        return label(self.title, self.year)

    @property
    def titles(self) -> tuple[str, ...]:
        return (self.title, *self.other_titles)

    @property
    def has_id(self) -> bool:
        return bool(self.imdb_id or self.tmdb_id)

    def contradicts(self, other: "FilmKey") -> bool:
        """Whether the two are known to be different films, however alike their titles."""
        if self.imdb_id and other.imdb_id:
            return self.imdb_id != other.imdb_id
        if self.tmdb_id and other.tmdb_id:
            return self.tmdb_id != other.tmdb_id
        ambiguous = self.ambiguous or other.ambiguous
        if self.link and other.link:
            return ambiguous and self.link != other.link
        # Namesakes in a release without ids have only their numbers to tell them apart.
        namesakes = self.label == other.label and not (self.has_id or other.has_id)
        return namesakes and len({self.number, other.number} - {None}) > 1

    def learning(self, other: "FilmKey") -> "FilmKey":
        """This key with its gaps filled from another key of the same film."""
        titles = dict.fromkeys((*self.titles, *other.titles))
        return replace(
            self,
            year=self.year or other.year,
            imdb_id=self.imdb_id or other.imdb_id,
            tmdb_id=self.tmdb_id or other.tmdb_id,
            number=self.number or other.number,
            other_titles=tuple(titles)[1:],
            link=self.link or other.link,
            ambiguous=self.ambiguous or other.ambiguous,
        )
