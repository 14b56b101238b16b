"""How good a list is after the onboarding interview, for three ways of choosing the questions.

    MOVIEREC_HOME=TRAINED python benchmarks/interview.py [--users 150] [--questions 20]

The test users of the active data set are interviewed by the models that never saw them. Half of
each one's ratings are hidden. A film of the other half gets its stars, and any other "not seen".
A new film, which nobody in the data rated, can only be skipped, so each interview is measured
twice: with such turns counted among the questions, and with them asked on top.

The figure is NDCG@10 of the hidden likes, with `discover=False`, among films outside the open half.
"""

import argparse
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import torch

from engine import Recommender
from engine.core.stars import LIKED
from engine.evaluation.bootstrap import Bootstrap
from engine.interactions.holdout import hide_half
from engine.interactions.split import UserSplit, rows_of
from engine.metrics.metrics import ndcg
from engine.models.devices import CPU
from engine.person import Person
from engine.ranking.interview import choose_question
from engine.reports.lists import ratings_by_id
from engine.training import checkpoint
from engine.training.status import served_run
from engine.workspace import Workspace

Ratings = Mapping[int, float]
TELLING = "The most telling question alone"


def most_telling(person, viewings, allowed, pools, is_new, turn):
    """No turn goes to a group or to the new films."""
    return choose_question(person, viewings, allowed, [], is_new & False, turn)


def favourite_groups(recommender: Recommender, groups, known: Ratings) -> list[int]:
    """The films that show the two groups in which the user has most likes."""
    of_film, positions = recommender._groups.of_film, recommender.catalogue.positions
    liked = of_film[positions(film for film, stars in known.items() if stars >= LIKED)]
    shown = [[film.movie_id for film in group.films] for group in groups]
    shown.sort(key=lambda films: -(liked == of_film[positions(films)[0]]).sum())
    return shown[0] + shown[1]


def interview(
    recommender: Recommender, person: Person, known: Ratings, questions: int
) -> tuple[Person, Person, int]:
    """The person after so many turns and after so many answers, and the turns skipped by then."""
    skipped: list[int] = []
    turn = 0
    while turn - len(skipped) < questions:
        turn += 1
        film = recommender.next_question(person, skip=skipped)
        if film.movie_id in known:
            person = replace(
                person, ratings={**person.ratings, film.movie_id: known[film.movie_id]}
            )
        elif not film.rating_count:
            skipped.append(film.movie_id)
        else:
            person = replace(person, not_seen=(*person.not_seen, film.movie_id))
        if turn == questions:
            after_turns = person
    return after_turns, person, len(skipped)


def quality(recommender: Recommender, known: Ratings, hidden: Ratings, person: Person) -> float:
    picks = recommender.recommend(replace(person, hidden=known.keys()), discover=False)
    top = torch.tensor([[hidden.get(pick.movie_id, 0.0) for pick in picks]])
    return float(ndcg(top, torch.tensor([sum(stars >= LIKED for stars in hidden.values())])))


def written(samples: torch.Tensor, sign: str = "") -> str:
    low, high = samples.nanquantile(torch.tensor([0.025, 0.975]))
    return f"{samples[0]:{sign}.3f} ± {(high - low) / 2:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--users", type=int, default=150)
    parser.add_argument("--questions", type=int, default=20)
    arguments = parser.parse_args()
    dataset = Workspace().dataset
    if not (run := served_run(dataset)) or not run.finished:
        raise SystemExit(f"{dataset.name} is not trained. Run `movierec train` first.")
    ensemble, catalogue = checkpoint.load(run.held_out, CPU), dataset.catalogue
    placement = checkpoint.placement_for(run.held_out, ensemble, catalogue)
    recommender = Recommender(dataset, ensemble, placement)
    rows = rows_of(dataset.read_ratings(), dataset.items)
    half = hide_half(
        rows.select(UserSplit.draw(rows, ensemble.settings.seed).test[: arguments.users])
    )
    groups = recommender.taste_groups()

    results: dict[str, list[list[float]]] = {}
    halves = (ratings_by_id(recommender, part) for part in (half.shown, half.hidden))
    for known, hidden in zip(*halves, strict=True):
        leaning = Person(leanings=favourite_groups(recommender, groups, known))
        ways: dict[str, tuple[Person, Callable[..., int]]] = {
            TELLING: (Person(), most_telling),
            "With turns for new films": (Person(), choose_question),
            "With those, and two taste groups": (leaning, choose_question),
        }
        measure = partial(quality, recommender, known, hidden)
        for name, (person, choose) in ways.items():
            with patch("engine.recommender.choose_question", choose):
                *people, skips = interview(recommender, person, known, arguments.questions)
            results.setdefault(name, []).append([*map(measure, people), skips])

    users, figures = Bootstrap(len(half.shown)), {n: torch.tensor(r).T for n, r in results.items()}
    print(f"NDCG@10 after {arguments.questions} questions, {len(half.shown)} test users\n")
    print("| Questions | Skips counted | Against the first | Not counted | Against it | Skips |")
    print("|---" * 6 + "|")
    for name, (*qualities, skips) in figures.items():
        cells = (
            f"{written(users.mean(own))} | {written(users.mean(own - first), '+')} |"
            for own, first in zip(qualities, figures[TELLING], strict=False)
        )
        print(f"| {name} |", *cells, f"{skips.mean():.1f} |")


if __name__ == "__main__":
    main()
