"""Simple queries: `strong tea`, `strong*`, `wom?n`, `strong|powerful`, `bank & river`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from firth.engine.errors import QueryError
from firth.engine.query.patterns import escape
from firth.engine.query.tree import ANY_TOKEN, Node, Query, SearchOptions, Test, choice, series
from firth.engine.readers.tokenizers import tokenizer

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

_WORD = re.compile(r"(?:\\.|\S)+", re.DOTALL)
_QUOTED = re.compile(r'\s*["“„]([^"“”]*[^"“”\s][^"“”]*)["”“]\s*')
_SPECIAL = re.compile(r"""[\\*?|{}&_"“”\s\[\]]""")


def escape_word(word: str) -> str:
    """A query for just this text."""
    return _SPECIAL.sub(lambda special: "\\" + special[0], word)


def parse_simple(text: str, corpus: "Corpus", options: SearchOptions) -> Query:
    parser = _Parser(text, corpus, options)
    if quoted := _QUOTED.fullmatch(text):
        return Query(text, parser.phrase([parser.tokens(word) for word in quoted[1].split()]))
    phrases: list[list[Node]] = [[]]
    words = list(_WORD.finditer(text))
    if not words:
        raise QueryError("the query is empty; type a word or phrase")
    for word in words:
        if word[0] != "&" or len(words) == 1:
            phrases[-1].append(parser.word(word[0], word.start()))
        elif phrases[-1] and word is not words[-1]:
            phrases.append([])
        else:
            raise QueryError(r"expected a word on each side of &; \& is the sign itself", word.start() + 1)
    node, *companions = map(parser.phrase, phrases)
    return Query(text, node, companions=tuple(companions))


def _split(text: str, separator: str) -> Iterator[tuple[str, int]]:
    """The pieces between separators that no backslash protects, with their offsets."""
    start = 0
    for found in re.finditer(rf"\\.|{re.escape(separator)}|\Z", text, re.DOTALL):
        if not found[0].startswith("\\"):
            yield text[start : found.start()], start
            start = found.end()


class _Parser:
    def __init__(self, text: str, corpus: "Corpus", options: SearchOptions) -> None:
        self._corpus = corpus
        self._options = options
        # Wildcards pass through the tokeniser as letters that the query does not use.
        spare = (letter for letter in map(chr, range(0x10080, 0x100FB)) if letter not in text)
        self._wildcards = {"*": next(spare), "?": next(spare)}

    def phrase(self, words: list[Node]) -> Node:
        if self._corpus.index.options.tokenizer == "symbols":
            words = [node for word in words for node in (self._test(" "), word)][1:]
        return series(words)

    def word(self, text: str, offset: int) -> Node:
        alternatives = []
        for alternative, start in _split(text, "|"):
            if not alternative:
                column = offset + max(start, 1)
                raise QueryError(r"expected a word on each side of |; \| is the bar itself", column)
            alternatives.append(self._alternative(alternative, offset + start))
        return choice(alternatives)

    def _alternative(self, text: str, offset: int) -> Node:
        return self.tokens(self._unescape(text, offset))

    def _unescape(self, text: str, offset: int) -> str:
        def replace(found: re.Match[str]) -> str:
            if found[0] == "\\":
                raise QueryError("expected a character after the backslash", offset + found.start() + 1)
            return self._wildcards.get(found[0], found[0][-1])

        return re.sub(r"\\.?|[*?]", replace, text, flags=re.DOTALL)

    def tokens(self, text: str) -> Node:
        """The text as one token, or cut as the corpus was."""
        reading = self._corpus.index.options
        name = "words" if reading.tokenizer == "spaces" else reading.tokenizer
        cut = tokenizer(name, reading.language).words(text)
        readings = [[text], cut] if cut and cut != [text] else [[text]]
        return choice([series([self._test(word) for word in words]) for words in readings])

    def _test(self, word: str, attribute: str = "word") -> Node:
        star, one = self._wildcards.values()
        pattern = re.sub(f"{star}+", ".*", escape(word)).replace(one, ".")
        if pattern == ".*":
            return ANY_TOKEN
        return Test(attribute, pattern, not self._options.case, self._options.ignore_accents)
