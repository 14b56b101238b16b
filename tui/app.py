"""The app: it holds the session and moves between pages."""

import asyncio
import gc
import signal
import sys
from dataclasses import replace
from functools import partial
from importlib import import_module
from pkgutil import resolve_name
from time import perf_counter
from typing import Any, ClassVar, NamedTuple

from textual import work
from textual.binding import BindingType
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Input
from textual.worker import WorkerFailed

from engine.core.errors import EXPECTED, DamagedLibraryError, MovierecError, describe
from engine.core.home import Home
from engine.core.log import report_fault
from engine.core.text import printable
from engine.service import onboarding, preferences, saved_list
from engine.service.session import Session
from engine.service.turns import HELD_UP_AFTER_SECONDS
from engine.service.updates import Updates
from tui import pages
from tui.actions import key
from tui.keyboard import GLANCE_SECONDS
from tui.screens.opening import OpeningScreen
from tui.screens.page import Page
from tui.shell import Shell
from tui.themes import DARK, LIGHT, THEMES
from tui.waits import Waits
from tui.wording import text

_TERMINATED = 128 + signal.SIGTERM
_GC_THRESHOLDS = 5_000, 5, 1_000
_THREAD_TURN_SECONDS = 0.0005
_NEEDING_NO_DATA = ("focus_search", "quit")
_WIDTHS = [(0, "-narrow"), (110, "-wide"), (160, "-vast")]
_HEIGHTS = [(0, "-short"), (32, "-tall")]
_SIZES = [name for _, name in _WIDTHS + _HEIGHTS]


class _Checkpoint(NamedTuple):
    time: float
    tab: str | None


def _build_page(name: str) -> Page:
    """Its module is imported only now, which keeps the launch short."""
    page: type[Page] = resolve_name(f"tui.screens.{name}:{name.title().replace('_', '')}Screen")
    return page(name=name)


def _import_pages() -> None:
    """In a thread, so that the first visit to each does not stall the event loop."""
    for name in pages.PAGES:
        import_module(f"tui.screens.{name}")


