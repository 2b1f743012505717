"""Learn the channel from pairs of a typo and its correction, by re-estimation."""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

from firth.engine.correction.channel import (
    ALPHABET,
    KINDS,
    LONGEST_RULE,
    OTHER,
    REVERSALS,
    RULES,
    UNIT,
    Channel,
    Edit,
    kind_of,
)

Pairs = dict[tuple[str, str], float]  # a weight for each (typo, correction)
Alignments = list[tuple[str, list[Edit], float]]

LEAST_STEMS = 3  # A rule must be seen in this many different words, inflections apart.
SHRINKAGE = 6.0  # made-up sightings that pull each context's factor towards 1


def _shared(first: str, second: str) -> int:
    size = min(len(first), len(second))
    return next((n for n in range(size) if first[n] != second[n]), size)


def aligned(pairs: Pairs, channel: Channel) -> Alignments:
    """Only the stretch that differs is aligned, with enough on each side to hold its context."""
    alignments, known = [], {}
    for (typo, word), weight in pairs.items():
        head = _shared(typo, word)
        tail = _shared(typo[head:][::-1], word[head:][::-1])
        head, tail = max(head - 2, 0), max(tail - 2, 0)
        middle = typo[head : len(typo) - tail], word[head : len(word) - tail]
        if middle not in known:
            known[middle] = channel.align(*middle, band=max(abs(len(typo) - len(word)), 1))[1]
        edits = [edit._replace(place=edit.place + head) for edit in known[middle]]
        if 0 < len(edits) <= 4:
            alignments.append((word, edits, weight))
    return alignments


def frequent_rules(alignments: Alignments) -> list[tuple[str, str]]:
    """Edits that recur side by side, or a letter apart, as one."""
    stems = defaultdict(set)
    for word, edits, _ in alignments:
        for first, second in pairwise(edits):
            between = word[first.place + len(first.meant) : second.place]
            typed, meant = first.typed + between + second.typed, first.meant + between + second.meant
            if max(len(typed), len(meant)) <= LONGEST_RULE and typed != meant:
                stems[typed, meant].add(word[:4])
    return sorted(
        (typed, meant)
        for (typed, meant), words in stems.items()
        if len(words) >= LEAST_STEMS
        and max(len(typed), len(meant)) > 1
        and (len(typed) != 2 or typed != meant[::-1])
    )


def _surroundings(word: str, place: int, length: int) -> str:
    padded = f"\0\0{word}\0\0"
    return padded[place : place + 2] + padded[place + length + 2 : place + length + 4]


def _chances(alignments: Alignments, channel: Channel) -> tuple[np.ndarray, ...]:
    """Each edit in each context where it could have been made: how often it could, and how often it was."""
    possible = defaultdict(list)
    for typed, meant in channel.rules:
        possible[meant].append(channel.number_of(typed, meant))
    for meant in ["", *ALPHABET[1:OTHER]]:
        for other in ["", *ALPHABET[1:OTHER]]:
            if other != meant:
                possible[meant].append(channel.number_of(other, meant))
                if other and meant:
                    possible[meant + other].append(channel.number_of(other + meant, meant + other))
    weights, sites = Counter(), defaultdict(Counter)
    for word, _, weight in alignments:
        weights[word] += weight
    for word, weight in weights.items():
        for place in range(len(word) + 1):
            for length in range(min(LONGEST_RULE, len(word) - place) + 1):
                if (meant := word[place : place + length]) in possible:
                    sites[meant][_surroundings(word, place, length)] += weight
    made = Counter()
    for word, edits, weight in alignments:
        for place, meant, typed in edits:
            made[channel.number_of(typed, meant), _surroundings(word, place, len(meant))] += weight

    def kinds(contexts: list[str]) -> np.ndarray:
        return np.array([list(map(kind_of, context)) for context in contexts], np.int32).T

    edits = [np.repeat(np.int32(possible[meant]), len(seen)) for meant, seen in sites.items()]
    contexts = [np.tile(kinds(list(seen)), len(possible[meant])) for meant, seen in sites.items()]
    chances = [np.tile(list(seen.values()), len(possible[meant])) for meant, seen in sites.items()]
    return (
        np.concatenate([np.int32([edit for edit, _ in made]), *edits]),
        np.concatenate([kinds([context for _, context in made]), *contexts], axis=1),
        np.concatenate([np.zeros(len(made)), *chances]),
        np.array(list(made.values())),
    )


