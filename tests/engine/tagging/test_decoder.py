import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firth.engine.numbering import Coded
from firth.engine.tagging.counted import CountedTagger
from firth.engine.tagging.decoder import WIDEST, Lattice
from firth.engine.tagging.lemmas import Lemmatizer
from firth.engine.tagging.phrases import CHUNKS, Bracketer
from firth.engine.tagging.sentences import LONGEST, Sentences

tagged_sentences = st.lists(
    st.lists(
        st.tuples(st.sampled_from(["a", "b", "Ab", "7"]), st.sampled_from("XYZ")), min_size=1, max_size=5
    ),
    min_size=1,
    max_size=6,
)


def learnt(sentences):
    words = Sentences.of([[word for word, _ in sentence] for sentence in sentences])
    return CountedTagger.learn(words, Coded.of([tag for sentence in sentences for _, tag in sentence]))


def pairs(*lines):
    return [[tuple(item.split("/")) for item in line.split()] for line in lines]


@given(tagged_sentences)
def test_probabilities_sum_to_one(sentences):
    tagger = learnt(sentences)
    tags = range(len(tagger.tags) + 1)
    for history in itertools.product(tags, tags):
        total = sum(math.exp(tagger.grammar.log_probability(*history, tag)) for tag in tags)
        assert total == pytest.approx(1, abs=1e-5)
    for is_first in (False, True):
        assert tagger.dictionary(["a", "A", "new", "Ab", "-"], is_first).sum(axis=1) == pytest.approx(1)


@given(tagged_sentences, st.lists(st.integers(1, 5), min_size=1, max_size=3), st.integers(0, 999))
def test_the_decoder_finds_the_best_of_all_paths(sentences, lengths, seed):
    tagger = learnt(sentences)
    edge, offsets = len(tagger.tags), np.cumsum([0, *lengths])
    scores = np.random.default_rng(seed).normal(size=(offsets[-1], edge))
    found = tagger.grammar.decode(Lattice.of(scores, 99), np.arange(len(scores)), offsets)

    def score(path, start):
        padded = [edge, edge, *path, edge]
        context = sum(tagger.grammar.log_probability(*padded[n : n + 3]) for n in range(len(path) + 1))
        return context + sum(scores[start + n, tag] for n, tag in enumerate(path))

    for start, stop in itertools.pairwise(offsets):
        best = max(score(path, start) for path in itertools.product(range(edge), repeat=stop - start))
        assert score(found[start:stop].tolist(), start) == pytest.approx(best, abs=1e-4)


def test_a_lattice_keeps_the_best_choices_in_order():
    scores = np.random.default_rng(1).normal(size=(50, 40))
    lattice = Lattice.of(scores, 2)
    for row, size, tags in zip(scores, lattice.sizes, lattice.tags, strict=True):
        assert tags[:size].tolist() == [n for n in np.argsort(-row) if row[n] >= row.max() - 2][:WIDEST]


def test_unknown_words_are_judged_by_their_endings():
    tagger = learnt(pairs("walking/V", "talking/V", "running/V", "quickly/R", "slowly/R", "badly/R"))
    assert [tagger.tags[n] for n in tagger.tag(Sentences.of([["oddly"], ["zorping"]]))] == ["R", "V"]


def test_context_overrules_a_weight():
    tagger = learnt(pairs(*["the/D warder/N could/M murder/V"] * 20))
    doubtful = [("warder", 1.0), ("murder", 0.5)]
    assert (
        tagger.choose([[("the", 1)], doubtful, [("could", 1)], doubtful])
        == pairs("the/D warder/N could/M murder/V")[0]
    )


def test_a_long_sentence_is_read_in_pieces():
    offsets = Sentences.of([["a"] * (2 * LONGEST + 1), ["b"]]).offsets
    assert np.diff(offsets).tolist() == [LONGEST, LONGEST, 1, 1]


@given(
    st.dictionaries(
        st.tuples(st.text("abs", min_size=1, max_size=5), st.sampled_from("NV")),
        st.text("abs", min_size=1, max_size=5),
    )
)
def test_a_lemmatizer_keeps_all_that_it_was_shown(lemmas):
    stored = Lemmatizer.learn((word, tag, lemma, 1) for (word, tag), lemma in lemmas.items()).arrays()
    lemmatizer = Lemmatizer.load(stored)
    assert {key: lemmatizer.lemma(*key) for key in lemmas} == lemmas


def test_a_lemmatizer_generalises_by_endings():
    seen = {"cats": "cat", "dogs": "dog", "hens": "hen", "flies": "fly", "cries": "cry", "mice": "mouse"}
    lemmatizer = Lemmatizer.learn((word, "N", lemma, 1) for word, lemma in seen.items())
    assert [lemmatizer.lemma(word, "N") for word in ("Rats", "skies", "slice")] == ["rat", "sky", "slice"]


def test_brackets_follow_from_tags():
    tags = Sentences.of([["D", "N", "V", "D", "N", "D", "N"], ["N", "V"]])
    bracketer = Bracketer.learn(tags, Coded.of(["B-NP", "I-NP", "B-VP", *"BIBI", "B", "O"]))
    found = bracketer.bracket(Sentences.of([["D", "N", "D", "N", "?", "N"]]))
    assert "".join(CHUNKS[n] for n in found) == "BIBIOB"
