"""Gather English sentences whose licences allow a model to be trained on them and shipped.

usage: python training/texts.py NLTK_CORPORA_FOLDER OUTPUT.txt EVALUATION.conllu...

Sentences of the evaluation files, of the Penn sample and of CoNLL-2000 are left out.
"""

import html
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

_REJOINED = re.compile(r" (?=[,.;:!?%)\]](?: |$)|(?:n't|'(?:s|re|ve|ll|d|m))\b)|(?<=[(\[$]) ")
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.?!])\s+(?=[A-Z])")


def lines(folder: Path, pattern: str) -> Iterator[str]:
    for path in sorted(folder.glob(pattern)):
        # MASC holds some of the Wall Street Journal, which the evaluation uses.
        if not path.name.lower().startswith(("readme", "wsj")):
            yield from path.read_text("utf-8", "ignore").splitlines()


def rejoined(tokenised: str) -> str:
    """The teacher has learnt from running text, and so labels it best."""
    text = " ".join(tokenised.split()).replace(" ’ ", "'")
    text = re.sub(r"(?:``|[`“]) ?| (?:''|['”])(?= |$)", '"', text)
    return re.sub(r'" ?([^"]*?) ?"', r'"\1"', _REJOINED.sub("", text))


def masc(corpora: Path) -> Iterator[str]:
    for line in lines(corpora / "masc_tagged", "*/*.txt"):
        yield rejoined(re.sub(r"_[^\s_]+(?= |$)", "", line))


def reviews(corpora: Path) -> Iterator[str]:
    for line in lines(corpora, "product_reviews_?/*.txt"):
        yield rejoined(line.partition("##")[2])
    for line in lines(corpora, "comparative_sentences/labeledSentences.txt"):
        if not re.match(r"<|\*|\d_|\(", line):
            yield rejoined(line)


def pros_and_cons(corpora: Path) -> Iterator[str]:
    return (html.unescape(re.sub("<.*?>", "", line)) for line in lines(corpora, "pros_cons/Integrated*"))


def films(corpora: Path) -> Iterator[str]:
    return map(rejoined, lines(corpora, "movie_reviews/*/*.txt"))


def framenet(corpora: Path) -> Iterator[str]:
    """Its example sentences. Those with a `corpID` come from full texts, some of them from treebanks."""
    for path in sorted(corpora.glob("framenet_v17/lu/*.xml")):
        for attributes, text in re.findall(r"<sentence ([^>]*)>\s*<text>([^<]*)", path.read_text("utf-8")):
            if "corpID" not in attributes:
                yield rejoined(html.unescape(text))


def prose(pattern: str) -> Iterator[str]:
    yield from _SENTENCE_END.split(" ".join(lines(Path(__file__).parent.parent / "sample_corpora", pattern)))


def fingerprint(sentence: str) -> str:
    return re.sub("[^a-z]", "", sentence.lower())


def evaluation_sentences(corpora: Path, treebanks: list[Path]) -> Iterator[str]:
    for path in treebanks:
        yield from re.findall(r"(?m)^# text = (.*)", path.read_text("utf-8"))
    for path in [*corpora.glob("dependency_treebank/*.dp"), *corpora.glob("conll2000/t*.txt")]:
        for sentence in path.read_text("utf-8").split("\n\n"):
            yield " ".join(re.findall(r"(?m)^\S+", sentence))


def main(corpora: Path, output: Path, *treebanks: Path) -> None:
    sources = [  # with the most sentences to take from each
        (masc(corpora), 40_000),
        (reviews(corpora), 20_000),
        (pros_and_cons(corpora), 6_000),
        (films(corpora), 6_000),
        (framenet(corpora), 75_000),
        (prose("speeches/*.txt"), 5_000),
        (prose("novels/*.txt"), 6_000),
    ]
    seen = set(map(fingerprint, evaluation_sentences(corpora, list(treebanks))))
    shuffler = random.Random(0)
    chosen = []
    for sentences, most in sources:
        fresh = []
        for sentence in (" ".join(sentence.split()) for sentence in sentences):
            if len(sentence) < 400 and fingerprint(sentence) not in seen:
                seen.add(fingerprint(sentence))
                fresh.append(sentence)
        chosen += shuffler.sample(fresh, min(most, len(fresh)))
    shuffler.shuffle(chosen)
    output.write_text("\n".join(chosen) + "\n", "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
