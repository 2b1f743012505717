"""What a look-up costs on corpora of any size: the whole process, from its launch to the first lines.

usage: python benchmarks/opening.py CORPUS...    names given to `firth index`, or samples
"""

import statistics
import sys

from measure import FIRTH, Terminal, duration, median_seconds, private_bytes, run

from firth.engine import open_corpus

QUERIES = ("the", "of the", "strong economy")
RUNS = 9


def in_python(source, query):
    hits = open_corpus(source).search(query)
    return len(hits), hits.lines(0, 50)


def in_browser(source, query):
    """The memory is read once the work behind the first screen is done too."""
    with Terminal(FIRTH, source, query) as terminal:
        seconds = terminal.seconds_until("▌")
        terminal.settle(0.5)
        return seconds, private_bytes(terminal.pid)


def measure(source, query):
    command = FIRTH, "kwic", source, query, "--limit", "50"
    run(*command)
    times, peaks = zip(*(in_browser(source, query) for _ in range(RUNS)), strict=True)
    python, whole = (
        median_seconds(call, RUNS) for call in (lambda: in_python(source, query), lambda: run(*command))
    )
    cells = [*map(duration, (python, whole, statistics.median(times))), f"{max(peaks) / 1e6:.0f} MB"]
    print(f"| {open_corpus(source).tokens:,} | `{query}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    print("| Tokens | Query | Python | Command | Browser | Its memory |\n|--:|---|--:|--:|--:|--:|")
    for source in sys.argv[1:]:
        for query in QUERIES:
            measure(source, query)
