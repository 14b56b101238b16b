"""Timing two trainers to one quality."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from statistics import median

Run = Iterator[tuple[float, float]]
"""Seconds of training and the quality reached, for more and more effort."""


@dataclass(frozen=True)
class Race:
    name: str
    figure: str
    peer: Callable[[], Run]
    ours: Callable[[], Run]
    slack: float
    """How far short of the peer's best both sides may stop, so that its last crawl is not timed."""
    lower_is_better: bool = False
    rounds: int = 3

    def report(self) -> str:
        sign = -1 if self.lower_is_better else 1
        trace = list(self.peer())
        best = sign * max(sign * quality for _, quality in trace)
        bar = best * (1 - sign * self.slack)

        def time_to_bar(run: Iterable[tuple[float, float]]) -> float:
            return next((s for s, quality in run if sign * (quality - bar) >= 0), float("inf"))

        theirs, ours = [time_to_bar(trace)], [time_to_bar(self.ours())]
        for _ in range(self.rounds - 1):
            theirs.append(time_to_bar(self.peer()))
            ours.append(time_to_bar(self.ours()))
        return (
            f"{self.name}: {self.figure} {bar:.5g} (the peer's best is {best:.5g}). "
            f"Peer {median(theirs):.2f} s, movierec {median(ours):.2f} s: "
            f"{median(theirs) / median(ours):.1f} times as fast"
        )


def afresh(fit: Callable, measure: Callable[..., float], efforts: Iterable) -> Run:
    """Train from nothing at each effort."""
    for effort in efforts:
        started = time.perf_counter()
        model = fit(effort)
        seconds = time.perf_counter() - started
        yield seconds, measure(model)


def checked(fit: Callable[[Callable[[], None]], object], measure: Callable[[], float]) -> Run:
    """One long training, which calls back after each epoch. The clock stops while measuring."""
    trace, started = [], time.perf_counter()

    def check() -> None:
        nonlocal started
        now = time.perf_counter()
        trace.append((now - started, measure()))
        started += time.perf_counter() - now

    fit(check)
    return iter(trace)
