import pytest

from engine.workspace import Workspace
from tests.library.releases import FULL, OLD, install


@pytest.fixture
def switch(home, tmp_path):
    """Opens the profile afresh on a data set, `full` or `old`, as a new process would."""
    install(tmp_path, "old", OLD)
    install(tmp_path, "full", FULL)
    opened = []

    def switch(name="full", profile=None):
        opened.append(Workspace(profile))
        opened[-1].datasets.use(name)
        return opened[-1].profile

    yield switch
    for workspace in opened:
        workspace.close()


@pytest.fixture
def profile(switch):
    return switch()
