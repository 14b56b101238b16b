import hashlib
import zipfile
from dataclasses import replace

import pytest

from engine.datasets.store import DatasetStore
from engine.sources.movielens.releases import FULL, RELEASES

GROUPLENS = RELEASES[FULL].url.removeprefix("https:/")
OTHER_COPY = RELEASES[FULL].copy.url.removeprefix("https:/")

RELEASE = {
    "movies.csv": (
        "movieId,title,genres\r\n"
        '7,"Café, The (Kaffee, Der) (1999)",Comedy|Children\r\n'
        "3,Harbour (2001),(no genres listed)\r\n"
        "9,Unseen,Drama\r\n"
    ),
    "ratings.csv": "userId,movieId,rating,timestamp\r\n5,7,4.0,10\r\n2,3,1.0,30\r\n2,7,5.0,20\r\n",
    "links.csv": "movieId,imdbId,tmdbId\r\n7,0000123,45\r\n3,0000124,\r\n",
    "tags.csv": 'userId,movieId,tag\n1,7,slow\n2,7,"Warm, funny"\n5,7,"warm, funny"\n',
}


@pytest.fixture
def store(home):
    return DatasetStore(home)


@pytest.fixture
def make_release(tmp_path):
    """Write a small release as a folder or a zip. A file given as None is left out."""

    def make(changes=(), name="small", base=RELEASE):
        path = tmp_path / name
        files = {
            file: content.encode() if isinstance(content, str) else content
            for file, content in {**base, **dict(changes)}.items()
            if content is not None
        }
        if path.suffix == ".zip":
            with zipfile.ZipFile(path, "w") as archive:
                for file, content in files.items():
                    archive.writestr(f"inner/{file}", content)
        else:
            path.mkdir(exist_ok=True)
            for file, content in files.items():
                (path / file).write_bytes(content)
        return path

    return make


@pytest.fixture
def full_release(mirror, make_release, monkeypatch):
    """The small release in ml-32m's place, at GroupLens and at the other copy."""
    body = mirror.files[GROUPLENS] = make_release(name="served.zip").read_bytes()
    mirror.files |= {f"{OTHER_COPY}/{name}": text.encode() for name, text in RELEASE.items()}
    md5s = {name: hashlib.md5(text.encode()).hexdigest() for name, text in RELEASE.items()}
    real = RELEASES[FULL]
    release = replace(
        real, sha256=hashlib.sha256(body).hexdigest(), copy=replace(real.copy, md5s=md5s)
    )
    monkeypatch.setitem(RELEASES, FULL, release)
    return release
