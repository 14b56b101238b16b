"""The app's pages. `movie_night` is `MovieNightScreen` in `tui/screens/movie_night.py`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tab:
    key: str
    label: str
    explanation: str


TABS = {
    "for_you": Tab("f", "For you", "For you: what to watch next"),
    "compare": Tab("c", "Compare", "Compare the models' lists"),
    "library": Tab("l", "Library", "Library: rated, seen, watchlist and hidden"),
    "diary": Tab("D", "⇧Diary", "Diary: every viewing, and your year in review"),
    "taste": Tab("t", "Taste", "Taste: your ratings against the crowd's"),
    "movie_night": Tab("v", "Movie night", "Movie night: one list for several people"),
    "onboarding": Tab("r", "Rate", "Rate: taste groups and quick questions"),
    "models": Tab("m", "Models", "Models: how well each one scores"),
    "data": Tab("d", "Data", "Data: the age of the films, and the data sets"),
}
PAGES = (*TABS, "search", "similar", "filmography", "year_in_review")
