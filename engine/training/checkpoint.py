"""An ensemble as one safetensors file: written atomically, with no pickle, for any device."""

import json
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar

import safetensors.torch
import torch
from torch import Tensor

from engine.catalogue.catalogue import Catalogue
from engine.core.storage import atomic_writer
from engine.models.content.placement import Placement
from engine.models.ensemble import Ensemble
from engine.models.registry import REGISTRY
from engine.models.settings import Settings
from engine.models.stacking import Stacker
from engine.models.user_clusters import UserClusters
from engine.models.vocabulary import ItemVocabulary
from engine.training.status import placement_path

_Tables = TypeVar("_Tables", bound=Any)


def save(ensemble: Ensemble, path: Path) -> None:
    groups: dict[str, dict[str, Tensor]] = {
        **{name: vars(getattr(ensemble, name)) for name in ("vocabulary", "clusters")},
        **{f"model {name}": model.state_dict() for name, model in ensemble.models.items()},
        **{f"stacker {name}": vars(table) for name, table in ensemble.stackers.items()},
    }
    tensors = {
        f"{group}/{name}": tensor.cpu().contiguous()
        for group, members in groups.items()
        for name, tensor in members.items()
    }
    metadata = {
        "settings": ensemble.settings.as_dict(),
        "models": list(ensemble.models),
        "stackers": list(ensemble.stackers),
    }
    texts = {name: json.dumps(value) for name, value in metadata.items()}
    with atomic_writer(path) as file:
        file.write(safetensors.torch.save(tensors, texts))


def load(path: Path, device: torch.device) -> Ensemble:
    groups: dict[str, dict[str, Tensor]] = {}
    with safetensors.safe_open(path, "pt", str(device)) as file:
        metadata = {name: json.loads(text) for name, text in file.metadata().items()}
        for key in file.keys():  # noqa: SIM118 (it is no dict)
            group, name = key.split("/")
            # A copy, since Windows cannot replace or remove a file that a tensor maps.
            groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
    ensemble = Ensemble(
        Settings.from_dict(metadata["settings"]),
        ItemVocabulary(**groups["vocabulary"]),
        UserClusters(**groups["clusters"]),
    )
    for name in metadata["models"]:
        model = REGISTRY[name].build(len(ensemble.vocabulary), ensemble.settings.models[name])
        model.load_state_dict(groups[f"model {name}"], assign=True)
        ensemble.models[name] = model
    for name in metadata["stackers"]:
        ensemble.stackers[name] = Stacker(**groups[f"stacker {name}"])
    return ensemble


def placement_for(path: Path, ensemble: Ensemble, catalogue: Catalogue) -> Placement:
    """The catalogue's films placed for the ensemble saved at `path`: worked out once, and kept."""
    kept = placement_path(path, catalogue)
    try:
        placement = Placement(**safetensors.torch.load(kept.read_bytes()))
    except (FileNotFoundError, safetensors.SafetensorError):
        placement = Placement.of(catalogue, ensemble)
        with suppress(OSError):  # it only saves time, and the home may be read-only
            for outdated in path.parent.glob(f"{path.stem}-placed-*"):
                outdated.unlink()
            with atomic_writer(kept) as file:
                file.write(safetensors.torch.save(_tensors_of(placement)))
    return moved(placement, ensemble.vocabulary.traits.device)


def moved(tables: _Tables, device: torch.device) -> _Tables:
    """A dataclass of tensors, on another device."""
    return replace(tables, **{name: each.to(device) for name, each in _tensors_of(tables).items()})


def _tensors_of(tables: Any) -> dict[str, Tensor]:
    return {field.name: getattr(tables, field.name).contiguous() for field in fields(tables)}
