"""Spelling: accuracy, Church's ablation, false alarms and speed, beside aspell if it is on the PATH.

usage: python benchmarks/spelling.py TYPOS.tsv... [--clean TEXT...] [--brown FOLDER] [--corpus C] [--large C]

A typo file has four columns: the typo, its correction, the text before it and the text after it.
"""

import argparse
import asyncio
import os
import random
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from statistics import median, quantiles

from textual import events

from firth.engine import Corpus, home, open_corpus
from firth.engine.correction.reading import Factors, Reading, Suggestion
from firth.engine.correction.speller import Speller, speller_of
from firth.tui.app import Browser

Typo = list[str]
RUNS = 5


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---|" + "--:|" * (len(cells) - 1))


def offered(speller: Speller, typos: list[Typo]) -> list[list[Suggestion]]:
    """Each typo's corrections, on a line of its own. One that is not flagged has none."""
    text, starts = "", []
    for typo, _, before, after in typos:
        text += before + " " * bool(before)
        starts.append(len(text))
        text += f"{typo} {after}\n"
    reading = Reading(speller, text)
    doubts = {reading.words[number].start: number for number in reading.doubts}
    found = [reading.suggestions(doubts[start], 20) if start in doubts else [] for start in starts]
    return [[other for other in others if not other.is_as_written] for others in found]


def aspell(words: list[str]) -> list[list[str]]:
    lines = "".join(f"^{word}\n" for word in words)
    answer = subprocess.run(
        ["aspell", "-a", "-l", "en_US"], input=lines, capture_output=True, text=True, check=True
    )
    answers = re.findall(r"((?:.+\n)*)\n", answer.stdout.partition("\n")[2])
    return [block.partition("\n")[0].partition(": ")[2].split(", ") for block in answers]


def right(typos: list[Typo], answers: list[list[str]], among: int = 1) -> str:
    pairs = zip(typos, answers, strict=True)
    return (
        f"{sum(typo[1].lower() in map(str.lower, words[:among]) for typo, words in pairs) / len(typos):.1%}"
    )


def accuracy(speller: Speller, files: dict[str, list[Typo]]) -> None:
    heading("Typos", "First choice", "In the first five", "Not flagged", "aspell's first choice")
    for name, typos in files.items():
        answers = [[other.word for other in others] for others in offered(speller, typos)]
        peer = right(typos, aspell([typo[0] for typo in typos])) if shutil.which("aspell") else ""
        row(
            name,
            right(typos, answers),
            right(typos, answers, 5),
            f"{answers.count([]) / len(typos):.1%}",
            peer,
        )


def ablation(speller: Speller, files: dict[str, list[Typo]]) -> None:
    """The whole model flags words and finds their candidates. Then only some factors rank them."""
    heading("Model", *files)
    candidates = [offered(speller, typos) for typos in files.values()]
    shuffler = random.Random(0)  # Ties must not fall back on the whole model's order.
    for names in (names for size in range(1, 5) for names in combinations(Factors._fields, size)):

        def ranked(others: list[Suggestion], names: tuple[str, ...] = names) -> list[str]:
            shuffled = shuffler.sample(others, len(others))
            return [
                c.word for c in sorted(shuffled, key=lambda c: -sum(getattr(c.factors, n) for n in names))
            ]

        pairs = zip(files.values(), candidates, strict=True)
        row(" + ".join(names), *(right(typos, list(map(ranked, found))) for typos, found in pairs))


def brown_text(folder: Path) -> str:
    """Every fourth text, without its tags. The thresholds were set on some of the others."""
    lines = (line for path in sorted(folder.glob("c???"))[::4] for line in path.read_text().splitlines())
    untagged = (" ".join(token.rpartition("/")[0] for token in line.split()) for line in lines)
    return re.sub(r" (?=[,.;:?!)])", "", "\n".join(filter(None, untagged)))


def false_alarms(corpus: Corpus, texts: dict[str, str]) -> None:
    heading("Clean prose", "Words", "Flagged per 1,000")
    for name, text in texts.items():
        words = len(re.findall(r"[^\W\d_]+(?:['’-][^\W\d_]+)*", text))
        row(name, f"{words:,}", f"{1000 * len(corpus.spell(text)) / words:.1f}")


def seconds(work: Callable[[], object]) -> tuple[float, float]:
    """On the clock, and of all processors."""
    began, used = time.perf_counter(), time.process_time() + sum(os.times()[2:4])
    work()
    return time.perf_counter() - began, time.process_time() + sum(os.times()[2:4]) - used


