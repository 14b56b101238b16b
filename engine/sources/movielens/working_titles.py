"""Well-known films that MovieLens listed before they came out, and never renamed."""

from engine.catalogue.titles import Title

# By IMDb id. The old title stays as another name of the film.
_RELEASED_AS = {
    1464335: "Uncharted",
    1950186: "Ford v Ferrari",
    2250912: "Spider-Man: Homecoming",
    2660888: "Star Trek Beyond",
    3896198: "Guardians of the Galaxy Vol. 2",
    4123430: "Fantastic Beasts: The Crimes of Grindelwald",
    4154756: "Avengers: Infinity War",
    4154796: "Avengers: Endgame",
    4425200: "John Wick: Chapter 2",
    6791350: "Guardians of the Galaxy Vol. 3",
    7979580: "The Mitchells vs. the Machines",
    16419074: "Air",
}


def as_released(title: Title, imdb_id: int | None) -> Title:
    released = _RELEASED_AS.get(imdb_id or 0, title.text)
    if released == title.text:
        return title
    return Title(released, title.year, (title.text, *title.others))
