from fnmatch import fnmatchcase

import pytest
from helpers import as_texts, documents, found, nodes, words
from hypothesis import given
from hypothesis import strategies as st

from firth.engine import QueryError, UsageError, hits, open_corpus
from firth.engine.query import evaluate

patterns = st.one_of(words, st.sampled_from(["*", "a*", "*a", "?", "?b", "*b*", "a|b", "ab|c|z", "z"]))
phrases = st.lists(patterns, min_size=1, max_size=3)
offsets = st.sampled_from([-3, -2, -1, 1, 2, 3])


def naive_search(token_lists, phrase, case):
    fold = str if case else str.lower
    return [
        (d, p, len(phrase))
        for d, tokens in enumerate(token_lists)
        for p in range(len(tokens) - len(phrase) + 1)
        if all(
            any(fnmatchcase(fold(tokens[p + n]), fold(a)) for a in w.split("|")) for n, w in enumerate(phrase)
        )
    ]


def word_at(token_lists, hit, offset):
    d, p, length = hit
    at = p + offset if offset < 0 else p + length + offset - 1
    return token_lists[d][at].lower() if 0 <= at < len(token_lists[d]) else ""


@given(documents, st.lists(phrases, min_size=5, max_size=5), st.booleans())
def test_search_finds_what_a_scan_finds(corpus, monkeypatch, token_lists, queries, case):
    monkeypatch.setattr(evaluate, "_STARTS_A_BLOCK", 3)
    opened = corpus(*as_texts(token_lists))
    for phrase in queries:
        expected = naive_search(token_lists, phrase, case)
        result = opened.search(" ".join(phrase), case=case)
        assert sorted(found(result)) == expected
        assert result.texts == len({d for d, _, _ in expected})
        in_first = opened.where("doc=00.txt").search(" ".join(phrase), case=case)
        assert sorted(found(in_first)) == [hit for hit in expected if hit[0] == 0]


@given(
    documents, phrases, st.lists(st.one_of(offsets, st.sampled_from(["node", "doc"])), min_size=1, max_size=3)
)
def test_sorting_agrees_with_sorted(corpus, monkeypatch, token_lists, phrase, keys):
    monkeypatch.setattr(hits, "_HEAD", 3)

    def value(hit, key):
        d, p, length = hit
        node = [word.lower() for word in token_lists[d][p : p + length]]
        return d if key == "doc" else node if key == "node" else word_at(token_lists, hit, key)

    names = [key if isinstance(key, str) else f"L{-key}" if key < 0 else f"{key}R" for key in keys]
    result = corpus(*as_texts(token_lists)).search(" ".join(phrase)).sort(",".join(names))
    expected = sorted(
        naive_search(token_lists, phrase, False), key=lambda hit: [value(hit, key) for key in keys]
    )
    assert found(result) == expected
    assert result.lines(0, 3) == result.lines()[:3]


@given(documents, phrases, words, st.integers(0, 3), st.integers(1, 3))
def test_filters_split_the_hits(corpus, token_lists, phrase, word, left, right):
    result = corpus(*as_texts(token_lists)).search(" ".join(phrase))
    window = [*range(-left, 0), *range(1, right + 1)]
    near = {hit: [word_at(token_lists, hit, n) for n in window].count(word.lower()) for hit in found(result)}
    kept = result.filter(word, (left, right))
    assert set(found(kept)) == {hit for hit in near if near[hit]}
    assert kept.marked == sum(near.values())
    assert set(found(result.filter(word, (left, right), absent=True))) == {
        hit for hit in near if not near[hit]
    }


def test_edges_of_a_text(corpus):
    first, second = corpus("owl sees one owl").search("owl").lines()
    assert (first.left, first.node, first.right, first.position) == ("", "owl", "sees one owl", 0)
    assert (second.left, second.right, second.position) == ("owl sees one", "", 3)
    assert len(corpus("we drank tea", "rain fell").search("tea rain")) == 0


def test_matches_may_overlap(corpus):
    assert len(corpus("no no no").search("no no")) == 2


def test_left_contexts_sort_outward(corpus):
    lines = corpus("an old key", "the brass key").search("key").sort("L1,L2").lines()
    assert [line.left for line in lines] == ["the brass", "an old"]


