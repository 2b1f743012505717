import numpy as np
import pytest
from helpers import as_texts, documents, nodes
from hypothesis import given, settings
from hypothesis import strategies as st

from firth.engine.errors import UsageError
from firth.engine.language.predict import likeliest_first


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
    ids, p = likeliest_first(np.array(values, float), np.arange(len(values)))
    assert ids.tolist() == sorted(range(len(values)), key=lambda number: -values[number])
    assert p.tolist() == sorted(values, reverse=True)


def test_the_text_is_cut_as_the_corpus_was(corpus):
    opened = corpus("We can’t go. They can stay. We can't go. They can stay.")
    table = opened.predict("Oh, we CAN’T")
    assert (table.meta["history"], table.rows()[0].word) == (["CAN", "N'T"], "go")


def test_no_ngram_crosses_the_end_of_a_document(corpus):
    rows = {row.word: row for row in corpus("we drank tea", "rain fell").predict("drank tea").rows()}
    assert rows["rain"].n == 1
    assert rows["rain"].p == rows["fell"].p
