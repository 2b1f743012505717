"""Draw docs/images from the running browser. Needs resvg_py and the font DejaVu Sans Mono."""

import asyncio
import os
import re
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import resvg_py
from rich.terminal_theme import MONOKAI

from firth.engine import open_corpus

DOCS = Path(__file__).resolve().parent
sys.path.append(str(DOCS.parent / "tests"))

from driving import browsing, tutorial  # noqa: E402


def draw(browser, path):
    browser.ansi_theme_dark = MONOKAI
    svg = browser.export_screenshot(title="firth")
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace("Fira Code", "DejaVu Sans Mono")
    (DOCS / path).write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg, zoom=0.8)))


async def main():
    async with browsing(open_corpus("speeches"), "strong", size=(96, 22)) as user:
        await user.play(["2", "down", "down", "enter", "left", "down", "down"])
        draw(user.browser, "images/lines.png")
    for corpus, steps in tutorial().values():
        async with browsing(open_corpus(corpus)) as user:
            for keys, picture in steps:
                await user.play(keys)
                if picture:
                    draw(user.browser, picture)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ["FIRTH_HOME"] = scratch
        asyncio.run(main())
