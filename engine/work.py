"""Long work: progress, cancelling and threads.

The engine calls `report` and `checkpoint` as it goes. Whoever started the work listens with `watched`.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import Generic, NamedTuple, TypeVar

from firth.engine.errors import PutOffError

T = TypeVar("T")
R = TypeVar("R")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Cancelled(BaseException):
    """Raised inside work that its owner no longer wants."""


class Progress(NamedTuple):
    stage: str
    fraction: float


_listener: ContextVar[Callable[[Progress], object] | None] = ContextVar("listener", default=None)
_cancel: ContextVar[threading.Event | None] = ContextVar("cancel", default=None)
_is_passing = ContextVar("is_passing", default=False)


@contextmanager
def watched(listener: Callable[[Progress], object], cancel: threading.Event | None = None) -> Iterator[None]:
    """Send the progress of the enclosed work to `listener`, and stop the work once `cancel` is set."""
    listening, cancelling = _listener.set(listener), _cancel.set(cancel or _cancel.get())
    try:
        yield
    finally:
        _listener.reset(listening)
        _cancel.reset(cancelling)


@contextmanager
def in_passing() -> Iterator[None]:
    """The enclosed work, such as a search for each key typed, may not start a long job."""
    passing = _is_passing.set(True)
    try:
        yield
    finally:
        _is_passing.reset(passing)


def require_time(purpose: str) -> None:
    if _is_passing.get():
        raise PutOffError(f"Press Enter to {purpose}. It is done once.")


def checkpoint() -> None:
    if (cancel := _cancel.get()) and cancel.is_set():
        raise Cancelled


def report(stage: str, fraction: float) -> None:
    checkpoint()
    if listener := _listener.get():
        listener(Progress(stage, fraction))


class Task(Generic[R]):
    """A call on its own thread. Unlike an executor's, the thread never holds up an exit."""

    def __init__(self, call: Callable[[], R]) -> None:
        self._results: list[R] = []
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=copy_context().run, args=(self._run, call), daemon=True)
        self._thread.start()

    def _run(self, call: Callable[[], R]) -> None:
        try:
            self._results.append(call())
        except BaseException as error:
            self._error = error

    def result(self, meanwhile: Callable[[], object] = checkpoint) -> R:
        """Wait for the call's value, which is handed over once."""
        while self._thread.is_alive():
            meanwhile()
            self._thread.join(0.05)
        if self._error:
            raise self._error
        return self._results.pop()

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)


def interruptibly(call: Callable[[], R]) -> R:
    """Python hears Ctrl+C only between two calls of its main thread, so the long calls go to another."""
    cancel = threading.Event()
    with watched(lambda _: None, cancel):
        task = Task(call)
    try:
        return task.result()
    except KeyboardInterrupt:
        cancel.set()
        task.wait(0.1)  # Work that can stop so soon tidies up after itself.
        raise


def on_all_cores(call: Callable[[T], R], items: Iterable[T], worthwhile: bool = True) -> list[R]:
    """`call` for each item, in order. Only calls that release the GIL gain."""
    numbered = list(enumerate(items))
    pending = iter(numbered)
    results: dict[int, R] = {}

    def work() -> None:
        try:
            for number, item in pending:
                checkpoint()
                results[number] = call(item)
        finally:
            numbered.clear()  # After a failure, the other threads stop too.

    helpers = [Task(work) for _ in range(min(CORES, len(numbered)) - 1 if worthwhile else 0)]
    work()
    for helper in helpers:
        helper.result()
    return [results[number] for number in range(len(results))]
