import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from helpers import as_texts, documents, found
from hypothesis import given, settings
from hypothesis import strategies as st

from firth.engine import UsageError, open_corpus
from firth.engine.contexts import likeness
from firth.engine.contexts.chance import chance
from firth.engine.contexts.likeness import distances_from
from firth.engine.contexts.options import (
    MEASURES,
    ChanceOptions,
    LikenessOptions,
    NearestOptions,
    TreeOptions,
)
from firth.engine.contexts.tables import nearest
from firth.engine.contexts.tree import Tree

FRAMES = {"we need a {} economy and": 30, "they drank some {} tea with": 20, "he is not {} enough to": 10}


def filler(lots, size, stem="w"):
    return " ".join(f"{stem}{lots.randrange(40)}" for _ in range(size))


@pytest.fixture
def hits(corpus):
    lots = random.Random(0)
    lines = [frame.format("strong") for frame, count in FRAMES.items() for _ in range(count)]
    return corpus(*(f"{filler(lots, 3)} {line} {filler(lots, 3)}" for line in lines)).search("strong")


def next_words(table):
    return Counter((row["class"], row.right.split()[0]) for row in table.rows())


@pytest.mark.parametrize("measure", MEASURES)
def test_planted_patterns_are_found_by_size(hits, measure):
    table = hits.contexts(classes=3, measure=measure, topic=0)
    assert next_words(table) == {(1, "economy"): 30, (2, "tea"): 20, (3, "enough"): 10}


def test_the_summary_has_patterns_and_opens_each_class(hits):
    table = hits.contexts(classes=3, summary=True)
    assert [(row.pattern, row.f) for row in table.rows()] == [(f.format("~"), n) for f, n in FRAMES.items()]
    opened = table.hits(1)
    assert opened.trail == ["strong", "class 2 classes=3"] and table.rows()[1].share == 1 / 3
    assert {line.right.split()[0] for line in opened.lines()} == {"tea"}
    assert found(hits.again().then("class 2 classes=3")) == found(opened)


def test_a_pattern_lists_alternatives_and_the_edge_of_the_text(corpus):
    texts = [f"a strong {noun} and w{n} x{n}" for n, noun in enumerate(["economy"] * 5 + ["defense"] * 4)]
    lots = random.Random(1)
    table = corpus(*texts, filler(lots, 500)).search("strong").contexts(classes=1, summary=True)
    assert table.rows()[0].pattern == "¶ a ~ {economy|defense} and"


def test_a_pattern_escapes_words_that_look_like_its_signs(corpus):
    table = corpus("{ a | _", "{ a | _").search("a").contexts(summary=True)
    assert table.rows()[0].pattern == r"¶ \{ ~ \| \_ ¶"


def test_lines_beyond_the_sample_are_assigned_and_that_is_said(hits, monkeypatch):
    monkeypatch.setattr(likeness, "SAMPLE", 30)
    table = hits.contexts(classes=3)
    assert next_words(table) == {(1, "economy"): 30, (2, "tea"): 20, (3, "enough"): 10}
    assert table.meta["note"] == "a sample of 30 lines was clustered, and 30 more assigned"


def test_the_topic_parts_lines_whose_contexts_are_the_same(corpus):
    lots = random.Random(0)
    texts = [
        f"{filler(lots, 15, stem)} we went to the bank and then we left" for stem in ["fish", "cash"] * 20
    ]
    hits = corpus(*texts).search("bank")
    table = hits.contexts(classes=2)
    assert len({(row["class"], row.left[:4]) for row in table.rows()}) == 2 == table.rows()[-1]["class"]
    assert {row.topic[:4] for row in hits.contexts(classes=2, summary=True).rows()} == {"fish", "cash"}
    assert len(hits.contexts(classes=2, summary=True, topic=0)) == 1


def test_the_same_input_gives_the_same_classes_however_it_is_sorted(hits):
    assert hits.contexts().rows() == hits.again().sort("L2").contexts().rows()


def test_an_aligned_class_has_gaps_and_its_columns_open(corpus):
    texts = ["So the boy went to town", "so the tall boy went to", "so the boy went to bed"] * 2
    table = corpus(*texts).search("the").contexts(classes=1, aligned=1)
    rows = Counter((row.L1, row.match, row.R1, row.R2, row.R3) for row in table.rows())
    assert rows == {
        ("So", "the", "·", "boy", "went"): 2,
        ("so", "the", "·", "boy", "went"): 2,
        ("so", "the", "tall", "boy", "went"): 2,
    }
    assert [len(table.class_hits(*cell)) for cell in [("R2", "boy"), ("R1", "tall"), ("R1", "boy")]] == [
        6,
        2,
        0,
    ]


