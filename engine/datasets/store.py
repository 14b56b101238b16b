"""The data sets that a person has, and which one is active."""

import json
import re
import shutil
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from engine.catalogue.catalogue import Catalogue, digest_of
from engine.core.errors import DatasetError, InputError, MovierecError
from engine.core.home import Home
from engine.core.progress import OnProgress, Progress, ignore_progress, within
from engine.core.storage import locked, once_free, write_text
from engine.datasets.dataset import SUMMARY_FILE, Dataset, Summary, UnusableError, basis_of
from engine.datasets.facts import FactStore
from engine.datasets.first_format import read_first_format
from engine.interactions.ratings import Interactions
from engine.sources.movielens.releases import FULL, RELEASES, Release

STARTER = "starter"
STARTER_ZIP = Path(__file__).with_name("starter.zip")
_SOURCE_FILE = "source.json"
_LONGEST_NAME = 50
_NAME = re.compile(rf"\w[\w .+-]{{0,{_LONGEST_NAME - 1}}}(?<![ .])")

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
        self._facts = FactStore(home)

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
        return self.has(name) and self._current(name) is not None

    def names(self) -> list[str]:
        found = {path.parent.name for path in self._folder.glob(f"*/{SUMMARY_FILE}")}
        return [STARTER, *sorted(found - {STARTER})]

    def listing(self) -> list[Listing]:
        """Those that are installed, then the releases on offer."""
        installed, active = self.names(), self.active_name
        summaries = {name: dataset.summary for name in installed if (dataset := self.peek(name))}
        return [
            Listing(
                name, name in installed, name == active, summaries.get(name), RELEASES.get(name)
            )
            for name in dict.fromkeys([*installed, *RELEASES])
        ]

    def active(self) -> Dataset:
        if self._active_file.exists() and _read_name(self._active_file) is None:
            notice = "The choice of data set was damaged. `movierec data use NAME` makes it again."
            self._on_progress(Progress(f"Opening {STARTER}", 0, notice))
        return self.open(self.active_name)

    def open(self, name: str) -> Dataset:
        """The starter is parsed on first use, damage is mended, and new facts are taken in."""
        if (dataset := self._current(name)) is not None:
            return dataset
        try:
            with self._lock(name):  # another process may do it meanwhile
                return self._joined(self._parsed(name), self._facts.published(), self._on_progress)
        except OSError:  # on a full or read-only disk, the catalogue of older facts will do
            if (dataset := self.peek(name)) and dataset.basis.startswith(basis_of("")):
                return dataset
            raise

    def own_films(self, name: str) -> Catalogue:
        """A data set's films without the fetched facts, which would be slow to join."""
        if dataset := self.peek(name):
            return dataset.read_own_films()
        with self._lock(name):
            return self._parsed(name).read_own_films()

    def peek(self, name: str) -> Dataset | None:
        """A data set as it is stored, for its summary and models. None if it has to be parsed."""
        with suppress(UnusableError):
            return Dataset(self._folder / name)
        return None

    def take_in_facts(self, on_progress: OnProgress = ignore_progress) -> None:
        """Join the newest facts to the active data set. The others follow when they are opened."""
        name, version = self.active_name, self._facts.version()
        with self._lock(name):
            self._joined(self._parsed(name), version, on_progress)
            self._facts.publish(version)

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
        if name == FULL and source.name.lower() == f"{FULL}.zip" and source.is_file():
            from engine.sources.movielens.fetching import check_zip

            on_progress(Progress(f"Checking {source.name}", 0))
            check_zip(RELEASES[FULL], source)
        parsed = _parse(source, on_progress)
        with self._lock(name):
            return self._install(name, source, parsed, on_progress)

    def download(
        self,
        release_name: str,
        name: str | None = None,
        on_progress: OnProgress = ignore_progress,
        other_copy: bool = False,
    ) -> Dataset:
        """Fetch and parse a release. A stage that was finished before is not repeated."""
        from engine.sources.movielens.fetching import fetch_release  # slow to import

        release, name = RELEASES[release_name], name or release_name
        _check_new(name)
        with self._lock(name):
            if name == release_name and self.has(name):
                with suppress(DatasetError):
                    return self._joined(self._parsed(name), self._facts.published(), on_progress)
            folder, fetching = self._folder / name / "download", within(on_progress, 0, 0.7)
            source = fetch_release(release, folder, fetching, other_copy)
            rest = within(on_progress, 0.7, 1)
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
                once_free(self._active_file.unlink)
            # From here on, it is no data set.
            once_free(partial((folder / SUMMARY_FILE).unlink, missing_ok=True))
            once_free(partial(shutil.rmtree, folder))

    def _current(self, name: str) -> Dataset | None:
        if not self.has(name):
            raise _unknown(name)
        dataset = self.peek(name)
        return dataset if dataset and dataset.basis == basis_of(self._facts.published()) else None

    def _parsed(self, name: str) -> Dataset:
        try:
            return Dataset(self._folder / name)
        except UnusableError as error:
            return self._rebuild(name, error)

    def _joined(self, dataset: Dataset, facts_version: str, on_progress: OnProgress) -> Dataset:
        if dataset.basis == basis_of(facts_version):
            return dataset
        from engine.datasets.join import join

        notice = "" if dataset.basis else f"Rebuilding {dataset.name}'s damaged catalogue."
        on_progress(Progress("Indexing films", 0.9, notice))
        own = dataset.read_own_films()
        reference = (lambda: own) if dataset.name == STARTER else partial(self.own_films, STARTER)
        catalogue = join(own, self._facts.read, reference) if facts_version else own
        return dataset.with_catalogue(catalogue, basis_of(facts_version))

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
        dataset = self._joined(dataset, self._facts.published(), on_progress)
        on_progress(Progress("Saving the data set", 1))
        return dataset

    def _lock(self, name: str) -> AbstractContextManager[None]:
        return locked(self._folder / f".{name}.lock")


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
