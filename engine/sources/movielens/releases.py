"""The MovieLens releases that can be asked for by name."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from engine.core.errors import DatasetError

FULL = "ml-32m"


class OtherCopyError(DatasetError):
    """GroupLens's host failed, and the person has not yet agreed to the release's other copy."""

    def __init__(self, failure: str, offer: str, by_hand: str) -> None:
        super().__init__(f"{failure} {by_hand} With --yes, another copy is used.")
        self.failure, self.offer = failure, offer


@dataclass(frozen=True)
class OtherCopy:
    """A release's files on another host."""

    url: str
    size: int
    md5s: Mapping[str, str]
    """GroupLens's own, by file."""

    @property
    def offer(self) -> str:
        return (
            f"A private person keeps a copy of the same files on {urlsplit(self.url).netloc} "
            f"(about {self.size / 1e6:.0f} MB). Each is checked against GroupLens's own checksum."
        )


@dataclass(frozen=True)
class Release:
    name: str
    description: str
    size: int
    """Bytes of the zip."""
    sha256: str
    may_be_shared: bool = False
    host: str = "https://files.grouplens.org/datasets/movielens"
    md5: str = ""
    copy: OtherCopy | None = None

    @property
    def checksums(self) -> list[str]:
        """The zip has to have one of them."""
        return [f"sha256:{self.sha256}", *[f"md5:{self.md5}"] * bool(self.md5)]

    @property
    def url(self) -> str:
        return f"{self.host}/{self.name}.zip"

    @property
    def terms(self) -> str:
        sharing = "only on these same terms" if self.may_be_shared else "only with permission"
        return (
            "MovieLens is by GroupLens, University of Minnesota. It is for research use, with "
            f"credit. Commercial use needs their permission. Pass it on {sharing}."
        )


RELEASES = {
    release.name: release
    for release in (
        Release(
            FULL,
            "32 million ratings of 87,585 films, to 2023",
            238_950_008,
            "e4a68655d7386b8f95f2f2424b2ff975dfdd15ffd59e0d864a14dca43e99d6ee",
            may_be_shared=True,
            md5="d472be332d4daa821edc399621853b57",
            copy=OtherCopy(
                "https://huggingface.co/datasets/hazemessam/ml-32m/resolve/"
                "42dc8193d723e5de13316f4b663ee5024d87f573",
                960_000_000,
                {
                    "movies.csv": "0df90835c19151f9d819d0822e190797",
                    "links.csv": "8f033867bcb4e6be8792b21468b4fa6e",
                    "tags.csv": "963bf4fa4de6b8901868fddd3eb54567",
                    "ratings.csv": "cf12b74f9ad4b94a011f079e26d4270a",
                },
            ),
        ),
        Release(
            "ml-25m",
            "25 million ratings of 62,000 films, to 2019",
            261_978_986,
            "8b21cfb7eb1706b4ec0aac894368d90acf26ebdfb6aced3ebd4ad5bd1eb9c6aa",
        ),
        Release(
            "ml-20m",
            "20 million ratings of 27,000 films, to 2015",
            198_702_078,
            "96f243c338a8665f6bcc89c53edf6ee39162a846940de6b7c8c48aeada765ff3",
        ),
        Release(
            "ml-10m",
            "10 million ratings of 10,681 films, to 2008",
            65_566_137,
            "813c411ccb6122564edfe752e7f80c4dcc5aa25fa94c93622f6877a7ba252862",
        ),
        Release(
            "ml-1m",
            "1 million ratings of 3,883 films, to 2000",
            5_917_549,
            "a6898adb50b9ca05aa231689da44c217cb524e7ebd39d264c56e2832f2c54e20",
        ),
        Release(
            "ml-100k",
            "100,000 ratings of 1,682 films, to 1998",
            4_924_029,
            "50d2a982c66986937beb9ffb3aa76efe955bf3d5c6b761f4e3a7cd717c6a3229",
        ),
        Release(
            "ml-latest-small",
            "100,000 ratings of 9,742 films, to 2018",
            978_202,
            "696d65a3dfceac7c45750ad32df2c259311949efec81f0f144fdfb91ebc9e436",
            may_be_shared=True,
        ),
    )
}
