"""How soon a corpus's language models are ready, and how fast they predict.

    python benchmarks/language.py FOLDER [--models kneser-ney,katz] [--entropy]

The folder is indexed in a temporary home, so that nothing has been counted before.
"""

import argparse
import os
import statistics
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from measure import FIRTH, median_seconds, run, seconds, seconds_and_peak

from firth.engine import open_corpus
from firth.engine.language.models import language_model
from firth.engine.language.options import DEFAULT_MODEL, MODELS

HISTORIES = 300
PAIRS = 100_000


def sampled_texts(corpus):
    """Stretches of the corpus, so that common histories, which are the slow ones, come up as in real use."""
    words = corpus.attribute()
    starts = np.random.default_rng(0).integers(len(corpus.index.text), size=HISTORIES).tolist()
    stretches = (words.between(start, start + 12) for start in starts)
    return [" ".join(words.lexicon.strings.take(ids[ids != words.boundary])) for ids in stretches]


def stored_bytes(home):
    return sum(path.stat().st_size for path in Path(home).rglob("*.derived/*/*.arrays"))


def measure_model(name, texts, home):
    command = [FIRTH, "predict", "bench", "we need to", "--model", name, "--limit", "50"]
    before = stored_bytes(home)
    first, peak = seconds_and_peak(*command)
    later = median_seconds(partial(run, *command), runs=3)

    corpus = open_corpus("bench")
    corpus.predict("we need to", model=name).rows(0, 50)
    times = sorted(seconds(lambda text=text: corpus.predict(text, model=name).rows(0, 50)) for text in texts)
    model, words = language_model(corpus, name=name), corpus.attribute().between(0, PAIRS)
    pairs = len(words) / seconds(lambda: model.probabilities(model.histories(words), words))
    predictions = [statistics.median(times), times[len(times) * 99 // 100], times[-1]]
    cells = [f"{first:.1f} s", f"{peak / 1e6:,.0f} MB", f"{(stored_bytes(home) - before) / 1e6:,.0f} MB"]
    cells += [f"{later:.2f} s", *(f"{time * 1000:.1f} ms" for time in predictions), f"{pairs:,.0f}"]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--models", default=",".join(dict.fromkeys([DEFAULT_MODEL, *MODELS])))
    parser.add_argument("--entropy", action="store_true", help="time `firth entropy` too")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["FIRTH_HOME"] = home
        run(FIRTH, "index", arguments.folder, "--name", "bench")
        corpus = open_corpus("bench")
        print(f"{corpus.tokens:,} tokens, {corpus.attribute().boundary:,} distinct words\n")
        print("| Model | First command | Peak memory | Stored | Later | Median | 99% | Slowest | Pairs a second |")
        print("|---|" + "--:|" * 8)
        texts = sampled_texts(corpus)
        for name in arguments.models.split(","):
            measure_model(name, texts, home)
        for flags in ([], ["--counts"]) if arguments.entropy else ():
            time, peak = seconds_and_peak(FIRTH, "entropy", "bench", *flags)
            print(f"\nfirth entropy {' '.join(flags)}: {time:.1f} s, {peak / 1e6:,.0f} MB", flush=True)


if __name__ == "__main__":
    main()
