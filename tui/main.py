"""The `firth` program."""

import gc
import os
import sys
from contextlib import suppress

INTERRUPTED = 130


def main(arguments: list[str]) -> int:
    """Run a command or the browser, and return the exit status."""
    from firth.engine.errors import FirthError, UsageError, explain
    from firth.engine.visible import visible
    from firth.engine.work import interruptibly
    from firth.tui.commands.registry import COMMANDS

    try:
        if arguments and arguments[0] in COMMANDS:
            interruptibly(lambda: COMMANDS[arguments[0]].execute(arguments[1:]))
            sys.stdout.flush()
            return 0
        from firth.tui.launch import browse

        return browse(arguments)
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (FirthError, OSError, MemoryError) as error:
        print(f"firth: {visible(explain(error))}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        print("firth: interrupted; existing indexes and files are as they were", file=sys.stderr)
        return INTERRUPTED


def run() -> None:
    import signal

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads slow numpy's import.
    gc.set_threshold(100_000)  # Collecting while modules load costs a sixth of the start-up.
    for name in ("SIGTERM", "SIGHUP", "SIGQUIT"):  # so that the terminal is restored and drafts are removed
        if hasattr(signal, name) and signal.getsignal(number := getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    status = main(sys.argv[1:])
    from firth.engine.export import discard_unfinished

    discard_unfinished()
    if status != INTERRUPTED:  # Then another thread may be stuck in a write.
        with suppress(OSError):
            sys.stdout.flush()
    # Threads may still be sorting for work that nobody wants, and an orderly exit would wait for them.
    os._exit(status)
