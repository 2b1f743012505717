"""Jelinek's table: each word of a text, its rank as the next word, and the words that were likelier."""

from typing import TYPE_CHECKING, NamedTuple

from firth.engine.language.models import language_model, rank_of, word_ids
from firth.engine.readers.tokenizers import tokenizer
from firth.engine.work import report

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

_MOST_LIKELIER = 12


class Token(NamedTuple):
    start: int
    stop: int
    word: str


class Ranked(NamedTuple):
    token: Token
    rank: int | None  # None for a word that the corpus lacks
    likelier: list[str]


def tokens_of(corpus: "Corpus", text: str, start: int, stop: int) -> list[Token]:
    """A stretch of a text, cut as the corpus was."""
    cutter = tokenizer(corpus.index.options.tokenizer, corpus.index.options.language)
    tokens = []
    for match in cutter.pattern.finditer(text, start, stop):
        at = match.start()
        for written, word in cutter.split(match[0]):
            tokens.append(Token(at, at + len(written), word))
            at += len(written)
    return tokens


def ranks(corpus: "Corpus", tokens: list[Token], first: int = 0) -> list[Ranked]:
    """For the tokens from `first` on. Those before it are only context."""
    model, strings = language_model(corpus), corpus.attribute("word").lexicon.strings
    ids = word_ids(corpus, [token.word for token in tokens])
    rows = []
    for number in range(first, len(tokens)):
        report("Ranking words", number / len(tokens))
        distribution = model.distribution(ids[max(number - model.reach, 0) : number])
        rank, likelier = rank_of(distribution, ids[number], _MOST_LIKELIER)
        rows.append(
            Ranked(tokens[number], rank if model.is_known[ids[number]] else None, strings.take(likelier))
        )
    return rows
