"""All that can be chosen about one training."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from engine.models.registry import REGISTRY


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    models: Mapping[str, Any] = field(
        default_factory=lambda: {name: kind.settings for name, kind in REGISTRY.items()}
    )
    """Each model's own dataclass."""

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Settings":
        """The defaults, changed by nested values such as `{"ncf": {"factors": 32}}`."""
        settings = cls(values.get("seed", 0))
        for model in values.keys() - {"seed"}:
            settings = settings.changed(model, **values[model])
        return settings

    def as_dict(self) -> dict[str, Any]:
        return {"seed": self.seed, **self.by_model()}

    def by_model(self) -> dict[str, dict[str, Any]]:
        return {model: asdict(own) for model, own in self.models.items()}

    def changed(self, model: str, **values: Any) -> "Settings":
        values = {name: tuple(v) if isinstance(v, list) else v for name, v in values.items()}
        return replace(self, models={**self.models, model: replace(self.models[model], **values)})
