"""Where a newcomer stands."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.person import Person
from engine.ranking.results import TasteGroup
from engine.service.snapshot import Snapshot

if TYPE_CHECKING:
    from engine.library.profile import Profile

ENOUGH_RATINGS = 5
STEP, FINISHED = "onboarding_step", "onboarding_finished"


def is_unfinished(snapshot: Snapshot) -> bool:
    return not snapshot.preferences.get(FINISHED) and snapshot.rating_count < ENOUGH_RATINGS


def is_picked(group: TasteGroup, person: Person) -> bool:
    return all(film.movie_id in person.leanings for film in group.films)


def toggle_group(profile: Profile, group: TasteGroup) -> None:
    person = profile.person()
    change = set.difference if is_picked(group, person) else set.union
    profile.set_leanings(change(set(person.leanings), (film.movie_id for film in group.films)))
