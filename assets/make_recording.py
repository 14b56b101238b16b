"""Records a short session of the real app as an animated SVG, for the README.

python -m assets.make_recording
"""

import argparse
import asyncio
from html import escape
from itertools import accumulate
from pathlib import Path

from rich.cells import cell_len
from rich.style import Style
from textual.strip import Strip

from assets.scene import scene
from tests.app.robot import launch
from tui.themes import DARK

COLUMNS, ROWS = 120, 34
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE, MARGIN = 8.4, 17, 14, 10
KEYSTROKE = 0.11
PLAIN = Style(color=DARK.foreground, bgcolor=DARK.background)
SCRIPT = [  # keys, and the seconds for which their result stays
    ([], 3),
    (["down"], 1.2),
    (["w"], 1.5),
    (["/", *"princess mono"], 0.8),
    (["enter"], 0.8),
    (["5"], 1.5),
    (["escape"], 2.5),
    ([";", *"comedy under 100 minutes"], 0.6),
    (["enter"], 3),
    (["x"], 0.3),
    (["/", *"kubrick"], 0.8),
    (["enter", "enter"], 3),
    (["t"], 3),
]

Frame = tuple[list[str], float]
"""Each line as SVG, and the seconds for which they stay."""


def drawn(strip: Strip) -> str:
    backgrounds, texts, column = [], [], 0
    for words, style, _ in strip.simplify():
        x, width = column * CELL_WIDTH, cell_len(words) * CELL_WIDTH
        column += cell_len(words)
        style = PLAIN + style
        ink, paper = (colour.get_truecolor().hex for colour in (style.color, style.bgcolor))
        if style.reverse:
            ink, paper = paper, ink
        if paper != DARK.background:
            size = f'width="{width:.1f}" height="{CELL_HEIGHT + 0.5}"'
            backgrounds.append(f'<rect x="{x:.1f}" {size} fill="{paper}"/>')
        if shown := words.rstrip():
            place = f'x="{x:.1f}" y="13" textLength="{cell_len(shown) * CELL_WIDTH:.1f}"'
            weight = ' font-weight="bold"' * bool(style.bold)
            texts.append(f'<text {place} fill="{ink}"{weight}>{escape(shown)}</text>')
    return "".join(backgrounds + texts)


def animated(frames: list[Frame]) -> str:
    """The frames lie one below another, and move up in steps. Each distinct line is drawn once."""
    ids = {line: n for n, line in enumerate(dict.fromkeys(it for of, _ in frames for it in of))}
    width, height = COLUMNS * CELL_WIDTH, ROWS * CELL_HEIGHT
    pitch = height + CELL_HEIGHT
    *starts, total = accumulate((seconds for _, seconds in frames), initial=0)
    steps = "".join(
        f"{start / total:.2%}{{transform:translateY({-n * pitch}px)}}"
        for n, start in enumerate([*starts, total])
    )
    uses = (
        f'<use href="#l{ids[line]}" y="{n * pitch + row * CELL_HEIGHT}"/>'
        for n, (lines, _) in enumerate(frames)
        for row, line in enumerate(lines)
    )
    definitions = "\n".join(f'<g id="l{n}">{line}</g>' for line, n in ids.items())
    return f"""\
<svg xmlns="http://www.w3.org/2000/svg" xml:space="preserve"
 viewBox="0 0 {width + 2 * MARGIN:.0f} {height + 2 * MARGIN}">
<title>movierec: a list, a rating by search, a wish in words, and a director's films</title>
<style>text{{font:{FONT_SIZE}px Menlo,Consolas,"DejaVu Sans Mono",monospace;white-space:pre}}
[font-weight]{{font-weight:bold}}
#reel{{animation:play {total:.1f}s step-end infinite}}@keyframes play{{{steps}}}
@media (prefers-reduced-motion){{#reel{{animation:none}}}}</style>
<defs>{definitions}</defs>
<rect width="100%" height="100%" rx="8" fill="{DARK.background}"/>
<svg x="{MARGIN}" y="{MARGIN}" width="{width:.0f}" height="{height}">
<g id="reel">{"".join(uses)}</g></svg></svg>
"""


async def record() -> list[Frame]:
    frames: list[Frame] = []
    async with launch((COLUMNS, ROWS)) as robot:
        for keys, seconds in SCRIPT:
            for key in keys or [None]:
                await robot.press(*filter(None, [key]))
                frames.append((list(map(drawn, robot.strips())), KEYSTROKE))
            frames[-1] = frames[-1][0], seconds
    return frames


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(__file__).with_name("recording.svg")
    parser.add_argument("file", type=Path, nargs="?", default=default)
    file = parser.parse_args().file
    with scene():
        file.write_text(animated(asyncio.run(record())), "utf-8")


if __name__ == "__main__":
    main()
