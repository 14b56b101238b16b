"""Takes the screenshots from the real app, with the starter data and a made-up viewer.

python -m assets.make_screenshots

The models are trained first, unless MOVIEREC_HOME already has them.
"""

import argparse
import asyncio
import re
from pathlib import Path

from assets.scene import scene
from tests.app.robot import launch

SHOTS = {
    "onboarding": ["r"],
    "questions": ["right"],
    "for-you": ["f"],
    "similar": ["enter"],
    "search": ["/", *"godfater", "enter"],
    "compare": ["c", "j", "5"],
    "library": ["l"],
    "taste": ["t"],
    "models": ["m"],
}


def self_contained(svg: str) -> str:
    """With the viewer's own fonts, since a page that embeds an image lets it fetch none."""
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("<text ", '<text xml:space="preserve" ')
    return svg.replace("Fira Code, ", "Menlo, Consolas, DejaVu Sans Mono, ")


async def photograph(folder: Path) -> None:
    async with launch((120, 36)) as robot:
        for name, keys in SHOTS.items():
            for key in keys:
                await robot.press(key)
            (folder / f"{name}.svg").write_text(
                self_contained(robot.app.export_screenshot()), "utf-8"
            )
            robot.app.say("")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parent)
    folder = parser.parse_args().folder
    with scene():
        asyncio.run(photograph(folder))


if __name__ == "__main__":
    main()
