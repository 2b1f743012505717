"""Simple queries: `strong tea`, `strong*|powerful`, `{take}`, `table_V*`, `bank & river`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from firth.engine.errors import QueryError, UsageError
from firth.engine.query.patterns import escape, matching_ids
from firth.engine.query.tree import (
    ANY_TOKEN,
    AllOf,
    Choice,
    Node,
    Query,
    Repeat,
    SearchOptions,
    Series,
    Test,
    choice,
    series,
)
from firth.engine.readers.options import MULTIWORD, MULTIWORD_REST
from firth.engine.readers.tokenizers import tokenizer
from firth.engine.tagging.penn import PENN_TAGS

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus
    from firth.engine.index.attributes import Attribute

_WORD = re.compile(r"(?:\\.|\S)+", re.DOTALL)
_QUOTED = re.compile(r'\s*["“„]([^"“”]*[^"“”\s][^"“”]*)["”“]\s*')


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
        """A word or {lemma}, with perhaps a _TAG after it."""
        *_, (tag_text, tag_start) = _split(text, "_")
        tag = self._tag(tag_text, offset + tag_start, is_alone=tag_start == 1) if tag_start else None
        word = text[: tag_start - 1] if tag else text
        if lemma := re.fullmatch(r"\{((?:\\.|[^\\{}])+)\}", word):
            self._attribute("lemma", offset)
            node = self._test(self._unescape(lemma[1], offset + 1), "lemma")
        elif re.match(r"\{\w", word):
            raise QueryError(r"expected } after the lemma; \{ is the brace itself", offset + len(word) + 1)
        else:
            node = self.tokens(self._unescape(word, offset)) if word else ANY_TOKEN
        return _tagged(node, tag) if tag else node

    def _attribute(self, name: str, offset: int) -> "Attribute":
        try:
            return self._corpus.attribute(name)
        except UsageError as error:
            raise QueryError(str(error), offset + 1) from None

    def _tag(self, text: str, offset: int, is_alone: bool) -> Test | None:
        """The test for a tag, if there is one that it matches. Capitals match tags in any case."""
        if not text:
            return None
        pattern, index = self._pattern(self._unescape(text, offset)), self._corpus.index
        if "tag" not in index.layers and not index.options.tagger:
            # Only what could be a Penn tag starts the tagger, and never a mere wildcard: snake_*
            is_penn = any(re.fullmatch(pattern, tag, re.IGNORECASE * is_alone) for tag in PENN_TAGS)
            if not (is_penn and re.search(r"[^*?]", text)):
                return None
        lexicon = self._attribute("tag", offset).lexicon
        for ignore_case in (False, True)[: 1 + (is_alone or text.isupper())]:
            if len(matching_ids(lexicon, pattern, ignore_case, ignore_accents=False)):
                return Test("tag", pattern, ignore_case)
        return None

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
        is_tokenised = name != reading.tokenizer or self._corpus.index.manifest["tokenised"]
        tokens = tokenizer(name, reading.language).tokens(text)
        cuts = [(text,), tuple(token.word for token in tokens)]
        if is_tokenised:  # Other tokenisers leave `ca n't`, and cut at hyphens.
            cuts += [
                tuple(re.findall(r"(?i).+?(?=n['’]t$)|.+", text)),
                tuple(filter(None, re.split("(-)", text))),
            ]
        readings = [series([self._test(word) for word in cut]) for cut in dict.fromkeys(cuts) if cut]
        if MULTIWORD in self._corpus.attribute_names and self._pattern(text) == escape(text) != escape(
            MULTIWORD_REST
        ):
            rest = Repeat(Test(MULTIWORD, escape(MULTIWORD_REST)), 1, None)
            readings.append(series([self._test(text, MULTIWORD), rest]))
        return choice(readings)

    def _pattern(self, word: str) -> str:
        star, one = self._wildcards.values()
        return re.sub(f"{star}+", ".*", escape(word)).replace(one, ".")

    def _test(self, word: str, attribute: str = "word") -> Node:
        if (pattern := self._pattern(word)) == ".*":
            return ANY_TOKEN
        return Test(attribute, pattern, not self._options.case, self._options.ignore_accents)


def _tagged(node: Node, tag: Test) -> Node:
    """The node, with the tag on its last token."""
    match node:
        case Choice(alternatives):
            return choice([_tagged(option, tag) for option in alternatives])
        case Series(parts):
            return series([*parts[:-1], _tagged(parts[-1], tag)])
        case Repeat(body):
            return node._replace(node=_tagged(body, tag))
        case Test():
            return AllOf((node, tag))
        case _:
            return tag
