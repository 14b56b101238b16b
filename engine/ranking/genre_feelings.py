"""Strong feelings about a genre, which people state more plainly than the data's users do.

In the data, whoever rates five horror films watches horror, whatever stars they give, and whoever
loves five children's films also watched Pulp Fiction. Someone who tells a recommender either of
those things means it. Both functions give people by columns, on the scale of the affinity.
"""

import torch
from torch import Tensor

from engine.interactions.csr import CSRInteractions
from engine.models.vocabulary import ItemVocabulary

_AVERSION, _DEVOTION = 12.0, 0.6
# No single rating, however low, takes a genre past this.
_TOLERANCE, _BENEFIT_OF_DOUBT = 0.25, 4
_NEUTRAL_STARS, _WORST_FEELING = 2.75, -1.25
# Devotion begins, and is taken at its word, at these log odds against chance.
_SUSPECTED, _CERTAIN = 4.0, 6.5
_MOST_EVIDENCE = 20
_LISTED = 30
_LEAST_SHARE = 0.03


def aversion(people: CSRInteractions, columns: ItemVocabulary) -> Tensor:
    """How far the person's ratings in the film's genres fall below their middling rating."""
    genres = columns.genres
    feeling = (people.stars - _middling(people)[people.owners]).clamp(min=_WORST_FEELING)
    counts = people.weighted_sum(genres, people.rated)
    by_genre = people.weighted_sum(genres, feeling * people.rated) / (counts + _BENEFIT_OF_DOUBT)
    return _AVERSION * _by_film((-by_genre - _TOLERANCE).clamp(min=0), genres)


def devotion(people: CSRInteractions, columns: ItemVocabulary, affinity: Tensor) -> Tensor:
    """The lift that gives a genre its share of the list, where the person's likes crowd into it."""
    genres = columns.genres
    # An unrated film, seen or leaned towards, counts as half a like.
    likes = torch.where(
        people.stars > 0, people.stars > _middling(people)[people.owners], people.watched / 2
    )
    count = people.total(likes)[:, None]
    usual = (columns.log_likes.softmax(0) @ genres).clamp(_LEAST_SHARE, 1 - _LEAST_SHARE)
    in_genre = people.weighted_sum(genres, likes)
    share = in_genre / count.clamp(min=1e-6)
    surprise = (
        torch.xlogy(share, share / usual)
        + (1 - share) * ((1 - share).clamp(min=1e-6) / (1 - usual)).log()
    )
    # In a long history every small tilt is significant, so the evidence is capped.
    evidence = surprise * (share > usual) * count / (1 + count / _MOST_EVIDENCE)
    conviction = ((evidence - _SUSPECTED) / (_CERTAIN - _SUSPECTED)).clamp(0, 1)

    top = affinity.topk(min(_LISTED, affinity.shape[1]))
    listed = (top.values.softmax(1)[:, None] @ genres[top.indices])[:, 0]
    wanted = (in_genre + usual) / (count + 1)
    lacking = (wanted.logit(_LEAST_SHARE) - listed.logit(_LEAST_SHARE)).clamp(min=0)
    return _by_film(_DEVOTION * conviction * lacking, genres)


def _middling(people: CSRInteractions) -> Tensor:
    """On a harsh scale 2 stars is middling; but where nothing reaches 3, nothing was liked."""
    best = people.stars.new_zeros(len(people))
    best.scatter_reduce_(0, people.owners, people.stars, "amax")
    return torch.where(best >= 3, ((best + 1) / 2).clamp(max=_NEUTRAL_STARS), _NEUTRAL_STARS)


def _by_film(by_genre: Tensor, genres: Tensor) -> Tensor:
    """Genres overlap, so a film's are not added up: the strongest all but decides."""
    return (by_genre.square() @ genres.T).sqrt()
