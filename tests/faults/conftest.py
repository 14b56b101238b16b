import pytest

from engine.datasets.store import DatasetStore
from tests.cli.conftest import Shell, spawn  # noqa: F401
from tests.faults.work import write_release


@pytest.fixture
def run(home, tmp_path):
    """Commands in a home whose active data set is `tiny`, and trains in a moment."""
    store = DatasetStore(home)
    store.use(store.add(write_release(tmp_path / "tiny")).name)
    return Shell()
