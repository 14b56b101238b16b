"""What the app remembers from one run to the next."""

from engine.core.home import Home

BY_STARS = "sort_by_stars"
"""The preference for a list in the order of its predicted stars."""
WIKIPEDIA_CONSENT = "leads"
"""The preference that allows fetching what films are about."""
# A file of its own, because the first paint needs it and must not wait for the library.
_THEME_FILE = "theme"


def read_theme() -> str | None:
    try:
        return (Home.locate().root / _THEME_FILE).read_text("utf-8", errors="replace")
    except OSError:
        return None


def write_theme(name: str) -> None:
    from engine.core.storage import write_text  # brings in numpy

    write_text(Home.locate().root / _THEME_FILE, name)
