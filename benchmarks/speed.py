"""Time firth beside the Corpus Workbench, through Python, the command line and the browser.

usage: python benchmarks/speed.py FOLDER_OF_TXT_FILES [--keep SCRATCH_FOLDER]
"""

import argparse
import compileall
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import cwb
from measure import FIRTH, Terminal, heading, median_seconds, report, run, seconds, seconds_and_peak, warm

import firth.engine
import firth.tui
from firth.engine import open_corpus

EMPTY_APP = """
import numpy
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("ready")
Empty().run()
"""


def indexing(folder, scratch):
    run(FIRTH, "kwic", "speeches", "war")  # compiles the kernels, which happens once an installation

    def theirs_once():
        cwb.tokenize(folder, scratch / "large.vrt")
        cwb.encode(scratch / "large.vrt", scratch / "cwb")

    ours, peaks, theirs = [], [], []
    for _ in range(3):
        warm(folder)
        time, peak = seconds_and_peak(FIRTH, "index", folder, "--name", "large")
        ours.append(time)
        peaks.append(peak)
        warm(folder)
        theirs.append(seconds(theirs_once) if cwb.is_installed() else 0)
    ours, theirs, peak = statistics.median(ours), statistics.median(theirs) or None, max(peaks)
    corpus = open_corpus("large")
    size = corpus.index.manifest["bytes"] / corpus.tokens
    print(f"{corpus.tokens:,} tokens; {size:.1f} bytes a token; indexing peaked at {peak / 1e9:.2f} GB")
    heading("CWB")
    report("Plain text to a ready index", ours, theirs, "2x")


def queries(scratch):
    corpus = open_corpus("large")
    cqp = cwb.Cqp(scratch / "cwb") if cwb.is_installed() else None

    def compare(task, ours, theirs, target):
        report(task, median_seconds(ours, 15), cqp and median_seconds(lambda: cqp(theirs), 5), target)

    def look_up(query, theirs, target):
        def ours():
            hits = corpus.search(query)
            return len(hits), hits.lines(0, 50)

        compare(f"Count and 50 lines: `{query}`", ours, cwb.look_up(theirs), target)

    def sort(side, keys):
        theirs = cwb.sort("the", side)
        compare(
            f"Sort `the` {side}: 50 lines",
            lambda: corpus.search("the").sort(keys).lines(0, 50),
            theirs,
            "15x",
        )

    def collocates(word, target):
        theirs = cwb.collocates(word)
        compare(
            f"±5 collocates of `{word}`", lambda: corpus.search(word).collocates().rows(0, 50), theirs, target
        )

    for phrase in ("the", "of the", "in the case of"):
        look_up(phrase, " ".join(f'"{word}"' for word in phrase.split()), "50x")
    look_up("*ing", '".*ing"', "4x")
    look_up("un*ly", '"un.*ly"', "")
    look_up('"the" []{0,2} "of"', '"the" []{0,2} "of"', "4x")
    sort("left", "L1,L2,L3")
    sort("right", "R1,R2,R3")
    collocates("water", "4x")
    collocates("the", "10x")


