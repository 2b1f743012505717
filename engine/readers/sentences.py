"""Where sentences end, by rules over a few traits of each token and of the gap after it."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import repeat
from operator import itemgetter
from unicodedata import category

import numpy as np

from firth.engine.arrays import Flags, Ints, distinct
from firth.engine.numbering import Coded
from firth.engine.readers.tokenizers import ABBREVIATIONS, TITLES

(
    STOP,  # may end a sentence
    SOFT,  # a stop that a small letter overrules: ! and an ellipsis
    WIDE,  # a stop that needs no space after it
    CLOSER,  # stays with the sentence before it
    SPACED,
    BREAK,  # a paragraph or document ends here
    WORD,
    SMALL,
    DIGIT,
    TITLE,  # never ends a sentence
    SHORT,  # an initial or abbreviation, which ends a sentence only before an OPENER
    NUMBERED,  # an abbreviation when a number follows
    OPENER,
    COMMA,
    PERIOD,
    BLANK,  # white space, which is a token to the `symbols` tokeniser
) = (1 << bit for bit in range(16))

_STOPS = {
    ".": STOP | PERIOD,
    **dict.fromkeys("?।॥؟۔։።", STOP),
    **dict.fromkeys("!…", STOP | SOFT),
    **dict.fromkeys("。！？｡", STOP | WIDE),
}
_LISTS = {
    TITLE: " ".join(TITLES) + " e.g i.e cf Gen Col Gov Sen Rep Rev Hon Mt",
    SHORT: " ".join(ABBREVIATIONS) + " approx Co dept Jan Feb Aug Sept Oct Nov Dec"
    " A B C D E F G H J K L M N O P Q R S T U V W X Y Z",
    NUMBERED: "no nos p pp fig vol ch art sec",
    OPENER: "A After And As At But For He However I If In It Our She So That The Then There These They This"
    " We What When Yet You",
}
_BLOCK = 1 << 16
_GAP_STOP = re.compile(rf"[{re.escape(''.join(_STOPS))}]\W*\s|[。！？｡]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|[\u2029\f]")


@cache
def _listed() -> dict[str, int]:
    traits: dict[str, int] = {}
    for trait, words in _LISTS.items():
        for word in words.split():
            for spelling in {word, word.title(), word.upper()}:
                for form in (spelling, spelling + "."):
                    traits[form] = traits.get(form, 0) | trait
    return traits


@cache
def _traits_by_initial(initial: str) -> int:
    if initial.isalnum():
        return WORD | SMALL * initial.islower() | DIGIT * initial.isdigit()
    if initial.isspace():
        return BLANK | CLOSER
    if initial and (initial in "\"'_" or category(initial) in ("Pe", "Pf")):
        return CLOSER
    return _STOPS.get(initial, 0) | COMMA * (initial in tuple(",;:"))


def _token_traits(tokens: Sequence[str]) -> Ints:
    initials = map(_traits_by_initial, map(itemgetter(slice(1)), tokens))
    traits = np.fromiter(initials, np.uint16, len(tokens))
    traits |= np.fromiter(map(_listed().get, tokens, repeat(0)), np.uint16, len(tokens))
    for n in np.flatnonzero(traits & BLANK).tolist():
        traits[n] |= _gap_traits(tokens[n])
    for n in [n for n, token in enumerate(tokens) if "." in token and token.endswith(".", 1)]:
        traits[n] = traits[n] | STOP | PERIOD | SHORT if traits[n] & WORD else STOP | SOFT
    return traits


def _gap_traits(gap: str) -> int:
    stop = _GAP_STOP.search(gap)  # To the `letters` tokeniser, punctuation is part of a gap.
    return SPACED * bool(gap) | BREAK * bool(_BLANK_LINE.search(gap)) | (_STOPS[stop[0][0]] if stop else 0)


def _last_tokens(traits: Ints) -> Ints:
    """The position of each sentence's last token. The final position must be a BREAK and no more."""

    def has(positions: Ints, trait: int) -> Flags:
        found: Flags = traits.take(positions, mode="clip") & trait != 0
        return found

    notable = np.flatnonzero(traits & (STOP | CLOSER | BREAK) != 0)
    stops = notable[has(notable, STOP)]
    # A run of stops and closing marks is judged as one, at its end.
    run = notable[has(notable, STOP | CLOSER)]
    joins_next = has(run + 1, STOP | CLOSER) & ~has(run + 1, WORD) & ~has(run, BREAK)
    joins_next &= ~has(run, SPACED) | (has(run + 1, SPACED) & ~has(run, CLOSER))
    run_ends = run[~joins_next]
    ends = run_ends[run_ends.searchsorted(stops)]
    word = np.where(has(stops, WORD), stops, stops - 1)
    after = ends + 1
    after_period = has(stops, PERIOD) & (has(stops, WORD) | ~has(word, SPACED))
    is_quoted = (ends > stops) & ~has(stops + 1, BLANK)

    ending = (has(ends, SPACED) | has(stops, WIDE)) & ~has(after, COMMA)
    ending &= ~(has(after, SMALL) & (has(stops, SOFT) | is_quoted))
    abbreviated = has(word, TITLE) | (has(word, SHORT) & ~has(after, OPENER))
    abbreviated |= has(word, NUMBERED) & has(after, DIGIT)
    ending &= ~(after_period & abbreviated)
    return distinct(np.concatenate([ends[ending], notable[has(notable, BREAK)]]))


def sentence_starts(spellings: Coded, gaps: Coded, stream: Ints, by_line: bool) -> Ints:
    """The first position of each sentence in a stream of forms. Spelling 0 is a document's boundary."""
    if by_line:
        traits = np.array([BREAK * ("\n" in gap) for gap in gaps.values], np.uint16)[gaps.ids]
    else:
        traits = _token_traits(spellings.values)[spellings.ids]
        traits |= np.fromiter(map(_gap_traits, gaps.values), np.uint16)[gaps.ids]
    traits[spellings.ids == 0] = BREAK
    sequence = np.full(len(stream) + 1, BREAK, np.uint16)
    for start in range(0, len(stream), _BLOCK):
        traits.take(stream[start : start + _BLOCK], out=sequence[:-1][start : start + _BLOCK], mode="clip")
    starts = _last_tokens(sequence)[:-1] + 1
    starts = starts[starts < len(stream)]
    return np.asarray(starts[spellings.ids[stream[starts]] != 0])
