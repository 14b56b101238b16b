"""Time each call of the Python API for people with more and more ratings.

MOVIEREC_HOME=TRAINED_HOME python -m benchmarks.api_times
"""

import argparse
import time
from collections import defaultdict

import numpy as np

from benchmarks.scratch import SIZES, made_up_ratings, print_table
from engine import Recommender
from engine.models.names import MODELS
from engine.person import Person


def time_calls(recommender: Recommender, size: int, repeats: int) -> dict[str, float]:
    catalogue = recommender.catalogue
    famous = [pick.movie_id for pick in recommender.recommend({})]
    guest, some = Person(made_up_ratings(catalogue, 20)), catalogue.movie_ids[:100].tolist()
    calls = {
        "`recommend`": recommender.recommend,
        "All four lists": lambda ratings: [recommender.recommend(ratings, model=m) for m in MODELS],
        "`recommend_together`": lambda ratings: recommender.recommend_together(
            [Person(ratings), guest]
        ),
        "`predict`, 100 films": lambda ratings: recommender.predict(ratings, some),
        "`explain`, ten films": lambda ratings: recommender.explain(ratings, famous),
        "`next_question`": recommender.next_question,
        "`similar`": lambda ratings: recommender.similar(next(iter(ratings), famous[0])),
    }
    times = defaultdict(list)
    for seed in range(repeats):
        ratings = made_up_ratings(catalogue, size, seed)
        for name, call in calls.items():
            # Or the call would be answered from the last one's work.
            recommender.predict({famous[0]: 1}, [])
            started = time.perf_counter()
            call(ratings)
            times[name].append(time.perf_counter() - started)
    return {name: 1000 * np.percentile(runs, 95) for name, runs in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ratings", type=int, nargs="+", default=SIZES)
    parser.add_argument("--repeats", type=int, default=40)
    options = parser.parse_args()
    recommender = Recommender.open(train=False)
    columns = {size: time_calls(recommender, size, options.repeats) for size in options.ratings}
    print_table("Python API, p95 in ms", columns)


if __name__ == "__main__":
    main()
