"""Time every analysis through Python, the command line and the browser, on many corpora.

usage: python benchmarks/wide.py CORPUS... [--only PATTERN] [--through python,command,browser] [--cwb FOLDER]

A CORPUS is a name given to `firth index`, or a sample. A time is for the first 50 rows in a new process,
with stored layers ready; making those is timed first. Memory is the most that the process held apart from its
mapped files. `Stall` is the longest time for which the work kept other threads from running, which bounds the
delay of a key, Esc or Ctrl+C. With --cwb, the first corpus is compared with the CWB index that speed.py kept.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in the firth program

import cwb
from measure import FIRTH, Terminal, duration, median_seconds, private_bytes, seconds, seconds_and_peak

from firth.engine import home, open_corpus


class Task(NamedTuple):
    command: str
    view: str | None  # as the command palette names it
    query: str | None = None
    options: dict = {}  # noqa: RUF012
    operand: str | None = None
    where: str | None = None
    step: str | None = None
    cqp: str | None = None

    @property
    def words(self):
        """The command line, without the corpus."""
        options = self.options | {"where": self.where, "step": self.step}
        flags = [
            f"--{name.replace('_', '-')}={value}" for name, value in options.items() if value is not None
        ]
        return [self.command, *filter(None, [self.query, self.operand]), *flags]


def layer_tasks(rare, _common):
    """Those that store something the first time."""
    return {
        "Tags": Task("kwic", None, '[tag="NNS"] [tag="VBP"]'),
        "Lemmas": Task("kwic", None, f"{{{rare}}}"),
        "Relations": Task("profile", None, rare),
        "Word classes": Task("classes", None),
        "N-gram counts": Task("predict", None, operand=rare),
        "Typos": Task("typos", None),
    }


def tasks(corpus, rare, common):
    part = f"doc<{corpus.index.documents.names[corpus.documents // 2]}" if corpus.documents > 1 else None
    lines, words = "Lines: aligned lines", "Words: frequency"
    for word in dict.fromkeys([rare, common]):
        yield Task("kwic", lines, word, cqp=cwb.look_up(f'"{word}"'))
        yield Task("kwic", lines, word, step="sorted L1,L2,L3", cqp=cwb.sort(word, "left"))
        yield Task("collocates", "Collocates", word, cqp=cwb.collocates(word))
        yield Task("contrast", "Contrast", word, {"against": rare if word == common else common})
        yield Task("contexts", "Contexts: classes", word)
        yield Task("nearest", "Contexts: nearest lines", word)
        yield Task("tree", "Contexts: tree", word)
        yield Task("examples", "Lines: best examples", word)
        yield Task("spread", "Spread: measures", word)
        yield Task("profile", "Profile: all relations", word)
    yield Task("kwic", lines, f"*{rare[-3:]}", cqp=cwb.look_up(f'".*{rare[-3:]}"'))
    yield Task("forms", "Lines: forms", f"*{rare[-3:]}")
    yield Task("kwic", lines, gap := f'"{common}" []{{0,2}} "{rare}"', cqp=cwb.look_up(gap))
    yield Task("kwic", lines, '[tag="JJ"]+ [tag="NN"]')
    yield Task("words", words)
    yield Task("words", words, options={"n": 3, "min_freq": 5})
    yield Task("words", words, options={"by": "lemma"})
    yield Task("repeats", "Words: repeats", options={"min_length": 5})
    yield Task("dotplot", "Dotplot")
    yield Task("classes", "Words: word classes")
    yield Task("similar", "Profile: similar words", operand=rare)
    yield Task("chance", "Contexts: real contexts")
    yield Task("typos", "Words: typos")
    yield Task("tag", None)
    yield Task("triples", None)
    yield Task("predict", None, operand=f"{rare} {common}")
    yield Task("entropy", None, options={"model": "kneser-ney"})
    if part:
        yield Task("kwic", lines, common, where=part)
        yield Task("collocates", "Collocates", rare, where=part)
        yield Task("words", words, options={"n": 3, "min_freq": 5}, where=part)
        yield Task("keywords", "Words: keywords", where=part)


def analyse(source, task):
    subject = open_corpus(source, task.where or ())
    if task.query:
        subject = subject.search(task.query)
        subject = subject.then(task.step) if task.step else subject
    method = getattr(subject, "concordance" if task.command == "kwic" else task.command)
    result = method(*filter(None, [task.operand]), **task.options)
    return result.whole if task.command == "dotplot" else result.rows(0, 50)


def measure_here(source, task):
    """In the process that `through_python` starts."""
    stall = peak = 0

    def watch():
        nonlocal stall, peak
        while True:
            stall = max(stall, seconds(lambda: time.sleep(0.01)) - 0.01)
            peak = max(peak, private_bytes(os.getpid()))

    threading.Thread(target=watch, daemon=True).start()
    taken = seconds(lambda: analyse(source, task))
    print(json.dumps([taken, max(peak, private_bytes(os.getpid())), stall]), flush=True)
    os._exit(0)


def through_python(source, task):
    done = subprocess.run(
        [sys.executable, __file__, "--one", json.dumps([source, task])], capture_output=True
    )
    if done.returncode:
        return [(done.stderr.decode().splitlines() or ["killed"])[-1].partition(": ")[2][:70] or "killed"]
    taken, peak, stall = json.loads(done.stdout)
    return [duration(taken), f"{peak / 1e6:,.0f} MB", duration(stall)]


def through_command(source, task):
    command, *rest = task.words
    return duration(seconds_and_peak(FIRTH, command, source, *rest, "--limit=50")[0])


def through_browser(source, task):
    """From the launch for lines, and otherwise from the key. `i` waits for the pane before it acts."""
    if task.view is None:
        return ""
    pane = task.view.partition(":")[0].lower()
    settings = home.folder("settings") / "settings.toml"
    settings.write_text(
        "\n".join([f"[{pane}]", *(f"{n} = {json.dumps(v)}" for n, v in task.options.items())])
    )
    query = task.query or task.operand
    flags = [word for word in task.words if word.startswith(("--where", "--step"))]
    try:
        with Terminal(FIRTH, source, *filter(None, [query]), *flags) as terminal:
            launched = terminal.seconds_until("BROWSE" if query else "TYPE")
            if task.command == "kwic":
                return duration(launched)
            terminal.press("\x10Show " + task.view)
            terminal.settle()
            terminal.press("\ri")
            return duration(terminal.seconds_until("About this corpus"))
    finally:
        settings.unlink()


def report_on(source, arguments, cqp):
    corpus = open_corpus(source)
    listed = corpus.words()
    common = listed.rows(0, 1)[0].word
    rare = next(row.word for row in listed.rows(min(2_000, len(listed) - 1), 2_100) if row.word.isalpha())
    print(f"\n{source}: {corpus.tokens:,} tokens in {corpus.documents:,} texts\n")
    print("| Task | Python | Memory | Stall | Command | Browser | CWB |\n|---|--:|--:|--:|--:|--:|--:|")
    if re.search(arguments.only, "layers"):
        shutil.rmtree(corpus.index.derived._beside, ignore_errors=True)
        for name, task in layer_tasks(rare, common).items():
            print(f"| {name}, once | {' | '.join(through_python(source, task))} |", flush=True)
    for task in tasks(corpus, rare, common):
        if not re.search(arguments.only, name := " ".join(task.words)):
            continue
        cells = through_python(source, task) if "python" in arguments.through else ["", "", ""]
        if len(cells) > 1:
            cells.append(through_command(source, task) if "command" in arguments.through else "")
            cells.append(through_browser(source, task) if "browser" in arguments.through else "")
            cells.append(duration(median_seconds(lambda: cqp(task.cqp), 3)) if cqp and task.cqp else "")  # noqa: B023
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


def main():
    if sys.argv[1:2] == ["--one"]:
        source, task = json.loads(sys.argv[2])
        measure_here(source, Task(*task))
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--only", default="")
    parser.add_argument("--through", default="python,command,browser")
    parser.add_argument("--cwb", type=Path)
    arguments = parser.parse_args()
    if not os.environ.get("FIRTH_HOME"):
        sys.exit("Set FIRTH_HOME to a folder for benchmarks: stored layers and settings there are replaced.")
    for number, source in enumerate(arguments.corpora):
        report_on(source, arguments, cwb.Cqp(arguments.cwb) if arguments.cwb and not number else None)


if __name__ == "__main__":
    main()
