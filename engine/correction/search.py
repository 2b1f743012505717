"""The words that a typo could stand for: a beam search through a trie, at any number of edits."""

from collections.abc import Sequence
from typing import NamedTuple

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
from firth.engine.kernel import kernel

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


class Trie:
    def __init__(
        self, words: Sequence[str], costs: Floats, may_run_together: Flags, channel: Channel
    ) -> None:
        """`words` are sorted and distinct, and `costs` say how rare each is."""
        alone = np.rint(costs * UNIT).astype(np.int32)
        self._costs = np.stack([alone, np.where(may_run_together, alone, -1)])
        self._nodes = _build(*Letters.of(words), alone)
        self._tables = channel.tables
        self._rules = np.zeros((len(channel.rules), 2, LONGEST_RULE + 1), np.int32)
        for number, rule in enumerate(channel.rules):
            for side, letters in enumerate(rule):
                self._rules[number, side, : len(letters)] = list(map(ord, letters))

    def search(self, typos: Sequence[str], effort: Effort) -> Found:
        """Typos have `LONGEST_WORD` letters at most. None is offered as its own correction."""
        rows = np.full((len(typos), MOST_FOUND, 2 + MOST_PARTS), -1, np.int32)
        settings = np.minimum(np.rint(np.array(effort, float) * UNIT), _NEVER).astype(np.int64)
        _search_all(self._nodes, self._costs, self._tables, self._rules, *Letters.of(typos), settings, rows)
        return Found(rows[:, :, 2:], rows[:, :, 1] / UNIT)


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


@kernel
def _child(nodes: Ints, node: int, code: int) -> int:
    for child in range(nodes[node, _CHILDREN], nodes[node + 1, _CHILDREN]):
        if nodes[child, _CODE] >= code:
            return child if nodes[child, _CODE] == code else -1
    return -1


@kernel
def _keep(rows: Ints, total: int, cost: int, first: int, second: int, third: int) -> None:
    """Put a correction in its place among the rows, once."""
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
            third, cost = (words[other, size], 2 * space) if other < size else (np.int32(-1), space)
            if second >= 0 and (other == size or third >= 0) and cost <= limit:
                total = cost + costs[first] + costs[second] + (costs[third] if third >= 0 else 0)
                _keep(rows, np.int64(total), cost, first, second, third)


