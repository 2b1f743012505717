import numpy as np
import pytest
from helpers import as_texts, documents, nodes
from hypothesis import given, settings
from hypothesis import strategies as st

from firth.engine.errors import UsageError
from firth.engine.language.ranking import likeliest_first


@settings(max_examples=12)
@given(documents, st.sampled_from([("kneser-ney", 2), ("variable", 11)]), st.booleans())
def test_each_row_opens_its_longest_ngram(corpus, texts, model, case):
    opened, (name, reach) = corpus(*as_texts(texts)), model
    texts = texts if case else [[word.lower() for word in text] for text in texts]
    history = texts[0][:6]
    table = opened.predict(" ".join(history), model=name, case=case)

    def count(gram):
        return sum(text[at : at + len(gram)] == gram for text in texts for at in range(len(text)))

    for number, row in enumerate(table.rows()):
        if row.word == "<unknown>":
            assert (row.n, row.f) == (0, 0)
            continue
        whole = [*history[-reach:], row.word]
        longest = next(whole[start:] for start in range(len(whole)) if count(whole[start:]))
        assert (row.n, row.f) == (len(longest), count(longest))
        assert [node.lower() for node in nodes(table.hits(number))] == [" ".join(longest).lower()] * row.f


def test_the_unknown_word_has_no_lines(corpus):
    table = corpus("one two three").predict("one")
    assert table.rows()[0].word == "<unknown>"
    with pytest.raises(UsageError, match="no line"):
        table.hits(0)


@given(st.lists(st.sampled_from([0, 1e-300, 0.1, np.nextafter(0.1, 1), 0.25, 1]), min_size=1, max_size=40))
def test_words_are_in_order_even_when_they_nearly_tie(values):
    rows = likeliest_first(np.array(values, float))
    assert rows.tolist() == sorted(range(len(values)), key=lambda number: -values[number])


@pytest.mark.parametrize("model", ["kneser-ney", "mle"])
def test_the_first_rows_are_those_of_the_whole_order(corpus, monkeypatch, model):
    monkeypatch.setattr("firth.engine.language.ranking._HEAD", 8)
    opened = corpus(" ".join(f"w{n}" for n in np.random.default_rng(0).zipf(1.2, 2000)))
    for text in ("", "w1", "w2 w7", "zebra"):
        table = opened.predict(text, model=model)
        head, everything = table.rows(2, 8), table.rows()
        assert head == everything[2:8]
        assert [row.p for row in everything] == sorted(table.numbers("p"), reverse=True)
    table = opened.predict("w1")
    assert table.sort("word").rows(0, 1)[0].word == "w1"
    assert len(opened.predict("w1").subset(np.array([3, 1]))) == 2


def test_the_text_is_cut_as_the_corpus_was(corpus):
    opened = corpus("We can’t go. They can stay. We can't go. They can stay.")
    table = opened.predict("Oh, we CAN’T")
    assert (table.meta["history"], table.rows()[0].word) == (["CAN", "N'T"], "go")


def test_no_ngram_crosses_the_end_of_a_document(corpus):
    rows = {row.word: row for row in corpus("we drank tea", "rain fell").predict("drank tea").rows()}
    assert rows["rain"].n == 1
    assert rows["rain"].p == rows["fell"].p
