import pytest

from engine.home import HOME_VARIABLE, Home


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty data directory, so that no test touches the real one."""
    monkeypatch.setenv(HOME_VARIABLE, str(tmp_path / "home"))
    return Home.locate()
