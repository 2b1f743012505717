"""How written words are normalised, and their dictionary order.

Each function takes a text of any length, so that `in_bulk` can treat a vocabulary in one call.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from unicodedata import normalize

END = "\0"  # never part of a text: a file that holds it is binary

_VARIANTS = {
    **dict.fromkeys("’‘ʼ", "'"),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("\u00ad\u2060\u200e\u200f", ""),  # hints for layout, not spelling
    **{ligature: normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
_STROKED = dict(zip("øłđħØŁĐĦ", "oldhOLDH", strict=True))
_SORTS_AS = {"ß": "ss", "æ": "ae", "œ": "oe", "ς": "σ", "ı": "i", "ð": "d"}

# Latin, Greek and Cyrillic diacritics, Hebrew points and Arabic vowel marks; not Indic vowel signs.
_ACCENTS = "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670]"

# Letters in their own right. In each run, they follow the first letter in the alphabet.
_ALPHABETS = {
    "cs": "cč rř sš zž",
    "da": "zæøå",
    "es": "nñ",
    "fi": "zåäö",
    "hr": "cčć dđ sš zž",
    "no": "zæøå",
    "pl": "aą cć eę lł nń oó sś zźż",
    "ro": "aăâ iî sș tț",
    "sl": "cč sš zž",
    "sv": "zåäö",
    "tr": "cç gğ hı oö sş uü",
}
_CYRILLIC = "гґ еє иіїй уў"
_DOTLESS_I = ("tr", "az")


def in_bulk(change: Callable[[str], str], words: Sequence[str]) -> list[str]:
    """`change` applied to each word. Joined, words cost a tenth as much."""
    return change(END.join(words)).split(END) if words else []


def _replace(text: str, replacements: dict[str, str]) -> str:
    for old, new in replacements.items():
        if old in text:
            text = text.replace(old, new)
    return text


def standard(text: str) -> str:
    """Text in NFC with straight apostrophes: what a case-sensitive search compares."""
    return text if text.isascii() else normalize("NFC", _replace(text, _VARIANTS))


def lower(text: str, language: str | None) -> str:
    """Lower case. Not case folding, which would merge Maße with Masse."""
    if language in _DOTLESS_I:
        text = text.replace("I", "ı")
    return text.replace("İ", "i").lower()


@cache
def _own_letters(language: str | None) -> dict[str, str]:
    """For each letter with its own place in the alphabet, a key that sorts it there."""
    runs = f"{_CYRILLIC} {_ALPHABETS.get(language or '', '')}".split()
    return {letter: run[0] + chr(0x10FFF0 + n) for run in runs for n, letter in enumerate(run[1:])}


def without_accents(text: str, language: str | None) -> str:
    """Text without diacritics, except on what the language counts as separate letters."""
    if text.isascii():
        return text
    own = "".join(_own_letters(language))
    stand_ins = {letter: chr(0xD800 + n) for n, letter in enumerate(own + own.upper()) if letter != "I"}
    bare = re.sub(_ACCENTS, "", normalize("NFD", _replace(_replace(text, stand_ins), _STROKED)))
    return _replace(normalize("NFC", bare), {stand_in: letter for letter, stand_in in stand_ins.items()})


def dictionary_key(text: str, language: str | None) -> str:
    """What decides a word's place in a dictionary. A prefix's key is a prefix of the word's."""
    text = lower(text, language)
    if text.isascii():
        return text
    return _replace(_replace(without_accents(text, language), _own_letters(language)), _SORTS_AS)


def is_punctuation(word: str) -> bool:
    return not (word[:1].isalnum() or any(map(str.isalnum, word)))


def spelled(written: str, word: str) -> str:
    """A token as one string: as written, and then END and its word if that is not the standard spelling."""
    return written if written and standard(written) == word else written + END + word


def unspelled(spellings: Sequence[str]) -> tuple[list[str], list[str]]:
    """The written form and the word of each."""
    written = list(spellings)
    irregular = {n: spelling.split(END) for n, spelling in enumerate(spellings) if END in spelling}
    for n, (form, _) in irregular.items():
        written[n] = form
    words = written.copy()
    unusual = [n for n, form in enumerate(written) if not form.isascii()]
    for n, word in zip(unusual, in_bulk(standard, [written[n] for n in unusual]), strict=True):
        words[n] = word or written[n]
    for n, (form, word) in irregular.items():
        words[n] = word or form or "_"  # Only a boundary's word is empty.
    return written, words
