"""Clocks, a memory gauge and a terminal for the benchmarks. They need Linux."""

import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

import psutil

FIRTH = str(Path(sys.executable).with_name("firth"))


def seconds(call):
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def median_seconds(call, runs=7):
    return statistics.median(seconds(call) for _ in range(runs))


def run(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def warm(path):
    """Bring a file, or a folder's files, into the system's cache."""
    for file in filter(Path.is_file, [Path(path), *Path(path).rglob("*")]):
        file.read_bytes()


def private_bytes(pid):
    """What a process and its children hold, apart from mapped files."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        held = [each.memory_info() for each in (process, *process.children())]
        return sum(memory.rss - memory.shared for memory in held)
    return 0


def seconds_and_peak(*command):
    """A command's time, and the most memory that it and its children held together."""
    began, peak = time.perf_counter(), 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    ended = os.pidfd_open(process.pid)
    while not select.select([ended], [], [], 0.1)[0]:
        peak = max(peak, private_bytes(process.pid))
    os.close(ended)
    assert process.wait() == 0, command
    return time.perf_counter() - began, peak


def duration(value):
    return "" if value is None else f"{value:,.2f} s" if value >= 0.9995 else f"{value * 1000:.3g} ms"


def report(task, ours, theirs=None, target=""):
    ratio = f"{theirs / ours:.{2 if theirs < 2 * ours else 1}f}x" if theirs else ""
    print(f"| {task} | {duration(ours)} | {duration(theirs)} | {ratio} | {target} |", flush=True)


def heading(peer):
    print(f"\n| Task | firth | {peer} | Ratio | Target |\n|---|--:|--:|--:|--:|")


class Terminal:
    """A program in a pseudo-terminal of 120 by 40."""

    def __init__(self, *command):
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
        self._began = time.perf_counter()
        environment = os.environ | {"TERM": "xterm-256color"}
        self._process = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, env=environment)
        self.pid = self._process.pid
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._master)

    def seconds_until(self, text):
        """From the launch, or from the last key."""
        seen = b""
        while text.encode() not in seen:
            assert select.select([self._master], [], [], 1800)[0], seen[-2000:]
            seen += os.read(self._master, 65536)
        return time.perf_counter() - self._began

    def press(self, keys):
        self._began = time.perf_counter()
        os.write(self._master, keys.encode())

    def settle(self, quiet=0.3):
        """The seconds from the last key to the last byte that it caused, and how many bytes there were."""
        last, size = self._began, 0
        while select.select([self._master], [], [], quiet)[0]:
            size += len(os.read(self._master, 65536))
            last = time.perf_counter()
        return last - self._began, size