def speed(corpus: Corpus, words: list[str]) -> None:
    """Each run has a speller that remembers nothing, and aspell's start-up is taken off."""
    runs: dict[str, list[tuple[float, ...]]] = {"firth": []}
    for _ in range(RUNS):
        fresh = Corpus(corpus.index, corpus.name, corpus.source)
        fresh.spell("teh")
        runs["firth"].append(seconds(lambda: fresh.spell("\n".join(words)).rows()))  # noqa: B023
        if shutil.which("aspell"):
            times = zip(seconds(lambda: aspell(words)), seconds(lambda: aspell([])), strict=True)
            runs.setdefault("aspell", []).append(tuple(whole - start for whole, start in times))
    heading(f"{len(words):,} distinct typos", "A second", "A second of one processor")
    for name, times in runs.items():
        row(name, *(f"{len(words) / median(kind):,.0f}" for kind in zip(*times, strict=True)))


async def typing(corpus: Corpus, text: str) -> list[str]:
    """Type in the middle of a text, at ten keys a second. A key is done when its repaint is composed."""
    browser = Browser(corpus)
    painted = asyncio.Event()
    display = browser._display

    def note_display(screen: object, update: object) -> None:
        display(screen, update)
        if update is not None:
            painted.set()

    async def settle() -> None:
        while browser.jobs.is_busy:
            await asyncio.sleep(0.001)

    browser._display = note_display
    async with browser.run_test(size=(120, 40)) as pilot:
        await pilot.press("escape", "9")
        draft = browser.place.pane.draft
        draft.replace(0, len(draft.text), text)
        draft.caret = text.index(" ", len(text) // 2)
        await pilot.press("right")
        await settle()
        repaints, checks = [], []
        for letter in "the goverment will recieve an ambitios plan " * 2:
            await asyncio.sleep(0.1)
            painted.clear()
            began = time.perf_counter()
            browser.post_message(events.Key("space" if letter == " " else letter, letter))
            await painted.wait()
            repaints.append(1000 * (time.perf_counter() - began))
            await settle()
            checks.append(1000 * (time.perf_counter() - began))
    return [f"{value:.0f} ms" for value in (median(repaints), quantiles(repaints, n=20)[-1], median(checks))]


def latency(corpora: list[Corpus], words: list[str]) -> None:
    novel = (home.sample_path("novels") / "austen-persuasion.txt").read_text("utf-8")
    text = novel[: list(re.finditer(r"\S+", novel))[5_000].start()]
    heading("5,000 words", "Key to repaint, median", "95%", "Key to new underlines, median")
    for corpus in corpora:
        for name, layout in {"in paragraphs": text, "on one line": " ".join(text.split())}.items():
            row(f"{corpus.name}, {name}", *asyncio.run(typing(corpus, layout)))
    heading("Corpus", "Getting ready", "Did you mean, first", "Later, median")
    for corpus in corpora:
        fresh = open_corpus(corpus.source)
        times = [seconds(lambda: fresh.search(word).advice)[0] for word in words if not fresh.search(word)]  # noqa: B023
        ready = seconds(lambda: Speller(fresh))[0]  # noqa: B023
        row(corpus.name, f"{ready:.2f} s", f"{1000 * times[0]:.0f} ms", f"{1000 * median(times):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("typos", nargs="+", type=Path)
    parser.add_argument("--clean", nargs="*", type=Path, default=[], help="texts that are not in the corpus")
    parser.add_argument("--brown", type=Path, help="NLTK's folder of the Brown corpus, as more clean prose")
    parser.add_argument("--corpus", default="speeches")
    parser.add_argument("--large", help="a second corpus for the timings")
    arguments = parser.parse_args()
    files = {
        path.stem: [line.split("\t") for line in path.read_text("utf-8").splitlines()]
        for path in arguments.typos
    }
    clean = {path.stem: path.read_text("utf-8") for path in arguments.clean}
    clean |= {"Brown": brown_text(arguments.brown)} if arguments.brown else {}
    words = sorted({typo[0] for typos in files.values() for typo in typos})
    with tempfile.TemporaryDirectory() as scratch:  # Typing must not touch the user's own draft.
        os.environ["FIRTH_HOME"] = scratch
        corpora = [open_corpus(source) for source in (arguments.corpus, arguments.large) if source]
        accuracy(speller_of(corpora[0]), files)
        ablation(speller_of(corpora[0]), files)
        false_alarms(corpora[0], clean)
        speed(corpora[0], words)
        latency(corpora, words[::10])


if __name__ == "__main__":
    main()
