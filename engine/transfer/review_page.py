"""A year in review as one HTML page, which loads nothing and runs nothing."""

from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path

from engine.library.diary import name_of
from engine.library.hindsight import Hindsight
from engine.library.profile import Profile
from engine.library.year_in_review import Count, YearInReview
from engine.transfer.exporting import write_files

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_SHADES = 3
_NOTES_SHOWN = 6
_LONGEST_QUOTE = 400


def save_review(
    profile: Profile,
    review: YearInReview,
    hindsight: Hindsight | None,
    path: Path,
    force: bool = False,
) -> Path:
    title = escape(f"{review.title}: {profile.name}")
    style = files(__package__).joinpath("review_page.css").read_text("utf-8")
    page = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{title}</title>
<style>{style}</style>
<header><p>{escape(profile.name)}</p><h1>{escape(review.title)}</h1></header>
<main>{"".join(_sections(profile, review, hindsight))}</main>
<footer>{escape(" ".join(review.caveats))} Made with movierec.</footer>
</html>
"""
    return write_files(path, [page], force)[0]


def _sections(profile: Profile, review: YearInReview, hindsight: Hindsight | None) -> Iterator[str]:
    figures = "".join(f"<p><b>{figure}</b>{words}</p>" for figure, words in review.figures)
    yield f'<section class="wide figures">{figures}</section>\n'
    if review.calendar:
        yield _section("Days", _calendar(review), "wide")
    for heading, bars in review.charts.items():
        yield _section(heading, _bars(bars))
    if review.finds:
        yield _section("Best finds", _films(review.finds))
    if review.rewatched:
        yield _section("Rewatched", _films(review.rewatched))
    if hindsight:
        surprises = "".join(f"<li>{escape(str(each))}</li>" for each in hindsight.surprises)
        yield _section(
            "Our guesses", f"<p>{escape(str(hindsight))}</p><ul>{surprises}</ul>", "wide"
        )
    if notes := _notes(profile, review):
        yield _section("In your words", notes, "wide")


def _section(heading: str, body: str, kind: str = "") -> str:
    return f'<section class="{kind}"><h2>{heading}</h2>{body}</section>\n'


def _calendar(review: YearInReview) -> str:
    cells = []
    for week in review.calendar:
        cells += [f"<span>{next((f'{day:%b}' for day in week if day and day.day == 1), '')}</span>"]
        for day in week:
            seen = review.days[day] if day else 0
            shade = f'class="shade-{min(seen, _SHADES)}" title="{day}: {seen}"'
            cells.append(f"<i {shade}></i>" if day else "<i></i>")
    return f'<div class="calendar">{"".join(cells)}</div>'


def _bars(bars: Sequence[Count]) -> str:
    most = max(bar.number for bar in bars)
    rows = (
        f'<tr><th>{escape(bar.name)}</th><td class="bar">'
        f'<i style="width:{bar.number / most:.0%}"></i></td>'
        f"<td>{bar.number:,}</td>{_stars(bar, '.1f')}</tr>"
        for bar in bars
    )
    return f"<table>{''.join(rows)}</table>"


def _films(films: Sequence[Count]) -> str:
    rows = (
        f"<tr><th>{escape(film.name)}</th>"
        f"<td>{f'×{film.number}' if film.number > 1 else ''}</td>{_stars(film, 'g')}</tr>"
        for film in films
    )
    return f"<table>{''.join(rows)}</table>"


def _stars(count: Count, format: str) -> str:
    return f'<td class="stars">{count.stars:{format}}★</td>' if count.stars else ""


def _notes(profile: Profile, review: YearInReview) -> str:
    """On the best liked films."""
    noted = [(film, each) for film in review.watched for each in film.viewings if each.note]
    noted.sort(key=lambda pair: (pair[1].stars or pair[0].stars or 0, pair[1].order), reverse=True)
    quotes = []
    for film, viewing in noted[:_NOTES_SHOWN]:
        words = viewing.note[:_LONGEST_QUOTE] + "…" * (len(viewing.note) > _LONGEST_QUOTE)
        name = escape(name_of(film.entry, profile.dataset.catalogue))
        quotes.append(f"<blockquote><p>{escape(words)}</p><cite>{name}</cite></blockquote>")
    return f'<div class="notes">{"".join(quotes)}</div>' if quotes else ""
