"""The four tokenisers. Each is a pattern for one token; whatever lies between tokens is a gap."""

import re
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from firth.engine.spelling import END, standard

if TYPE_CHECKING:
    import regex

# Scripts written without spaces get a token for each grapheme cluster.
_EXTENDERS = r"\p{M}\u0e33\u0eb3\uff9e\uff9f"
_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u30fc\uff70"
UNSPACED = rf"[[[{_SCRIPTS}]&&[\p{{L}}\p{{Nl}}]]--[{_EXTENDERS}]]"
_CLUSTER = rf"{UNSPACED}[{_EXTENDERS}]*+"

LETTER = rf"[\p{{L}}--[{_SCRIPTS}]]"
_ALPHANUMERIC = rf"[[\p{{L}}\p{{N}}]--{UNSPACED}]"
_RUN = rf"[{_ALPHANUMERIC}\p{{M}}]++"
_INVISIBLE = r"[\u00ad\u200c-\u200f\u2060]"  # soft hyphen, joiners and direction marks
_JOINER = rf"[-\u2010\u2011'’&·״]|_++|{_INVISIBLE}++|(?<=\d)[.,:](?=\d)"
VISIBLE = r"[^\s\p{Cc}\p{Cf}]"
LONERS = r"""[!"$()*;<>\[\\\]^`{|}]"""  # never part of a longer token
TEXT_START = END + "\1"  # read as one token; whatever precedes a text's first word is its gap

TITLES = "mr mrs ms dr prof st messrs mme mlle capt lt sgt vs viz".split()  # noqa: SIM905
ABBREVIATIONS = ["etc", "jr", "sr", "esq", "inc", "ltd", "corp", "ph.d"]
_ABBREVIATION = "|".join(map(re.escape, TITLES + ABBREVIATIONS))
_CLITIC = "['’ʼ](?:s|re|ve|ll|d|m)"

_WORDS = [
    # The first two are for speed alone: the general cases below give the same.
    r"[A-Za-z0-9]++(?:[-_][A-Za-z0-9]++)*+(?=[\0/=]|[,:](?![\d/])|(?<=[A-Za-z]{7})\.)",
    r"[,/:=]|\.(?!\.)",
    rf"(?=\w{{1,6}}+\.)(?:(?:{LETTER}\p{{M}}*+\.){{2,}}+|(?i-f:{_ABBREVIATION})\.)",
    r"https?://[A-Za-z0-9_#%&+,./:=?@~\-]*[A-Za-z0-9/]",
    rf"{_ALPHANUMERIC}(?:{_RUN})?+(?:(?:{_JOINER}){_RUN})*+",
    _CLUSTER,
    rf"(?i-f:{_CLITIC})(?![\w'’])",
    r"--++|\.\.++|[!-~]",
    rf"(?={VISIBLE})\X",
]
_LETTER_RUN = rf"{LETTER}[{LETTER}\p{{M}}]*+(?:{_INVISIBLE}++[{LETTER}\p{{M}}]++)*+"
_PATTERNS = {
    "words": "|".join(_WORDS),
    "letters": f"{_LETTER_RUN}|{_CLUSTER}",
    "spaces": r"[^\s\0]++",
    "symbols": rf"{_LETTER_RUN}|{_CLUSTER}|\s++|[!-~]|(?={VISIBLE})\X",
}

_ENDS_IN_CLITIC = re.compile(rf"(?i)(?<=[^\W_]|[\u0300-\u036f])(?:n['’ʼ]t|{_CLITIC})$")
_ELIDED = "[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu|un|(?:a|da|de|ne|que|su)ll|quest"
_STARTS_ELIDED = re.compile(rf"(?i)(?:{_ELIDED})['’ʼ](?=[aeiouyhæœ])")
IRREGULAR_HOSTS = {"ca": "can", "wo": "will", "sha": "shall"}


class Token(NamedTuple):
    written: str  # empty if the token shares the written form before it
    word: str  # what a case-sensitive search compares


class Tokenizer:
    def __init__(self, name: str, language: str | None) -> None:
        self.name = name
        self._elides = language in (None, "fr", "it", "ca")

    @cached_property
    def pattern(self) -> "regex.Pattern[str]":
        """One token as group 1, or the mark that starts a text."""
        import regex

        return regex.compile(rf"((?!{END})(?:{_PATTERNS[self.name]})|{TEXT_START})", regex.V1)

    def tokens(self, text: str) -> list[Token]:
        """The tokens of a short text, such as a query."""
        plain = text.isascii() and text.isalpha()  # spares most look-ups the compiling
        written = [text] if plain else self.pattern.findall(text)
        return [token for whole in written for token in self.split(whole)]

    def may_split(self, matches: list[str]) -> list[int]:
        """Which matches `split` might change. The rest are one token each, in its standard spelling."""
        if self.name == "symbols":
            return [n for n, match in enumerate(matches) if match.isspace()]
        if self.name == "words":
            return [n for n, match in enumerate(matches) if "'" in match or "’" in match or "ʼ" in match]
        return []

    def split(self, written: str) -> list[Token]:
        """What the pattern matched, less its clitics as in the Penn Treebank, and then the clitics."""
        if not self.may_split([written]):
            return [Token(written, standard(written) or written)]
        if written.isspace():
            return [Token(written, " ")]
        if len(written) > 100:  # no word, and too deep to recurse into
            return [Token(written, standard(written))]
        if self._elides and (elided := _STARTS_ELIDED.match(normalize("NFD", written))):
            return [Token(elided[0], standard(elided[0])), *self.split(written[elided.end() :])]
        clitic = _ENDS_IN_CLITIC.search(written)
        if not clitic or standard(written).lower() == "ain't":  # which has no one verb to restore
            return [Token(written, standard(written))]
        host = written[: clitic.start()]
        if clitic[0][0] in "nN" and (verb := IRREGULAR_HOSTS.get(host.lower())):
            verb = verb.upper() if host.isupper() else verb.title() if host.istitle() else verb
            return [Token(written, verb), Token("", standard(clitic[0]))]
        return [*self.split(host), Token(clitic[0], standard(clitic[0]))]


@cache
def tokenizer(name: str, language: str | None) -> Tokenizer:
    return Tokenizer(name, language)
