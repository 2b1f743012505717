"""The accuracy and speed of context classes and word classes.

usage: python benchmarks/contexts.py [--senseval FOLDER] [--brown FOLDER] [--pairs CORPUS] [--large CORPUS]

The folders are those of nltk_data. --pairs compares with rapidfuzz. --large wants a corpus
in which `the` has a million hits.
"""

import argparse
import os
import random
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in the firth program

import numpy as np
from measure import FIRTH, Terminal, heading, median_seconds, report, run, seconds, seconds_and_peak

from firth.engine import open_corpus
from firth.engine.contexts.context_classes import context_classes
from firth.engine.contexts.measures import Measure
from firth.engine.contexts.options import GroupingOptions, InductionOptions
from firth.engine.contexts.windows import Windows
from firth.engine.contexts.word_classes import word_classes
from firth.engine.query.positions import Window

SENSE_WORDS = ("interest", "serve", "hard", "line")  # The defaults were tuned on the first two.
SENSE_SETTINGS = {
    "Default": {},
    "Local edit alone": {"topic": 0},
    "Plain edit alone": {"topic": 0, "weights": "none"},
    "Local pairwise alone": {"topic": 0, "measure": "pairwise"},
    "Local Jaccard alone": {"topic": 0, "measure": "jaccard"},
    "One class": {"classes": 1},
}


def purity_and_v_measure(classes, gold):
    """Purity is also called many-to-one accuracy."""
    classes, gold = (np.unique(labels, return_inverse=True)[1] for labels in (classes, gold))
    joint = np.zeros((classes.max() + 1, gold.max() + 1))
    np.add.at(joint, (classes, gold), 1 / len(gold))

    def entropy(shares):
        return -(shares[shares > 0] * np.log(shares[shares > 0])).sum()

    apart = entropy(joint.sum(axis=0)) + entropy(joint.sum(axis=1))
    return 100 * joint.max(axis=1).sum(), 200 * (apart - entropy(joint)) / apart


def sense_hits(path, folder, seed, count=2000):
    """Shuffled instances, a document each, without their tags; and their senses."""
    instances = re.findall(r'senseid="([^"]+)".*?<context>(.*?)</context>', path.read_text("latin-1"), re.S)
    random.Random(seed).shuffle(instances)
    folder.mkdir()

    def tokens(markup):
        return " ".join(re.findall(r"<wf[^>]*>(.*?)</wf>", markup)).split()

    heads = []
    for number, (_, context) in enumerate(instances[:count]):
        (folder / f"{number:04}.txt").write_text(" ".join(tokens(context)))
        heads.append(len(tokens(context.partition("<head>")[0])))
    corpus = open_corpus(folder, reader="text", tokenizer="spaces")
    hits = corpus.fixed_hits(path.stem, corpus.index.documents.boundaries[:-1] + 1 + heads, 1)
    return hits, [sense for sense, _ in instances[:count]]


def senses(folder, scratch):
    print(f"\n| Purity, mean of 3 shuffles | {' | '.join(SENSE_WORDS)} | Mean |\n|---|{'--:|' * 5}")
    data = [
        [sense_hits(folder / f"{word}.pos", scratch / f"{word}{seed}", seed) for seed in range(3)]
        for word in SENSE_WORDS
    ]
    whole = [[sense_hits(folder / f"{word}.pos", scratch / word, 0, None)] for word in SENSE_WORDS]
    rows = [(name, settings, data) for name, settings in SENSE_SETTINGS.items()]
    for name, settings, words in [*rows, ("Default, all instances: 2,000 clustered", {}, whole)]:
        options = GroupingOptions(**{"classes": 30} | settings)
        purities = [
            np.mean([purity_and_v_measure(context_classes(h, options).labels, gold)[0] for h, gold in sets])
            for sets in words
        ]
        print(f"| {name} | {' | '.join(f'{p:.1f}' for p in [*purities, np.mean(purities)])} |", flush=True)


