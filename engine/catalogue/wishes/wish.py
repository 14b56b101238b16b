"""What was made of a wish."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce

from engine.catalogue.filters import Filter, Filters

EXAMPLES = "korean thriller under 2h · like Heat but newer · for a 7-year-old"


@dataclass(frozen=True)
class Part:
    filter: Filter
    words: str
    """They ask for this part by themselves, so a wish can be written again without another."""
    is_usable: bool = True
    """False where the catalogue knows nothing to judge it by. It is then set aside."""


@dataclass(frozen=True)
class Wish:
    text: str = ""
    parts: tuple[Part, ...] = ()
    unknown: tuple[str, ...] = ()
    """The words that were not understood, as they were typed."""
    lacks_facts: bool = False
    """Whether the catalogue has had no update."""
    asks_for_new_films: bool = False

    @property
    def usable(self) -> list[Filter]:
        return [part.filter for part in self.parts if part.is_usable]

    def added_to(self, filters: Filters) -> Filters:
        return reduce(lambda so_far, each: each.added_to(so_far), self.usable, filters)

    def without(self, words: str) -> str:
        """The text of this wish with one part, or one unknown stretch, taken out."""
        every = dict.fromkeys([*(part.words for part in self.parts), *self.unknown])
        return "; ".join(each for each in every if each != words)

    def while_typed(self) -> "Wish":
        """Without a complaint about the word that is not finished yet."""
        is_unfinished = self.unknown and self.text.endswith(self.unknown[-1])
        return replace(self, unknown=self.unknown[:-1]) if is_unfinished else self

    def doubts(self) -> Iterator[str]:
        """A sentence on each way in which the list is not what was asked for."""
        if self.unknown:
            yield f"Not understood: {', '.join(f'“{words}”' for words in self.unknown)}."
        if unusable := [part.filter.label for part in self.parts if not part.is_usable]:
            yield f"Left out, since this catalogue cannot tell: {', '.join(unusable)}."
        if self.lacks_facts and (self.unknown or unusable or self.asks_for_new_films):
            yield "`movierec update` adds new films, lengths, people, countries and languages."
