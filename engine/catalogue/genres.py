"""One spelling for each genre, whatever the release."""

_RESPELLED = {"Children's": "Children"}
_NOT_GENRES = {"", "(no genres listed)", "unknown", "IMAX"}


def parse_genres(raw: str) -> tuple[str, ...]:
    names = (" ".join(name.split()) for name in raw.split("|"))
    return tuple(_RESPELLED.get(name, name) for name in names if name not in _NOT_GENRES)
