"""From nothing to a personal list: taste groups, favourites by search, and quick questions."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widgets import Static

from engine.catalogue.film import Film
from engine.core.text import count
from engine.person import Person
from engine.ranking.results import Pick, TasteGroup
from engine.service.models import RECOMMENDER
from engine.service.onboarding import ENOUGH_RATINGS, FINISHED, STEP, is_picked, toggle_group
from tui.actions import key
from tui.screens.film_page import FilmPage
from tui.widgets import films
from tui.widgets.choices import Choices
from tui.widgets.columns import Cell, Column
from tui.widgets.details import Details
from tui.widgets.films import PickList
from tui.widgets.question import Question
from tui.widgets.table import Table
from tui.widgets.update_offer import UpdateOffer
from tui.wording import KEY, lines, text

_TOP_PICKS = 40
_NAME_WIDTH = 27
_A_START = 20
_STEPS = {"groups": "Taste groups", "questions": "Quick questions"}


class Groups(Table[TasteGroup]):
    HELP = "Pick any groups that look like you. They are a first hint, which fades as you rate."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space,enter", "screen.toggle_group", "Pick or drop this taste group", "Pick"),
    ]


class TopPicks(PickList[Pick]):
    HELP = (
        "What you would be recommended now. Press f for the whole list, with reasons and filters."
    )


class OnboardingScreen(FilmPage):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        key(
            "right,left",
            "next_step",
            "Switch between taste groups and questions",
            "Other step",
            shown_as="←→",
        ),
        key("escape", "finish", "Finish, or skip, and go to your list", "Done"),
    ]

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._skipped: set[int] = set()
        self._asked_of: Person | None = None

    @property
    def step(self) -> str:
        return str(self.session.preference(STEP, "groups"))

    @property
    def detailed_film(self) -> Film | None:
        return (
            self.query_one(TopPicks).film
            if isinstance(self.focused, Groups)
            else super().detailed_film
        )

    def compose_body(self) -> ComposeResult:
        name = Column("", self._group_name, _NAME_WIDTH)
        examples = Column[TasteGroup]("", _examples, share=1, tone="quiet")
        columns = [
            films.pick_title(self.session),
            films.director(),
            films.year(),
            films.predicted(),
        ]
        with Vertical(classes="main"):
            yield Static(id="welcome")
            yield UpdateOffer()
            yield Choices()
            with Container(id="step"):
                yield Groups(
                    [Column("", self._tick, 3), name, examples],
                    title="Which of these look like you?",
                )
                yield Question()
                yield TopPicks(columns, title="Your top picks", numbered=True)
        yield Details()

    def on_mount(self) -> None:
        self.query_one(Question).border_title = "Have you seen this?"

    def reset(self) -> None:
        super().reset()
        self._skipped = set()
        self.query_one(Question).clear()
        self._show_step()

    def reload(self) -> None:
        super().reload()
        self.query_one("#welcome", Static).update(self._welcome(), layout=False)
        self.query_one(UpdateOffer).reload()
        groups, picks = self.query_one(Groups), self.query_one(TopPicks)
        if self.step == "questions":
            self._ask()
        elif not groups.rows:
            self.consult("groups", self._show_groups, groups)
        self.consult("picks", self._show_picks, picks)

    async def action_choose(self, step: str) -> None:
        await self.session.set_preference(STEP, step)
        self._show_step()

    async def action_next_step(self) -> None:
        await self.action_choose(next(step for step in _STEPS if step != self.step))

    async def action_finish(self) -> None:
        await self.session.set_preference(FINISHED, True)
        await self.app.action_show("for_you")

    async def action_toggle_group(self) -> None:
        if group := self.query_one(Groups).current:
            await self.session.write(partial(toggle_group, group=group))

    async def action_not_seen(self, wanted: bool = False) -> None:
        if film := self._take_subject():
            await self.session.history.mark(
                film, not_seen=True, **({"watchlist": True} if wanted else {})
            )
            self.confirm("Added to your watchlist" if wanted else "Not seen", film)

    def action_skip(self) -> None:
        if film := self.query_one(Question).film:
            self._skipped.add(film.movie_id)
            self.query_one(Question).clear()
            self._ask()

    def _show_step(self) -> None:
        asking = self.step == "questions"
        self.query_one(Choices).show(_STEPS, self.step)
        self.set_class(asking, "-asking")
        self.set_focus(self.query_one(Question if asking else Groups))

    def _ask(self) -> None:
        """A question stays until it is answered or the evidence changes, as by an undo."""
        question, person = self.query_one(Question), self.session.person
        if question.film is None or person != self._asked_of:
            self._asked_of = person
            question.clear()
            self.consult("question", self._show_question, question)

    async def _show_question(self) -> None:
        person = self.session.person
        skip = self._skipped | set(person.hidden)
        self.query_one(Question).show(
            await self.session.models.ask(RECOMMENDER.next_question, person, skip=skip)
        )
        self.follow_highlight()

    async def _show_groups(self) -> None:
        groups = await self.session.models.ask(RECOMMENDER.taste_groups, self.session.person)
        self.query_one(Groups).styles.height = max(len(groups), 2) + 2
        self.query_one(Groups).show(
            groups, "This data set is too small for groups.\nPress → for questions."
        )

    async def _show_picks(self) -> None:
        ask, person = self.session.models.ask, self.session.person
        picks = await ask(RECOMMENDER.recommend, person, _TOP_PICKS)
        self.query_one(TopPicks).show(picks, "Nothing is left to recommend.")

    def _tick(self, group: TasteGroup) -> Cell:
        return [("[x]", "up") if is_picked(group, self.session.person) else ("[ ]", "quiet")]

    def _group_name(self, group: TasteGroup) -> Cell:
        return [(group.name, "up" if is_picked(group, self.session.person) else "")]

    def _welcome(self) -> Content:
        rated = self.session.snapshot.rating_count
        if rated >= ENOUGH_RATINGS:
            news = text(
                (f" {count(rated, 'rating')}{': a good start' * (rated < _A_START)}. ", "bold"),
                ("Esc", KEY),
                " shows your list. Each answer sharpens it.",
            )
        else:
            progress = (
                f"{rated} of {ENOUGH_RATINGS} so far."
                if rated
                else "Five ratings make a good list."
            )
            news = text(
                (" Tell movierec what you like. ", "bold"),
                f"{progress} ",
                ("Esc", KEY),
                " skips this.",
            )
        offers = text(
            " Type a favourite's title to rate it, or ",
            ("/", KEY),
            " to search.  ",
            ("i ", KEY),
            "Import a history  ",
        )
        return lines(news, offers)


def _examples(group: TasteGroup) -> Cell:
    return tuple(film.title for film in group.films)
