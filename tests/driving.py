"""Driving the browser by its keys, and reading its screen."""

import re
from contextlib import asynccontextmanager

from textual import events

from firth.tui.app import Browser


def keys_of(recording):
    """`/ tea <enter>` is five keys. Spaces only part them."""
    return [name or letter for name, letter in re.findall(r"<([a-z][a-z+\d]+)>|(\S)", recording)]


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

    async def play(self, recording):
        """Keys as the tutorial writes them, each left to take effect."""
        for key in keys_of(recording):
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
    def underlined(self):
        return [segment.text for strip in self.strips for segment in strip if segment.style.underline]


@asynccontextmanager
async def browsing(corpus, query=None, size=(80, 24), visit=None):
    browser = Browser(corpus, corpus.search(query) if query else None, visit=visit)
    async with browser.run_test(size=size) as pilot:
        driver = Driver(browser, pilot)
        await driver.press()
        yield driver
