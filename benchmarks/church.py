"""firth's figures for the Brown corpus beside those in Church's Ngrams tutorial.

usage: python benchmarks/church.py BROWN_FOLDER    (from nltk_data)
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from firth.engine import open_corpus

KENNEDY = {"f": 140, "df": 38, "mean": 0.28, "variance": 1.75, "idf": 3.72, "entropy": 0.59, "p21": 0.58}
BEFORE_TO = {
    "had/hvd": (16.01, 266, 2),
    "have/hv": (15.58, 268, 6),
    "is/bez": (13.60, 245, 16),
    "able/jj": (13.58, 190, 1),
    "want/vb": (12.59, 160, 0),
    "back/rb": (-12.44, 10, 176),
    "according/in": (-9.92, 0, 99),
    "went/vbd": (-9.50, 9, 109),
    "go/vb": (-8.90, 7, 94),
    "up/rp": (-8.54, 29, 125),
}


def compare(brown):
    (ours,) = brown.search("Kennedy", case=True).spread().rows()
    print("| Kennedy | firth | Church |\n|---|--:|--:|")
    for name, his in KENNEDY.items():
        print(f"| {name} | {round(ours[name], 2)} | {his} |")
    infinitives = brown.search('[word="to"%c & tag="to"]')
    table = infinitives.contrast('[word="to"%c & tag="in"]', window=(1, 0), by="word/tag")
    rows = {row.word: row for row in table.rows()}
    print("\n| Before to/to and to/in | t_church, counts | Church |\n|---|--:|--:|")
    for word, (t, f_a, f_b) in BEFORE_TO.items():
        row = rows[word]
        print(f"| {word} | {row.t_church:.2f}, {row.f_a}, {row.f_b} | {t:.2f}, {f_a}, {f_b} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["FIRTH_HOME"] = scratch
        (texts := Path(scratch, "brown")).mkdir()
        for path in Path(sys.argv[1]).glob("c[a-r][0-9][0-9]"):
            shutil.copy(path, texts)
        compare(open_corpus(texts))
