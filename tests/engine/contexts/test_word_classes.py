import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from helpers import as_texts, documents, nodes, values
from hypothesis import given, settings

from firth.engine import UsageError, open_corpus
from firth.engine.contexts import word_classes
from firth.engine.contexts.neighbours import neighbours_of
from firth.engine.errors import PutOffError
from firth.engine.work import in_passing

PARTS = [
    ["the", "a", "some"],
    ["cat", "dog", "bird", "horse", "cow", "fish"],
    ["sees", "likes", "bit", "follows"],
    ["him", "them", "you"],
    ["."],
]


@pytest.fixture
def toy(corpus):
    lots = random.Random(0)
    return corpus(*(" ".join(lots.choice(part) for _ in range(200) for part in PARTS) for _ in range(2)))


def groups(table):
    rows = table.rows()
    return {frozenset(row.word for row in rows if row["class"] == n) for n in {row["class"] for row in rows}}


@pytest.mark.parametrize("method", ["neighbours", "edit"])
def test_the_parts_of_speech_of_a_toy_grammar_are_found(toy, method):
    assert groups(toy.classes(classes=5, method=method)) == set(map(frozenset, PARTS))
    changes = toy.classes(classes=5, method=method, rounds=True).rows()
    assert changes[0].tokens_moved > 0 == changes[-1].tokens_moved and changes[-1].classes == 5


def test_renaming_classes_moves_no_word():
    before, after = np.array([0, 0, 1, 1, 1]), np.array([1, 1, 0, 0, 1])
    assert word_classes.changed(before, after, np.ones(5)).tolist() == [False] * 4 + [True]


@settings(max_examples=15)
@given(documents)
def test_neighbours_equal_naive_counting(corpus, texts):
    index = corpus(*as_texts(texts)).index
    names = [*index.words.lexicon.strings, None]
    expected = Counter(pair for text in texts for pair in pairwise([None, *map(str.lower, text), None]))
    for side, step in zip(neighbours_of(index, index.words.sorted_text), (-1, 1), strict=True):
        entries = zip(side.owners(), side.columns, side.values, strict=True)
        assert {(names[a], names[b])[::step]: f for a, b, f in entries} == expected


@settings(max_examples=8)
@given(documents)
def test_any_corpus_has_classes_that_queries_and_rows_agree_on(corpus, texts):
    opened = corpus(*as_texts(texts))
    class_of = {row.word: str(row["class"]) for row in opened.classes().rows()}
    assert values(opened, "class") == [class_of[word] for word in values(opened, case=False)]
    summary = opened.classes(summary=True)
    assert [len(summary.hits(n)) for n in range(len(summary))] == [row.f for row in summary.rows()]
    assert len(opened.classes(method="edit", classes=2)) == len(class_of)
    assert all(0 <= row.similarity <= 1 for row in opened.similar(texts[0][0]).rows())


def test_classes_are_stored_and_typing_does_not_start_them(toy, monkeypatch):
    with in_passing(), pytest.raises(PutOffError):
        toy.search('[class="1"]')
    before = nodes(toy.search('[class="1"]'))
    monkeypatch.delattr(word_classes, "_induce")
    assert nodes(open_corpus(toy.source).search('[class="1"]')) == before != []


def test_a_subcorpus_counts_its_own_tokens(toy):
    table = toy.where("doc=00.txt").classes(classes=5, summary=True)
    assert [(row.f, len(table.hits(n))) for n, row in enumerate(table.rows())] == [(200, 200)] * 5


def test_words_of_one_class_are_cheaper_to_exchange(toy):
    options = word_classes.InductionOptions(classes=5)
    kinds, prices, _ = word_classes.word_classes(toy.index, options).costs
    cat, dog, sees = (kinds[toy.index.words.lexicon.find(word)] for word in ("cat", "dog", "sees"))
    assert (prices[cat, dog], prices[cat, sees]) == pytest.approx((0.5, 2), abs=0.01)


def test_similar_words_are_of_the_same_part_of_speech(toy):
    table = toy.similar("Cat")
    assert {row.word for row in table.rows(0, 5)} == set(PARTS[1]) - {"cat"}
    assert len(table.hits(0)) == table.rows()[0].f and "the ~" in table.rows()[0].shared
    with pytest.raises(UsageError, match="not a word of these texts"):
        toy.similar("unicorn")


def test_reestimation_keeps_rare_words_from_being_similar_by_accident():
    genesis = open_corpus("genesis")
    tables = [genesis.similar(word) for word in ("jacob", "land", "went", "great", "sheep")]

    def rare(column):
        return sum(row.f <= 2 for table in tables for row in table.sort(column).rows(0, 10))

    assert rare("similarity") < rare("cosine") / 2
    assert "abraham" in [row.word for row in tables[0].rows(0, 5)]
