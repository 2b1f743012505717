"""The ids in a lexicon that a regular expression matches.

The pattern's literal text picks candidates, by binary search or a scan of bytes, and only those meet the
regular expression.
"""

import re
import time
from collections.abc import Callable
from functools import partial
from itertools import groupby
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Bytes, Ints, distinct, regions_of, run_starts
from firth.engine.errors import QueryError
from firth.engine.index.lexicon import Lexicon
from firth.engine.spelling import END, in_bulk, lower, standard, without_accents
from firth.engine.work import checkpoint

if TYPE_CHECKING:
    import regex

_SPECIAL = frozenset(r"\.^$*+?{}[]()|")
_ATOM = re.compile(
    r"""\\[pPNxgo]\{[^}]*\} | \\[pP]\w | \\x\w\w | \\u\w{4} | \\U\w{8} | \\\d+ | \\.
      | \[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\] | \(\?[^:)>]*[:>]? | \{[^}]*\} | .""",
    re.VERBOSE | re.DOTALL,
)
_SECONDS, _SECONDS_A_VALUE = 2.0, 5e-6
_BLOCK = 20_000
_MOST_COPIES = 100_000

Fold = Callable[[str], str]


def escape(text: str) -> str:
    return "".join("\\" + character if character in _SPECIAL else character for character in text)


def wildcard_pattern(text: str) -> str:
    """The regular expression for text in which * ? and | act, unless a backslash precedes them."""
    signs = {"*": ".*", "?": ".", "|": "|"}
    return re.sub(r"\\?(.)", lambda found: signs.get(found[0]) or escape(found[1]), text, flags=re.DOTALL)


def _literal(atom: str) -> str | None:
    if len(atom) == 1:
        return None if atom in _SPECIAL else atom
    return atom[1] if len(atom) == 2 and atom[0] == "\\" and not atom[1].isalnum() else None


def _branches(pattern: str) -> list[list[str]]:
    """The top-level alternatives, each as its atoms. A group is one atom."""
    branches: list[list[str]] = [[]]
    depth = 0
    for atom in _ATOM.findall(pattern):
        if depth:
            branches[-1][-1] += atom
        elif atom == "|":
            branches.append([])
        else:
            branches[-1].append(atom)
        depth = max(0, depth + atom.startswith("(") - (atom == ")"))
    match branches:
        case [[group]] if re.fullmatch(r"\((?:\?:|(?!\?))(.*)\)", group, re.DOTALL):
            return _branches(group[3 if group[1] == "?" else 1 : -1])
    return branches


def _outline(atoms: list[str]) -> list[str | None]:
    """A branch as runs of literal text, with None for all that lies between them."""
    quantified = [following[0] in "*+?{" for following in [*atoms[1:], "."]] if atoms else []
    literals = [None if q else _literal(atom) for atom, q in zip(atoms, quantified, strict=True)]
    runs = groupby(literals, lambda literal: literal is None)
    return [None if is_gap else "".join(map(str, run)) for is_gap, run in runs]


def _fold_pattern(pattern: str, fold: Fold) -> str:
    """Fold the letters that stand for themselves, and leave escapes such as \\W alone."""
    kept = re.split(r"(\\[pPN]\{[^}]*\}|\\[pP]\w|\\[A-Za-z]|\(\?P)", pattern)
    kept[::2] = map(fold, kept[::2])
    return "".join(kept)


def matching_ids(
    lexicon: Lexicon, pattern: str, ignore_case: bool, ignore_accents: bool, is_lowered: bool = False
) -> Ints:
    """The ids, in order. `is_lowered` says that the lexicon is in lower case already."""

    def fold(text: str, lowering: bool = ignore_case) -> str:
        text = lower(text, lexicon.language) if lowering else text
        return without_accents(text, lexicon.language) if ignore_accents else text

    pattern = _fold_pattern(standard(pattern), fold)
    lowering = ignore_case and not is_lowered
    fold_value = partial(fold, lowering=lowering) if lowering or ignore_accents else None
    has_flags = re.search(r"\(\?[-\w]+[:)]|\{[^}]*[a-z]", pattern.replace(r"\p{", "").replace(r"\P{", ""))

    certain: list[Ints] = []
    doubtful: list[Ints] = []
    for atoms in [[".", "?"]] if has_flags else _branches(pattern):
        outline = _outline(atoms)
        texts = [text for text in outline if text]
        if len(outline) == len(texts):
            text = "".join(texts)
            alike = lexicon.alike(text).tolist()
            certain.append(np.array([n for n in alike if (fold_value or str)(lexicon[n]) == text], np.int64))
            continue
        ids = _candidates(lexicon, outline, lowering, ignore_accents)
        # For `.*ing`, `re.*` and `.*ea.*`, finding the bytes is all there is to do.
        wild = "".join(atom for atom in atoms if _literal(atom) is None)
        is_plain = len(texts) <= 1 and wild == ".*" * outline.count(None)
        (certain if is_plain and not fold_value else doubtful).append(ids)
    if doubtful:
        certain.append(_verified(lexicon, distinct(np.concatenate(doubtful)), pattern, fold_value))
    return certain[0] if len(certain) == 1 else distinct(np.concatenate(certain))


