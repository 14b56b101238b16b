"""One person's standing with every film, as lists need it."""

from functools import cached_property

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.filters import Mask
from engine.person import Person
from engine.ranking.discovery import Discovery
from engine.ranking.fold_in import Floats, FoldedPerson, Positions
from engine.ranking.loyalty import Following, Loyalty
from engine.ranking.themes import Theme, Themes, lifted


class Viewer:
    def __init__(
        self,
        person: Person,
        folded: FoldedPerson,
        catalogue: Catalogue,
        discovery: Discovery,
        themes: Themes,
        following: Following,
    ) -> None:
        self.person, self.folded = person, folded
        self._catalogue, self._discovery, self._themes = catalogue, discovery, themes
        self._following = following
        self.explained: tuple[object, list[list[tuple[int, str]]]] = None, []
        """What reasons were last asked for, and those found."""
        self._rates: dict[str, tuple[Floats, Floats]] = {}

    @cached_property
    def watched(self) -> Positions:
        return self._catalogue.positions([*self.person.ratings, *self.person.seen])

    @cached_property
    def open_films(self) -> Mask:
        """Neither watched nor hidden."""
        mask = np.ones(len(self._catalogue), bool)
        closed = np.append(self.watched, self._catalogue.positions(self.person.hidden))
        mask[closed] = mask[self._catalogue.main_entries[closed]] = False
        return mask

    @cached_property
    def unseen(self) -> Mask:
        """Known not to have been seen."""
        mask = np.zeros(len(self._catalogue), bool)
        mask[self._catalogue.positions([*self.person.not_seen, *self.person.watchlist])] = True
        return mask

    @cached_property
    def loyalty(self) -> Loyalty:
        return Loyalty(self._following, self.folded.by_position)

    def fit(self, model: str) -> Floats:
        """The log of each film's share of the person's interest."""
        return self.folded.films(model)[0] + self.loyalty.lifts

    def scores(self, model: str, discover: bool) -> Floats:
        """The log chance that they would love a film and, with `discover`, see it next."""
        themes, aversion = self._feelings
        if not discover:
            return self.fit(model) - aversion
        rates, viewings = self._rated_by(model)
        return lifted(rates - viewings - aversion, themes, self.open_films)

    def sure_stars(self, model: str) -> Floats:
        return np.asarray(
            self.folded.films(model)[1] - self.folded.placement.unproven.cpu().numpy()
        )

    def viewings(self, model: str) -> Floats:
        """How often they are expected to have seen each film without telling us."""
        return self._rated_by(model)[1]

    def _rated_by(self, model: str) -> tuple[Floats, Floats]:
        if model not in self._rates:
            fit, stars = self.fit(model), self.sure_stars(model)
            self._rates[model] = self._discovery.rates(fit, stars, len(self.watched), self.unseen)
        return self._rates[model]

    @cached_property
    def _feelings(self) -> tuple[list[Theme], Floats]:
        return self._themes.read(self.folded.by_position)
