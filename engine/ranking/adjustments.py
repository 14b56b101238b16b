"""What every model's scores owe to a film lover, beyond the odds that the data gives."""

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from engine.interactions.csr import CSRInteractions
from engine.models.model import Scores
from engine.models.vocabulary import ItemVocabulary
from engine.ranking.genre_feelings import aversion, devotion

TRUSTED_RATINGS = 10
"""A film with fewer is listed only when the trusted ones have run out."""
_UNTRUSTED = -100.0
# The predicted stars at which a dislike is as likely as not, and how fast that changes.
_RISKY_STARS, _RISK_SLOPE = 3.3, 3.0
# How much fame counts against a film, beyond that of the film at each rank.
_FAME_PENALTIES = {15: 0.18, 1500: 0.065}
_KNOWN_FROM = 10


def adjust(scores: Scores, people: CSRInteractions, columns: ItemVocabulary) -> Scores:
    affinity = scores.affinity + logsigmoid(_RISK_SLOPE * (scores.stars - _RISKY_STARS))
    # Everyone knows the famous, so they should lead less once a person has told enough.
    known = (people.rating_counts / _KNOWN_FROM).clamp(max=1)
    affinity -= known[:, None] * _fame(columns)
    affinity += _UNTRUSTED * (columns.own_counts < TRUSTED_RATINGS)
    affinity += devotion(people, columns, affinity) - aversion(people, columns)
    return Scores(affinity, scores.stars)


def _fame(columns: ItemVocabulary) -> Tensor:
    own = columns.log_likes[: len(columns.films)]
    best = own.topk(min(max(_FAME_PENALTIES), len(own))).values
    parts = [
        penalty * (columns.log_likes - best[:rank][-1]).clamp(min=0)
        for rank, penalty in _FAME_PENALTIES.items()
    ]
    return torch.stack(parts).sum(0)
