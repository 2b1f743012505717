"""Calls in other processes, for work that holds the GIL.

multiprocessing will not do: it reruns the main script of a program that uses firth as a library, and
fails once a terminal interface has taken over standard error. Only this process's own children are
ever unpickled.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from firth.engine.errors import FirthError, InputError
from firth.engine.work import CORES, Task

T = TypeVar("T")
R = TypeVar("R")

_MOST_WORKERS = 16  # One process merges what they send, and could not keep up with more.
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    # One batch's memory serves the next, instead of going back to the system and being faulted in again.
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": str(1 << 32),
}


def in_processes(call: Callable[[T], R], items: Sequence[T]) -> Generator[R, None, None]:
    """`call` for each item, in order. The processes are killed when the iterator is closed."""
    count = min(CORES, _MOST_WORKERS, len(items))
    if count < 2:
        yield from map(call, items)
        return
    answers: list[SimpleQueue[R | BaseException]] = [SimpleQueue() for _ in items]
    pending = iter(list(zip(items, answers, strict=True)))

    def keep_busy(worker: subprocess.Popen[bytes]) -> None:
        assert worker.stdin and worker.stdout
        for item, answer in pending:
            try:
                pickle.dump((call, item), worker.stdin)
                worker.stdin.flush()
                answer.put(pickle.load(worker.stdout))
            except (EOFError, OSError, ValueError, MemoryError, pickle.UnpicklingError):
                answer.put(InputError("a process that was reading the texts died; is memory short?"))
                return

    with ExitStack() as stack:
        for _ in range(count):
            worker = stack.enter_context(_start())
            stack.callback(worker.kill)
            Task(partial(keep_busy, worker))
        for answer in answers:
            outcome = Task(answer.get).result()
            if isinstance(outcome, BaseException):
                raise outcome
            yield outcome


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        pipesize=1 << 20,
        stderr=subprocess.DEVNULL,
        env=os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,  # Ctrl+C is for the parent alone.
    )


def _serve() -> None:
    """Answer calls until the parent closes the pipe or dies."""
    gc.set_threshold(100_000)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        call, item = pickle.load(sys.stdin.buffer)
        answer: Any
        try:
            answer = call(item)
        except (FirthError, OSError, MemoryError) as error:
            answer = error
        except Exception:
            from traceback import format_exc

            answer = RuntimeError(format_exc())
        pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()


if __name__ == "__main__":
    _serve()
