"""Accuracy and speed of the tagger, lemmas, noun phrases and triples, beside spaCy's small model.

usage: python benchmarks/tagging.py TREEBANK.conllu... [--nltk NLTK_CORPORA] [--text FOLDER]

Run it on one core, as with `taskset -c 0`. spaCy is measured if it and en_core_web_sm are installed.
"""

import argparse
import os
import re
import tempfile
import time
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

from firth.engine import open_corpus
from firth.engine.tagging.model import english
from firth.engine.tagging.phrases import CHUNKS
from firth.engine.tagging.sentences import Sentences, blocks_of
from firth.engine.tagging.tokens import sentences_of, words_of

SKIPPED = {"ADD", "GW", "AFX", "XX", "LS"}
SIGNS = {"HYPH", "NFP", "SYM", "-LRB-", "-RRB-"}


def treebank(path):
    """Each sentence's text and rows."""
    for block in Path(path).read_text("utf-8").strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if re.match(r"\d+\t", line)]
        yield re.search(r"(?m)^# text = (.*)", block)[1], rows


def scored_as(word, tag):
    if word.lower() == "to" and tag in ("TO", "IN"):
        return "TO"
    return "sign" if tag in SIGNS or not tag[:1].isalpha() else tag


def tag_accuracy(gold, tags):
    pairs = [(row, tag) for row, tag in zip(gold, tags, strict=True) if row[4] not in SKIPPED]
    return 100 * sum(scored_as(row[1], row[4]) == scored_as(row[1], tag) for row, tag in pairs) / len(pairs)


def lemma_accuracy(gold, lemmas):
    return (
        100
        * sum(row[2].lower() == lemma.lower() for row, lemma in zip(gold, lemmas, strict=True))
        / len(gold)
    )


def f1(gold, found):
    return 200 * len(gold & found) / (len(gold) + len(found))


def triple_scores(sentences, subjects, objects):
    """F1 over (verb, argument) for active verbs other than be. Found pairs of other verbs count as wrong."""
    gold, start, exempt = {"nsubj": set(), "obj": set()}, 0, set()
    for _, rows in sentences:
        for n, row in enumerate(rows):
            verb = int(row[6]) - 1
            if row[7] in gold and rows[verb][3] == "VERB" and rows[verb][2] != "be":
                gold[row[7]].add((start + verb, start + n))
            if row[2] == "be":
                exempt.add(start + n)
        start += len(rows)
    found = ({pair for pair in pairs if pair[0] not in exempt} for pairs in (subjects, objects))
    return [f1(right, pairs) for right, pairs in zip(gold.values(), found, strict=True)]


def from_raw_text(sentences, tagged):
    """The share of gold tokens that get a token of the same extent with the right tag."""
    right = total = 0
    for text, rows in sentences:
        found, at = tagged(text), 0
        for row in rows:
            start = text.find(row[1], at)
            at = start + len(row[1]) if start >= 0 else at
            if row[4] not in SKIPPED:
                total += 1
                right += scored_as(row[1], found.get((start, at), "none")) == scored_as(row[1], row[4])
    return 100 * right / total


def firth_scores(sentences, folder):
    path = Path(tempfile.mkdtemp(dir=folder), "tokens.txt")
    path.write_text("\n".join(" ".join(row[1].replace(" ", "_") for row in rows) for _, rows in sentences))
    corpus = open_corpus(path, tokenizer="spaces", reader="text")
    tokens, triples = corpus.tag().rows(), [row for row in corpus.triples().rows() if not row.passive]
    subjects = {(row.verb_at, row.subject_at) for row in triples if row.subject}
    objects = {(row.verb_at, row.object_at) for row in triples if row.object and not row.preposition}

    def tagged(text):
        words = words_of(text)
        tags = english().tag(Sentences.of([[word.text for word in s] for s in sentences_of(text, words)]))
        return {word[:2]: english().tags[tag] for word, tag in zip(words, tags, strict=True)}

    return [row.tag for row in tokens], [row.lemma for row in tokens], subjects, objects, tagged


def spacy_scores(sentences, nlp):
    from spacy.tokens import Doc

    tags, lemmas, pairs = [], [], {"nsubj": set(), "dobj": set()}
    for doc in nlp.pipe(Doc(nlp.vocab, [row[1] for row in rows]) for _, rows in sentences):
        for token in doc:
            if token.dep_ in pairs and token.head.tag_.startswith("VB"):
                pairs[token.dep_].add((len(tags) + token.head.i, len(tags) + token.i))
        tags += [token.tag_ for token in doc]
        lemmas += [token.lemma_ for token in doc]
    return tags, lemmas, *pairs.values(), lambda text: {(t.idx, t.idx + len(t)): t.tag_ for t in nlp(text)}


