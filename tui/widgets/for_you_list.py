"""The person's own list, with the reason for each film."""

from engine.ranking.results import Pick
from engine.service.session import Session
from tui.widgets import films
from tui.widgets.columns import Cell, Column
from tui.widgets.films import PickList

_TWO_LINES_FROM = 28
_REASON_BESIDE_FROM = 130


class ForYouList(PickList[Pick]):
    HELP = (
        "Films that you have probably not seen, the most promising first. Guess is the rating that "
        "you are predicted to give (~ marks a rough one), and + marks your watchlist. "
        "The list goes on as you scroll."
    )

    def __init__(self, session: Session) -> None:
        why = Column("Why", self.second_line, share=7, tone="accent", needs=_REASON_BESIDE_FROM)
        about = [films.pick_title(session), films.director(), films.year(), films.length()]
        super().__init__([*about, films.predicted(), why], numbered=True, title="For you")
        self.reasons: dict[int, str] = {}
        """By movie id. They come after the list."""

    @property
    def row_height(self) -> int:
        """A reason is shown whole: beside its film, under it, or else only in the details."""
        return 2 if self.app.size.height >= _TWO_LINES_FROM and not self._has_room_beside else 1

    @property
    def shows_reasons(self) -> bool:
        return self.row_height > 1 or self._has_room_beside

    def second_line(self, row: Pick) -> Cell:
        return self.reasons.get(row.movie_id, "")

    @property
    def _has_room_beside(self) -> bool:
        return any(column.heading == "Why" for column, _ in self.widths())
