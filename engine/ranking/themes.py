"""Kinds of film that a person plainly wants, or plainly does not.

A data set's users rate what they happened to see, so its models cannot know that five Korean
films named one after another were named on purpose, or that five horror films at one star are no
request for a sixth. Both are found by Bayesian model comparison over the catalogue's facts, in the
manner of Ghahramani and Heller, Bayesian Sets (2005).
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import torch

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.filters import Mask
from engine.interactions.csr import CSRInteractions, offsets_of
from engine.ranking.fold_in import Floats
from engine.ranking.ranker import best_of, nth_best

_FACETS = ("subgenres", "languages", "countries", "directors", "cast", "age_ratings")
_NEUTRAL_STARS, _FULL_DISLIKE = 2.75, 1.25
# The chance that someone has a theme is its share of all viewing times this. Most of the likes of
# someone who has one are of it: their share is drawn from Beta(3, 1).
_THEME_ODDS, _THEME_SHAPE = 0.1, 3.0
_MOST_THEMES, _PAGE = 6, 20
# Someone who is averse to a kind dislikes this share of it, and a usual person the other share.
_AVERSE_RATE, _USUAL_RATE, _USUAL_WEIGHT = 0.85, 0.15, 10
_AVERSION_LOG_ODDS, _AVERSION = -3.0, 6.0


class Theme(NamedTuple):
    films: Mask
    conviction: float
    """The chance that the person means it."""
    share: float
    """Of a list, as their likes have it."""
    usual_share: float


class _Kinds:
    """One way to sort films into kinds, such as by language."""

    def __init__(self, films: CSRInteractions, width: int, viewing: torch.Tensor) -> None:
        self.films, self._width = films, width
        self.films_of = lru_cache(maxsize=16)(self._films_of)
        weights = viewing.repeat_interleave(films.sizes)
        self.usual = films.column_totals(width, weights).clamp(1e-5, 1 - 1e-5)
        """Each kind's share of all viewing."""

    def count(self, positions: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        """For each row of `weights`, which has a value for each position, every kind's sum."""
        rows = self.films.select(positions)
        return torch.stack([rows.column_totals(self._width, rows.spread(row)) for row in weights])

    def _films_of(self, kind: int) -> Mask:
        entries = np.flatnonzero(self.films.columns.numpy() == kind)
        mask = np.zeros(len(self.films), bool)
        mask[self.films.offsets.numpy().searchsorted(entries, "right") - 1] = True
        return mask


class Themes:
    def __init__(self, catalogue: Catalogue, log_likes: Floats) -> None:
        self._catalogue = catalogue
        self._viewing = torch.from_numpy(log_likes).softmax(0)

    def read(self, row: CSRInteractions) -> tuple[list[Theme], Floats]:
        """The person's themes, widest last, and what their aversions take from each film."""
        feelings = _feelings(row)
        likes, dislikes, others = feelings.sum(1).tolist()
        themes: list[tuple[float, _Kinds, int, float, float]] = []
        aversion = np.zeros(len(self._catalogue), np.float32)
        for kinds in self._kinds if len(row.columns) else ():
            counts = kinds.count(row.columns, feelings)
            met = (counts[0].maximum(counts[1]) > 1).nonzero().squeeze(1)
            (liked, disliked, borne), usual = counts[:, met], kinds.usual[met]
            odds = _theme_log_odds(liked, likes, usual)
            # The chance that two of their likes are both of it, so only a wide kind takes over.
            shares = (liked / (likes + 0.3)).square()
            for at in odds.topk(min(_MOST_THEMES, int((odds > -1).sum()))).indices.tolist():
                found = float(odds[at]), kinds, int(met[at]), float(shares[at]), float(usual[at])
                themes.append(found)
            odds = _aversion_log_odds(disliked, borne, dislikes, others, usual)
            for kind, odd in zip(met[odds > 0].tolist(), odds[odds > 0].tolist(), strict=True):
                strength = np.float32(_AVERSION * np.tanh(odd / 2))
                np.maximum(aversion, strength, out=aversion, where=kinds.films_of(kind))
        themes.sort(key=lambda theme: (theme[3], theme[0]))
        return [self._theme(*found) for found in themes[-_MOST_THEMES:]], aversion

    @staticmethod
    def _theme(odds: float, kinds: _Kinds, kind: int, share: float, usual: float) -> Theme:
        return Theme(kinds.films_of(kind), 1 / (1 + float(np.exp(-odds))), share, usual)

    @cached_property
    def _kinds(self) -> list[_Kinds]:
        return [_Kinds(films, width, self._viewing) for films, width in self._sortings() if width]

    def _sortings(self) -> Iterator[tuple[CSRInteractions, int]]:
        catalogue = self._catalogue
        # Eras of twenty years overlap, so that no taste falls between two.
        ages = catalogue.years[:, None] - np.arange(1890, (catalogue.last_year or 0) + 1, 10)
        flags = [catalogue.genre_flags, (ages >= 0) & (ages < 20)]
        languages = catalogue.facts["languages"]
        if len(languages.names):
            is_known = languages.sizes > 0
            commonest = int(languages.counts.argmax())
            flags.append((is_known & ~languages.films_with([commonest]))[:, None])
        grid = torch.from_numpy(np.hstack(flags))
        yield _rows(offsets_of(grid.sum(1)), grid.nonzero()[:, 1].int()), grid.shape[1]
        for facet in map(catalogue.facts.__getitem__, _FACETS):
            offsets, values = torch.from_numpy(facet.offsets), torch.from_numpy(facet.values)
            yield _rows(offsets, values), len(facet.names)


def lifted(scores: Floats, themes: list[Theme], open_films: Mask) -> Floats:
    """Scores at which each theme has its share of the first page (Steck's calibration, 2018)."""
    page = best_of(scores, open_films, _PAGE) if themes else np.empty(0, np.int64)
    for theme in themes:
        wanted = min(round(theme.share * _PAGE), _PAGE - 1)
        if theme.films[page].sum() >= wanted:
            continue
        rising, others = best_of(scores, open_films & theme.films, _PAGE), page[~theme.films[page]]
        inside = nth_best(scores[rising], wanted)
        outside = nth_best(scores[others], _PAGE - wanted + 1)
        # No further than the likes themselves go beyond the usual, or dregs would fill the share.
        most = np.log(theme.share / (1 - theme.share) * (1 - theme.usual_share) / theme.usual_share)
        lift = theme.conviction * max(min(outside - inside, most), 0)
        scores, page = scores + np.float32(lift) * theme.films, np.append(rising, others)
        page = page[np.argsort(-scores[page])[:_PAGE]]
    return scores


def _rows(offsets: torch.Tensor, values: torch.Tensor) -> CSRInteractions:
    return CSRInteractions.of_ratings(offsets, values, torch.ones(1).expand(len(values)))


def _feelings(row: CSRInteractions) -> torch.Tensor:
    """How far each entry is a like, a dislike, and a rating that is no dislike."""
    best = float(row.stars.max()) if len(row.stars) else 0
    # On a harsh scale 2 stars is middling; but where nothing reaches 3, nothing was liked.
    middling = min((best + 1) / 2, _NEUTRAL_STARS) if best >= 3 else _NEUTRAL_STARS
    is_rated, is_borne = row.stars > 0, row.stars >= middling
    usual = min(float(row.stars.sum() / is_rated.sum().clamp(min=1)), best - 1)
    likes = torch.where(is_rated, is_borne & (row.stars >= usual), row.watched * 0.75)
    dislikes = ((middling - row.stars) / _FULL_DISLIKE).clamp(0, 1) * is_rated
    return torch.stack([likes, dislikes, is_borne.float()])


def _theme_log_odds(liked: torch.Tensor, likes: float, usual: torch.Tensor) -> torch.Tensor:
    """That the likes of each kind were chosen for it, against their having come by chance."""
    rest, total = (likes - liked).clamp(min=0), torch.tensor(likes + _THEME_SHAPE + 1)
    on_purpose = (liked + _THEME_SHAPE).lgamma() + (rest + 1).lgamma() - total.lgamma()
    by_chance = liked * usual.log() + rest * (-usual).log1p()
    odds = on_purpose - by_chance + (_THEME_SHAPE * _THEME_ODDS * usual).log()
    return odds.masked_fill(liked <= usual * likes, -torch.inf)


def _aversion_log_odds(
    disliked: torch.Tensor, borne: torch.Tensor, dislikes: float, others: float, usual: torch.Tensor
) -> torch.Tensor:
    """A kind must be disliked more than the person's other films, and stand out among dislikes."""
    elsewhere = (dislikes - disliked + _USUAL_WEIGHT * _USUAL_RATE) / (
        dislikes + others - disliked - borne + _USUAL_WEIGHT
    )
    by_rate = disliked * (_AVERSE_RATE / elsewhere).log()
    by_rate += borne * ((1 - _AVERSE_RATE) / (1 - elsewhere)).log()
    # Five bad films in English say nothing against English.
    share = (disliked / max(dislikes, 1e-6)).clamp(max=1)
    surprise = torch.xlogy(share, share / usual) + torch.xlogy(1 - share, (1 - share) / (1 - usual))
    return torch.minimum(by_rate, dislikes * surprise * (share > usual)) + _AVERSION_LOG_ODDS
