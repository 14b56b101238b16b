"""A stand-in for a GPU: its tensors compute on the CPU, but refuse what a real device would.

It shows that code keeps its tensors on one device. It says nothing of a real device's kernels.
"""

from contextlib import contextmanager
from unittest.mock import patch

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

_DEVICE = torch.device("meta")
_ATEN = torch.ops.aten
_TAKING_CPU_INDICES = (_ATEN.index.Tensor, _ATEN.index_put_.default, _ATEN.index_put.default)


@contextmanager
def second_device():
    with _Operations(), _Literals(), patch("torch.optim.adam._device_dtype_check_for_fused"):
        yield _DEVICE


class _Remote(Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls, values):
        if values.dtype == torch.float64:
            raise TypeError("MPS has no float64")
        layout = {"strides": values.stride(), "storage_offset": values.storage_offset()}
        remote = Tensor._make_wrapper_subclass(
            cls, values.shape, **layout, dtype=values.dtype, device=_DEVICE
        )
        remote.on_cpu = values
        return remote

    @classmethod
    def __torch_dispatch__(cls, operation, types, args=(), kwargs=None):
        return _run(operation, args, kwargs or {})

    def tolist(self):
        return self.on_cpu.tolist()

    def __deepcopy__(self, memo):
        copy = _Remote(self.on_cpu.clone())
        return torch.nn.Parameter(copy) if isinstance(self, torch.nn.Parameter) else copy


class _Operations(TorchDispatchMode):
    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        return _run(operation, args, kwargs or {})


class _Literals(TorchFunctionMode):
    """torch drops Python's own numbers on their way to the meta device, so they go round."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if function is torch.tensor and kwargs.get("device") == _DEVICE:
            return _Remote(function(*args, **kwargs | {"device": "cpu"}))
        if args and isinstance(args[0], _Remote):
            if function is Tensor.new_tensor:
                return _Remote(args[0].on_cpu.new_tensor(*args[1:], **kwargs))
            if function in (Tensor.__getitem__, Tensor.__setitem__):
                remote, index, *given = args
                parts = index if isinstance(index, tuple) else (index,)
                index = tuple(torch.LongTensor(p) if isinstance(p, list) else p for p in parts)
                given = tree_map_only((int, float), remote.on_cpu.new_tensor, given)
                args = (remote, index, *given)
        return function(*args, **kwargs)


def _run(operation, args, kwargs):
    tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, Tensor)]
    is_remote, target = any(isinstance(each, _Remote) for each in tensors), kwargs.get("device")
    if not is_remote and target != _DEVICE:
        return operation(*args, **kwargs)
    if operation in _TAKING_CPU_INDICES and isinstance(args[0], _Remote):
        tensors = list(args[2:3])
    strays = [each for each in tensors if not isinstance(each, _Remote) and each.ndim]
    if (is_remote and strays and operation is not _ATEN.copy_.default) or kwargs.get("generator"):
        raise RuntimeError(f"{operation} mixes devices")
    local_args, local_kwargs = tree_map_only(_Remote, lambda each: each.on_cpu, (args, kwargs))
    result = operation(*local_args, **local_kwargs | ({"device": "cpu"} if target else {}))
    if args and result is local_args[0] and result.shape == args[0].shape:
        return args[0]
    return result if target not in (None, _DEVICE) else tree_map_only(Tensor, _Remote, result)
