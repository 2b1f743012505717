from collections import Counter, defaultdict
from itertools import pairwise
from math import exp, log2

import numpy as np
import pytest
from helpers import as_texts, documents, found
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from firth.engine import InputError, UsageError
from firth.engine.export import export
from firth.engine.stats import units


def occurrences(lists, n):
    places = defaultdict(list)
    for d, tokens in enumerate(lists):
        for p in range(len(tokens) - n + 1):
            places[" ".join(tokens[p : p + n])].append((d, p, n))
    return places


def viewed(corpus, token_lists, case, is_subcorpus):
    """A corpus, perhaps with a text out of view, and the tokens as they are counted."""
    opened = corpus(*as_texts(token_lists), *["a b a b c , a b"] * is_subcorpus)
    opened = opened.where(f"doc!=0{len(token_lists)}.txt") if is_subcorpus else opened
    return opened, [[word if case else word.lower() for word in tokens] for tokens in token_lists]


@given(documents, st.integers(1, 4), st.integers(1, 7), st.booleans(), st.booleans(), st.booleans())
def test_ngrams_against_counting(corpus, monkeypatch, token_lists, n, least, case, is_subcorpus, punctuation):
    monkeypatch.setattr("firth.engine.index.sorted_text._BLOCK", 3)
    monkeypatch.setattr("firth.engine.index.sorted_text._STRETCH_BITS", 2)
    opened, lists = viewed(corpus, token_lists, case, is_subcorpus)
    table = opened.words(n=n, min_freq=least, case=case, punctuation=punctuation)
    expected = {
        text: places
        for text, places in occurrences(lists, n).items()
        if len(places) >= least and (punctuation or "," not in text)
    }
    rows = table.rows()
    assert {row.word: row.f for row in rows} == {text: len(places) for text, places in expected.items()}
    assert [row.f for row in rows] == sorted((row.f for row in rows), reverse=True)
    counts = Counter(word for tokens in lists for word in tokens)
    for number, row in enumerate(rows):
        assert row.df == len({d for d, _, _ in expected[row.word]})
        chance = sum(1 - exp(-row.f * len(tokens) / counts.total()) for tokens in lists)
        assert row.ridf == approx(log2(chance / row.df), abs=1e-9)
        hits = table.hits(number)
        assert sorted(found(hits)) == sorted(found(hits.again())) == expected[row.word]
        if n == 2:
            x, y = row.word.split()
            assert row.mi == approx(log2(counts.total() * row.f / (counts[x] * counts[y])), abs=1e-9)


@given(documents, st.booleans(), st.booleans())
def test_repeats_are_the_maximal_ones(corpus, token_lists, case, is_subcorpus):
    opened, lists = viewed(corpus, token_lists, case, is_subcorpus)

    def varies(places, offset):
        beside = [lists[d][p + offset] if 0 <= p + offset < len(lists[d]) else (d, p) for d, p, _ in places]
        return len(set(beside)) > 1

    expected = {
        text: places
        for n in range(2, 26)
        for text, places in occurrences(lists, n).items()
        if varies(places, -1) and varies(places, n) and set(text) - set(", ")
    }
    table = opened.repeats(case=case)
    rows = table.rows()
    assert {row.text: sorted(found(table.hits(n))) for n, row in enumerate(rows)} == expected
    assert len(rows) == len(expected) and [r.length for r in rows] == sorted(
        (r.length for r in rows), reverse=True
    )
    assert all((row.f, row.df) == (len(p := expected[row.text]), len({d for d, _, _ in p})) for row in rows)
    histogram = opened.repeats(case=case, histogram=True)
    assert sum(row.f for row in histogram.rows()) == opened.tokens
    assert [len(histogram.hits(n)) for n in range(len(histogram))] == [row.f for row in histogram.rows()]


def test_a_long_repeat_is_one_row(corpus):
    passage = " ".join(f"w{n}" for n in range(400))
    opened = corpus(f"a {passage} b", f"c {passage} d", passage).where("doc!=02.txt")
    table = opened.repeats()
    assert [(row.length, row.f, row.df) for row in table.rows()] == [(400, 2, 2)]
    assert found(table.hits(0)) == [(0, 1, 400), (1, 1, 400)]
    assert [row.f for row in opened.words(n=400, min_freq=2).rows()] == [2]


def test_lemmas(corpus):
    opened = corpus({"a.vrt": "took\tVBD\ttake\noff\tRP\toff\ntakes\tVBZ\ttake\noff\tRP\toff\n"})
    table = opened.words(n=2, by="lemma")
    assert [(row.word, row.f) for row in table.rows()] == [("take off", 2), ("off take", 1)]
    assert len(table.hits(0).again()) == 2
    assert [(row.word, row.f) for row in opened.words(by="word/tag").rows(0, 1)] == [("off/RP", 2)]


def test_filters(corpus, tmp_path):
    opened = corpus("the kindness of the sea and the darkness of night")
    (tmp_path / "stop.txt").write_text("# common words\nThe, of\r\nand\n")

    def listed(**options):
        return sorted(row.word for row in opened.words(**options).rows())

    assert listed(pattern="*ness|sea") == ["darkness", "kindness", "sea"]
    assert listed(n=2, pattern="of *") == ["of night", "of the"]
    assert listed(n=2, pattern="sea") == ["sea and", "the sea"]
    assert listed(stop="stop.txt") == ["darkness", "kindness", "night", "sea"]
    assert listed(n=3, containing="the sea") == ["of the sea", "the sea and"]
    assert listed(containing="*ness") == ["darkness", "kindness"]