def _candidates(lexicon: Lexicon, outline: list[str | None], lowering: bool, ignore_accents: bool) -> Ints:
    data, offsets = lexicon.strings.data, lexicon.strings.offsets
    prefix, suffix = outline[0], outline[-1]
    if prefix:
        ids = lexicon.alike(prefix, as_prefix=True)
        if not (lowering or ignore_accents):
            ids = ids[_holds(data, offsets[ids].astype(np.int64), prefix.encode())]
        return ids
    needle = max([f"{suffix}{END}" if suffix else "", *filter(None, outline)], key=len).encode()
    if not needle:
        return np.arange(len(lexicon))
    searched = np.frombuffer(data.tobytes().lower(), np.uint8) if lowering else data
    ids = regions_of(offsets, _occurrences(searched, needle))
    if lowering or ignore_accents:  # Folding may put the needle into any word that is not ASCII.
        ids = np.sort(np.concatenate([ids, regions_of(offsets, np.flatnonzero(data > 127))]))
    return ids[run_starts(ids)]


def _holds(data: Bytes, starts: Ints, needle: bytes) -> Ints:
    """Which of the starts the needle stands at."""
    found = np.arange(len(starts))
    for n, byte in enumerate(needle):
        found = found[data.take(starts[found] + n, mode="clip") == byte]
    return found


def _occurrences(data: Bytes, needle: bytes) -> Ints:
    span = max(0, len(data) - len(needle) + 1)
    likely = data[:span] == needle[0]
    for n in {len(needle) // 2, len(needle) - 1} - {0}:
        likely &= data[n : n + span] == needle[n]
    starts = np.flatnonzero(likely)
    return starts[_holds(data, starts, needle)]


def _compiled(pattern: str, column: int | None = None) -> "regex.Pattern[str]":
    import regex  # Unlike re, it can give up.

    # A counted repeat is compiled by copying, which nested ones would never finish.
    if prod(int(count) or 1 for count in re.findall(r"(?<!\\)\{(\d{1,20})[,}]", pattern)) > _MOST_COPIES:
        raise QueryError("this pattern repeats too many times; use smaller counts in {}", column)
    try:
        # Lower case has two sigmas, and a pattern cannot say which of them ends a word.
        return regex.compile(pattern.replace("ς", "σ"), regex.DOTALL)
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        column = column and column + (getattr(error, "pos", None) or 0)
        raise QueryError(f"not a regular expression: {getattr(error, 'msg', error)}", column) from None


def check_pattern(pattern: str, column: int) -> None:
    if not re.fullmatch(r"(?:[\w,:'|-]|\.[*+?]?|\\\W)*", pattern):  # The usual ones need no compiling.
        _compiled(pattern, column)


def _verified(lexicon: Lexicon, ids: Ints, pattern: str, fold: Fold | None) -> Ints:
    matches = _compiled(pattern).fullmatch
    deadline = time.monotonic() + _SECONDS
    found: list[bool] = []
    for start in range(0, len(ids), _BLOCK):
        values = lexicon.strings.take(ids[start : start + _BLOCK])
        values = in_bulk(fold, values) if fold else values
        deadline += _SECONDS_A_VALUE * len(values)
        for value in values:
            value = value.replace("ς", "σ")
            try:
                # Holding the GIL is quicker, but only a moment of it may keep the screen waiting.
                found.append(matches(value, timeout=0.005, concurrent=False) is not None)
            except TimeoutError:
                found.append(_slow_match(matches, value, deadline, pattern))
            if not len(found) % 64:
                _check_time(deadline, pattern)
    return ids[np.array(found, np.bool_)]


def _check_time(deadline: float, pattern: str) -> None:
    checkpoint()
    if time.monotonic() > deadline:
        raise QueryError(f'"{pattern}" takes too long to match; avoid a repeat inside a repeat')


def _slow_match(matches: Callable[..., object], value: str, deadline: float, pattern: str) -> bool:
    seconds = 0.02
    while True:
        _check_time(deadline, pattern)
        try:
            return matches(value, timeout=seconds, concurrent=True) is not None
        except TimeoutError:
            seconds = min(2 * seconds, 0.3)
