"""Why a film was picked: the ratings without which its score falls most."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.models.rows import Rows
from engine.ranking.adjustments import adjust
from engine.ranking.reading import Reading
from engine.stars import LIKED

_MOST_REASONS = 3
_WEAKEST_SHARE = 0.5
_TRY_ALL_UP_TO, _SUSPECTS_A_FILM = 24, 4
# Each suspect costs a reading of the whole history, so a very long one has fewer.
_ENTRIES_A_FILM = 20_000
_CASES_AT_ONCE, _ENTRIES_AT_ONCE = 16, 16_000
# Below this, a fall could be rounding.
_LEAST_FALL = 1e-4


def find_reasons(reading: Reading, model: str, positions: Tensor) -> list[list[int]]:
    """For each film, entries of the person's row, strongest first."""
    row = reading.row
    targets = reading.ensemble.columns.of_film[positions.to(row.device)]
    suspects = _suspects(reading, targets)
    if not len(suspects):
        return [[] for _ in targets]
    nothing = suspects.new_full((1,), -1)
    at_once = min(_CASES_AT_ONCE, 1 + _ENTRIES_AT_ONCE // len(row.columns))
    cases = torch.cat([nothing, suspects]).split(at_once)
    scores = torch.cat([_scores_without(reading, model, entries)[:, targets] for entries in cases])
    falls = scores[0] - scores[1:]

    # "Because you hated it" is a poor reason, so it is given only where there is no other.
    stars = row.stars[suspects]
    enjoyed = (stars >= min(LIKED, float(row.stars.sum() / row.rating_counts)))[:, None]
    falls *= enjoyed | ((falls * enjoyed).amax(0) < _LEAST_FALL)
    best = falls.T.topk(min(_MOST_REASONS, len(suspects)))
    strong = best.values >= (_WEAKEST_SHARE * best.values[:, :1]).clamp(min=_LEAST_FALL)
    return [
        entries[kept].tolist() for entries, kept in zip(suspects[best.indices], strong, strict=True)
    ]


def _suspects(reading: Reading, targets: Tensor) -> Tensor:
    """The ratings worth leaving out: all of a short history, the closest of a long one."""
    row = reading.row
    rated = row.rated.nonzero().squeeze(1)
    if len(rated) <= _TRY_ALL_UP_TO:
        return rated
    films = reading.ensemble.mf.ranking.films
    closeness = normalize(films[targets], dim=1) @ normalize(films[row.columns[rated]], dim=1).T
    count = min(max(_ENTRIES_A_FILM // len(rated), 1), _SUSPECTS_A_FILM)
    return rated[(closeness * row.stars[rated]).topk(count).indices.unique()]


def _scores_without(reading: Reading, model: str, entries: Tensor) -> Tensor:
    """The person's scores once for each entry, with that entry left out."""
    row, ensemble = reading.row, reading.ensemble
    copies: Rows = row.select(torch.zeros_like(entries))
    places = torch.arange(len(row.columns), device=row.device)
    cases = copies.keep((places != entries[:, None]).flatten())
    return adjust(ensemble.score(cases, model), cases, ensemble.columns).affinity.log_softmax(1)