def test_burstiness_tells_a_term_from_a_cliche(corpus):
    filler = [" ".join(f"w{d}x{n}" for n in range(50)) for d in range(6)]
    texts = [f"{text} on balance" + " fault density" * 6 * (d == 0) for d, text in enumerate(filler)]
    rows = corpus(*texts).words(n=2, min_freq=6, sort="ridf").rows()
    assert [row.word for row in rows] == ["fault density", "on balance"]


def test_keywords_in_both_directions(corpus):
    opened = corpus("tea " * 100 + "new " * 10 + "x " * 9_890, "tea " * 50 + "old " * 90 + "x " * 19_860)
    focus = opened.where("doc=00.txt")
    table = focus.keywords()
    rows = {row.word: row for row in table.rows()}
    assert (rows["tea"].ll, rows["tea"].log_ratio, rows["tea"].df) == approx((69.692, 2, 1), abs=5e-4)
    assert rows["new"].log_ratio == approx(5.322, abs=5e-4)
    assert (
        list(rows)
        == ["tea", "new", "x", "old"]
        == [r.word for r in focus.keywords(negative=True).rows()][::-1]
    )
    assert [len(table.hits(0)), len(table.hits(0, "f_ref")), len(table.hits(3))] == [100, 50, 90]
    with pytest.raises(UsageError, match="need a reference"):
        opened.keywords()


def test_keywords_against_another_corpus_or_its_exported_list(corpus, folder):
    focus, reference = corpus("tea tea pot -x"), folder("Pot pot cup null")
    against_corpus = focus.keywords(str(reference), punctuation=False).rows()
    assert {row.word: (row.f, row.f_ref) for row in against_corpus} == {
        "tea": (2, 0), "x": (1, 0), "pot": (1, 2), "cup": (0, 1), "null": (0, 1),
    }  # fmt: skip
    export(focus.words(), "own.tsv")
    assert {row.log_ratio for row in focus.keywords("own.tsv").rows()} == {0}


@pytest.mark.parametrize(
    "listed",
    [
        "word\tf\nnull\t1,200\nTea\t3\n",
        "My list\n\nRank;Type;Freq\n1;null;1200\n2;tea;3\n",
        "   1200 null\n      2 tea\n      1 Tea\n",
        "null,1200\r\ntea,3",
        "word,f\nnull,1200\ntea,3\nTotal,1203",
    ],
)
def test_frequency_lists_as_people_save_them(corpus, tmp_path, listed):
    (tmp_path / "list.txt").write_text(listed)
    assert {row.word: row.f_ref for row in corpus("tea").keywords("list.txt").rows()} == {
        "null": 1200,
        "tea": 3,
    }


def test_a_bad_line_in_a_frequency_list_is_named(corpus, tmp_path):
    (tmp_path / "list.tsv").write_text("word\tf\nnull\t5\ndog\t3\ncat\tx\n")
    with pytest.raises(InputError, match=r"list\.tsv, line 4"):
        corpus("tea").keywords("list.tsv")
    (tmp_path / "list.tsv").write_text("word\tf\nthe\tn/a\ndog\t3\ncat\t2\n")
    with pytest.raises(InputError, match=r"list\.tsv, line 2"):
        corpus("tea").keywords("list.tsv")


def test_a_very_long_repeat_is_cut_short_but_opens_whole(corpus, monkeypatch):
    monkeypatch.setattr("firth.engine.stats.words.LONGEST_TEXT", 70)
    table = corpus("the " * 73).repeats()
    assert [(row.text.split()[69:], row.length) for row in table.rows(1, 4)] == [
        (["the", "…"], 71),
        (["the"], 70),
        ([], 69),
    ]
    assert {len(line.node.split()) for line in table.hits(0).lines()} == {72}


def test_keywords_against_chosen_texts_and_without_one(corpus):
    opened = corpus("tea tea pot", "tea " * 9, "pot cup", "tea " * 7)
    table = opened.where("doc=00*|01*").keywords(against_where="doc=02*", without="01.txt")
    assert {row.word: (row.f, row.f_ref) for row in table.rows()} == {
        "tea": (2, 0),
        "pot": (1, 1),
        "cup": (0, 1),
    }
    rest = opened.where("doc=00*").keywords(without="01.txt|03.txt")
    assert rest.rows() == table.rows() and (rest.meta["n"], rest.meta["n_ref"]) == (3, 2)
    with pytest.raises(UsageError, match="no text is called"):
        opened.where("doc=00*").keywords(without="99.txt")


@given(st.lists(st.sampled_from("abcde"), min_size=1, max_size=60), st.data(), st.sampled_from([1, 99]))
def test_the_stretches_that_have_each_word(corpus, monkeypatch, tokens, data, sorted_alone):
    monkeypatch.setattr(units, "_BLOCK", 12)
    monkeypatch.setattr(units, "_SORTED_ALONE", sorted_alone)
    edges = sorted(data.draw(st.lists(st.integers(0, len(tokens)), min_size=2, max_size=12)))
    stretches = [pair for pair in pairwise(edges) if pair[0] < pair[1] and data.draw(st.integers(0, 3))]
    stretches += data.draw(st.sampled_from([[], stretches[-1:]]))  # Sentences' matches may overlap.
    words = corpus(" ".join(tokens)).attribute("word")
    found = units.unit_frequencies(words, *np.array(stretches, np.int64).reshape(-1, 2).T + 1)
    assert found.tolist() == [
        sum(word in tokens[a:b] for a, b in stretches) for word in words.lexicon.strings
    ]
