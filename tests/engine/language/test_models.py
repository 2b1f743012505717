from collections import Counter
from functools import cache
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import VOCABULARY, as_texts, documents
from hypothesis import example, given, settings
from hypothesis import strategies as st

from firth.engine import open_corpus
from firth.engine.contexts.options import InductionOptions
from firth.engine.contexts.word_classes import word_classes
from firth.engine.index.lexicon import Lexicon
from firth.engine.index.strings import Strings
from firth.engine.language import classes, classing, counts, ngrams
from firth.engine.language.held_out import split, tuning_split
from firth.engine.language.mixing import Opinion, fit_weights
from firth.engine.language.models import (
    indexed_text,
    language_model,
    rank_of,
    text_ids,
    trained,
    word_ids,
)
from firth.engine.language.options import MODELS
from firth.engine.language.predictor import NO_WORD
from firth.engine.language.training import TrainingText


def zipf_texts(seed, size=1500, words=150):
    """Three texts with enough rare n-grams for every discount to be estimated."""
    random = np.random.default_rng(seed)
    weights = 1 / np.arange(1, words + 1) ** 1.2
    return [[f"w{n}" for n in random.choice(words, size, p=weights / weights.sum())] for _ in range(3)]


def in_memory(texts):
    """A training text of tiny documents that needs no index, and the way to its ids."""

    def ids(words):
        return np.array([[*VOCABULARY, "zebra"].index(word) for word in words], np.int64)

    stream = ids(["zebra", *(word for text in texts for word in [*text, "zebra"])])
    return TrainingText(Lexicon(Strings.of(VOCABULARY), 0, None), lambda: stream), ids


def grams(texts, n):
    return Counter(tuple(text[at : at + n]) for text in texts for at in range(len(text) - n + 1))


def followers(table, history):
    return {gram[-1]: count for gram, count in table.items() if gram[:-1] == history}


def naive_kneser_ney(texts):
    vocabulary = {word for text in texts for word in text}

    @cache
    def table(n, is_top):
        if is_top:
            return grams(texts, n)
        started = [[number, *text] for number, text in enumerate(texts)]  # Each start is a word of its own.
        return Counter(gram[1:] for gram in grams(started, n + 1))

    @cache
    def discounts(n, is_top):
        f = Counter(table(n, is_top).values())
        if all(f[r] for r in (1, 2, 3, 4)):
            y = f[1] / (f[1] + 2 * f[2])
            found = [0, 1 - 2 * y * f[2] / f[1], 2 - 3 * y * f[3] / f[2], 3 - 4 * y * f[4] / f[3]]
            if min(found[1:]) > 0:
                return found
        return [0, 0.5, 1, 1.5]

    @cache
    def distribution(history, is_top=True):
        lower = (
            distribution(history[1:], False) if history else dict.fromkeys(vocabulary, 1 / len(vocabulary))
        )
        if not (seen := followers(table(len(history) + 1, is_top), history)):
            return lower
        taken = {word: discounts(len(history) + 1, is_top)[min(count, 3)] for word, count in seen.items()}
        spare, total = sum(taken.values()), sum(seen.values())
        return {w: (seen.get(w, 0) - taken.get(w, 0) + spare * lower[w]) / total for w in vocabulary}

    return distribution


def naive_katz(texts):
    @cache
    def distribution(history):
        table = grams(texts, len(history) + 1)
        seen, f = followers(table, history), Counter(table.values())
        total = sum(seen.values())
        if not history:
            return {word: count / total for word, count in seen.items()}
        lower = distribution(history[1:])
        if not seen:
            return lower

        def discount(r):
            spared = 6 * f[6] / f[1]
            d = ((r + 1) * f[r + 1] / f[r] / r - spared) / (1 - spared)
            return d if r <= 5 and 0 < d < 1 else 1

        total += all(discount(count) == 1 for count in seen.values())
        own = {word: discount(count) * count / total for word, count in seen.items()}
        weight = (1 - sum(own.values())) / sum(p for word, p in lower.items() if word not in seen)
        return {word: own.get(word, weight * p) for word, p in lower.items()}

    return distribution


