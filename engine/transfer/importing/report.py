"""What became of every row of an import, in figures and in words."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from engine.datasets.dataset import Dataset
from engine.library.entry import Entry
from engine.library.profile import Profile
from engine.sources.movielens.releases import FULL, FULL_LAST_YEAR
from engine.transfer.importing.history import FilmHistory, Record

_NEARLY_FULL = 60_000
_MUCH_MORE = 0.15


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

    @property
    def words(self) -> str:
        return self.value.replace("_", " ")


class Effect(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    KEPT = "kept"
    UNCHANGED = "unchanged"
    REPEATED = "repeated"


_MEANINGS: dict[RecordOutcome | Effect, str] = {
    RecordOutcome.MATCHED: "matched",
    RecordOutcome.TO_CONFIRM: "to confirm: kept, and waiting for you to pick the film",
    RecordOutcome.NOT_FOUND: "not in this catalogue: kept, and tried again in other data sets",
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

    @cached_property
    def outcomes(self) -> Counter[RecordOutcome]:
        return Counter(result.outcome for result in self.results)

    @cached_property
    def effects(self) -> Counter[Effect]:
        return Counter(result.effect for result in self.results if result.effect)

    @property
    def changes(self) -> int:
        return self.effects[Effect.ADDED] + self.effects[Effect.UPDATED]

    def reviewed(self, profile: Profile) -> "ImportReport":
        """An applied report, with the films that the person has confirmed since."""

        def now(result: RecordResult) -> RecordResult:
            entry = profile.ledger.stored.get(result.entry_id or 0)
            if entry is None or result.outcome != RecordOutcome.TO_CONFIRM:
                return result
            return result._replace(outcome=RecordOutcome.of(entry), movie_id=entry.movie_id)

        return replace(self, results=list(map(now, self.results)))

    def headline(self) -> str:
        rows = f"{len(self.results):,} row{'s' * (len(self.results) != 1)}"
        return f"{rows} ({self.history.source})"

    def outcome_lines(self) -> list[str]:
        width = len(f"{len(self.results):,}")
        counts = self.outcomes
        return [
            f"{counts[each]:>{width},} {_MEANINGS[each]}" for each in RecordOutcome if counts[each]
        ]

    def effect_line(self) -> str:
        parts = [f"{self.effects[e]:,} {_MEANINGS[e]}" for e in Effect if self.effects[e]]
        return f"Your library: {'; '.join(parts) or 'no change'}."

    def larger_catalogue(self) -> str | None:
        """A sentence, if the full catalogue would cover much more of this history."""
        films = [each for each in self.results if each.effect not in (None, Effect.REPEATED)]
        within = sum(
            each.outcome == RecordOutcome.NOT_FOUND and (each.row.year or 9999) <= FULL_LAST_YEAR
            for each in films
        )
        if self.dataset.summary.films >= _NEARLY_FULL or within <= _MUCH_MORE * len(films):
            return None
        return (
            f"The full catalogue, {FULL}, may hold up to {within:,} more of these "
            f"{len(films):,} films."
        )
