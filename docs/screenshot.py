"""Draw docs/screenshot.png from the running browser. Needs resvg_py and the font DejaVu Sans Mono."""

import asyncio
import re
from pathlib import Path

import resvg_py

from firth.engine import open_corpus
from firth.tui.app import Browser


async def capture(corpus, keys, size, path):
    browser = Browser(open_corpus(corpus))
    async with browser.run_test(size=size) as pilot:
        await pilot.press(*keys)
        await pilot.pause(0.5)
        svg = browser.export_screenshot(title="firth")
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace("Fira Code", "DejaVu Sans Mono")
    Path(path).write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg)))


if __name__ == "__main__":
    keys = [*"strong", "enter", "2", "down", "down", "enter", "left", "down", "down"]
    asyncio.run(capture("speeches", keys, (96, 22), Path(__file__).with_name("screenshot.png")))
