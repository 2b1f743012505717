"""Which word a query is a study of, whatever its syntax."""

import re

from firth.engine.query.tree import AllOf, AnyOf, Choice, Node, Query, Series, Test, Value
from firth.engine.readers.tokenizers import IRREGULAR_HOSTS
from firth.engine.spelling import standard

_WORD_ATTRIBUTES = ("word", "lemma", "lc")


def headword_of(text: str) -> str:
    """For a simple query: `{take}`, `take_V*` and `"take"` are studies of one word."""
    bare = re.sub(r"(?<=[\w}])_[A-Z][A-Z$*?]*(?!\S)|[{}]|\\(?=[^\w\\*?|])", "", text).strip(' "“”')
    return " ".join(standard(bare).lower().split()) or text


def headword_for(query: Query) -> str:
    """CQL that says no more of the words than a simple query could has that query's headword."""
    return headword_of((query.syntax == "cql" and _words(query.node)) or query.text)


def _with_clitics_joined(words: str) -> str:
    for written, verb in IRREGULAR_HOSTS.items():
        words = re.sub(rf"(?i)\b{verb} n't", f"{written}n't", words)
    return re.sub(r"(?<=\w) (?=n't|'\w)", "", words)


def _words(node: Node) -> str | None:
    match node:
        case Value(attribute, value) if attribute in _WORD_ATTRIBUTES:
            return value
        case Test(attribute, pattern) if attribute in _WORD_ATTRIBUTES:
            return pattern.removeprefix("(?i)").replace(".*", "*")
        case AllOf(conditions):
            return next(filter(None, map(_words, conditions)), None) if conditions else "*"
        case Series(parts):
            return _joined(" ", [*map(_words, parts)])
        case Choice(options) | AnyOf(options):
            return _joined("|", [*dict.fromkeys(map(_words, options))])
    return None


def _joined(sign: str, words: list[str | None]) -> str | None:
    return _with_clitics_joined(sign.join(filter(None, words))) if all(words) else None
