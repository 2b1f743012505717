"""Mutated input gives a result or a FirthError. FIRTH_FUZZ multiplies the rounds, for a longer search."""

import io
import json
import os
import random
import re
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from helpers import texts

from firth.engine import FirthError, index_corpus, open_corpus
from firth.engine.tagging.model import Model

FIXTURES = Path(__file__).parent.parent / "fixtures"
SCALE = int(os.environ.get("FIRTH_FUZZ", 1))
ODD = [
    *"\t\n\r \\\"'<>[](){}|&*?+!=.,-_#%@/:;~^$019é中\u0301\u00a0\u2028\x1b²٣",
    "",
    "-1",
    "9" * 12,
    "9" * 5000,
]
ODD += ["nan", "1e999", "not ", " and ", "&#0;", "&#xD800;", "\n\n", "\t\t", "\U0001f600", "..", "(?", "\\p{"]

QUERIES = [
    "strong|powerful t?a* {be} _NN* run_V* & river",
    '"why?"',
    r'a:[word="re.*"%cd & !(tag!="N[A-Z]{1,2}" | lemma=="b\"e")]{0,3} ("a" | <s> [] </s>)+ within s',
    '"tea" []? :: match.text_year="19.*" within (<text/> containing "a") within <doc kind="a|b"/>;',
]
CONDITIONS = ["year>=1945", "year=1900..1950", "not kind!=a|b and doc=0*", "date<2001-02", "kind='a'"]
STEPS = ["not L5..R5 tea*", "sample 2 seed 7", "sorted L1,doc,year", "2..5 per document", "in year=1990"]
STEPS += ["form tag=NN", "R1 word=is", "label 2 x", "class 1 classes=2 window=2,2 at R1 is", "headword a"]
FILES = {
    "a.conllu": "# newdoc id = d\n# meta::year = 1\n# newpar\n1-2\tal\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\ta\ta\tADP\tIN\t_\t3\tcase\t_\t_\n2\tel\tel\tDET\tDT\t_\t3\tnsubj\t_\tSpaceAfter=No\n"
    "2.1\tx\t_\t_\t_\t_\t_\t_\t_\t_\n3\tva\tir\tVERB\tVB\t_\t0\troot\t_\t_\n\n1\tb\tb\tX\tX\t_\t0\troot\t_\t_\n",
    "a.vrt": '<!-- #vrt positional-attributes: word pos lemma -->\n<text id="a" year="1">\n<p>\n<s>\n'
    "R&amp;D\tNN\tr&#38;d\n<g/>\n<\tSYM\t<\n</s>\n</p>\n</text>\n<text id='b'>\ntea\tNN\ttea\n</text>\n",
    "a.pos": "[ The/DT old/JJ tea/NN/tea ] is/VBZ 1\\/2/CD ./.\n======\n<s> We_PRP go_VBP </s>\n",
}


def mutations(seeds, rounds):
    choose = random.Random(0)
    for _ in range(rounds * SCALE):
        text = choose.choice(seeds)
        for _ in range(choose.randint(1, 4)):
            start, other = choose.randrange(len(text) + 1), choose.randrange(len(text) + 1)
            stop = start + choose.choice([0, 0, 1, 1, 3, 12, len(text)])
            text = (
                text[:start] + choose.choice([*choose.sample(ODD, 3), text[other : other + 9]]) + text[stop:]
            )
        yield text


@pytest.fixture
def described(corpus):
    metadata = "doc,year,kind,date\n0.pos,1990,a,2001-01-01\n1.pos,1900,b,"
    return corpus(
        {"0.pos": "strong/JJ/strong tea/NN/tea is/VBZ/be", "1.pos": "a/DT/a", "metadata.csv": metadata}
    )


def test_queries(described):
    for query in mutations(QUERIES, 1500):
        with suppress(FirthError):
            hits = described.search(query)
            assert len(hits.lines()) == len(hits) and (hits.advice is None or not len(hits)), query


def test_conditions_and_steps(described):
    for condition in mutations(CONDITIONS, 1000):
        with suppress(FirthError):
            assert 0 < described.where(condition).tokens <= described.tokens, condition
    hits = described.search("*")
    for step in mutations(STEPS, 600):
        with suppress(FirthError):
            taken = hits.then(step)
            assert taken.lines() == hits.then(taken.trail[-1]).lines(), step


@pytest.mark.parametrize("name", FILES)
def test_annotated_files(tmp_path, name):
    for text in mutations([FILES[name]], 80):
        (tmp_path / name).write_text(text)
        with suppress(FirthError):
            corpus = index_corpus(tmp_path / name, "fuzzed", encoding="utf-8")
            assert len(corpus.search("*").lines(metadata=True)) == corpus.tokens, text
            for attribute in corpus.attribute_names:
                assert (
                    sum(row.f for row in corpus.words(by=attribute, punctuation=True).rows()) == corpus.tokens
                )
            if {"head", "deprel", "lemma"} <= {*corpus.attribute_names}:
                assert len(corpus.triples().rows()) <= corpus.tokens, text


def test_manifests(described, home):
    index_corpus(described.source, "mine")
    path = home / "corpora" / "mine" / "manifest.json"
    good = path.read_text()
    digits = [good[: digit.start()] + "7" + good[digit.end() :] for digit in re.finditer(r"\d", good)]
    for text in [*mutations([good], 300), *digits, "[]", "null", "[" * 100_000]:
        path.write_text(text)
        with suppress(FirthError):
            opened = open_corpus("mine")
            assert texts(opened) == texts(described) and opened.words().rows() == described.words().rows(), (
                text
            )


def test_manifests_without_a_checksum(home):
    path = shutil.copytree(FIXTURES / "index-1", home / "corpora" / "stored") / "manifest.json"
    good = json.loads(path.read_text())
    for name in good:
        for value in (..., None, "x", -1, [], [1], {"x": None}):
            path.write_text(json.dumps({k: v for k, v in (good | {name: value}).items() if v is not ...}))
            with suppress(FirthError):
                assert open_corpus("stored").search("strong").concordance().meta["hits"] == 3, name


def test_model_files():
    good, choose = (FIXTURES / "tagger-1.model").read_bytes(), random.Random(0)
    arrays = dict(np.load(io.BytesIO(good)))
    for round in range(200 * SCALE):
        name = choose.choice(list(arrays))
        changed = arrays[name].copy().ravel()
        if round % 3 and len(changed):
            changed[choose.randrange(len(changed))] = np.int64(choose.choice([0, 1, -1, 7, 255, 2**31 - 1]))
            changed = changed.reshape(arrays[name].shape)
        else:
            changed = choose.choice([changed[:-1], changed[:0], changed.astype(float), changed[None], "x"])
        np.savez(file := io.BytesIO(), **arrays | {name: changed})
        at = choose.randrange(len(good))
        for data in (file.getvalue(), good[:at] + bytes([choose.randrange(256)]) + good[at + 1 :]):
            with suppress(FirthError):
                model = Model.load(data, "m")
                words = [*list(model.tagger.words)[:5], "Unseen", "9"]
                tags = model.tag_words(words)
                assert len(tags) == len(words), name
                assert not model.lemmatizer or len(list(map(model.lemmatizer.lemma, words, tags))) == len(
                    words
                )