def test_nodes_of_several_lengths_sort_as_phrases(corpus):
    result = corpus("cannot x can't y can z").search("can't|cannot|z")
    assert [line.node for line in result.sort("node").lines()] == ["can't", "cannot", "z"]


def test_lines_sort_by_a_field_in_numerical_order(corpus):
    opened = corpus({"a.txt": "x", "b.txt": "x", "metadata.csv": "doc,year\na.txt,1000\nb.txt,999"})
    assert [line.doc for line in opened.search("x").sort("year").lines()] == ["b.txt", "a.txt"]


def test_a_long_phrase(corpus):
    phrase = " ".join(f"w{n}" for n in range(600))
    assert len(corpus(phrase, phrase[:-1], f"a {phrase} b").search(phrase)) == 2


def test_a_sample_outlasts_a_rebuild_and_grows(folder):
    root = folder("hm " * 100, "hm x " * 50)
    before = open_corpus(root).search("hm").sample(10, seed=7).lines()
    (root / "0.txt").write_text("new words")
    after = open_corpus(root).search("hm")
    assert len(before) == 10 and after.sample(10, seed=7).lines() == before
    assert all(line in after.sample(20, seed=7).lines() for line in before)
    assert after.sample(10, seed=8).lines() != before
    assert (len(after.sample(0)), len(after.sample(1000))) == (0, 150)


def test_duplicates_are_hidden(corpus):
    result = (
        corpus("the same old line", "The same old line", "the same old lime", "same").search("same").unique()
    )
    assert sorted(d for d, _, _ in found(result)) == [0, 2, 3]


def test_sentences_confine_matches_and_filters(corpus):
    opened = corpus("We had tea. Rain fell on tea and rain.")
    assert (len(opened.search(". rain")), len(opened.search(". rain", within="s"))) == (1, 0)
    assert len(opened.search("tea").filter("rain", (0, 2))) == 2
    assert len(opened.search("tea", within="s").filter("rain", (0, 2))) == 1


def test_a_companion_must_be_in_the_document(corpus):
    opened = corpus("bank of the river", "bank and money", "river")
    assert [line.doc for line in opened.search("bank & river").lines()] == ["00.txt"]


def test_signs_can_be_literal(corpus):
    opened = corpus("why? whys 2*3 a|b & c")
    assert nodes(opened.search("why?")) == ["whys"]
    assert nodes(opened.search('"why?"')) == nodes(opened.search(r"why\?")) == ["why?"]
    assert nodes(opened.search(r"2\*3 a\|b \&")) == ["2*3 a|b &"]


def test_queries_follow_the_tokeniser(corpus):
    assert nodes(corpus("strong\n tea", tokenizer="symbols").search("strong tea")) == ["strong\n tea"]
    assert nodes(corpus("Jacob's well", tokenizer="letters").search("jacob's")) == ["Jacob's"]
    assert nodes(corpus("did n't or didn't", tokenizer="spaces").search("didn't")) == ["did n't", "didn't"]
    assert nodes(corpus("the U.S. and us").search("u.s*")) == ["U.S."]


@pytest.mark.parametrize(("query", "column"), [("a|", 2), ("a |b", 3), ("a &", 3), ("ab\\", 3), (" ", None)])
def test_a_bad_query_points_at_its_column(corpus, query, column):
    with pytest.raises(QueryError) as raised:
        corpus("a").search(query)
    assert raised.value.column == column


def test_the_trail_repeats_the_steps(corpus):
    opened = corpus("a b c a d c a b d " * 20)
    taken = opened.search("a").sort("2l").filter("b", (0, 1)).filter("x", absent=True).sample(9, 3).unique()
    assert taken.trail == ["a", "R1 b", "not L5..R5 x", "sample 9 seed 3", "unique", "sorted L2"]
    again = opened.search("a")
    for step in taken.trail[1:]:
        again = again.then(step)
    assert again.lines() == taken.lines()
    with pytest.raises(UsageError, match="is no step"):
        again.then("R0 b")


def test_narrowing_marks_every_match_in_a_sentence_and_the_first_in_a_document(corpus):
    result = corpus("x " + "a " * 300).search("x")
    assert (result.narrow("a").marked, result.narrow("a", "document").marked) == (300, 1)
