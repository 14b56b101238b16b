"""Drives the real app without a terminal. Tests, benchmarks and screenshots all use it."""

import asyncio
import os
import time
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from tui.app import MovierecApp

PATIENCE = float(os.environ.get("MOVIEREC_PATIENCE", "180"))
"""Seconds to wait for anything, which has to cover training on a busy machine."""
DELIBERATE = 60.0
"""Seconds between keys that are each meant as a shortcut."""


class Robot:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app
        self.session = pilot.app.session
        self._clock = 0.0

    @property
    def page(self):
        return self.app.page.name

    @property
    def film(self):
        return self.app.page.film

    @property
    def rows(self):
        return self.app.focused.rows

    def strips(self):
        return self.app.screen._compositor.render_strips()

    def lines(self):
        return [strip.text for strip in self.strips()]

    def text(self):
        return "\n".join(line.rstrip() for line in self.lines())

    def notices(self):
        return " ".join(notice.message for notice in self.app._notifications)

    def send(self, *keys, pace=DELIBERATE, after=DELIBERATE):
        """All at once, but stamped as `pace` seconds apart. Longer strings name keys."""
        self._clock = max(self._clock, time.perf_counter()) + after - pace
        for key in keys:
            if isinstance(key, str):
                is_character = len(key) == 1
                name = _character_to_key(key) if is_character else key
                key = events.Key(name, key if is_character else None)
            key.time = self._clock = self._clock + pace
            self.app.post_message(key)

    async def type(self, keys, pace, after=DELIBERATE):
        self.send(*keys, pace=pace, after=after)
        await self.settle()

    async def press(self, *keys):
        self.send(*keys)
        await self.settle()

    async def rate(self, title, stars):
        await self.press("/", *title, "enter", str(stars))

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.settle()

    async def keys_done(self):
        done = asyncio.Event()
        self.app.post_message(events.Callback(done.set))
        await self.until(lambda: done.is_set() or not self.app.is_running)

    async def settle(self):
        """Wait until the keys have been acted on, and all that they asked for is on screen."""
        await self.keys_done()
        calm = 0
        while calm < 2 and self.app.is_running:
            await self.pilot.pause(0)
            calm = 0 if self.is_working() else calm + 1
            await self.until(lambda: not self.is_working())

    async def stand_still(self):
        """Layout goes by frames, and a scroll bar gets its place a frame or two after its rows."""
        texts = []
        while len(texts) < 3 or len({*texts[-3:]}) > 1:
            drawn = asyncio.Event()
            self.app.screen.refresh()
            self.app.screen.call_after_refresh(drawn.set)
            await self.until(drawn.is_set)
            await self.settle()
            texts.append(self.text())

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.002)

    async def finish_jobs(self):
        await self.until(lambda: not self.session.jobs.busy)
        await self.settle()

    def is_working(self, *topics):
        running = (worker for worker in self.app.workers if not worker.is_finished)
        return any(w.group in topics or not (topics or w.group == "watching") for w in running)


@asynccontextmanager
async def launch(size=(120, 36), profile=None, *, wait=True, **options):
    async with MovierecApp(profile).run_test(size=size, **options) as pilot:
        robot = Robot(pilot)
        if wait:
            await robot.until(robot.session.opened.is_set)
            await robot.settle()
        yield robot
