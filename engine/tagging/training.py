"""A model from a tagged corpus."""

from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import number_pairs, offsets_of, ranges
from firth.engine.errors import InputError
from firth.engine.index.attributes import Attribute
from firth.engine.index.strings import Strings
from firth.engine.numbering import Coded
from firth.engine.readers.options import MULTIWORD, MULTIWORD_REST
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


def _also_as_written(words: Sentences, tags: Coded, marks: Coded) -> tuple[Sentences, Coded]:
    """Sentences with `à le` come again with `au`, as plain text has it, under its first word's tag."""
    is_rest = np.array([mark == MULTIWORD_REST for mark in marks.values])[marks.ids]
    is_fused = np.array([mark.isalpha() for mark in marks.values])[marks.ids]
    starts, stops = words.offsets[:-1], words.offsets[1:]
    having = np.logical_or.reduceat(is_fused, starts)
    at = ranges(starts[having], stops[having])
    at = at[~is_rest[at]]
    ids = np.where(is_fused[at], len(words.words) + marks.ids[at], words.ids[at])
    coded = Coded([*words.words, *marks.values], np.append(words.ids, ids))
    coded = Coded.joined([coded]).compact()
    offsets = np.append(words.offsets, len(words.ids) + at.searchsorted(stops[having]))
    more_tags = Coded(tags.values, np.append(tags.ids, tags.ids[at]))
    return Sentences(Strings.of(coded.values), coded.ids, offsets), more_tags


def train(corpus: "Corpus") -> Model:
    """It learns lemmas and noun phrases too, if the input has `lemma` and `chunk`."""
    index = corpus.index
    tags = index.layers.get("tag")
    sentences = Block(*map(np.concatenate, zip(*whole_sentences(index, corpus.mask), strict=True)))
    if not tags or not len((tagged := _complete(sentences, tags)).starts):
        raise InputError(f"{corpus.name} has no tags to learn from; give word/TAG, vertical or CoNLL-U text")
    report("Counting", 0.2)
    text, labels = tagged.read(index.cased_words), _coded(tagged.read(tags))
    if (multiwords := index.layers.get(MULTIWORD)) is not None:
        text, labels = _also_as_written(text, labels, _coded(tagged.read(multiwords)))
    tagger = CountedTagger.learn(text, labels)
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
