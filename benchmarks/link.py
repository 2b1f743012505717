"""The bytes that the browser sends to a terminal of 120 by 40.

usage: python benchmarks/link.py [SSH COMMAND...]    such as: ssh -tt localhost
"""

import shlex
import statistics
import sys

from measure import FIRTH, Terminal

PANES = {
    "1": "Lines",
    "2": "Collocates",
    "3\rman\r": "Contrast",
    "4": "Contexts",
    "5": "Profile",
    "6": "Spread",
    "7": "Words",
    "8": "Dotplot",
}
DOWN, PAGE_DOWN, HOME = "\x1b[B", "\x1b[6~", "g"


def sent(terminal, key, quiet=0.1):
    terminal.press(key)
    return terminal.settle(quiet)[1]


def main(ssh):
    print("| Corpus | Pane | Idle | Cursor move: median | most | Page |\n|---|---|--:|--:|--:|--:|")
    for corpus, query in ("speeches", "people"), ("novels", "time"):
        command = [FIRTH, corpus, query]
        with Terminal(*([*ssh, shlex.join(command)] if ssh else command)) as terminal:
            terminal.seconds_until("BROWSE")
            for key, name in PANES.items():
                sent(terminal, key, quiet=2)
                idle = terminal.settle(1)[1]
                moves = [sent(terminal, DOWN) for _ in range(20)]
                sent(terminal, HOME)
                page = max(sent(terminal, PAGE_DOWN) for _ in range(3))
                usual = statistics.median(moves)
                print(f"| {corpus} | {name} | {idle} | {usual:.0f} | {max(moves)} | {page:,} |")


if __name__ == "__main__":
    main(sys.argv[1:])
