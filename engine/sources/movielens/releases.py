"""The MovieLens releases that can be asked for by name."""

from dataclasses import dataclass

FULL = "ml-32m"
FULL_LAST_YEAR = 2023


@dataclass(frozen=True)
class Release:
    name: str
    description: str
    size: int
    """Bytes of the zip."""
    sha256: str
    may_be_shared: bool = False
    host: str = "https://files.grouplens.org/datasets/movielens"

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
            "The full catalogue: 32 million ratings of 87,585 films, to 2023",
            238_950_008,
            "e4a68655d7386b8f95f2f2424b2ff975dfdd15ffd59e0d864a14dca43e99d6ee",
            may_be_shared=True,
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