def report_accuracy(name, sentences, tags, lemmas, subjects, objects, tagged):
    gold = [row for _, rows in sentences for row in rows]
    scores = [tag_accuracy(gold, tags), from_raw_text(sentences, tagged), lemma_accuracy(gold, lemmas)]
    cells = [f"{score:.2f}" for score in (*scores, *triple_scores(sentences, subjects, objects))]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def brown(corpora, folder):
    lines = [
        line.split()
        for path in sorted(corpora.glob("brown/c[a-r]??"))
        for line in path.read_text().split("\n")
    ]
    sentences = [
        [(word, re.sub(r"(?<=.)[-+].*", "", tag.removeprefix("fw-"))) for word, _, tag in pairs]
        for pairs in ([item.rpartition("/") for item in line] for line in lines if line)
    ]
    training, test = [s for n, s in enumerate(sentences) if n % 10], sentences[::10]
    path = Path(folder, "brown.txt")
    path.write_text("\n".join(" ".join(map("/".join, sentence)) for sentence in training))
    model = open_corpus(path, reader="tagged").train()
    known = {word for sentence in training for word, _ in sentence}
    tags = model.tag(Sentences.of([[word for word, _ in sentence] for sentence in test]))
    gold = [pair for sentence in test for pair in sentence]
    outcomes = Counter(
        (word in known, model.tags[n] == tag) for (word, tag), n in zip(gold, tags, strict=True)
    )
    unknown = outcomes[False, True] + outcomes[False, False]
    print(
        f"\nBrown, every tenth sentence: {(outcomes[True, True] + outcomes[False, True]) / len(gold):.2%}",
        end="",
    )
    print(f"; {outcomes[False, True] / unknown:.2%} of {unknown:,} unknown words")


def phrases(chunks):
    return {found.span() for found in re.finditer("BI*|I+", "".join(chunks))}


def conll2000(corpora, folder):
    def sentences(name):
        text = (corpora / "conll2000" / name).read_text().strip()
        return [[line.split() for line in sentence.split("\n")] for sentence in text.split("\n\n")]

    path = Path(folder, "conll2000.vrt")
    path.write_text(
        "".join("<s>\n" + "\n".join(map("\t".join, s)) + "\n</s>\n" for s in sentences("train.txt"))
    )
    bracketer = open_corpus(path, columns="word,tag,chunk").train().bracketer
    test = sentences("test.txt")
    found = bracketer.bracket(Sentences.of([[row[1] for row in sentence] for sentence in test]))
    gold = [row[2][0] if row[2].endswith("NP") else "O" for sentence in test for row in sentence]
    print(f"CoNLL-2000 noun phrases: F1 {f1(phrases(gold), phrases(CHUNKS[n] for n in found)):.2f}")


def rate(call, tokens, runs):
    def seconds():
        began = time.process_time()
        call()
        return time.process_time() - began

    return tokens / min(seconds() for _ in range(runs))


def speed(source, nlp):
    corpus = open_corpus(source)
    words, blocks = corpus.index.cased_words, blocks_of(corpus.index)
    print(f"\n| Tokens a second, on {corpus.tokens:,} | firth | spaCy | Ratio |\n|---|--:|--:|--:|")
    text = blocks[0].read(words)
    sample = [
        text.words.take(text.ids[a:b]) for a, b in zip(text.offsets[:2000], text.offsets[1:], strict=False)
    ]
    for task, ours, parts in (
        ("Tags", english().tag, ["tagger"]),
        ("Tags and parse", english().parse, ["tagger", "parser"]),
    ):
        fast = rate(lambda: [ours(block.read(words)) for block in blocks], corpus.tokens, 3)  # noqa: B023
        slow = float("nan")
        if nlp:
            from spacy.tokens import Doc

            with nlp.select_pipes(enable=["tok2vec", *parts]):
                slow = rate(
                    lambda: list(nlp.pipe(Doc(nlp.vocab, s) for s in sample)), sum(map(len, sample)), 2
                )
        print(f"| {task} | {fast:,.0f} | {slow:,.0f} | {fast / slow:.1f}x |", flush=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("treebanks", nargs="*")
    parser.add_argument("--nltk", type=Path)
    parser.add_argument("--text")
    arguments = parser.parse_args()
    nlp = None
    if find_spec("en_core_web_sm"):
        import spacy

        nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FIRTH_HOME"] = str(Path(folder, "home"))
        print("| | Tags | From raw text | Lemmas | Subjects | Objects |\n|---|--:|--:|--:|--:|--:|")
        for path in map(Path, arguments.treebanks):
            sentences = list(treebank(path))
            report_accuracy(f"{path.stem}: firth", sentences, *firth_scores(sentences, folder))
            if nlp:
                report_accuracy(f"{path.stem}: spaCy", sentences, *spacy_scores(sentences, nlp))
        if arguments.nltk:
            brown(arguments.nltk, folder)
            conll2000(arguments.nltk, folder)
        if arguments.text:
            speed(arguments.text, nlp)


if __name__ == "__main__":
    main()
