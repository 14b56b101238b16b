"""A change to one film's marks, and taking it back."""

from dataclasses import dataclass, replace

from engine.library.entry import FLAGS, Entry, Marks
from engine.library.viewing import changed_days, with_days


@dataclass(frozen=True)
class Change:
    entry: Entry
    before: Marks
    after: Marks

    def __bool__(self) -> bool:
        return self.before != self.after

    @property
    def label(self) -> str:
        return self.entry.label

    def stands_in(self, now: Marks) -> bool:
        """Whether all that it changed is still as it left it."""
        return _touched(self.before, self.after).isdisjoint(_touched(self.after, now))

    def taken_from(self, now: Marks) -> Marks:
        """`now` without this change, apart from what has been changed again since."""
        since = _touched(self.after, now)
        if "rating" in since and now.stars:
            since |= {"watchlist", "not_seen"}  # the later rating has settled those
        back = _touched(self.before, self.after) - since
        if "rating" in back:
            now = now.with_rating(self.before.rating, self.before.former)
        flags = {flag: getattr(self.before, flag) for flag in FLAGS if flag in back}
        days = changed_days(self.before.viewings, self.after.viewings) & back
        return replace(now, viewings=with_days(now.viewings, days, self.before.viewings), **flags)


def _touched(before: Marks, after: Marks) -> set[object]:
    """The names of the marks that differ, and the days whose viewings do."""
    marks = {mark for mark in ("rating", *FLAGS) if getattr(before, mark) != getattr(after, mark)}
    return {*marks, *changed_days(before.viewings, after.viewings)}
