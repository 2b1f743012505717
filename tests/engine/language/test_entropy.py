import heapq
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firth.engine import open_corpus
from firth.engine.language.good_turing import church_t_scores, good_turing, t_scores
from firth.engine.language.models import language_model, text_ids
from firth.engine.language.options import MODELS
from firth.engine.language.yardsticks import huffman_lengths
from firth.engine.work import Cancelled, watched


def by_model(table):
    return {row.model: row for row in table.rows()}


def test_kneser_ney_is_the_best_word_trigram_model_of_the_speeches():
    rows = by_model(open_corpus("speeches").entropy())
    order = ["kneser-ney", "interpolated", "katz", "good-turing", "add-one"]
    assert sorted(order, key=lambda name: rows[name].perplexity) == order
    assert rows["katz"].perplexity < rows["held-out"].perplexity < rows["add-one"].perplexity
    assert rows["variable"].perplexity < rows["kneser-ney"].perplexity
    assert rows["mle"].perplexity is None and rows["mle"].zeros > 0
    assert {rows[name].zeros for name in MODELS if name != "mle"} == {0}
    order = ["kneser-ney", "huffman-word", "gzip", "huffman-char", "ascii"]
    assert sorted(order, key=lambda name: rows[name].bits_per_char) == order


@pytest.mark.parametrize("name", [name for name in MODELS if name != "mle"])
def test_a_score_is_that_of_a_model_that_never_saw_the_held_out_text(corpus, name):
    words = np.random.default_rng(0).choice(list("aaaabbccdefgh"), 400).tolist()
    training, held = " ".join(words[:360]), " ".join([*words[360:-4], "z", "a", "z", "z"])
    table = corpus(f"{training} {held}").entropy(split="end", model=name)
    alone = corpus(training)
    model, ids = language_model(alone, name=name), text_ids(alone, held)
    expected = 2 ** -np.log2(model.probabilities(model.histories(ids), ids)).mean()
    assert by_model(table)[name].perplexity == pytest.approx(expected)
    assert [table.meta[f"{kind}_tokens"] for kind in ("training", "held_out", "unknown")] == [360, 40, 3]


def test_bits_per_character_include_the_spelling_of_unknown_words(corpus):
    rows = by_model(corpus("a " * 18 + "a é").entropy(n=1, model="mle"))
    # The space, `a` and the escape have codes of 1, 2 and 2 bits, in some order; `é` needs 21 more.
    a, unknown = 1 + 2, 2 + 21 + 1
    assert rows["huffman-char"].bits_per_char in ((a + unknown) / 4, (a + unknown + 1) / 4)
    spelling = rows["huffman-char"].bits_per_char * 4 - a
    assert rows["ascii"].bits_per_char == 8 * 5 / 4
    assert rows["huffman-word"].bits_per_char == (1 + 1 + spelling) / 4
    assert rows["mle"].bits_per_char == pytest.approx((-np.log2(19 / 20 * 1 / 20) + spelling) / 4)


def test_churchs_huffman_code():
    assert huffman_lengths(np.array([4, 2, 2])).tolist() == [1, 2, 2]


@given(st.lists(st.integers(1, 50), min_size=2, max_size=30))
def test_huffman_codes_are_complete_and_shortest(weights):
    lengths = huffman_lengths(np.array(weights))
    heap, least = sorted(weights), 0
    while len(heap) > 1:
        least += (merged := heapq.heappop(heap) + heapq.heappop(heap))
        heapq.heappush(heap, merged)
    assert (lengths @ weights, (0.5**lengths).sum()) == (least, 1)


def test_churchs_table_for_a_random_split():
    # The slide omits N(r). Given N(0), its Good-Turing column fixes the rest to within its rounding.
    n = np.array([74_671_100_000, 2_018_046, 449_721, 188_933, 105_668, 68_379, 48_190, 35_709])
    assert good_turing(n).tolist() == pytest.approx(
        [0.000027026, 0.4457, 1.26, 2.237, 3.236, 4.23, 5.19], 1e-3
    )
    held_out = np.array([0.000027041, 0.4476, 1.254, 2.244, 3.228, 4.21])
    assert church_t_scores(held_out, n).tolist() == pytest.approx([-0.7, -2.9, 2.5, -1.5, 1, 1.8], abs=0.25)


def test_t_is_standard_when_the_halves_are_alike():
    random = np.random.default_rng(0)
    rates, scores = random.pareto(1, 5_000).clip(max=50) / 3, []
    for _ in range(150):
        first, second = random.poisson(rates, (2, len(rates)))
        n = np.bincount(first)[:6]
        scores.append(t_scores(np.bincount(first, second)[:4] / n[:4], n))
    np.testing.assert_allclose(np.mean(scores, axis=0), 0, atol=0.25)
    np.testing.assert_allclose(np.std(scores, axis=0), 1, atol=0.15)


def test_the_sequential_split_by_hand(corpus):
    opened = corpus("a b a b c a", "z z z z", "a b c c b b").where("doc!=01.txt")
    rows = [row for row in opened.entropy(counts=True).rows() if row.split == "sequential"]
    # First: ab twice; ba, bc and ca once. Second: ab, bc, cc, cb and bb.
    assert [(row.n_r, row.held_out, row.good_turing) for row in rows[:4]] == [
        (5, 3 / 5, 3 / 5),
        (3, 1 / 3, 2 / 3),
        (1, 1, 0),
        (0, None, None),
    ]


def test_good_turing_holds_for_a_random_split_but_not_a_sequential_one():
    rows = open_corpus("genesis").entropy(counts=True).rows()
    assert max(abs(row.t) for row in rows if row.split == "random") < 3
    assert max(abs(row.t) for row in rows if row.split == "sequential") > 10


def test_entropy_reports_progress_and_can_be_cancelled(corpus):
    opened, cancel, stages = corpus("a b c " * 50), threading.Event(), []

    def listen(progress):
        stages.append(progress.stage)
        if progress.stage == "Testing katz":
            cancel.set()

    with pytest.raises(Cancelled), watched(listen, cancel):
        opened.entropy()
    assert stages[-1] == "Testing katz"
