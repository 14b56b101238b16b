"""Each model's error on the person's own ratings, and the films that it gets most wrong."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.widgets import Static

from engine.core.text import count
from engine.reports.personal import FEWEST_RATINGS, FOLDS, Miss, PersonalError, cross_validate
from tui import scores, wording
from tui.screens.models.intervals import Estimate, IntervalPlot
from tui.screens.models.view import View, name_of
from tui.screens.page import Page
from tui.widgets.columns import Column
from tui.widgets.table import Table
from tui.wording import QUIET, lines, text


class Errors(IntervalPlot):
    HELP = "How far each model's predictions are from your own stars. Move to see its worst misses."


class Misses(Table[Miss]):
    HELP = "The ratings of yours that the chosen model predicts worst from your other ratings."


class ForMe(View):
    _errors: Sequence[PersonalError] = ()

    def compose(self) -> ComposeResult:
        yield Errors(Column[Estimate]("", self._mae, 9, tone="quiet"))
        yield Misses(
            [
                Column[Miss]("You gave", lambda miss: wording.stars(miss.stars), 8, tone="stars"),
                Column[Miss]("Predicted", lambda miss: f"{miss.predicted:.1f}", 9, right=True),
                Column[Miss]("Off by", lambda m: f"{m.predicted - m.stars:+.1f}", 6, right=True),
                Column[Miss]("Film", lambda miss: miss.film.label, share=1),
            ],
            lambda miss: miss.film.movie_id,
        )
        yield Static(classes="note")

    def reload(self) -> None:
        ratings, errors = self.app.session.person.ratings, self.query_one(Errors)
        errors.caption("RMSE on your ratings, with 95% intervals")
        self._explain(len(ratings))

        async def work() -> None:
            self._errors = await self.app.session.models.ask(cross_validate, ratings)
            leaders = [error.name for error in self._errors if error.leads]
            errors.show([_estimate(error, leaders) for error in self._errors])

        if len(ratings) < FEWEST_RATINGS:
            self.workers.cancel_group(self.screen, "for_me")
            more = count(FEWEST_RATINGS - len(ratings), "more film")
            errors.clear(f"Rate {more} to see which model knows you best.\nPress / to find them.")
        else:
            self.app.get_screen("models", Page).consult("for_me", work, errors)

    def on_table_moved(self, event: Table.Moved) -> None:
        if isinstance(event.table, Errors):
            chosen, misses = event.table.current, self.query_one(Misses)
            misses.caption(f"Worst misses: {name_of(chosen.name)}" if chosen else "Worst misses")
            misses.rewind()
            misses.show(self._error_of(chosen).misses if chosen else ())

    def _error_of(self, row: Estimate) -> PersonalError:
        return next(error for error in self._errors if error.name == row.name)

    def _mae(self, row: Estimate) -> str:
        return f"MAE {self._error_of(row).mae:.3f}"

    def _explain(self, rating_count: int) -> None:
        split = (
            f"Your {count(rating_count, 'rating')} in {FOLDS} parts, each predicted from the rest."
            if rating_count >= FEWEST_RATINGS
            else ""
        )
        meaning = f"The error in stars for you; lower is better. {split}"
        self.query_one(".note", Static).update(lines(meaning, text((scores.MARKS, QUIET))))


def _estimate(error: PersonalError, leaders: list[str]) -> Estimate:
    written = scores.mark(error.name, leaders) + scores.with_error(error.rmse, error.interval)
    return Estimate(error.name, error.rmse, error.interval, written)