def known_distribution(corpus, model, history):
    """Among the known words, by their spelling."""
    p = model.distribution(word_ids(corpus, history)) / (1 - model.unknown_share)
    ids = model.counts.vocabulary
    return dict(zip(corpus.attribute().lexicon.strings.take(ids), p[ids].tolist(), strict=True))


def assert_is_a_distribution(model, history, is_smoothed=True):
    p = model.distribution(history)
    assert p.sum() == pytest.approx(1, abs=1e-12)
    assert (p[model.outcomes] > 0).all() if is_smoothed else (p >= 0).all()
    assert p[model.outcomes].sum() == pytest.approx(1, abs=1e-12)
    pairs = model.probabilities(np.tile(history, (len(model.outcomes), 1)), model.outcomes)
    np.testing.assert_allclose(pairs, p[model.outcomes], rtol=1e-9)


@settings(max_examples=15)
@given(documents, st.integers(1, 4))
@example([["a"]], 3)
@example([["a"], ["b"]], 2)
@example([["a"] * 25], 3)
@example([["a", "a", "b", "b", "a"]], 2)
def test_every_distribution_sums_to_one_in_tiny_corpora(monkeypatch, texts, order):
    monkeypatch.setattr(classes, "_learn_classes", lambda text, _: np.arange(text.boundary) % 3)
    text, ids = in_memory(texts)
    histories = [[], texts[0][:1], texts[0][:4], texts[0], ["a", "zebra", "b"]]
    for name, history in product(MODELS, histories):
        assert_is_a_distribution(trained(name, text, order), ids(history), name != "mle")


@pytest.mark.parametrize("name", MODELS)
def test_every_distribution_sums_to_one_with_estimated_discounts(corpus, name):
    texts = zipf_texts(1)
    opened = corpus(*as_texts(texts)).where("doc!=01.txt")
    model = language_model(opened, name=name)
    for text, stop in product(texts, (0, 1, 2, 40, 41, 1500)):
        assert_is_a_distribution(model, word_ids(opened, text[:stop][-12:]), name != "mle")


@given(documents, st.integers(1, 4))
def test_kneser_ney_agrees_with_a_naive_one_in_tiny_corpora(texts, order):
    (text, ids), naive = in_memory(texts), naive_kneser_ney(texts)
    model = trained("kneser-ney", text, order)
    for length in range(order):
        for history in [*grams(texts, length), ("zebra", "a", "b")[:length]][-12:]:
            p = model.distribution(ids(history))[ids(naive(history))] / (1 - model.unknown_share)
            np.testing.assert_allclose(p, list(naive(history).values()))


@pytest.mark.parametrize(("name", "oracle"), [("kneser-ney", naive_kneser_ney), ("katz", naive_katz)])
def test_backing_off_agrees_with_a_naive_version(corpus, monkeypatch, name, oracle):
    monkeypatch.setattr(counts, "_BLOCK", 200)
    monkeypatch.setattr(ngrams, "_BLOCK", 50)
    texts = zipf_texts(2)
    opened, naive = corpus(*as_texts(texts)), oracle(texts)
    model = language_model(opened, name=name)
    words = texts[1][:30] + texts[2][::-1][:30]
    expected = [naive(tuple(words[max(at - 2, 0) : at]))[word] for at, word in enumerate(words)]
    ids = word_ids(opened, words)
    found = model.probabilities(model.histories(ids), ids) / (1 - model.unknown_share)
    assert found.tolist() == pytest.approx(expected)


def test_adjusted_frequencies(corpus):
    texts = zipf_texts(3)
    opened, table = corpus(*as_texts(texts)), grams(texts, 2)
    vocabulary, seen, f = grams(texts, 1), followers(table, ("w3",)), Counter(table.values())
    f[0] = len(vocabulary) ** 2 - len(table)
    rules = {
        "mle": lambda r: r,
        "add-one": lambda r: r + 1,
        "good-turing": lambda r: (r + 1) * f[r + 1] / f[r] if r < 10 else r,
    }
    for name, rule in rules.items():
        adjusted = {word: rule(seen.get(word, 0)) for (word,) in vocabulary}
        expected = {word: r / sum(adjusted.values()) for word, r in adjusted.items()}
        found = known_distribution(opened, language_model(opened, 2, name=name), ["w3"])
        assert found == pytest.approx(expected), name