@settings(max_examples=15)
@given(documents, st.sampled_from(MEASURES), st.sampled_from(["0,1", "2,0", "3,3"]), st.integers(1, 5))
def test_classes_part_any_hits(corpus, texts, measure, window, count):
    hits = corpus(*as_texts(texts)).search("a*")
    table = hits.contexts(classes=count, measure=measure, window=window, summary=True)
    parts = [found(table.hits(row)) for row in range(len(table))]
    assert [len(part) for part in parts] == sorted((row.f for row in table.rows()), reverse=True)
    assert len(parts) <= count and sorted(line for part in parts for line in part) == sorted(found(hits))


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("class one", "is no step"),
        ("class 0", "no class 0"),
        ("class 4 classes=3", "fall into 3"),
        ("class 1 colour=red", "no option 'colour'"),
        ("class 1 window=13", "at most 12"),
        ("class 1 at R9 tea", "no column R9"),
        ("class 1 costs=classes by=class", "leave out --by"),
    ],
)
def test_a_wrong_step_is_explained(hits, step, message):
    with pytest.raises(UsageError, match=message):
        hits.then(step)


def test_nearest_lines_start_with_the_chosen_one_and_its_like(hits):
    rows = nearest(hits, NearestOptions(line=55)).rows()
    assert (rows[0].doc, rows[0].distance) == ("54.txt", 0)
    assert {row.right.split()[0] for row in rows[:10]} == {"enough"}
    assert [row.distance for row in rows] == sorted(row.distance for row in rows)
    with pytest.raises(UsageError, match="the last line is 60"):
        nearest(hits, NearestOptions(line=61))


def test_distances_between_lines_are_left_plus_right(corpus):
    hits = corpus("a b X c d", "a q X d e", "b X c d").search("x")
    options = LikenessOptions(window=2, weights="none", topic=0)
    assert distances_from(hits, np.array([2, 0]), options).tolist() == [[2, 6, 0], [0, 4, 2]]


@settings(max_examples=15)
@given(documents, st.integers(0, 3))
def test_the_tree_equals_naive_counting_and_opens_its_lines(corpus, texts, order):
    table = Tree(corpus(*as_texts(texts)).search("a"), TreeOptions(order=order, min_freq=1, branches=99))
    expected = Counter()
    for text in ([word.lower() for word in text] for text in texts):
        for at in (n for n, word in enumerate(text) if word == "a"):
            for side, step, words in (("L", -1, text[:at][::-1]), ("R", 1, text[at + 1 :])):
                for n, word in enumerate(words[:3]):
                    expected[f"{side}{n + 1}", " ".join(words[: min(order, n)][::step]), word] += 1
    assert {(row.place, row.given, row.word): row.f for row in table.rows()} == expected
    assert all(len(table.hits(n)) == row.f for n, row in enumerate(table.rows(0, 8)))


def test_a_higher_order_tells_apart_what_order_0_cannot(corpus):
    def model(order, *texts):
        table = Tree(corpus(*texts).search("k"), TreeOptions(order=order, min_freq=1))
        return {(row.place, row.given, row.word): row.p for row in table.rows()}

    assert model(0, "k a b", "k b a") == model(0, "k a a", "k b b")
    assert model(1, "k a b", "k b a")["R2", "a", "b"] == 1 == model(1, "k a a", "k b b")["R2", "a", "a"]


def test_the_histogram_counts_every_pair_once_and_opens_its_contexts(corpus):
    words = list("abacabdabcaadbbacd" * 5)
    table = chance(corpus(" ".join(words)), ChanceOptions(window="1,1", weights="none", bins=5))
    pairs = list(combinations(range(1, len(words) - 1), 2))
    apart = [2 * sum(words[i + side] != words[j + side] for side in (-1, 1)) for i, j in pairs]
    assert {row.distance: row.real for row in table.rows() if row.real} == Counter(apart)
    assert sum(row.random for row in table.rows()) == len(pairs) == table.meta["pairs"]
    twins = {n for pair, distance in zip(pairs, apart, strict=True) if not distance for n in pair}
    assert {position for _, position, _ in found(table.hits(0))} == twins


def test_real_contexts_are_closer_than_chance():
    table = chance(open_corpus("genesis"), ChanceOptions(sample=600))
    close = [row for row in table.rows() if row.distance < table.meta["threshold"]]
    assert 0 < len(close) < len(table)
    assert sum(row.real for row in close[:12]) > 2 * sum(row.random for row in close[:12])


def test_short_texts_are_too_few_for_the_experiment(corpus):
    with pytest.raises(UsageError, match="narrower window"):
        chance(corpus("just a few words"), ChanceOptions())
