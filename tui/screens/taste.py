"""A person's ratings against the crowd's."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from engine.catalogue.film import Film
from engine.core.stars import HIGHEST, LOWEST
from engine.library.taste import Contrast, Taste, describe_taste
from tui import wording
from tui.screens.film_page import FilmPage
from tui.widgets import films
from tui.widgets.columns import Cell, Column
from tui.widgets.details import Details
from tui.widgets.films import FilmList
from tui.widgets.table import Table
from tui.wording import ACCENT, QUIET, STARS, lines, text

_NOTHING_YET = "Rate a few films to see this.\nPress / to find them."
_BAR_HEIGHT = 3


class ContrastPlot(Table[Contrast]):
    HELP = "● is your mean rating and ○ the crowd's, over the same films. Further right is higher."

    def __init__(self, heading: str, id: str) -> None:
        self._plot = Column("○ crowd ● you", self._draw, share=1)
        columns = [
            Column[Contrast]("", lambda row: row.label, 11 if id == "genres" else 5),
            Column[Contrast]("Films", lambda row: f"{row.films}", 5, right=True, tone="quiet"),
            self._plot,
            Column[Contrast]("You", lambda row: f"{row.mine:.1f}", 3, tone="stars", needs=48),
            Column[Contrast]("Gap", lambda row: _gap(row.gap), 4, right=True),
        ]
        super().__init__(columns, lambda row: row.label, title=heading, id=id)

    def _draw(self, row: Contrast) -> Cell:
        """On a scale that spans all the rows, since means differ by tenths of a star."""
        width = dict(self.widths())[self._plot]
        means = [mean for other in self.rows for mean in (other.mine, other.crowd)]
        low, high = max(min(means) - 0.1, LOWEST), min(max(means) + 0.1, HIGHEST)
        mine, crowd = (round((m - low) / (high - low) * (width - 1)) for m in (row.mine, row.crowd))
        between = range(min(mine, crowd), max(mine, crowd))
        signs = {crowd: ("○", "accent"), mine: ("●", "stars")}
        return [signs.get(x, ("─" if x in between else " ", "quiet")) for x in range(width)]


class Disagreements(FilmList[Film]):
    HELP = "The films where your rating is furthest from the crowd's mean."


class TasteScreen(FilmPage):
    AUTO_FOCUS = "Disagreements"

    def compose_body(self) -> ComposeResult:
        gap = Column("Gap", self._gap_to_crowd, 4, right=True)
        columns = [films.title(), films.year(), films.mine(self.session), films.crowd(), gap]
        with Vertical(classes="main"):
            yield Static(id="summary")
            yield Static(id="histograms")
            with Horizontal(id="plots"):
                yield ContrastPlot("By genre", "genres")
                yield ContrastPlot("By decade", "decades")
            yield Disagreements([*columns, films.genres(needs=70)], title="Where you disagree most")
        yield Details()

    def reload(self) -> None:
        taste = describe_taste(self.session.dataset.catalogue, self.session.person.ratings)
        self.query_one("#genres", ContrastPlot).show(taste.by_genre if taste else (), _NOTHING_YET)
        self.query_one("#decades", ContrastPlot).show(
            taste.by_decade if taste else (), _NOTHING_YET
        )
        self.query_one(Disagreements).show(taste.disagreements if taste else (), _NOTHING_YET)
        self.query_one("#summary", Static).update(_summary(taste.overall) if taste else "")
        self.query_one("#histograms", Static).update(_histograms(taste) if taste else "")
        super().reload()

    def _gap_to_crowd(self, film: Film) -> Cell:
        mine = self.session.person.ratings.get(film.movie_id)
        return _gap(mine - film.mean_stars) if mine and film.mean_stars else ""


def _gap(stars: float) -> Cell:
    return [(f"{stars:+z.1f}", "up" if stars > 0.05 else "down" if stars < -0.05 else "quiet")]


def _summary(overall: Contrast) -> Content:
    return text(
        " You give ",
        (f"{overall.mine:.2f}★", f"bold {STARS}"),
        " on average. The crowd gives the same ",
        wording.count(overall.films, "film"),
        (f" {overall.crowd:.2f}★", f"bold {ACCENT}"),
        ".",
    )


def _histograms(taste: Taste) -> Content:
    mine = wording.histogram(taste.my_histogram, _BAR_HEIGHT, STARS)
    crowd = wording.histogram(taste.crowd_histogram, _BAR_HEIGHT, ACCENT)
    labels = [("", "")] * _BAR_HEIGHT + [("You", "Crowd")]
    return lines(
        *(
            text((f" {me:4}", QUIET)) + left + text((f"{them:>9} ", QUIET)) + right
            for (me, them), left, right in zip(labels, mine, crowd, strict=True)
        )
    )