def analyses(scratch):
    """Each run opens the corpus afresh, so that nothing is remembered from the last."""

    def timed(task, analyse, target, theirs=None):
        report(task, median_seconds(lambda: analyse(open_corpus("large")), 3), theirs, target)

    theirs = None
    if shutil.which("cwb-scan-corpus"):
        options = ["-r", scratch / "cwb" / "registry", "-q", "-f", "5", "-o", os.devnull]
        theirs = seconds(lambda: run("cwb-scan-corpus", *options, "PEER", "word+0", "word+1", "word+2"))
    timed("Trigrams with f ≥ 5: top 50", lambda c: c.words(n=3, min_freq=5).rows(0, 50), "20x", theirs)
    near = open_corpus("large").words(min_freq=10_000, pattern="?????*")
    first, second = (row.word for row in near.rows(len(near) - 2))
    for unit in ("window", "sentence", "document"):
        task = f"Contrast `{first}` and `{second}` by {unit}"
        timed(task, lambda c, unit=unit: c.search(first).contrast(second, unit=unit).rows(0, 50), "0.3 s")
    timed(
        f"Spread of `{first}`, with fits",
        lambda c: [c.search(first).spread(fit=fit).rows() for fit in (0, 1)],
        "0.3 s",
    )
    timed("Keywords of the texts from a to l", lambda c: c.where("doc<m").keywords().rows(0, 50), "0.3 s")
    timed("Word list", lambda c: c.words().rows(0, 50), "")
    timed("Bigrams by burstiness, f ≥ 10", lambda c: c.words(n=2, min_freq=10, sort="ridf").rows(0, 50), "")
    timed("Repeats", lambda c: c.repeats().rows(0, 50), "3 s")
    timed("Dotplot", lambda c: c.dotplot().whole, "3 s")


def commands(folder):
    def timed(*command):
        run(*command)
        return median_seconds(lambda: run(*command), 15)

    heading("`import numpy`")
    numpy = timed(sys.executable, "-c", "import numpy")
    for name, corpus in ("a sample", "speeches"), ("the large corpus", "large"), ("it by its path", folder):
        report(
            f"`firth kwic`, whole process, on {name}",
            timed(FIRTH, "kwic", corpus, "the", "--limit", "50"),
            numpy,
            "0.4x",
        )
    report("`firth collocates large water`", timed(FIRTH, "collocates", "large", "water"), numpy)


def browser():
    def launch(text, *command):
        with Terminal(*command) as terminal:
            return terminal.seconds_until(text)

    heading("An empty Textual app")
    for corpus in ("speeches", "large"):  # In turns, so that both meet the same load on the machine.
        turns = [
            (launch("▌", FIRTH, corpus, "the"), launch("ready", sys.executable, "-c", EMPTY_APP))
            for _ in range(11)
        ]
        report(f"Launch to lines, `{corpus}`", *map(statistics.median, zip(*turns, strict=True)), "0.67x")
    with Terminal(FIRTH, "large", "the") as terminal:
        terminal.seconds_until("▌")
        terminal.settle(1)
        for task, keys in ("Next line", "j"), ("Next page", " "), ("Last and first page", "Gg"):
            results = []
            for key in (keys * 10)[:10]:
                terminal.press(key)
                results.append(terminal.settle())
            times, sizes = zip(*results, strict=True)
            report(f"{task} ({statistics.median(sizes):,.0f} bytes)", statistics.median(times), None, "50 ms")
        for task, key, sign in ("Sort `the` left", "\x1b[D", "sorted L1"), ("Its collocates", "2", "logDice"):
            terminal.press(key)
            report(task, terminal.seconds_until(sign))
            terminal.settle(1)
        for task, keys, sign in ("Repeats", "7vvv", "tokens or more"), ("Dotplot", "8", "Darker"):
            for key in keys:
                terminal.settle(1)
                terminal.press(key)
            report(task, terminal.seconds_until(sign), None, "3 s")
        terminal.settle(1)
        terminal.press("]")
        terminal.settle(0.4)
        terminal.press("l")
        report(
            "A cursor move while the next dotplot is made", terminal.seconds_until("across"), None, "50 ms"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--keep", type=Path, help="keep the indexes here, and reuse them if they exist")
    arguments = parser.parse_args()
    for package in (firth.engine, firth.tui):  # as installing does
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (arguments.keep or Path(temporary)).resolve()
        os.environ["FIRTH_HOME"] = str(scratch / "firth")
        if (scratch / "firth").exists():
            heading("CWB")
        else:
            indexing(arguments.folder, scratch)
        queries(scratch)
        analyses(scratch)
        commands(arguments.folder)
        browser()


if __name__ == "__main__":
    main()
