import pytest

from engine.transfer.importing import plan
from engine.transfer.importing.history import read_history
from tests.library.conftest import profile, switch  # noqa: F401


@pytest.fixture
def write(tmp_path):
    def write(content, name="export.csv"):
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def bring(write, profile):  # noqa: F811
    """Imports a file's content."""

    def bring(content, name="export.csv", into=profile, **answers):
        return plan.apply(into, read_history(write(content, name), answers, plan.remembered(into)))

    return bring
