"""The few words of a status or a type that have one meaning. Any other is asked about."""

import re

from engine.catalogue.titles import words_of
from engine.transfer.importing.formats import SEEN, WATCHLIST
from engine.transfer.importing.questions import word_of

_YES, _NO = "y|yes|x|true|1|[✓✔✅☑👍]", "n|no|false|0|[✗✘❌☐⬜]"
_STATUSES = {
    SEEN: rf"{_YES}|(re)?watched|seen(it)?|done|finished|completed?|\d+x?|x\d",
    WATCHLIST: (
        rf"{_NO}|(not|un|havent|never)(yet)?(watched|seen|started)|notyet|(on)?(watch|wish)list"
        "|(want|plan)?to(watch|see|bewatched)|todo|planned|planning|pending|backlog|(watch)?later"
    ),
}
_ASIDE = re.compile(r"(?<=\w)\s*\(.*\)$")
_FILM = re.compile("(feature|short|tv|documentary)?(film|movie)s?|feature")
_OTHER = re.compile(
    "tv|(tv)?(mini|limited)?(series?|shows?|episodes?|seasons?)|(video|board)?games?|podcasts?"
    "|(audio)?books?|(novel|manga|comic|album)s?"
)
# IMDb names its types in the person's language: English, French, German, Hindi, Italian,
# Portuguese and Spanish. What is none of these is a film, a short, a video or a special.
_PART_OF_OTHER = re.compile(
    r"episod|folge|serie|seriado|siri[zj]|season|^person$|podcast|podkast"
    r"|game|gem$|gioco|jeu|juego|jogo|spiel$|musi[ck]video|videomusical|myujik|clip"
)


def status_of(cell: str) -> str | None:
    word = word_of(_ASIDE.sub("", cell))
    kinds = [kind for kind, pattern in _STATUSES.items() if re.fullmatch(pattern, word)]
    return kinds[-1] if kinds else None  # 0 is a count, but of none


def is_film(type: str) -> bool:
    """By a site's word for it."""
    word = "".join(words_of(type))
    return not (_OTHER.fullmatch(word) or _PART_OF_OTHER.search(word))


def is_surely_film(type: str) -> bool | None:
    """By a person's word for it. None for such as Anime and Marvel series."""
    word = word_of(type)
    if _OTHER.fullmatch(word):
        return False
    return True if is_film(type) and word != "anime" else None


def says_film(cell: str) -> bool:
    return bool(_FILM.fullmatch(word_of(cell)))


def is_type(cell: str) -> bool:
    return says_film(cell) or bool(_OTHER.fullmatch(word_of(cell)))
