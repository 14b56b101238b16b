"""Where a film is on the web."""

from urllib.parse import quote

from engine.catalogue.film import Film
from engine.catalogue.key import FilmKey


def links(film: Film | FilmKey) -> dict[str, str]:
    """By site. Where the data set has no id for a site, the address is a search for the title."""
    title = quote(film.title, safe="")
    imdb = f"https://www.imdb.com/find/?s=tt&q={title}"
    tmdb = f"https://www.themoviedb.org/search/movie?query={title}"
    letterboxd = f"https://letterboxd.com/search/films/{title}/"
    if film.tmdb_id:
        tmdb = f"https://www.themoviedb.org/movie/{film.tmdb_id}"
        letterboxd = f"https://letterboxd.com/tmdb/{film.tmdb_id}/"
    if film.imdb_id:
        imdb = f"https://www.imdb.com/title/tt{film.imdb_id:07}/"
        letterboxd = f"https://letterboxd.com/imdb/tt{film.imdb_id:07}/"
    return {"IMDb": imdb, "TMDB": tmdb, "Letterboxd": letterboxd}
