"""The data sets that a person has, and which one is active."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from engine.catalogue.catalogue import Catalogue, digest_of
from engine.core.errors import DatasetError, InputError, MovierecError
from engine.core.home import Home
from engine.core.progress import OnProgress, Progress, ignore_progress
from engine.core.storage import write_text
from engine.datasets.dataset import SUMMARY_FILE, Dataset, Summary, UnusableError
from engine.datasets.first_format import read_first_format
from engine.interactions.ratings import Interactions
from engine.sources.movielens.releases import RELEASES, Release

STARTER = "starter"
STARTER_ZIP = Path(__file__).with_name("starter.zip")
_SOURCE_FILE = "source.json"
_LONGEST_NAME = 50
_NAME = re.compile(rf"\w[\w .+-]{{0,{_LONGEST_NAME - 1}}}(?<![ .])")
_DOWNLOAD_SHARE = 0.7

_Parsed = tuple[Catalogue, Interactions]


@dataclass(frozen=True)
class Listing:
    name: str
    installed: bool
    active: bool
    summary: Summary | None
    """None for a release on offer, and for a data set that has yet to be parsed again."""
    release: Release | None


class DatasetStore:
    def __init__(self, home: Home, on_progress: OnProgress = ignore_progress) -> None:
        """`on_progress` hears of the parsing that `open` has to do."""
        self._folder = home.datasets
        self._active_file = home.datasets / ".active"
        self._on_progress = on_progress

    @property
    def active_name(self) -> str:
        name = _read_name(self._active_file)
        return name if name and self.has(name) else STARTER

    def has(self, name: str) -> bool:
        return name == STARTER or (
            bool(_NAME.fullmatch(name)) and (self._folder / name / SUMMARY_FILE).exists()
        )

    def is_ready(self, name: str) -> bool:
        """Whether `open` will return at once, with nothing to parse."""
        return self.has(name) and self._summary(name) is not None

    def names(self) -> list[str]:
        found = {path.parent.name for path in self._folder.glob(f"*/{SUMMARY_FILE}")}
        return [STARTER, *sorted(found - {STARTER})]

    def listing(self) -> list[Listing]:
        """Those that are installed, then the releases on offer."""
        installed, active = self.names(), self.active_name
        return [
            Listing(
                name, name in installed, name == active, self._summary(name), RELEASES.get(name)
            )
            for name in dict.fromkeys([*installed, *RELEASES])
        ]

    def active(self) -> Dataset:
        if self._active_file.exists() and _read_name(self._active_file) is None:
            notice = "The choice of data set was damaged. `movierec data use NAME` makes it again."
            self._on_progress(Progress(f"Opening {STARTER}", 0, notice))
        return self.open(self.active_name)

    def open(self, name: str) -> Dataset:
        """The starter is parsed on first use, and a damaged data set is parsed again."""
        folder = self._existing(name)
        with suppress(UnusableError):
            return Dataset(folder)
        with self._lock(name):
            try:
                return Dataset(folder)  # another process may have done it meanwhile
            except UnusableError as error:
                return self._rebuild(name, error)

    def add(
        self, source: Path, name: str | None = None, on_progress: OnProgress = ignore_progress
    ) -> Dataset:
        """Parse a release or table. Other data is replaced only if its name is given."""
        source = source.expanduser().resolve()
        if name is None:
            name = _name_for(source)
            if self.has(name) and self._source_of(name) != source:
                raise InputError(f"There is already a data set named {name}. Give --name NAME.")
        _check_new(name)
        parsed = _parse(source, on_progress)
        with self._lock(name):
            return self._install(name, source, parsed, on_progress)

    def download(
        self, release_name: str, name: str | None = None, on_progress: OnProgress = ignore_progress
    ) -> Dataset:
        """Fetch and parse a release. A stage that was finished before is not repeated."""
        from engine.sources.download import download  # its libraries are slow to import

        release, name = RELEASES[release_name], name or release_name
        _check_new(name)
        with self._lock(name):
            if name == release_name and self.is_ready(name):
                return Dataset(self._folder / name)
            folder = self._folder / name / "download"
            source = download(release, folder, _share(on_progress, 0, _DOWNLOAD_SHARE))
            rest = _share(on_progress, _DOWNLOAD_SHARE, 1)
            return self._install(name, source, _parse(source, rest), rest)

    def use(self, name: str) -> None:
        write_text(self._active_file, json.dumps(self.open(name).name))

    def remove(self, name: str) -> None:
        """Delete a data set with its models and download. If it was active, the starter is."""
        if name.casefold() == STARTER:
            raise InputError("The starter data is built in, and cannot be removed.")
        folder = self._folder / name
        if not (_NAME.fullmatch(name) and folder.is_dir()):  # a download left unparsed counts
            raise _unknown(name)
        with self._lock(name):
            if self.active_name == name:
                self._active_file.unlink()
            (folder / SUMMARY_FILE).unlink(missing_ok=True)  # from here on, it is no data set
            shutil.rmtree(folder)

    def _existing(self, name: str) -> Path:
        if not self.has(name):
            raise _unknown(name)
        return self._folder / name

    def _summary(self, name: str) -> Summary | None:
        with suppress(UnusableError):
            return Dataset(self._folder / name).summary
        return None

    def _source_of(self, name: str) -> Path | None:
        if name == STARTER:
            return STARTER_ZIP
        source = _read_name(self._folder / name / _SOURCE_FILE)
        return Path(source) if source else None

    def _rebuild(self, name: str, fault: UnusableError) -> Dataset:
        source = self._source_of(name)
        if old := read_first_format(self._folder / name):
            self._on_progress(Progress(f"Upgrading {name}", 0))
            return Dataset.write(self._folder / name, *_enriched(old, source, self._on_progress))
        if source is None or not source.exists():
            raise DatasetError(
                f"{fault} The files that it came from are gone. Add them again with "
                f"`movierec data add PATH --name {name}`, or run `movierec data use {STARTER}`."
            )
        if (self._folder / name / SUMMARY_FILE).exists():
            self._on_progress(Progress("Reading films", 0, f"{fault} Rebuilding it from {source}."))
        return self._install(name, source, _parse(source, self._on_progress), self._on_progress)

    def _install(
        self, name: str, source: Path, parsed: _Parsed, on_progress: OnProgress
    ) -> Dataset:
        on_progress(Progress("Saving the data set", 0.85))
        write_text(self._folder / name / _SOURCE_FILE, json.dumps(str(source)))
        dataset = Dataset.write(self._folder / name, *parsed)
        on_progress(Progress("Saving the data set", 1))
        return dataset

    @contextmanager
    def _lock(self, name: str) -> Iterator[None]:
        from filelock import FileLock  # slow to import, and only writers need it

        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder / f".{name}.lock"):
            yield


def _parse(source: Path, on_progress: OnProgress) -> _Parsed:
    from engine.sources.movielens.reader import read_release  # most commands parse nothing

    return read_release(source, on_progress)


def _enriched(old: _Parsed, source: Path | None, on_progress: OnProgress) -> _Parsed:
    """The source has the ratings' times and more tags, if it still holds the same ratings."""
    with suppress(MovierecError, OSError):
        if source and (new := _parse(source, on_progress)):
            is_same = digest_of(new[1].matrix.values()) == digest_of(old[1].matrix.values())
            return new if is_same else old
    return old


def _share(on_progress: OnProgress, start: float, end: float) -> OnProgress:
    return lambda event: on_progress(
        replace(event, fraction=start + (end - start) * event.fraction)
    )


def _read_name(path: Path) -> str | None:
    """Kept as JSON, so that a file cut short is never taken for a shorter name."""
    try:
        return str(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError):
        return None


def _name_for(source: Path) -> str:
    stem = source.name if source.is_dir() else source.stem
    return re.sub(r"[^\w.+-]+", "-", stem)[:_LONGEST_NAME].strip(".+-") or "data"


def _check_new(name: str) -> None:
    if name.casefold() == STARTER:
        raise InputError(f"The name {STARTER} belongs to the built-in data. Give another --name.")
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a data set. Use up to {_LONGEST_NAME} letters, digits, "
            "dots and dashes, starting with a letter or digit."
        )


def _unknown(name: str) -> DatasetError:
    advice = (
        f"`movierec data add {name}` gets it" if name in RELEASES else "See `movierec data list`"
    )
    return DatasetError(f"There is no data set named {name!r}. {advice}.")