class MovierecApp(Shell):
    TITLE = "movierec"
    ENABLE_COMMAND_PALETTE = False
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = _WIDTHS
    VERTICAL_BREAKPOINTS = _HEIGHTS
    SCREENS = {name: partial(_build_page, name) for name in pages.PAGES}  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        key("slash", "show('search', '')", "Search for a film", "Search", shown_as="/"),
        *(key(tab.key, f"show('{name}')", tab.explanation) for name, tab in pages.TABS.items()),
        key("i", "transfer('ImportScreen')", "Import a history"),
        key("ctrl+g,I", "transfer('ReviewScreen')", "Review matches"),
        key("ctrl+s", "transfer('ExportScreen')", "Export your library"),
        key("p", "profiles", "Profiles: switch, add or remove a person"),
        key("ctrl+t", "switch_theme", "Switch between the dark and light themes"),
        key("ctrl+u", "update", "Update: get every film up to today"),
        key("ctrl+x", "cancel_jobs", "Cancel the download or training"),
        key("R", "retry", "Resume training and reload the models"),
        key("ctrl+p", "palette", "Command palette", "Commands"),
        key("question_mark,f1", "help", "Help for this pane", "Help", shown_as="?"),
        replace(key("ctrl+q,q,ctrl+c", "quit", "Quit", "Quit"), priority=True),
    ]

    def __init__(self, profile_name: str | None = None) -> None:
        super().__init__()
        self.session = Session(self)
        self.session.saved_list = saved_list.read(Home.locate(), profile_name)
        self.updates = Updates(self.session)
        self.page: Page = OpeningScreen(self.session.saved_list)
        self.waits = Waits(lambda: self.page.show_status())
        self.failure = ""
        """Why the app had to close, or what it could not save."""
        self._profile_name = profile_name
        self._has_opened = self._was_held_up = False
        self._last_tab: str | None = None
        self.animation_level = "none"
        for theme in THEMES.values():
            self.register_theme(theme)
        self.theme = THEMES.get(preferences.read_theme() or "", DARK).name

    def get_default_screen(self) -> Screen[Any]:
        return self.page

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return DARK.variables

    def notify(self, message: str, **options: Any) -> None:
        """Messages quote titles and file names, so they are never read as markup."""
        safe = "\n".join(map(printable, message.splitlines()))
        super().notify(safe, **{"timeout": 12, **options, "markup": False})

    def say(self, message: str | Content) -> None:
        self.page.say(message)

    def terminate(self, *_: object) -> None:
        """For SIGTERM. Ending in the usual way gives the terminal back as it was."""
        try:
            asyncio.get_running_loop().call_soon_threadsafe(self.exit, None, _TERMINATED)
        except RuntimeError:  # it has yet to start, or has ended
            sys.exit(_TERMINATED)

    def on_ready(self) -> None:
        # Each time the event loop wakes, it waits this long for a busy thread to give way.
        sys.setswitchinterval(_THREAD_TURN_SECONDS)
        self._open()
        self.set_interval(HELD_UP_AFTER_SECONDS / 2, self._show_hold_up)
        self.run_worker(self.session.models.warm_up())

    def _show_hold_up(self) -> None:
        if self.session.is_held_up != self._was_held_up:
            self._was_held_up = self.session.is_held_up
            self.page.show_status()

    async def on_unmount(self) -> None:
        self.failure = await self.session.close() or self.failure

    def _fatal_error(self) -> None:
        """Textual's own report would print every local value, the person's ratings among them."""
        fault = (
            self._exception.error if isinstance(self._exception, WorkerFailed) else self._exception
        )
        self.failure = self.failure or report_fault(fault or RuntimeError())
        self._close_messages_no_wait()

    @work
    async def _open(self) -> None:
        try:
            await self._open_session()
        except EXPECTED as error:
            self._fail(error)
            return
        self._has_opened = True
        # Small collections, and none that walks the catalogue or the imported modules.
        gc.freeze()
        gc.set_threshold(*_GC_THRESHOLDS)
        self.call_later(self._leave_opening)
        if (offer := await asyncio.to_thread(self.updates.offer)).is_stale:
            self.notify(f"Your films were {offer.age}. Ctrl+U refreshes them.")
        self.run_worker(self.session.watch(), group="watching")
        await asyncio.to_thread(_import_pages)
        gc.freeze()

    def _fail(self, error: MovierecError | OSError) -> None:
        self.failure = describe(error)
        self.exit(return_code=1)

    async def _open_session(self) -> None:
        try:
            await self.session.open(self._profile_name)
        except DamagedLibraryError as error:
            await self.session.open(None)
            self.call_later(
                self.perform, f"offer_backup({str(error)!r}, {bool(error.backup)})", self
            )

    async def action_offer_backup(self, problem: str, has_backup: bool) -> None:
        from tui.dialogs.dialog import Confirm

        if has_backup:
            restore = self.session.restore_backup
            await self.push_screen(Confirm("Restore the latest backup?", text(problem), restore))
        else:
            self.notify(problem, severity="error", timeout=60)

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        with self.waits.watching():
            return await super().run_action(*arguments, **options)

    def is_held_up(self, action: asyncio.Task[Any]) -> bool:
        return self.session.holds_up(action)

    async def get_ready(self, action: str) -> None:
        """While the films are being opened, only typing and quitting go ahead."""
        is_editing = isinstance(self.focused, Input) and not action.startswith(("screen.", "app."))
        # A key that means nothing yet may be meant for the saved list, once that is live.
        is_typing = not (action or self.session.saved_list)
        if not (is_editing or is_typing or action in _NEEDING_NO_DATA):
            await self._leave_opening()

    async def _leave_opening(self) -> None:
        while not self._has_opened and self.return_code is None:
            await asyncio.sleep(GLANCE_SECONDS / 10)
        if isinstance(self.page, OpeningScreen) and self.return_code is None:
            query = self.page.query_typed
            await (self.go_home() if query is None else self.action_show("search", query))

    def checkpoint(self) -> _Checkpoint:
        return _Checkpoint(perf_counter(), self._last_tab)

    async def take_back(self, checkpoint: _Checkpoint) -> None:
        await self.session.take_back_since(checkpoint.time)
        self.say("")

    async def search_for(self, text: str, checkpoint: _Checkpoint) -> None:
        if isinstance(self.page, OpeningScreen):
            self.page.present(text)
        else:
            await self.action_show("search", text)
        self._last_tab = checkpoint.tab

    def session_changed(self) -> None:
        if self.is_running:  # work may end while the screens are being taken down
            self.page.catch_up()

    def session_progressed(self) -> None:
        self.page.show_progress()

    def session_noticed(self, notice: str) -> None:
        self.notify(notice)

    def is_mid_dialogue(self) -> bool:
        return self.screen is not self.page

    def job_failed(self, error: str) -> None:
        advice = "R resumes training, Ctrl+U an update, and d shows the data sets."
        self.notify(f"{error}\n{advice}", severity="error", timeout=60)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.session.jobs.busy if action == "cancel_jobs" else True

    async def action_show(self, name: str, subject: object = None) -> None:
        while self.screen is not self.page:
            await self.pop_screen()
        page = self.get_screen(name, Page)
        if page is not self.page:
            # Or it would be laid out and painted for no size in particular, and then again.
            page.update_classes({size: self.page.has_class(size) for size in _SIZES}, update=False)
            if page.is_mounted:
                page.catch_up()  # or what it held when it was left would be painted first
            await (self.switch_screen if len(self.screen_stack) > 1 else self.push_screen)(page)
            self.say("")
            page.came_from, self.page = self.page.name, page
        if name in pages.TABS:
            self._last_tab = name
        page.arrive()
        if subject is not None:
            page.present(subject)

    async def action_back(self) -> None:
        await (self.action_show(self._last_tab) if self._last_tab else self.go_home())

    async def go_home(self) -> None:
        is_new = onboarding.is_unfinished(self.session.snapshot)
        await self.action_show("onboarding" if is_new else "for_you")

    async def action_help(self) -> None:
        from tui.dialogs.help import HelpDialog

        await self.push_screen(HelpDialog(self.screen))

    async def action_palette(self) -> None:
        from tui.dialogs.palette import PaletteDialog

        await self.push_screen(PaletteDialog(self.screen))

    async def action_profiles(self) -> None:
        from tui.dialogs.profiles import ProfilesDialog

        await self.push_screen(ProfilesDialog())

    async def action_transfer(self, dialog: str) -> None:
        from tui.screens import importing

        await self.push_screen(getattr(importing, dialog)())

    async def action_update(self) -> None:
        from tui.dialogs.update import ask_to_update

        await ask_to_update(self)

    async def action_cancel_jobs(self) -> None:
        await self.session.jobs.cancel()
        self.say("Cancelled. What was finished is kept.")

    def action_retry(self) -> None:
        self.session.retry()

    async def action_switch_theme(self) -> None:
        self.theme = LIGHT.name if self.theme == DARK.name else DARK.name
        await asyncio.to_thread(preferences.write_theme, self.theme)


def run(profile_name: str | None = None) -> int:
    """Open the app, and return its exit status."""
    app = MovierecApp(profile_name)
    usual = signal.signal(signal.SIGTERM, app.terminate)
    try:
        app.run()
    finally:
        signal.signal(signal.SIGTERM, usual)
    if app.failure:
        raise MovierecError(app.failure)
    return app.return_code or 0
