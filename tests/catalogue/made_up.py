"""Small catalogues, written out in a few lines."""

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import UNRATED, Film
from engine.catalogue.search.search import Search, build_index
from engine.catalogue.titles import parse_title


def film(movie_id, raw, ratings=0, **facts):
    """`raw` is a title as MovieLens writes it."""
    title = parse_title(raw)
    ids = facts.pop("imdb_id", 100 + movie_id), facts.pop("tmdb_id", 200 + movie_id)
    named = movie_id, title.text, title.year, (), title.others, *ids
    return Film(*named, ratings, 3.0, UNRATED.histogram, (), **facts)


def search_over(films, non_films=()):
    """`films` is a list of them, or their numbers of ratings by title."""
    if isinstance(films, dict):
        films = [film(movie_id, *each) for movie_id, each in enumerate(films.items(), 1)]
    catalogue = Catalogue.from_films(films, non_films)
    return Search(catalogue, build_index(catalogue))
