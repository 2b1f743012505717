"""The words that a typo could stand for: a beam search through a trie, at any number of edits."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numba
import numpy as np

from firth.engine.arrays import Flags, Floats, Ints
from firth.engine.correction.channel import (
    ACCENT,
    KINDS,
    LONGEST_RULE,
    LONGEST_WORD,
    OTHER,
    REVERSALS,
    RULES,
    UNIT,
    Channel,
    Letters,
)
from firth.engine.kernel import F, kernel

MOST_PARTS = 3  # words that may have been run together
MOST_FOUND = 12
# A node's fields. The last four describe the words below it, so that hopeless branches are left early.
_CHILDREN, _CODE, _KIND, _WORD, _LETTERS, _SHORTEST, _LONGEST, _COMMONEST = range(8)
# There is a _COMMONEST for typos of each of these lengths, since short words can hardly explain long typos.
_LENGTHS = (1, 5, 8)
_NEVER = 1 << 20
_ROOM = 3_000  # states at one letter of the typo
_LEAST_EDIT = 3 * UNIT  # what a stray letter is expected to cost at least


class Effort(NamedTuple):
    """Costs, in nats."""

    narrow: float  # a first search keeps what is this close to the best beginning
    wide: float  # and a second this close, if the first found no cheap slip
    margin: float  # a word this much worse than the best is dropped
    limit: float  # the most that the edits may cost
    space: float  # of a missing space


class Found(NamedTuple):
    """For each typo, `MOST_FOUND` rows, best first. Missing words are -1."""

    words: Ints  # [typo, row, part]
    costs: Floats  # in the channel


class _Model(NamedTuple):
    nodes: Ints
    costs: Ints  # of each word alone, and as a part of words that were run together (-1 if it may not be)
    tables: Ints
    rules: Ints  # [rule, typed or meant, letter], closed by a zero


class _Work(NamedTuple):
    """Room for one search. Most arrays have a row for each place in the typo."""

    prices: Ints
    usable: Ints
    rest: Ints  # a bit for each kind of letter still to come
    states: Ints  # (node, cost, estimate of the whole)
    counts: Ints
    bounds: Ints  # of the estimates that are kept
    moves: Ints  # (place, node, cost)
    seen: Ints  # a small hash table of nodes, with the least cost at which each was expanded


class Trie:
    def __init__(
        self, words: Sequence[str], costs: Floats, may_run_together: Flags, channel: Channel
    ) -> None:
        """`words` are sorted and distinct, and `costs` say how rare each is."""
        alone = np.rint(costs * UNIT).astype(np.int32)
        rules = np.zeros((len(channel.rules), 2, LONGEST_RULE + 1), np.int32)
        for number, rule in enumerate(channel.rules):
            for side, letters in enumerate(rule):
                rules[number, side, : len(letters)] = list(map(ord, letters))
        both = np.stack([alone, np.where(may_run_together, alone, -1)])
        self._model = _Model(_build(*Letters.of(words), alone), both, channel.tables, rules)

    def search(self, typos: Sequence[str], effort: Effort) -> Found:
        """A typo of more than `LONGEST_WORD` letters finds nothing, and none is its own correction."""
        rows = np.full((len(typos), MOST_FOUND, 2 + MOST_PARTS), -1, np.int32)
        places = LONGEST_WORD + 2
        shapes = [(places, 3, KINDS), (places, len(self._model.rules)), (places,), (places, _ROOM, 3)]
        shapes += [(places,), (places,), (_ROOM, 3), (256,)]
        work = _Work(*(np.empty(shape, np.int64) for shape in shapes))
        units = np.minimum(np.rint(np.array(effort, float) * UNIT), _NEVER).astype(np.int64)
        _search_all(self._model, work, Letters.of(typos), units, rows)
        return Found(rows[:, :, 2:], rows[:, :, 1] / UNIT)


def _inner(function: F) -> F:
    """A kernel that makes no arrays. It need count no references, which saves a fifth of the time."""
    return cast(F, numba.njit(cache=True, nogil=True, _nrt=False)(function))


@kernel
def _build(codes: Ints, kinds: Ints, starts: Ints, costs: Ints) -> Ints:
    """Nodes level by level, so that a node's children lie together and end where the next node's begin."""
    nodes = np.zeros((len(codes) + 2, _COMMONEST + len(_LENGTHS)), np.int32)
    spans = np.zeros((len(codes) + 2, 3), np.int32)  # the first word below, the one after the last, the depth
    spans[0, 1] = len(costs)
    node, count = 0, 1
    while node < count:
        word, stop, depth = spans[node, 0], spans[node, 1], spans[node, 2]
        nodes[node, _CHILDREN], nodes[node, _WORD] = count, -1
        while word < stop:
            at = starts[word] + depth
            if codes[at] == 0:
                nodes[node, _WORD] = word
            else:
                if count == nodes[node, _CHILDREN] or nodes[count - 1, _CODE] != codes[at]:
                    nodes[count, _CODE], nodes[count, _KIND] = codes[at], kinds[at]
                    spans[count, 0], spans[count, 2] = word, depth + 1
                    count += 1
                spans[count - 1, 1] = word + 1
            word += 1
        node += 1
    nodes[count, _CHILDREN] = count
    for node in range(count - 1, -1, -1):
        own = nodes[node]
        for step, length in enumerate(_LENGTHS):
            handicap = _LEAST_EDIT * max(length - spans[node, 2], 0)
            own[_COMMONEST + step] = costs[own[_WORD]] + handicap if own[_WORD] >= 0 else _NEVER
        own[_SHORTEST] = 0 if own[_WORD] >= 0 else LONGEST_WORD
        for child in range(own[_CHILDREN], nodes[node + 1, _CHILDREN]):
            for field in range(_COMMONEST, len(own)):
                own[field] = min(own[field], nodes[child, field])
            own[_LETTERS] |= nodes[child, _LETTERS] | 1 << nodes[child, _KIND]
            own[_SHORTEST] = min(own[_SHORTEST], nodes[child, _SHORTEST] + 1)
            own[_LONGEST] = max(own[_LONGEST], nodes[child, _LONGEST] + 1)
    return nodes[: count + 1].copy()


@_inner
def _child(nodes: Ints, node: int, code: int) -> int:
    for child in range(nodes[node, _CHILDREN], nodes[node + 1, _CHILDREN]):
        if nodes[child, _CODE] >= code:
            return child if nodes[child, _CODE] == code else -1
    return -1


@_inner
def _keep(rows: Ints, total: int, cost: int, words: tuple[int, int, int]) -> None:
    """Put a correction in its place among the rows, once."""
    first, second, third = words
    last = MOST_FOUND - 1
    for row in range(MOST_FOUND):
        if rows[row, 2] < 0 or (rows[row, 2] == first and rows[row, 3] == second and rows[row, 4] == third):
            last = row
            break
    if rows[last, 2] < 0 or total < rows[last, 0]:
        while last and rows[last - 1, 0] > total:
            for field in range(2 + MOST_PARTS):
                rows[last, field] = rows[last - 1, field]
            last -= 1
        rows[last, 0], rows[last, 1] = total, cost
        rows[last, 2], rows[last, 3], rows[last, 4] = first, second, third


@kernel
def _run_together(nodes: Ints, costs: Ints, typo: Ints, space: int, limit: int, rows: Ints) -> None:
    size = len(typo)
    words = np.full((size, size + 1), -1, np.int32)  # the word between each two places
    for start in range(size):
        node = 0
        for stop in range(start, size):
            node = _child(nodes, node, typo[stop])
            if node < 0:
                break
            if nodes[node, _WORD] >= 0 and costs[nodes[node, _WORD]] >= 0:
                words[start, stop + 1] = nodes[node, _WORD]
    for cut in range(1, size):
        for other in range(cut + 1, size + 1 if words[0, cut] >= 0 else 0):
            first, second = words[0, cut], words[cut, other]
            third, cost = (words[other, size], 2 * space) if other < size else (-1, space)
            if second >= 0 and (other == size or third >= 0) and cost <= limit:
                total = cost + costs[first] + costs[second] + (costs[third] if third >= 0 else 0)
                _keep(rows, total, cost, (first, second, third))


@_inner
def _price(tables: Ints, rules: Ints, typo: Ints, kinds: Ints, prices: Ints, usable: Ints) -> None:
    """The cost of every edit at each place in a typo. `kinds` has two zeros before the letters.

    `prices[place]` has a row for del, one for sub, and one with add, rev and the number of rules.
    `usable[place]` lists the rules as (cost, rule, letters typed), cheapest first.
    """
    size = len(typo)

    def cost(at: int, length: int, edit: int) -> int:
        left, right = kinds[at + 1], kinds[at + length + 2]
        around = np.int64(tables[0, left * KINDS + right, edit])
        before = tables[1, kinds[at] * KINDS + left, edit]
        return max(int(around + before + tables[2, right * KINDS + kinds[at + length + 3], edit]), UNIT)

    for at in range(size + 1):
        own = kinds[at + 2]
        for length in range(2):
            for kind in range(1, KINDS):
                is_accent = length == 1 and kind == own != OTHER
                prices[at, length, kind] = (
                    ACCENT if is_accent else cost(at, length, length * own * KINDS + kind)
                )
        prices[at, 2, 0] = cost(at, 1, own * KINDS)
        prices[at, 2, 1] = cost(at, 2, REVERSALS + own * KINDS + kinds[at + 3])
        count = 0
        for rule in range(len(rules)):
            length = 0
            while at + length < size and rules[rule, 0, length] == typo[at + length]:
                length += 1
            if rules[rule, 0, length] == 0:
                price, row = cost(at, length, RULES + rule), count
                while row and usable[at, row - 1] >> 20 > price:
                    usable[at, row] = usable[at, row - 1]
                    row -= 1
                usable[at, row] = price << 20 | rule << 2 | length
                count += 1
        prices[at, 2, 2] = count


@_inner
def _move(moves: Ints, made: int, place: int, node: int, cost: int) -> int:
    """Note a step to a node, if there is such a node, and return the number of steps."""
    if node < 0 or made == len(moves):
        return made
    moves[made, 0], moves[made, 1], moves[made, 2] = place, node, cost
    return made + 1


@_inner
def _edits(
    model: _Model, work: _Work, typo: Ints, at: int, node: int, cost: int, ceiling: int, hope: int
) -> int:
    """Note the edits that keep a state's cost, with a word's in the field `hope`, under the ceiling."""
    nodes, rules, prices, moves = model.nodes, model.rules, work.prices, work.moves
    size, made, slack = len(typo), 0, ceiling - cost - nodes[node, hope]
    if at < size and prices[at, 2, 0] <= slack:
        made = _move(moves, made, at + 1, node, cost + prices[at, 2, 0])
    open_letters = 1  # a bit for each child worth an edit, and the lowest for no letter
    for child in range(nodes[node, _CHILDREN], nodes[node + 1, _CHILDREN]):
        kind, code, spare = nodes[child, _KIND], nodes[child, _CODE], ceiling - cost - nodes[child, hope]
        if spare < UNIT:
            continue
        open_letters |= 1 << (code & 31)
        if prices[at, 0, kind] <= spare:
            made = _move(moves, made, at, child, cost + prices[at, 0, kind])
        if at < size and prices[at, 1, kind] <= spare and code != typo[at]:
            made = _move(moves, made, at + 1, child, cost + prices[at, 1, kind])
        if at + 1 < size and code == typo[at + 1] != typo[at]:
            made = _move(moves, made, at + 2, _child(nodes, child, typo[at]), cost + prices[at, 2, 1])
    for number in range(prices[at, 2, 2]):
        usable = work.usable[at, number]
        price, rule = usable >> 20, usable >> 2 & 0x3FFFF
        if price > slack:
            break
        if open_letters >> (rules[rule, 1, 0] & 31) & 1:
            reached, letter = node, 0
            while reached >= 0 and rules[rule, 1, letter]:
                reached, letter = _child(nodes, reached, rules[rule, 1, letter]), letter + 1
            made = _move(moves, made, at + (usable & 3), reached, cost + price)
    return made


@_inner
def _admit(nodes: Ints, work: _Work, made: int, size: int, beam: int, limit: int, hope: int) -> None:
    """Make states of the moves that stay within the beam, allowing for the edits still to come."""
    states, counts, bounds = work.states, work.counts, work.bounds
    for move in range(made):
        at, node, cost = work.moves[move, 0], work.moves[move, 1], work.moves[move, 2]
        strays, edits = work.rest[at] & ~nodes[node, _LETTERS], 0
        while strays:
            strays, edits = strays & (strays - 1), edits + 1
        edits = max(edits, size - at - nodes[node, _LONGEST], nodes[node, _SHORTEST] - size + at)
        estimate = cost + _LEAST_EDIT * edits + nodes[node, hope]
        if estimate <= bounds[at] and cost + _LEAST_EDIT * edits <= limit and counts[at] < _ROOM:
            states[at, counts[at], 0], states[at, counts[at], 1] = node, cost
            states[at, counts[at], 2] = estimate
            counts[at] += 1
            bounds[at] = min(bounds[at], estimate + beam)


@_inner
def _beam(model: _Model, work: _Work, typo: Ints, beam: int, margin: int, limit: int, rows: Ints) -> None:
    """Read the typo from left to right, keeping the beginnings of words that explain it best so far."""
    nodes, states, counts, bounds, seen = model.nodes, work.states, work.counts, work.bounds, work.seen
    size = len(typo)
    hope = _COMMONEST + (size > _LENGTHS[1]) + (size > _LENGTHS[2])
    for at in range(size + 2):
        counts[at], bounds[at] = 0, rows[0, 0] + margin if rows[0, 2] >= 0 else _NEVER
    _admit(nodes, work, _move(work.moves, 0, 0, 0, 0), size, beam, limit, hope)
    for at in range(size + 1):
        for slot in range(len(seen)):
            seen[slot] = -1
        # The letter as typed comes first, which tightens the bound for all the edits.
        code, made, first_ones = typo[at] if at < size else -1, 0, counts[at]
        for state in range(first_ones):
            if states[at, state, 2] <= bounds[at]:
                child = _child(nodes, states[at, state, 0], code)
                made = _move(work.moves, made, at + 1, child, states[at, state, 1])
        _admit(nodes, work, made, size, beam, limit, hope)
        for state in range(_ROOM):
            if state == counts[at]:  # which grows, as a letter that was left out does not move the place on
                break
            node, cost = states[at, state, 0], states[at, state, 1]
            slot = node & (len(seen) - 1)
            if states[at, state, 2] > bounds[at] or node << 20 <= seen[slot] <= node << 20 | cost:
                continue
            seen[slot] = node << 20 | cost
            word = nodes[node, _WORD]
            if at == size and cost and word >= 0:
                _keep(rows, cost + model.costs[0, word], cost, (word, -1, -1))
            ceiling = max(bounds[at], bounds[at + 1])
            made = (
                _edits(model, work, typo, at, node, cost, ceiling, hope) if cost + _LEAST_EDIT <= limit else 0
            )
            if state >= first_ones:
                made = _move(work.moves, made, at + 1, _child(nodes, node, code), cost)
            _admit(nodes, work, made, size, beam, limit, hope)


@kernel
def _search_all(model: _Model, work: _Work, typos: Letters, effort: Ints, found: Ints) -> None:
    narrow, wide, margin, limit, space = effort[0], effort[1], effort[2], effort[3], effort[4]
    for number in range(len(found)):
        start, rows = typos.starts[number], found[number]
        typo = typos.codes[start : typos.starts[number + 1] - 1]
        if len(typo) > LONGEST_WORD:
            continue
        kinds = np.zeros(len(typo) + 6, np.int64)
        work.rest[len(typo)] = 0
        for at in range(len(typo) - 1, -1, -1):
            kinds[at + 2] = typos.kinds[start + at]
            work.rest[at] = work.rest[at + 1] | 1 << kinds[at + 2]
        _price(model.tables, model.rules, typo, kinds, work.prices, work.usable)
        _run_together(model.nodes, model.costs[1], typo, space, limit, rows)
        _beam(model, work, typo, narrow, margin, limit, rows)
        if wide > narrow and not (rows[0, 2] >= 0 > rows[0, 3] and rows[0, 1] < narrow - UNIT):
            _beam(model, work, typo, wide, margin * 2 // 3, limit, rows)
        for row in range(1, MOST_FOUND):
            if rows[row, 0] > rows[0, 0] + margin:
                rows[row, 2] = -1
