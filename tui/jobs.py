"""Engine work off the screen's thread. A new job cancels the one before it, whose result is never seen."""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from typing import Any, TypeVar

from firth.engine.work import Cancelled, Progress, Task, watched

R = TypeVar("R")

_GRACE = 0.3  # seconds for which keys wait for a job, so that they act on its result


class Jobs:
    def __init__(self, on_progress: Callable[[Progress | None], None]) -> None:
        self._on_progress = on_progress
        self._cancel = threading.Event()
        self._finished = asyncio.Event()
        self._finished.set()
        self._began = 0.0
        self.subject: object = None  # of the running job, if its owner has said

    @property
    def is_busy(self) -> bool:
        return not self._finished.is_set()

    def start(
        self, work: Callable[[], R], done: Callable[[R], object], failed: Callable[[Exception], object]
    ) -> None:
        self.cancel()
        loop, context = asyncio.get_running_loop(), copy_context()
        cancel = self._cancel = threading.Event()
        self._finished.clear()
        self._began = time.monotonic()
        latest = Progress("Working", -1)

        def send(call: Callable[..., object], *arguments: Any) -> None:
            with suppress(RuntimeError):  # The browser has closed.
                loop.call_soon_threadsafe(lambda: cancel.is_set() or call(*arguments), context=context)

        def note(progress: Progress) -> None:
            nonlocal latest
            latest = progress

        def tick() -> None:
            if not cancel.is_set():
                self._on_progress(latest)
                loop.call_later(0.1, tick)

        def finish(call: Callable[[Any], object], outcome: object) -> None:
            self.cancel()
            try:
                call(outcome)
            except Exception as error:
                failed(error)

        def run() -> None:
            try:
                with suppress(Cancelled), watched(note, cancel):
                    send(finish, done, work())
            except Exception as error:
                send(finish, failed, error)

        loop.call_later(_GRACE, tick)
        Task(run)

    def cancel(self) -> None:
        if self.is_busy:
            self.subject = None
            self._cancel.set()
            self._finished.set()
            self._on_progress(None)

    async def catch_up(self) -> None:
        """Wait for a job that has only just begun."""
        if self.is_busy:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._finished.wait(), self._began + _GRACE - time.monotonic())
