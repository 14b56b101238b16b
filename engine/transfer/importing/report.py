"""What became of every row of an import, in figures and in words."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from engine.core.text import count
from engine.datasets.dataset import Dataset
from engine.library.entry import Entry
from engine.library.profile import Profile
from engine.transfer.importing.history import FilmHistory
from engine.transfer.importing.records import Record


class RecordOutcome(StrEnum):
    MATCHED = "matched"
    TO_CONFIRM = "to_confirm"
    NOT_FOUND = "not_found"
    NOT_A_FILM = "not_a_film"
    INVALID = "invalid"

    @classmethod
    def of(cls, entry: Entry) -> "RecordOutcome":
        if entry.movie_id is not None:
            return cls.MATCHED
        return cls.TO_CONFIRM if entry.to_confirm else cls.NOT_FOUND

    @classmethod
    def of_unkept(cls, row: Record) -> "RecordOutcome":
        return cls.INVALID if row.problem and row.is_film is not False else cls.NOT_A_FILM

    @property
    def words(self) -> str:
        return self.value.replace("_", " ")


class Effect(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    KEPT = "kept"
    UNCHANGED = "unchanged"
    REPEATED = "repeated"


_TROUBLE_FIRST = (
    RecordOutcome.INVALID,
    RecordOutcome.TO_CONFIRM,
    RecordOutcome.NOT_FOUND,
    RecordOutcome.NOT_A_FILM,
)
_MEANINGS: dict[RecordOutcome | Effect, str] = {
    RecordOutcome.MATCHED: "matched",
    RecordOutcome.TO_CONFIRM: "to confirm: kept, and waiting for you to pick the film",
    RecordOutcome.NOT_FOUND: "not in this catalogue: kept, and tried again after an update",
    RecordOutcome.NOT_A_FILM: "not films (series, episodes, games): left out",
    RecordOutcome.INVALID: "unreadable: left out",
    Effect.ADDED: "added",
    Effect.UPDATED: "changed to the file's newer rating",
    Effect.KEPT: "left as rated, since the file's rating is older or has no date",
    Effect.UNCHANGED: "already there",
    Effect.REPEATED: "more rows for the same films",
}


class RecordResult(NamedTuple):
    row: Record
    outcome: RecordOutcome
    movie_id: int | None = None
    effect: Effect | None = None
    entry_id: int | None = None


@dataclass(frozen=True)
class ImportReport:
    history: FilmHistory
    results: list[RecordResult]
    dataset: Dataset
    applied: bool
    viewings: int
    """How many it adds to the diary."""
    changes: int
    """The films of which it changes anything."""

    @cached_property
    def outcomes(self) -> Counter[RecordOutcome]:
        return Counter(result.outcome for result in self.results)

    @cached_property
    def effects(self) -> Counter[Effect]:
        return Counter(result.effect for result in self.results if result.effect)

    def reviewed(self, profile: Profile) -> "ImportReport":
        """An applied report, with the films that the person has confirmed since."""

        def now(result: RecordResult) -> RecordResult:
            entry = profile.ledger.stored.get(result.entry_id or 0)
            if entry is None or result.outcome != RecordOutcome.TO_CONFIRM:
                return result
            return result._replace(outcome=RecordOutcome.of(entry), movie_id=entry.movie_id)

        return replace(self, results=list(map(now, self.results)))

    def headline(self) -> str:
        return f"{count(len(self.results), 'row')} ({self.history.source})"

    def outcome_lines(self) -> list[str]:
        width = len(f"{len(self.results):,}")
        counts = self.outcomes
        return [
            f"{counts[each]:>{width},} {_MEANINGS[each]}" for each in RecordOutcome if counts[each]
        ]

    def effect_line(self) -> str:
        parts = [f"{self.effects[e]:,} {_MEANINGS[e]}" for e in Effect if self.effects[e]]
        diary = f" Viewings added to your diary: {self.viewings:,}." * bool(self.viewings)
        return f"Your library: {'; '.join(parts) or 'no change'}.{diary}"

    def trouble_first(self) -> list[RecordResult]:
        order = {outcome: place for place, outcome in enumerate(_TROUBLE_FIRST)}
        return sorted(self.results, key=lambda each: order.get(each.outcome, len(order)))

    def larger_catalogue(self) -> str | None:
        """A sentence, if an update would find more of this history."""
        if self.dataset.catalogue.has_facts or not self.outcomes[RecordOutcome.NOT_FOUND]:
            return None
        return "An update gets every film up to today, and looks again for the missing."
