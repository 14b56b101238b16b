"""Every file beside the library is cut short in turn, and the commands answer as before."""

import pytest

from tests.faults.work import QUICK


def answers(run):
    results = [
        run(*command, "--json")
        for command in (["search", "film"], ["ratings"], ["recommend"], ["evaluate"])
    ]
    return results[0].stdout + results[1].stdout, "".join(result.stderr for result in results)


@pytest.mark.parametrize("share", [0, 0.5])
@pytest.mark.parametrize(
    "name",
    ["catalogue-*", "search-*", "ratings-*", "summary.json", "*.safetensors", "report.json"],
)
def test_a_truncated_file_is_rebuilt_with_a_message(run, home, name, share):
    run("rate", "Film 1", 4)
    run("train", *QUICK)
    before, _ = answers(run)
    path = min((home.datasets / "tiny").rglob(name))
    cut = path.read_bytes()[: int(share * path.stat().st_size)]
    path.write_bytes(cut)
    after, messages = answers(run)
    assert after == before
    assert "damaged" in messages
    assert path.stat().st_size > len(cut)
