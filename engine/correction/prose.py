"""The words of a text that can be checked, and how each is written."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

import regex

from firth.engine.readers.tokenizers import LETTER, TITLES, tokenizer
from firth.engine.spelling import lower, standard

_RUN = rf"{LETTER}[{LETTER}\p{{M}}\u00ad\u200c\u200d\u2060]*+"
_WORD = regex.compile(rf"{_RUN}(?:['’]{_RUN})*+", regex.V1)
# Not the letters of 1990s, R&D or #tags, nor what is left of 'twas or of a clitic that stands apart.
_CHECKED = regex.compile(
    rf"(?:[\d#&$%]++|(?<!\w)['’](?=(?i:ll|ve|re|t\w+|em)\b)){_WORD.pattern}|({_WORD.pattern})(\d|&\w)?",
    regex.V1,
)
_CHUNK = re.compile(r"\S+")
_ADDRESS = re.compile(r"[@\\=]|://|^\W*/\w|[^\W_][._][^\W_]")  # or a path, or a name from a program
_STOP = re.compile(r"(?<!\.)[.?!](?!\.)")
_OPENER = re.compile(r"[.?!:\"“‘…]")
_PRONOUN = re.compile(r"\bi\b")
_FULL_LINE = 50

SMALL, OPENING, CAPITAL, UPPER = range(4)  # An opening capital is one that the sentence's start explains.
SPACE, STOP, HYPHEN, APART = range(4)  # what lies between two words


class Word(NamedTuple):
    start: int
    stop: int
    form: str  # normalised
    case: int
    gap: int  # before it


def is_word(text: str) -> bool:
    return (text.isascii() and text.isalpha()) or bool(_WORD.fullmatch(text))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for chunk in _CHUNK.finditer(text):
        if chunk[0].isascii() and chunk[0].isalpha():
            yield chunk.span()
        elif not _ADDRESS.search(chunk[0]):
            yield from (
                word.span(1) for word in _CHECKED.finditer(text, *chunk.span()) if word[1] and not word[2]
            )


def _core(written: str, language: str | None) -> tuple[int, int]:
    """Where the word is in dog's or l'homme."""
    pieces = [token.written for token in tokenizer("words", language).split(written)]
    core = max(pieces, key=lambda piece: piece.isalpha() * len(piece))
    start = len("".join(pieces[: pieces.index(core)]))
    return start, start + len(core)


def _gap(between: str, before: str) -> int:
    """No context crosses a line's end, so that a list of words is checked one by one."""
    if between.rstrip() in ("-", "\u2010"):
        return HYPHEN if between in ("-", "\u2010", "-\n") else APART
    if "\n" in between or any(map(str.isalnum, between)):
        return APART
    if between.isspace():
        return SPACE
    return STOP if _STOP.search(between) and len(before) > 1 and before not in TITLES else APART


def _opens(text: str, end: int, start: int, before: str) -> bool:
    """Whether what lies between two words calls for a capital. A full line was only wrapped."""
    between = text[end:start]
    if "\n" in between and (
        between.count("\n") > 1 or end < _FULL_LINE or "\n" in text[end - _FULL_LINE : end]
    ):
        return True
    return ("\n" in between or len(before) > 3) and bool(_OPENER.search(between))


def words_of(text: str, known: Container[str], language: str | None) -> list[Word]:
    """The last is no word, but has the gap at the text's end."""
    words: list[Word] = []
    end, before = 0, ""
    for start, stop in _spans(text):
        form = lower(standard(text[start:stop]), language)
        if "'" in form and form not in known and not form.endswith("n't"):
            start, stop = (start + offset for offset in _core(text[start:stop], language))
            form = lower(standard(text[start:stop]), language)
        written, between = text[start:stop], text[end:start]
        gap = SPACE if between == " " and end else _gap(between, before) if end else APART
        if not written[0].isupper():
            case = SMALL
        elif len(written) > 1 and written.isupper():
            case = UPPER
        else:
            case = OPENING if not end or gap == STOP or _opens(text, end, start, before) else CAPITAL
        is_mixed = case != UPPER and written[2:] != written[2:].lower()
        if form != "n't" and not is_mixed:  # McCoy and iPhone are names.
            words.append(Word(start, stop, form, case, gap))
            end, before = stop, form
    return [
        *words,
        Word(len(text), len(text), "", SMALL, _gap(text[end:].partition("\n")[0].strip(), before)),
    ]


def written_like(correction: str, written: str, language: str | None) -> str:
    """A correction with the writer's capitals and apostrophe."""
    if "’" in written:
        correction = correction.replace("'", "’")
    if language == "en" and (correction[0] == "i" or " i" in correction):
        correction = _PRONOUN.sub("I", correction)
    if written.islower():
        return correction
    capitals = correction.replace("i", "İ") if language in ("tr", "az") else correction
    if len(written) > 1 and written.isupper():
        return capitals.upper()
    return capitals[0].title() + correction[1:] if written[0].isupper() else correction
