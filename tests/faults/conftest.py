import pytest

from engine.core.home import HOME_VARIABLE, Home
from engine.datasets.store import DatasetStore
from tests.cli.conftest import Shell, spawn  # noqa: F401
from tests.faults.work import write_release


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every fault here happens in a folder with an awkward name."""
    monkeypatch.setenv(HOME_VARIABLE, str(tmp_path / "Zoë's [映画] 100%"))
    return Home.locate()


@pytest.fixture
def run(home, tmp_path):
    """Commands in a home whose active data set is `tiny`, and trains in a moment."""
    store = DatasetStore(home)
    store.use(store.add(write_release(tmp_path / "tiny")).name)
    return Shell()