@kernel
def _price(tables: Ints, rules: Ints, typo: Ints, kinds: Ints, prices: Ints, usable: Ints) -> None:
    """The cost of every edit at each place in a typo. `kinds` has two zeros before the letters and some after.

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


@kernel
def _move(moves: Ints, made: int, place: int, node: int, cost: int) -> int:
    """Note a step to a node, if there is such a node, and return the number of steps."""
    if node < 0 or made == len(moves):
        return made
    moves[made, 0], moves[made, 1], moves[made, 2] = place, node, cost
    return made + 1


@kernel
def _beam(
    nodes: Ints,
    costs: Ints,
    rules: Ints,
    typo: Ints,
    kinds: Ints,
    prices: Ints,
    usable: Ints,
    beam: int,
    settings: Ints,
    states: Ints,
    moves: Ints,
    seen: Ints,
    rows: Ints,
) -> None:
    """Read the typo from left to right, keeping the beginnings of words that explain it best so far."""
    size, margin, limit = len(typo), settings[2], settings[3]
    commonest = _COMMONEST + (size > _LENGTHS[1]) + (size > _LENGTHS[2])
    counts = np.zeros(size + 2, np.int64)
    bounds = np.full(size + 3, rows[0, 0] + margin if rows[0, 2] >= 0 else _NEVER, np.int64)
    rest = np.zeros(size + 1, np.int64)  # the kinds of letter still to come
    for at in range(size - 1, -1, -1):
        rest[at] = rest[at + 1] | 1 << kinds[at + 2]

    moves[0, 0], moves[0, 1], moves[0, 2], made = 0, 0, 0, 1  # the root, at no cost
    for at in range(size + 1):
        seen[:] = -1
        code = typo[at] if at < size else -1
        state, unedited = -1, -1
        while True:
            for move in range(made):
                to, node, cost = moves[move, 0], moves[move, 1], moves[move, 2]
                estimate = cost + nodes[node, commonest]
                if estimate > bounds[to]:
                    continue
                strays, edits = rest[to] & ~nodes[node, _LETTERS], 0
                while strays:
                    strays, edits = strays & (strays - 1), edits + 1
                needed = _LEAST_EDIT * max(
                    edits, size - to - nodes[node, _LONGEST], nodes[node, _SHORTEST] - size + to
                )
                if estimate + needed <= bounds[to] and cost + needed <= limit and counts[to] < _ROOM:
                    states[to, counts[to], 0], states[to, counts[to], 1] = node, cost
                    states[to, counts[to], 2] = estimate + needed
                    counts[to] += 1
                    bounds[to] = min(bounds[to], estimate + needed + beam)
            made = 0
            if unedited < 0:  # The letter as typed comes first, which tightens the bound for all the edits.
                unedited = counts[at]
                for other in range(unedited):
                    if states[at, other, 2] <= bounds[at]:
                        made = _move(
                            moves,
                            made,
                            at + 1,
                            _child(nodes, states[at, other, 0], code),
                            states[at, other, 1],
                        )
                continue
            state += 1
            if state == counts[at]:
                break
            node, cost = np.int64(states[at, state, 0]), np.int64(states[at, state, 1])
            slot = node & (len(seen) - 1)
            if states[at, state, 2] > bounds[at] or (
                seen[slot] >> 20 == node and seen[slot] & 0xFFFFF <= cost
            ):
                continue
            seen[slot] = node << 20 | cost
            word = nodes[node, _WORD]
            if at == size and cost and word >= 0:
                _keep(rows, cost + costs[word], cost, word, np.int32(-1), np.int32(-1))
            slack = min(max(bounds[at], bounds[at + 1]) - cost - nodes[node, commonest], limit - cost)
            if at < size and prices[at, 2, 0] <= slack:
                made = _move(moves, made, at + 1, node, cost + prices[at, 2, 0])
            if state >= unedited:
                made = _move(moves, made, at + 1, _child(nodes, node, code), cost)
            open_letters = 1  # a bit for each child worth an edit, and the lowest for no letter
            for child in range(nodes[node, _CHILDREN], nodes[node + 1, _CHILDREN]):
                kind, spare = nodes[child, _KIND], slack + nodes[node, commonest] - nodes[child, commonest]
                if spare < UNIT:
                    continue
                open_letters |= 1 << (nodes[child, _CODE] & 31)
                if prices[at, 0, kind] <= spare:
                    made = _move(moves, made, at, child, cost + prices[at, 0, kind])
                if at < size and prices[at, 1, kind] <= spare and nodes[child, _CODE] != code:
                    made = _move(moves, made, at + 1, child, cost + prices[at, 1, kind])
                if at + 1 < size and nodes[child, _CODE] == typo[at + 1] != code:
                    made = _move(moves, made, at + 2, _child(nodes, child, code), cost + prices[at, 2, 1])
            for number in range(prices[at, 2, 2]):
                price, rule = usable[at, number] >> 20, usable[at, number] >> 2 & 0x3FFFF
                if price > slack:
                    break
                if not open_letters >> (rules[rule, 1, 0] & 31) & 1:
                    continue
                reached, letter = node, 0
                while reached >= 0 and rules[rule, 1, letter]:
                    reached, letter = _child(nodes, reached, rules[rule, 1, letter]), letter + 1
                made = _move(moves, made, at + (usable[at, number] & 3), reached, cost + price)


@kernel
def _search_all(
    nodes: Ints,
    costs: Ints,
    tables: Ints,
    rules: Ints,
    codes: Ints,
    kinds: Ints,
    starts: Ints,
    settings: Ints,
    found: Ints,
) -> None:
    narrow, wide, margin, limit, space = settings[0], settings[1], settings[2], settings[3], settings[4]
    prices = np.empty((LONGEST_WORD + 1, 3, KINDS), np.int32)
    usable = np.empty((LONGEST_WORD + 1, len(rules)), np.int32)
    states = np.empty((LONGEST_WORD + 1, _ROOM, 3), np.int32)
    moves = np.empty((_ROOM, 3), np.int64)
    seen = np.empty(512, np.int64)
    for number in range(len(found)):
        typo, rows = codes[starts[number] : starts[number + 1] - 1], found[number]
        if len(typo) > LONGEST_WORD:
            continue
        padded = np.zeros(len(typo) + 6, np.int64)
        for at in range(len(typo)):
            padded[at + 2] = kinds[starts[number] + at]
        _price(tables, rules, typo, padded, prices, usable)
        _run_together(nodes, costs[1], typo, space, limit, rows)
        beam = narrow
        for _ in range(2):
            _beam(
                nodes,
                costs[0],
                rules,
                typo,
                padded,
                prices,
                usable,
                beam,
                settings,
                states,
                moves,
                seen,
                rows,
            )
            if wide <= narrow or (rows[0, 2] >= 0 > rows[0, 3] and rows[0, 1] < narrow - UNIT):
                break
            beam = wide
        for row in range(1, MOST_FOUND):
            if rows[row, 0] > rows[0, 0] + margin:
                rows[row, 2] = -1
