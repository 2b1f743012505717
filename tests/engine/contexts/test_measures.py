import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firth.engine import UsageError
from firth.engine.contexts.alignment import GAP, Template, align, edit_table
from firth.engine.contexts.measures import Contexts, Costs, Measure
from firth.engine.contexts.options import MEASURES, WEIGHTS, AlignOptions
from firth.engine.contexts.texts import Alignment

BOY, TALL_BOY = "the boy went to the store", "the tall boy drove to the store"
COSTS = Costs(
    np.array([0, 0, 1, 2, 2], np.int32),
    np.array([[0.5, 2, 1.25], [2, 1, 0.75], [1.25, 0.75, 0.25]], np.float32),
    np.array([1, 0.25, 1.5], np.float32),
)
sequences = st.lists(st.integers(0, 4), max_size=6)
weightings = st.tuples(st.sampled_from(WEIGHTS), st.sampled_from([1, 2.5, 6]), st.sampled_from([None, COSTS]))


def aligned(*texts, **options):
    return Alignment(texts, AlignOptions(**options))


def weight(measure, i):
    halvings = i / measure.half_weight
    return {"geometric": 0.5**halvings, "linear": max(0, 1 - halvings / 2), "none": 1}[measure.weights]


def swap(measure, x, y):
    return 0 if x == y else COSTS.substitution[COSTS.kinds[x], COSTS.kinds[y]] if measure.costs else 2


def naive_edit(measure, a, b):
    def gap(x):
        return COSTS.insertion[COSTS.kinds[x]] if measure.costs else 1

    table = {}
    for i in range(len(a) + 1):
        for j in range(len(b) + 1):
            steps = [((i - 1, j), gap(a[i - 1]))] if i else []
            steps += [((i, j - 1), gap(b[j - 1]))] if j else []
            steps += [((i - 1, j - 1), swap(measure, a[i - 1], b[j - 1]))] if i and j else []
            table[i, j] = min(
                (table[cell] + weight(measure, i + j) * cost for cell, cost in steps), default=0
            )
    return table[len(a), len(b)]


def naive(measure, a, b):
    if measure.name == "edit":
        return naive_edit(measure, a, b)
    if measure.name == "pairwise":
        size = max(len(a), len(b), 1)
        misses = [swap(measure, x, y) / 2 for x, y in zip(a, b, strict=False)] + [1] * abs(len(a) - len(b))
        return sum(weight(measure, i) * miss for i, miss in enumerate(misses, 1)) / size
    is_plain = measure.weights == "none"
    apart = total = 0
    for mine, theirs in ((a, b), (b, a)):
        for i, x in enumerate(set(mine) if is_plain else mine, 1):
            total += weight(measure, i)
            apart += weight(measure, i) * min((swap(measure, x, y) / 2 for y in theirs), default=1)
    union = (total + apart) / 2 if is_plain else total
    return apart / union if measure.name == "jaccard" and union else apart


@pytest.mark.parametrize("name", MEASURES)
@given(st.lists(st.tuples(sequences, sequences), min_size=1, max_size=4), weightings)
def test_fast_distances_equal_the_naive_ones(name, lines, weighting):
    measure = Measure(name, *weighting)
    contexts = Contexts(*(Contexts.of(side).right for side in zip(*lines, strict=True)))
    expected = [[naive(measure, a, c) + naive(measure, b, d) for c, d in lines] for a, b in lines]
    many = np.arange(300) % len(lines)  # more than are taken at a time
    found = measure.distances(contexts, contexts.take(many))
    assert found == pytest.approx(np.array(expected)[:, many], abs=1e-4)


def test_the_worked_distances():
    distances = aligned("a b p q", "c b r q").distances
    assert (distances["jaccard"], distances["pairwise"], distances["set"]) == pytest.approx((2 / 3, 1 / 2, 4))
    assert aligned("a b p q", "c b r q").shared == 2
    assert aligned("boy went to the", "tall boy went to").distances["pairwise"] == 1
    assert aligned("boy went to the", "girl went to the").distances["pairwise"] == 1 / 4
    assert aligned(BOY, TALL_BOY).distances["edit"] == 3
    for half_weight, expected in ((6, 1.598005), (12, 2.175736)):
        found = aligned(BOY, TALL_BOY, half_weight=half_weight).distances["local_edit"]
        assert found == pytest.approx(expected, abs=1e-6)


def test_the_table_of_figure_5_1():
    table = [list(row.values())[1:] for row in aligned(BOY, TALL_BOY, edit_table=True).rows()]
    rows = ["0123456", "1012345", "2123456", "3212345", "4323456", "5434345", "6545434", "7656543"]
    assert table == [list(map(int, row)) for row in rows]


@pytest.mark.parametrize("local", [False, True])
def test_the_alignment_of_figure_5_3(local):
    texts = BOY, TALL_BOY, "The girls drove to the store"
    assert [" ".join(row.values()) for row in aligned(*texts, local=local).rows()] == [
        "the · boy went to the store",
        "the tall boy drove to the store",
        "the · girls drove to the store",
    ]
    shares = {(row.column, row.word): row.p for row in aligned(*texts, distributions=True).rows()}
    assert (shares[1, "the"], shares[2, "·"], shares[3, "girls"]) == (1, 2 / 3, 1 / 3)


@given(sequences, sequences, weightings)
def test_the_edit_table_ends_in_the_distance(a, b, weighting):
    measure = Measure("edit", *weighting)
    assert edit_table(np.array(a), np.array(b), measure)[-1, -1] == pytest.approx(naive_edit(measure, a, b))


@given(st.lists(sequences, min_size=2, max_size=5))
def test_an_alignment_keeps_each_sequence_and_a_pair_costs_its_distance(lines):
    plain, arrays = Measure(weights="none"), [np.array(line, np.int32) for line in lines]
    table = align(arrays, plain)
    assert [row[row != GAP].tolist() for row in table] == lines
    assert (table != GAP).any(axis=0).all()
    cost = sum(0 if x == y else 1 if GAP in (x, y) else 2 for x, y in align(arrays[:2], plain).T)
    assert cost == naive_edit(plain, *lines[:2])


def test_new_lines_fit_a_template_with_room_for_a_modifier():
    template = Template(np.array([[1, 2, 3], [9, 1, 2], [1, 2, 3], [8, 1, 2]]), Measure())
    places, distances = template.fit(np.array([[1, 2, 3], [7, 1, 2], [5, 6, 7]]))
    assert places[:2].tolist() == [[1, 2, 3], [0, 1, 2]]
    assert distances.argmax() == 2


def test_typed_costs_change_the_distance():
    assert aligned(BOY, TALL_BOY, costs="went:drove=0.5 Tall=0.25").distances["edit"] == 0.75


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (["one"], {}, "2 to 100 texts"),
        (["", " "], {}, "1 to 100 tokens"),
        (["a " * 101, "b"], {}, "1 to 100 tokens"),
        (["a", "b"], {"costs": "a:c=1"}, "words of the texts"),
        (["a", "b"], {"costs": "a=nan"}, "from 0 to 2"),
        (["a", "b"], {"half_weight": 0}, "--half-weight 0"),
    ],
)
def test_what_cannot_be_aligned_is_refused(texts, options, message):
    with pytest.raises(UsageError, match=message):
        aligned(*texts, **options)
