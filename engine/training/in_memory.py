"""Training that is only measured, and never replaces the served models."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.core.errors import DeviceError
from engine.datasets.dataset import Dataset
from engine.interactions.csr import CSRInteractions
from engine.interactions.split import rows_of
from engine.models.devices import choose_device, is_out_of_memory


@contextmanager
def ratings_on(device: str, dataset: Dataset) -> Iterator[CSRInteractions]:
    chosen = choose_device(device)
    try:
        yield rows_of(dataset.read_ratings()).to(chosen)
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise DeviceError(
            f"The {chosen.type} device ran out of memory. Use --device cpu, or smaller settings."
        ) from error
