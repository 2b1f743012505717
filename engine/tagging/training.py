"""A model from a tagged corpus."""

from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import number_pairs, offsets_of
from firth.engine.errors import InputError
from firth.engine.index.attributes import Attribute
from firth.engine.numbering import Coded
from firth.engine.tagging.counted import CountedTagger
from firth.engine.tagging.lemmas import Lemmatizer
from firth.engine.tagging.model import Model
from firth.engine.tagging.phrases import Bracketer
from firth.engine.tagging.sentences import Block, Sentences, whole_sentences
from firth.engine.work import report

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus


def _complete(block: Block, attribute: Attribute) -> Block:
    """The sentences in which each token has a value."""
    blanks = np.cumsum(attribute.at(block.positions) == 0)  # The empty value comes first.
    is_whole = np.diff(np.append(0, blanks)[offsets_of(block.stops - block.starts)]) == 0
    return Block(block.starts[is_whole], block.stops[is_whole])


def _coded(text: Sentences) -> Coded:
    return Coded(list(text.words), text.ids)


def train(corpus: "Corpus") -> Model:
    """It learns lemmas and noun phrases too, if the input has `lemma` and `chunk`."""
    index = corpus.index
    tags = index.layers.get("tag")
    sentences = Block(*map(np.concatenate, zip(*whole_sentences(index, corpus.mask), strict=True)))
    if not tags or not len((tagged := _complete(sentences, tags)).starts):
        raise InputError(f"{corpus.name} has no tags to learn from; give word/TAG, vertical or CoNLL-U text")
    report("Counting", 0.2)
    tagger = CountedTagger.learn(tagged.read(index.cased_words), _coded(tagged.read(tags)))
    lemmatizer = bracketer = None
    if (lemmas := index.layers.get("lemma")) and len(at := _complete(tagged, lemmas).positions):
        report("Learning lemmas", 0.5)
        pairs, rows = number_pairs(index.cased_words.at(at), tags.at(at))
        triples, rows = number_pairs(rows, lemmas.at(at))
        ids = (*pairs[triples[:, 0]].T, triples[:, 1])
        words, names, bases = (
            a.lexicon.strings.take(i) for a, i in zip((index.cased_words, tags, lemmas), ids, strict=True)
        )
        lemmatizer = Lemmatizer.learn(zip(words, names, bases, np.bincount(rows).tolist(), strict=True))
    if (chunks := index.layers.get("chunk")) and len((chunked := _complete(tagged, chunks)).starts):
        report("Learning noun phrases", 0.8)
        bracketer = Bracketer.learn(chunked.read(tags), _coded(chunked.read(chunks)))
    return Model(tagger, lemmatizer, bracketer)
