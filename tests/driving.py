"""Driving the browser by its keys, and reading its screen."""

from contextlib import asynccontextmanager

from textual import events

from firth.tui.app import Browser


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
        while any(
            jobs.is_busy for jobs in (self.browser.jobs, self.browser.exports, self.browser._spare_time)
        ):
            await self.pilot.pause()
        await self.pilot.pause()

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
async def browsing(corpus, query=None, size=(80, 24)):
    browser = Browser(corpus, corpus.search(query) if query else None)
    async with browser.run_test(size=size) as pilot:
        driver = Driver(browser, pilot)
        await driver.press()
        yield driver
