"""The recommender, kept open in a child process."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar, cast

from engine.core.errors import MovierecError
from engine.service.child import Child

if TYPE_CHECKING:
    from engine.recommender import Recommender

P = ParamSpec("P")
T = TypeVar("T")


class _Methods:
    def __getattr__(self, name: str) -> Callable[..., object]:
        return partial(_call_method, name)


RECOMMENDER = cast("type[Recommender]", _Methods())
"""Stands for the class, which would import torch: `ask(RECOMMENDER.similar, 2571)`."""


class ModelService:
    def __init__(self) -> None:
        # One person's lists are small sums. Threads would only wait on cores that training holds.
        self._child = Child({"OMP_NUM_THREADS": "1"})
        self._dataset_name = ""
        self._version: Hashable = None
        self.has_answered = False

    async def warm_up(self) -> None:
        """Pay for importing torch now. If that fails, so will the first question, which says so."""
        with suppress(MovierecError):
            await self._child.call(_import_recommender)

    def serve(self, dataset_name: str, version: Hashable) -> None:
        """Answer from now on with this data set's models. A new version reads them again."""
        self._dataset_name, self._version = dataset_name, version

    async def ask(
        self, question: Callable[Concatenate[Recommender, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Call a method of `RECOMMENDER`, or a module's function that takes one first."""
        answer = await self._child.call(
            partial(_answer, self._dataset_name, self._version, question, *args, **kwargs)
        )
        self.has_answered = True
        return answer

    async def close(self) -> None:
        await self._child.close()


def _import_recommender() -> None:
    import engine.recommender  # noqa: F401


def _call_method(name: str, recommender: Recommender, /, *args: Any, **kwargs: Any) -> object:
    return getattr(recommender, name)(*args, **kwargs)


def _answer(
    dataset_name: str, version: Hashable, question: Callable[..., T], /, *args: Any, **kwargs: Any
) -> T:
    return question(_open(dataset_name, version), *args, **kwargs)


@lru_cache(maxsize=1)
def _open(dataset_name: str, version: Hashable) -> Recommender:
    from engine.recommender import Recommender
    from engine.workspace import Workspace

    return Recommender.open(Workspace().datasets.open(dataset_name), device="cpu", train=False)
