"""Choosing where tensors live, and going on when a device fails."""

import logging
from collections.abc import Callable
from typing import TypeVar

import torch

from engine.core.errors import DeviceError, DivergedError, MovierecError
from engine.core.progress import OnProgress, Progress

T = TypeVar("T")
CPU = torch.device("cpu")
_AVAILABLE: dict[str, Callable[[], bool]] = {
    "cuda": torch.cuda.is_available,
    "mps": torch.backends.mps.is_available,
    "cpu": lambda: True,
}


def choose_device(name: str = "auto") -> torch.device:
    """`auto` never gives MPS, on which nobody has measured the models."""
    if name == "auto":
        return torch.device("cuda") if _AVAILABLE["cuda"]() else CPU
    if name not in _AVAILABLE:
        raise DeviceError(f"{name!r} is not a device. Choose from auto, {', '.join(_AVAILABLE)}.")
    if not _AVAILABLE[name]():
        raise DeviceError(
            f"torch {torch.__version__} finds no {name} device on this computer. "
            "Use --device auto or cpu."
        )
    return torch.device(name)


def run_on(name: str, work: Callable[[torch.device], T], on_progress: OnProgress) -> T:
    """Do `work` on the named device. If `auto`'s fails, or any is too small, the CPU takes over."""
    device = choose_device(name)
    try:
        return work(device)
    except Exception as error:  # a missing kernel, a driver or a card can raise nearly any type
        is_ours = isinstance(error, MovierecError | OSError)
        if device == CPU or (is_ours and not isinstance(error, DivergedError)):
            raise
        logging.getLogger(__name__).warning("The %s device failed", device, exc_info=True)
        is_full = "out of memory" in str(error)  # MPS has no error type for it
        cause = str(error).strip().partition("\n")[0][:120]
        problem = f"The {device.type} device " + (
            "ran out of memory" if is_full else f"failed ({cause})"
        )
        if name != "auto" and not is_full:
            raise DeviceError(f"{problem}. Use --device cpu.") from error
    on_progress(Progress("Starting", 0, f"{problem}, so training goes on with the CPU."))
    return work(CPU)