def test_held_out_frequencies(corpus):
    texts = zipf_texts(4)
    opened = corpus(*as_texts(texts))
    training, held = [*texts[:2], texts[2][:-450]], texts[2][-450:]
    table, known = grams(training, 2), grams(training, 1)
    new = {gram: count for gram, count in grams([held], 2).items() if gram[1:] in known}

    def r_star(r):
        c = sum(count for gram, count in new.items() if table[gram] == r)
        n = Counter(table.values())[r] if r else len(known) ** 2 - len(table)
        return c / n * table.total() / sum(new.values())

    found = known_distribution(opened, language_model(opened, 2, name="held-out"), ["w3"])
    seen = followers(grams(texts, 2), ("w3",))
    with_count = {seen.get(word, 0): p for word, p in found.items()}
    assert with_count[1] / with_count[0] == pytest.approx(r_star(1) / r_star(0))
    assert with_count[2] / with_count[1] == pytest.approx(r_star(2) / r_star(1))


def test_fitted_weights_are_those_that_made_the_data():
    random = np.random.default_rng(0)
    buckets = random.integers(2, size=20_000)
    is_outer = random.random(len(buckets)) < np.array([0.2, 0.7])[buckets]
    is_inner = ~is_outer & (random.random(len(buckets)) < 0.6)
    rows = np.arange(len(buckets))
    opinions = [Opinion(rows, 1.0 * is_inner, buckets), Opinion(rows, 1.0 * is_outer, buckets)]
    weights = fit_weights(1e-9 + ~(is_inner | is_outer), opinions, 2)
    np.testing.assert_allclose(weights, [[0.6, 0.6], [0.2, 0.7]], atol=0.02)


def test_a_long_history_settles_what_two_words_cannot(corpus):
    opened = corpus("north of the old mill . south of the old bridge . " * 300)
    mill, history = word_ids(opened, ["mill"])[0], text_ids(opened, "the old bridge . north of the old")
    assert language_model(opened).distribution(history)[mill] == pytest.approx(0.5, abs=0.05)
    assert language_model(opened, name="variable").distribution(history)[mill] > 0.9


@settings(max_examples=12)
@given(documents)
def test_long_histories_are_counted_as_by_a_scan(texts):
    (text, ids_of), words = in_memory(texts), [word for text in texts for word in text]
    model, ids = trained("variable", text, 1), ids_of(words)
    for length, opinion in enumerate(model.opinions(model.histories(ids), ids), 1):
        table = grams(texts, length + 1)
        seen = {at: followers(table, tuple(words[at - length : at])) for at in range(length, len(words))}
        expected = {at: f.get(words[at], 0) / sum(f.values()) for at, f in seen.items() if f}
        assert dict(zip(opinion.rows.tolist(), opinion.p.tolist(), strict=True)) == pytest.approx(expected)


def test_the_class_model_is_kneser_ney_over_classes(corpus):
    texts = zipf_texts(6, 400)
    opened, f = corpus(*as_texts(texts)), grams(texts, 1)
    labels = word_classes(opened.index, InductionOptions(classes=6)).labels.tolist()
    class_of = {
        word: f"c{label}" for word, label in zip(opened.attribute().lexicon.strings, labels, strict=True)
    }
    sequences = [[class_of[word] for word in text] for text in texts]
    of_class, sizes = naive_kneser_ney(sequences)((class_of["w2"], class_of["w0"])), grams(sequences, 1)
    expected = {word: f[word,] / sizes[label,] * of_class[label] for word, label in class_of.items()}
    model = language_model(opened, name="class", classes=6)
    assert known_distribution(opened, model, ["w2", "w0"]) == pytest.approx(expected)


