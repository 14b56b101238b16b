"""The facts that were fetched from IMDb and Wikidata. They serve every data set."""

import hashlib
import json
import time
import zipfile
from dataclasses import asdict, dataclass
from datetime import date

from engine.catalogue.catalogue import digest_of
from engine.core.home import Home
from engine.core.storage import Arrays, read_arrays, write_arrays, write_text

IMDB = "imdb"
"""The name of IMDb's table. Wikidata has one for each property."""


@dataclass(frozen=True)
class Receipt:
    version: str
    fetched: str
    """The day on which the table was last found to be current."""
    origin: str
    """What it was made from, so that an update can tell that its work is already done."""

    def __post_init__(self) -> None:
        date.fromisoformat(self.fetched)


class FactStore:
    """Each table is replaced whole and by itself. Only an update writes, under its lock."""

    def __init__(self, home: Home) -> None:
        self.folder = home.root / "facts"
        self._index = self.folder / "tables.json"

    def receipts(self) -> dict[str, Receipt]:
        try:
            stored = json.loads(self._index.read_bytes())
            return {table: Receipt(**receipt) for table, receipt in sorted(stored.items())}
        except (FileNotFoundError, NotADirectoryError, ValueError, TypeError, AttributeError):
            return {}

    def version(self) -> str:
        """Of the tables as they are now. Empty while there are none."""
        versions = "".join(receipt.version for receipt in self.receipts().values())
        return versions and hashlib.sha256(versions.encode()).hexdigest()[:16]

    def published(self) -> str:
        """The version that catalogues are held to. It does not move with every table."""
        try:
            return (self.folder / "published").read_text("latin-1")
        except (FileNotFoundError, NotADirectoryError):
            return ""

    def publish(self, version: str) -> None:
        write_text(self.folder / "published", version)

    def fetched_on(self) -> date | None:
        """The age of the list of films."""
        receipt = self.receipts().get(IMDB)
        return date.fromisoformat(receipt.fetched) if receipt else None

    def read(self, table: str) -> Arrays | None:
        """None if it is missing or damaged, which the next update mends."""
        try:
            return read_arrays(self.folder / f"{table}.npz")
        except (FileNotFoundError, zipfile.BadZipFile, ValueError, EOFError):
            return None

    def read_if_made_from(self, table: str, origin: str) -> Arrays | None:
        receipt = self.receipts().get(table)
        return self.read(table) if origin and receipt and receipt.origin == origin else None

    def write(self, table: str, arrays: Arrays, origin: str) -> None:
        receipts, version = self.receipts(), digest_of(arrays.values())
        if table in receipts and not self.read(table):
            version += str(time.time_ns())  # catalogues that were joined without it are outdated
        write_arrays(self.folder / f"{table}.npz", arrays)
        receipts[table] = Receipt(version, date.today().isoformat(), origin)
        write_text(self._index, json.dumps({name: asdict(each) for name, each in receipts.items()}))
