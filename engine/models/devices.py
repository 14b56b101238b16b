"""Choosing where tensors live."""

from collections.abc import Callable

import torch

from engine.core.errors import DeviceError

_AVAILABLE: dict[str, Callable[[], bool]] = {
    "cuda": torch.cuda.is_available,
    "mps": torch.backends.mps.is_available,
    "cpu": lambda: True,
}


def choose_device(name: str = "auto") -> torch.device:
    """The named device, or for `auto` the fastest that this computer has."""
    if name == "auto":
        return torch.device(next(kind for kind, available in _AVAILABLE.items() if available()))
    if name not in _AVAILABLE:
        raise DeviceError(f"{name!r} is not a device. Choose from auto, {', '.join(_AVAILABLE)}.")
    if not _AVAILABLE[name]():
        raise DeviceError(
            f"torch {torch.__version__} finds no {name} device on this computer. "
            "Use --device auto or cpu."
        )
    return torch.device(name)


def is_out_of_memory(error: RuntimeError) -> bool:
    # MPS raises a plain RuntimeError.
    return isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error)
