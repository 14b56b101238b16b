"""Why a film was picked: the ratings without which its score falls most."""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.core.stars import LIKED
from engine.interactions.csr import CSRInteractions
from engine.ranking.adjustments import adjust
from engine.ranking.fold_in import FoldedPerson

_MOST_REASONS = 3
_WEAKEST_SHARE = 0.5
_TRY_ALL_UP_TO, _SUSPECTS_A_FILM = 24, 4
# Each suspect costs a reading of the whole history, so a very long one has fewer.
_ENTRIES_A_FILM = 20_000
_CASES_AT_ONCE, _ENTRIES_AT_ONCE = 16, 16_000
_CASES_KEPT = 96
_NONE = -1
# Below this, a fall could be rounding.
_LEAST_FALL = 1e-4


def find_reasons(reading: FoldedPerson, model: str, positions: Tensor) -> list[list[int]]:
    """For each film, entries of the person's row, strongest first."""
    row = reading.row
    targets = reading.ensemble.columns.of_film[positions.to(row.device)]
    suspects = _suspects(reading, targets)
    if not len(suspects):
        return [[] for _ in targets]
    scores = torch.stack(
        [each[targets] for each in _left_out(reading, model, [_NONE, *suspects.tolist()])]
    )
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


def _suspects(reading: FoldedPerson, targets: Tensor) -> Tensor:
    """The ratings worth leaving out: all of a short history, the closest of a long one."""
    row = reading.row
    rated = row.rated.nonzero().squeeze(1)
    if len(rated) <= _TRY_ALL_UP_TO:
        return rated
    films = reading.ensemble.mf.ranking.films
    closeness = normalize(films[targets], dim=1) @ normalize(films[row.columns[rated]], dim=1).T
    count = min(max(_ENTRIES_A_FILM // len(rated), 1), _SUSPECTS_A_FILM)
    return rated[(closeness * row.stars[rated]).topk(count).indices.unique()]


def _left_out(reading: FoldedPerson, model: str, entries: list[int]) -> Iterator[Tensor]:
    """The scores without each entry. A list's films share suspects, so the latest are kept."""
    row, kept = reading.row, reading.without
    at_once = min(_CASES_AT_ONCE, 1 + _ENTRIES_AT_ONCE // len(row.columns))
    for start in range(0, len(entries), at_once):
        cases = [(model, entry) for entry in entries[start : start + at_once]]
        found = {case: scores for case in cases if (scores := kept.pop(case, None)) is not None}
        if new := [case for case in cases if case not in found]:
            left_out = row.offsets.new_tensor([entry for _, entry in new])
            found.update(zip(new, _scores_without(reading, model, left_out), strict=True))
        kept.update(found)
        yield from map(found.__getitem__, cases)
        for oldest in list(kept)[:-_CASES_KEPT]:
            kept.pop(oldest, None)


def _scores_without(reading: FoldedPerson, model: str, entries: Tensor) -> Tensor:
    """The person's scores once for each entry, with that entry left out."""
    row, ensemble = reading.row, reading.ensemble
    copies: CSRInteractions = row.select(torch.zeros_like(entries))
    places = torch.arange(len(row.columns), device=row.device)
    cases = copies.keep((places != entries[:, None]).flatten())
    return adjust(ensemble.score(cases, model), cases, ensemble.columns).affinity.log_softmax(1)
