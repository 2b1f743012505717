"""Driving the browser by its keys, and reading its screen."""

import re
from contextlib import asynccontextmanager
from pathlib import Path

from textual import events

from firth.tui.app import Browser

NAMED_KEYS = {"Esc": "escape", "←": "left", "→": "right", "↓": "down"}


def tutorial():
    """By heading, each job's corpus, and each step's keys with the picture that follows it."""

    def keys_of(cell):
        parts = re.findall(r"`([^`]+)`|(\S+)", cell.replace("\\|", "|"))
        return [key for typed, name in parts for key in typed or [NAMED_KEYS.get(name, name.lower())]]

    jobs = {}
    for job in (Path(__file__).parent.parent / "docs" / "tutorial.md").read_text().split("\n## ")[1:]:
        steps = re.findall(r"^\| (?!Keys)(.*?) \| .*(?:\n\n!\[.*\((.*)\))?", job, re.MULTILINE)
        corpus = re.search(r"`firth (\w+)`", job)[1]
        jobs[job.partition("\n")[0]] = corpus, [(keys_of(cell), picture) for cell, picture in steps]
    return jobs


class Driver:
    def __init__(self, browser, pilot):
        self.browser, self.pilot = browser, pilot

    def send(self, *keys):
        for key in keys:
            self.browser.post_message(
                events.Key(key, key if len(key) == 1 else " " if key == "space" else None)
            )

    async def press(self, *keys):
        """Send keys in one burst, as a slow link would, and wait for the screen to settle."""
        self.send(*keys)
        await self.pilot.pause()
        browser = self.browser
        while any(jobs.is_busy for jobs in (browser.jobs, browser.exports, browser._spare_time)):
            await self.pilot.pause()
        await self.pilot.pause()

    async def play(self, keys):
        """Each key is left to take effect."""
        for key in keys:
            await self.press(key)

    @property
    def strips(self):
        return self.browser.screen._compositor.render_strips()

    @property
    def lines(self):
        return [strip.text.rstrip() for strip in self.strips]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def current(self):
        return next(line for line in self.lines if line.startswith("▌"))

    @property
    def current_cell(self):
        """The words under the cursor, in a pane of several lists."""
        return "".join(
            part.text for strip in self.strips[4:-1] for part in strip if part.style.reverse
        ).split()

    @property
    def underlined(self):
        return [segment.text for strip in self.strips for segment in strip if segment.style.underline]


@asynccontextmanager
async def browsing(corpus, query=None, size=(80, 24), visit=None):
    browser = Browser(corpus, corpus.search(query) if query else None, visit=visit)
    async with browser.run_test(size=size) as pilot:
        driver = Driver(browser, pilot)
        await driver.press()
        yield driver
