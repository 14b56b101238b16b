"""What a model has to beat."""

from torch import Tensor

from engine.interactions.csr import CSRInteractions


class MeanBaselines:
    """Predicting the mean of all ratings, or halfway between the user's mean and the film's."""

    def __init__(self, training: CSRInteractions, width: int) -> None:
        self._mean = training.stars.mean()
        self._film_means = self._means(
            training.column_totals(width, training.stars), training.column_totals(width)
        )

    def stars(self, shown: CSRInteractions, hidden: CSRInteractions) -> dict[str, Tensor]:
        """A guess for each hidden entry."""
        user_means = self._means(shown.total(shown.stars), shown.rating_counts)
        return {
            "global_mean": self._mean.expand(len(hidden.stars)),
            "user_and_film_means": (user_means[hidden.owners] + self._film_means[hidden.columns])
            / 2,
        }

    def _means(self, totals: Tensor, counts: Tensor) -> Tensor:
        return (totals / counts).where(counts > 0, self._mean)