@pytest.mark.parametrize("options", [{"tokenizer": "symbols"}, {"language": "tr"}])
def test_the_classes_of_a_part_reach_words_with_spaces_and_capitals(corpus, monkeypatch, options):
    def each_alone(index, _):
        return SimpleNamespace(labels=np.arange(1, index.words.boundary + 1))

    monkeypatch.setattr(classing, "word_classes", each_alone)
    part = corpus("Irmak akar, ırmak AKAR.", "out of view", **options).where("doc=00.txt")
    text = indexed_text(part, case=True)
    labels = classing.classes_of(text, 20)
    assert labels[counts.NgramCounts(text, 1).vocabulary].all()
    assert len(set(labels[word_ids(part, ["akar", "AKAR"], case=True)])) == 1
    assert not labels[word_ids(part, ["out", "view"], case=True)].any()


def test_unknown_words_get_the_same_in_every_model(corpus):
    opened = corpus("a b a b c a d", "e e e").where("doc=00.txt")
    ids = word_ids(opened, ["a", "zebra", "b", "e"])  # `e` is in the index, but out of view
    for name in MODELS:
        model = language_model(opened, name=name)
        assert model.probabilities(model.histories(ids), ids)[[1, 3]].tolist() == [3 / 9, 3 / 9]
        assert model.distribution(ids[:1])[ids[[1, 3]]].tolist() == [3 / 9, 0]


def test_a_subcorpus_has_the_model_of_its_texts_alone(corpus):
    texts = as_texts(zipf_texts(5, 300))
    part, alone = corpus(*texts).where("doc!=01.txt"), corpus(texts[0], texts[2])
    for name in MODELS:
        found, expected = (
            known_distribution(opened, language_model(opened, name=name), ["w0", "w1", "w0"])
            for opened in (part, alone)
        )
        assert found == pytest.approx(expected), name


def test_histories_of_any_length_mix_in_one_call(corpus):
    opened = corpus("we need tea . they need coffee . we need tea")
    model, (we, need, tea) = language_model(opened), word_ids(opened, ["We", "NEED", "tea"])
    found = model.probabilities([[tea, we, need], [we, NO_WORD, need], [we, need, NO_WORD]], [tea] * 3)
    assert found.tolist() == pytest.approx([model.distribution(h)[tea] for h in ([we, need], [need], [])])
    assert len(model.probabilities(np.empty((0, 2)), [])) == 0


def test_ranks():
    p = np.array([0.1, 0.3, 0, 0.1, 0.2, 0.3])  # The last is the unknown word.
    ranked = [rank_of(p, word, 2) for word in (1, 4, 3, 5)]
    assert [(rank, likelier.tolist()) for rank, likelier in ranked] == [
        (1, []),
        (2, [1]),
        (3, [1, 4]),
        (5, [1, 4]),
    ]


def test_counts_are_stored_with_the_index(folder, monkeypatch):
    root = folder("a b c a b d")
    expected = language_model(open_corpus(root)).distribution([0, 1])
    monkeypatch.setattr(counts, "_count", None)
    assert language_model(open_corpus(root)).distribution([0, 1]).tolist() == expected.tolist()


@pytest.mark.parametrize("at_end", [False, True])
def test_held_out_text_is_cut_cleanly_from_the_rest(corpus, monkeypatch, at_end):
    monkeypatch.setattr("firth.engine.language.held_out._STRETCH", 5)
    opened = corpus(*(" ".join(f"w{n:03}" for n in range(start, start + 50)) for start in range(0, 200, 50)))
    parts = split(indexed_text(opened, False), at_end)
    held = list(range(180, 200)) if at_end else [n for n in range(200) if n % 50 >= 45]
    assert parts.words.tolist() == held  # Ids are in the order of the text.
    levels = counts.NgramCounts(parts.training, 2).levels
    assert levels[0].keys.tolist() == [n for n in range(200) if n not in held]
    assert len(levels[1]) == 180 - 4
    assert parts.histories(1)[:, 0].tolist() == [n - 1 if n - 1 in held else NO_WORD for n in held]
    assert not set(tuning_split(parts.training).words.tolist()) & set(held)
