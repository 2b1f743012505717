"""A short text tagged, with the dictionary's view of each word."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from firth.engine.errors import UsageError
from firth.engine.index.strings import Strings
from firth.engine.tagging.language import seems_english
from firth.engine.tagging.model import Model, english
from firth.engine.tagging.phrases import CHUNKS
from firth.engine.tagging.sentences import Sentences
from firth.engine.tagging.tokens import sentences_of, words_of

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

_LEAST = 0.005


class Explained(NamedTuple):
    start: int  # in characters
    end: int
    word: str
    tag: str
    chunk: str  # B, I or O
    probabilities: list[tuple[str, float]]  # Pr(tag | word), the likeliest first


def explain(text: str, corpus: "Corpus") -> list[Explained]:
    """With the corpus's own model if it has one."""
    data, language = corpus.index.tagger, corpus.index.options.language
    if not (words := words_of(text, language)):
        return []
    if not data and not seems_english([word.text for word in words], language):
        raise UsageError("this text does not seem to be English; open the corpus with a --model for it")
    model = Model.load(data, "the corpus's model") if data else english()
    sentences = Sentences.of([[word.text for word in sentence] for sentence in sentences_of(text, words)])
    tags = model.tag(sentences)
    tagged = Sentences(Strings.of(model.tags), tags, sentences.offsets)
    chunks = model.bracketer.bracket(tagged) if model.bracketer else np.full(len(tags), CHUNKS.index("O"))
    entries = [
        [(model.tags[tag], float(row[tag])) for tag in np.argsort(-row)[:8].tolist() if row[tag] >= _LEAST]
        for row in model.tagger.dictionary(list(sentences.words))
    ]
    rows = zip(words, tags.tolist(), chunks.tolist(), sentences.ids.tolist(), strict=True)
    return [Explained(*word, model.tags[tag], CHUNKS[chunk], entries[n]) for word, tag, chunk, n in rows]
