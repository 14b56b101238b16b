"""The report on films without ratings: the data's newest, placed by their facts alone."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import torch
from torch import Tensor
from torch.nn.functional import pad

from engine.catalogue.catalogue import Catalogue
from engine.core.stars import HIGHEST, LIKED, LOWEST
from engine.evaluation.figures import CUTOFFS, GENRES, IMDB
from engine.evaluation.predictions import Predictions
from engine.evaluation.report import EvaluationReport
from engine.evaluation.scoreboard import Scoreboard
from engine.interactions.csr import CSRInteractions
from engine.models import features
from engine.models.biases import user_bias
from engine.models.content.placement import Placement, last_rated_year
from engine.models.ensemble import Ensemble
from engine.models.model import Scores

_YEARS, _ENOUGH_USERS = 2, 30
_USERS_AT_ONCE = 64
# Beside the log of IMDb's votes, this is what a point of its rating counts for.
_RATING_WEIGHT = 0.5


def last_year_of(catalogue: Catalogue, ensemble: Ensemble) -> int:
    vocabulary = ensemble.vocabulary
    rated = vocabulary.positions(catalogue)[vocabulary.tallies[0] > 0]
    return last_rated_year(catalogue, rated.cpu())


def evaluate_new_films(
    catalogue: Catalogue, ensemble: Ensemble, test: CSRInteractions
) -> EvaluationReport:
    """`test` has users that the ensemble never saw, by position. All is on the CPU."""
    years, last = torch.from_numpy(catalogue.years), last_year_of(catalogue, ensemble)
    first = min(last - _YEARS + 1, _year_with_enough_fans(years, test))
    is_new = (years >= first) & (years <= last) & torch.from_numpy(catalogue.is_film)
    if catalogue.has_facts:  # a film that IMDb lacks is placed by its number of ratings
        is_new &= torch.from_numpy(catalogue.votes > 0)
    shown, hidden = test.keep(years[test.columns] < first), test.keep(is_new[test.columns])
    users = ((shown.sizes > 0) & (hidden.sizes > 0)).nonzero().squeeze(1)
    older = years[ensemble.vocabulary.positions(catalogue)[: len(ensemble.vocabulary)]] < first
    if not len(users) or older.float().mean() < 0.5:
        return EvaluationReport.empty(
            "Films without ratings are not measured: too few held-out users rated both this "
            "data's newest films and older ones."
        )
    shown, hidden = shown.select(users), hidden.select(users)
    outcomes = predict_new_films(catalogue, ensemble, first, is_new, shown, hidden)
    films = int(is_new.sum())
    split = (
        f"The {films:,} films of {first} to {last}, placed as if nobody had rated them, for "
        f"{len(users):,} held-out users who show only their older films."
    )
    return Scoreboard(hidden, films).report(split, outcomes)


def predict_new_films(
    catalogue: Catalogue,
    ensemble: Ensemble,
    first_year: int,
    is_new: Tensor,
    shown: CSRInteractions,
    hidden: CSRInteractions,
) -> dict[str, Predictions]:
    """Lists are drawn from the new films, and hold places among those."""
    placement, films = Placement.of(catalogue, ensemble, first_year), is_new.nonzero().squeeze(1)
    hidden = hidden.renumber(is_new.cumsum(0) - 1)
    parts: dict[str, list[tuple[Tensor, ...]]] = defaultdict(list)
    batches = (rows.batches(_USERS_AT_ONCE) for rows in (shown, hidden))
    for told, asked in zip(*batches, strict=True):
        people, given = placement.gather(told), asked.dense(asked.stars, len(films))
        baseline = _baseline(catalogue, placement, told, films)
        for name, (affinity, stars) in (*_scores(ensemble, placement, people, films), baseline):
            guesses = stars[asked.owners, asked.columns].clamp(LOWEST, HIGHEST)
            listed = affinity.topk(min(max(CUTOFFS), len(films))).indices
            part: tuple[Tensor, ...] = (guesses, listed, given.gather(1, listed))
            if name in ensemble.stackers:
                doubt = placement.uncertainty(films[asked.columns])
                own = (each.split(asked.sizes.tolist()) for each in (guesses, doubt))
                ranges = map(ensemble.stackers[name].ranges, people.batches(1), *own)
                low, high = torch.cat(list(ranges)).T
                part += ((low <= asked.stars) & (asked.stars <= high),)
            parts[name].append(part)
    return {
        name: Predictions(*map(torch.cat, zip(*pieces, strict=True)))
        for name, pieces in parts.items()
    }


def _year_with_enough_fans(years: Tensor, test: CSRInteractions) -> int:
    """The latest from which enough users, or a third of them, like a film."""
    liked_years = years[test.columns] * (test.stars >= LIKED)
    latest = years.new_zeros(len(test)).scatter_reduce_(0, test.owners, liked_years, "amax")
    return int(latest.topk(min(_ENOUGH_USERS, len(test) // 3 + 1)).values[-1])


def _scores(
    ensemble: Ensemble, placement: Placement, people: CSRInteractions, films: Tensor
) -> Iterator[tuple[str, Scores]]:
    member = cache(lambda name: ensemble.models[name].score(people))
    needed = placement.needed_for(films)
    for name in ensemble.ready:
        affinity, stars = ensemble.score(people, name, member_scores=member)
        yield name, placement.spread(Scores(affinity[:, needed], stars[:, needed]), films)


def _baseline(
    catalogue: Catalogue, placement: Placement, shown: CSRInteractions, films: Tensor
) -> tuple[str, Scores]:
    """What one could do with no model: go by IMDb or, without facts, by the genres liked."""
    if not catalogue.has_facts:
        genres = features.unit_genres(catalogue)
        liked = shown.weighted_sum(genres, (shown.stars >= LIKED).float())
        means = shown.total(shown.stars) / shown.sizes
        return GENRES, Scores(liked @ genres[films].T, means[:, None].expand(-1, len(films)))
    votes, ratings = torch.from_numpy(catalogue.votes), torch.from_numpy(catalogue.imdb_ratings)
    # IMDb's scale becomes stars by the line that fits the well-rated older films.
    known = placement.films[placement.basis]
    known, terms = known[votes[known] > 0], pad(ratings[:, None], (1, 0), value=1)
    line = torch.linalg.pinv(terms[known]) @ placement.means[known]
    stars = terms[films] @ line + user_bias(shown, placement.means)[:, None]
    appeal = votes[films].log() + _RATING_WEIGHT * ratings[films]
    return IMDB, Scores(appeal.expand_as(stars), stars)
