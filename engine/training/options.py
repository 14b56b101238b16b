"""Settings as people write them, in flags or a TOML file, checked before anything is trained."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine.core.errors import InputError
from engine.datasets.dataset import Dataset
from engine.models.settings import Settings
from engine.tabular.encodings import decode
from engine.tabular.files import read_file
from engine.training.status import served_run

_AUTO = "auto"
_LARGEST_CONFIG = 1_000_000
_MOST_LAYERS = 4


@dataclass(frozen=True)
class SettingRange:
    meaning: str
    low: float
    high: float
    """An integer for a setting that takes whole numbers."""

    def __str__(self) -> str:
        return " to ".join(f"{end:f}".rstrip("0").rstrip(".") for end in (self.low, self.high))


LIMITS = {
    "factors": SettingRange("Size of the vectors that rank", 2, 256),
    "star_factors": SettingRange("Size of the vectors that predict stars", 1, 128),
    "hidden_size": SettingRange("Width of the layers that read a history", 4, 1024),
    "mlp_layers": SettingRange(f"Up to {_MOST_LAYERS} layers such as 32x16, with widths", 1, 128),
    "learning_rate": SettingRange("Highest learning rate", 0.00001, 0.1),
    "batch_size": SettingRange("Users in a step", 1, 4096),
    "epochs": SettingRange("Passes over the users", 1, 1000),
    "star_epochs": SettingRange("Passes that fit the stars", 1, 1000),
    "dropout": SettingRange("Share of units dropped", 0, 0.9),
    "fewest_shown": SettingRange("Fewest ratings that training shows of a user", 1, 10000.0),
    "weight_decay": SettingRange("AdamW's weight decay", 0, 1.0),
    "sampled_films": SettingRange("Films scored in a step", 64, 16384),
    "fine_tuning_steps": SettingRange("Steps on a new person's own vectors", 0, 10),
    "films": SettingRange("Most rated films that take part", 16, 8192),
}
SEED = SettingRange("Chooses the held-out users and the starting weights", 0, 2**32 - 1)
# The same name on another scale, so a value meant for the other models must not reach it.
OWN_SCALE = {("mf", "weight_decay"): SettingRange("Ridge penalty", 0.1, 10000.0)}
DEFAULTS = Settings().by_model()


def current_settings(dataset: Dataset) -> Settings:
    """Those of the served models, or the defaults."""
    run = served_run(dataset)
    return (run and run.settings) or Settings()


def models_with(name: str) -> list[str]:
    """The models that a value for this setting goes to when it names none."""
    return [m for m, own in DEFAULTS.items() if name in own and (m, name) not in OWN_SCALE]


def change(settings: Settings, name: str, given: object, model: str | None = None) -> Settings:
    """`given` is a value, or text for one. Without `model` it goes to all that have the setting."""
    name = name.lower().replace("-", "_")
    if model is None and name == "seed":
        return replace(settings, seed=_number(name, given, SEED))
    if model is not None and (model := model.lower()) not in DEFAULTS:
        raise InputError(f"{model!r} is not a model. Choose from {', '.join(DEFAULTS)}.")
    known = [own for own in LIMITS if model is None or own in DEFAULTS[model]]
    if name not in known:
        choices = ", ".join(known)
        raise InputError(f"{model or 'Training'} has no setting {name!r}. Choose from {choices}.")
    for owner in [model] if model else models_with(name):
        settings = settings.changed(owner, **{name: _value(owner, name, given)})
    return settings


def read_config(path: Path) -> Settings:
    """The defaults, changed by a file with a table for each model. Keys above those go to all."""
    text = decode(read_file(path, _LARGEST_CONFIG)).text
    try:
        stated = tomllib.loads(text)
        if not stated:
            raise InputError("It holds no settings.")
        settings = Settings()
        for key, value in sorted(stated.items(), key=lambda item: isinstance(item[1], dict)):
            model, own = (key, value) if isinstance(value, dict) else (None, {key: value})
            for name, given in own.items():
                settings = change(settings, name, given, model)
    except (tomllib.TOMLDecodeError, InputError) as error:
        advice = "`movierec train --show-settings` prints a file to start from."
        raise InputError(f"Cannot use {path.name}: {str(error).rstrip('.')}. {advice}") from error
    return settings


def as_toml(settings: Settings) -> str:
    def lines() -> Iterator[str]:
        yield f"seed = {settings.seed}"
        for model, own in settings.by_model().items():
            yield f"\n[{model}]"
            for name, value in own.items():
                written = list(value) if isinstance(value, tuple) else value
                yield f'{name} = "{_AUTO}"' if value is None else f"{name} = {written}"

    return "\n".join(lines())


def spell(value: object) -> str:
    """As a flag takes it."""
    if isinstance(value, tuple):
        return "x".join(map(str, value))
    return _AUTO if value is None else str(value)


def departures(settings: Settings) -> list[str]:
    """Whatever is not the default, such as `ncf.factors=32`."""
    seed = [f"seed={settings.seed}"] if settings.seed != Settings().seed else []
    return seed + [
        f"{model}.{name}={spell(value)}"
        for model, own in settings.by_model().items()
        for name, value in own.items()
        if value != DEFAULTS[model][name]
    ]


def _value(model: str, name: str, given: object) -> object:
    default, label = DEFAULTS[model][name], f"{model}.{name}"
    limit = OWN_SCALE.get((model, name), LIMITS[name])
    if str(given).lower() == _AUTO:
        return default
    if not isinstance(default, tuple):
        return _number(label, given, limit)
    typed = str(given).lower().strip("[]() ").replace("x", ",").split(",")
    widths = given if isinstance(given, list) else typed
    if not 1 <= len(widths) <= _MOST_LAYERS:
        raise InputError(f"{label} takes 1 to {_MOST_LAYERS} widths, not {len(widths)}.")
    return tuple(_number(label, width, limit) for width in widths)


def _number(label: str, given: object, limit: SettingRange) -> Any:
    kind = type(limit.high)
    try:
        number = float(str(given))
        if limit.low <= number <= limit.high and kind(number) == number:
            return kind(number)
    except ValueError:
        pass
    wanted = "a whole number" if kind is int else "a number"
    raise InputError(f"{label} cannot be {given!r}. Give {wanted} from {limit}.")