def estimate(alignments: Alignments, rules: list[tuple[str, str]]) -> Channel:
    """Church's counts over the counts of what was meant, refined by one factor for each kind of context.

    The factors are fitted in turn, each as sightings over the sightings that the others predict.
    """
    channel = Channel(np.zeros((3, KINDS**2, RULES + len(rules)), np.int8), rules)
    edit, (far_left, left, right, far_right), expected, made = _chances(alignments, channel)
    every = np.arange(RULES + len(rules))
    typed, meant = np.divmod(every % REVERSALS, KINDS)
    family = np.select([every >= RULES, every >= REVERSALS, typed == 0, meant == 0], [4, 3, 0, 1], 2)
    letter = np.where(family < 2, typed + meant, np.where(family == 2, meant, -1))
    vowels = np.array([1 + (sign in "aeiouy") if sign != "\0" else 0 for sign in ALPHABET])
    is_vowel = np.where(family == 2, 3 * vowels[typed] + vowels[meant], vowels[np.maximum(letter, 0)])

    def echoes(e: np.ndarray, near: np.ndarray) -> np.ndarray:
        return (letter[e] == near) + 2 * ((family[e] == 2) & (typed[e] == near))

    # Each factor is a table that holds it, and a key from the edit and that table's two letters.
    factors = [
        (0, lambda e, a, b: family[e]),
        (
            0,
            lambda e, a, b: ((family[e] * 4 + echoes(e, a)) * 4 + echoes(e, b)) * 4 + 2 * (a == 0) + (b == 0),
        ),
        (0, lambda e, a, b: ((family[e] * 9 + is_vowel[e]) * 3 + vowels[a]) * 3 + vowels[b]),
        (1, lambda e, a, b: (family[e] * 4 + echoes(e, a)) * 4 + 2 * (a == 0) + (a == b)),
        (2, lambda e, a, b: (family[e] * 4 + echoes(e, b)) * 4 + 2 * (b == 0) + (a == b)),
        (0, lambda e, a, b: e),
        (0, lambda e, a, b: e * KINDS + a),
        (0, lambda e, a, b: e * KINDS + b),
        *((table, lambda e, a, b: (e * KINDS + a) * KINDS + b) for table in range(3)),
    ]
    letters = [(left, right), (far_left, left), (right, far_right)]
    keys = [key(edit, *letters[table]).astype(np.int32) for table, key in factors]
    grid = every[None, :], *np.divmod(np.arange(KINDS**2)[:, None], KINDS)
    cells = [np.broadcast_to(key(*grid), channel.tables.shape[1:]) for _, key in factors]
    ratios = [np.ones(int(cell.max()) + 1) for cell in cells]
    for _ in range(3):
        for number, (key, ratio) in enumerate(zip(keys, ratios, strict=True)):
            seen = np.bincount(key[: len(made)], made, len(ratio))
            predicted = np.bincount(key, expected, len(ratio)) / ratio
            shrinkage = 0.5 if number < 6 else SHRINKAGE
            ratios[number] = (seen + shrinkage) / (predicted + shrinkage)
            expected *= (ratios[number] / ratio)[key]
    costs = np.zeros(channel.tables.shape)
    for (table, _), cell, ratio in zip(factors, cells, ratios, strict=True):
        costs[table] -= np.log(ratio)[cell]
    return Channel(np.clip(np.rint(costs * UNIT), -127, 127).astype(np.int8), rules)


def learn(pairs: Pairs, with_rules: bool = True) -> Channel:
    """Start with all edits equally likely, then align the pairs and count their edits, twice."""
    alignments = aligned(pairs, Channel(np.full((3, KINDS**2, RULES), 2 * UNIT, np.int8), []))
    rules = frequent_rules(alignments) if with_rules else []
    channel = estimate(alignments, rules)
    # No rule has been counted yet, so each starts a little cheaper than two edits.
    channel.tables[:, :, RULES:] = 2 * UNIT
    return estimate(aligned(pairs, channel), rules)