def brown(folder, scratch):
    (texts := scratch / "brown").mkdir()
    for path in folder.glob("c[a-r][0-9][0-9]"):
        shutil.copy(path, texts)
    corpus = open_corpus(texts)
    words, tags = corpus.attribute(), corpus.attribute("tag")
    simple = [re.sub(r"(?<=.)[-+].*", "", tag.removeprefix("fw-")) for tag in tags.lexicon.strings]
    is_token = words.everywhere() != words.boundary
    ids, gold = (
        words.everywhere()[is_token],
        np.unique(simple, return_inverse=True)[1][tags.everywhere()[is_token]],
    )
    print(f"\n| 45 classes, {len(set(simple))} tags | Many-to-one | V-measure | Command |\n|---|--:|--:|--:|")
    for method in ("neighbours", "edit"):
        run(FIRTH, "classes", "genesis", "--method", method)  # so that compiling is not timed
        time = seconds(lambda: run(FIRTH, "classes", texts, "--method", method))  # noqa: B023
        labels = word_classes(corpus.index, InductionOptions(method=method)).labels
        print(
            "| {} | {:.1f} | {:.1f} | {:.1f} s |".format(
                method, *purity_and_v_measure(labels[ids], gold), time
            )
        )
    _, usual = np.unique(ids.astype(np.int64) << 32 | gold, return_counts=True)
    tag_of = {}
    for pair in np.unique(ids.astype(np.int64) << 32 | gold)[usual.argsort(kind="stable")].tolist():
        tag_of[words.lexicon[pair >> 32]] = pair & 0xFFFFFFFF
    similar_words(corpus, tag_of)


def similar_words(corpus, tag_of):
    listed = [row.word for row in corpus.words(min_freq=10).rows()]
    print("\n| Ten nearest to 200 words | Same usual tag | Seen under 3 times |\n|---|--:|--:|")
    tallies = {"cosine": Counter(), "similarity": Counter()}
    for word in random.Random(0).sample(listed, 200):
        table = corpus.similar(word)
        for column, tally in tallies.items():
            for row in table.sort(column).rows(0, 10):
                tally.update(rows=1, same=int(tag_of[row.word] == tag_of[word]), rare=int(row.f < 3))
    for column, tally in tallies.items():
        print(f"| {column} | {tally['same'] / tally['rows']:.1%} | {tally['rare'] / tally['rows']:.1%} |")


def pairs(source):
    from rapidfuzz.distance import Indel
    from rapidfuzz.process import cdist

    corpus, size = open_corpus(source), 9238
    contexts = Windows(corpus.search("*").sample(size), Window(7, 7)).of(slice(None))
    sides = [["".join(map(chr, tokens)) for tokens in side.T.tolist()] for side in contexts]

    def ours():
        for start in range(0, size, 128):
            Measure().distances(contexts.take(slice(start, start + 128)), contexts.take(slice(start, None)))

    def theirs():
        left, right = (cdist(side, side, scorer=Indel.distance, dtype=np.uint8, workers=1) for side in sides)
        return left + right

    heading("rapidfuzz")
    report(f"All pairs of {size:,} contexts, one core", median_seconds(ours), median_seconds(theirs), "1x")


def large(source):
    corpus = open_corpus(source)
    word = min(corpus.words(min_freq=5000).rows(), key=lambda row: row.f)
    seconds_and_peak(FIRTH, "contexts", source, word.word, "--summary")  # so that compiling is not timed
    heading("")
    times = []
    for _ in range(5):
        with Terminal(FIRTH, source, word.word) as terminal:
            terminal.seconds_until("per million")
            terminal.settle()
            terminal.press("4")
            times.append(terminal.seconds_until("pattern"))
    report(f"Key to classes of {word.f:,} hits, in a new browser", np.median(times), target="1 s")
    time, peak = seconds_and_peak(FIRTH, "contexts", source, "the", "--sample", "1000000", "--summary")
    report(f"Classes of a million hits, whole process, {peak / 1e6:,.0f} MB", time, target="5 s, 1 GB")
    time, peak = seconds_and_peak(FIRTH, "classes", source, "--summary")
    report(f"Word classes of {corpus.tokens:,} tokens, {peak / 1e6:,.0f} MB", time)
    report("Similar words, whole process", seconds_and_peak(FIRTH, "similar", source, word.word)[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    for flag in ("--senseval", "--brown", "--pairs", "--large"):
        parser.add_argument(flag)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["FIRTH_HOME"] = scratch
        if arguments.senseval:
            senses(Path(arguments.senseval), Path(scratch))
        if arguments.brown:
            brown(Path(arguments.brown), Path(scratch))
        if arguments.pairs:
            pairs(arguments.pairs)
        if arguments.large:
            large(arguments.large)
