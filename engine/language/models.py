"""The language model of a corpus, for code that needs the probability of words in context.

    model = language_model(corpus)                    # Kneser-Ney trigrams
    ids = word_ids(corpus, ["we", "need", "to"])      # or text_ids(corpus, "We need to")
    model.probabilities(model.histories(ids), ids)    # of each word, after those before it
    model.probabilities([[we, need], [NO_WORD, need]], [to, a])    # of any pairs
    p = model.distribution(ids)                       # of every id, as the next word
    rank, likelier = rank_of(p, word, most=8)         # a row of Jelinek's table

Ids are those of `corpus.attribute("word").lexicon`, and `model.unknown` stands for any other word.
Punctuation marks are words, and nothing else marks the end of a sentence. A call costs about as much as 100
pairs do, so ask for many at once.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Floats, Ints
from firth.engine.language import adjusted
from firth.engine.language.classes import ClassModel, MixedModel
from firth.engine.language.interpolation import interpolated_model
from firth.engine.language.katz import katz_model
from firth.engine.language.kneser_ney import kneser_ney_model
from firth.engine.language.options import CLASSES, DEFAULT_MODEL
from firth.engine.language.predictor import LanguageModel
from firth.engine.language.training import IndexedText, TrainingText
from firth.engine.language.variable import variable_model
from firth.engine.readers.tokenizers import tokenizer
from firth.engine.spelling import lower, standard

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus


_WORD_MODELS: dict[str, Callable[[TrainingText, int], LanguageModel]] = {
    "mle": adjusted.maximum_likelihood_model,
    "add-one": adjusted.add_one_model,
    "good-turing": adjusted.good_turing_model,
    "held-out": adjusted.held_out_model,
    "katz": katz_model,
    "interpolated": interpolated_model,
    "kneser-ney": kneser_ney_model,
    "variable": variable_model,
}
_CLASS_MODELS = {"class": ClassModel, "class-interpolated": MixedModel}


def language_model(
    corpus: "Corpus", order: int = 3, case: bool = False, name: str = DEFAULT_MODEL, classes: int = CLASSES
) -> LanguageModel:
    """The model of the documents in view. The first call counts their n-grams, and later ones are free."""
    return trained(name, indexed_text(corpus, case), order, classes)


def trained(name: str, text: TrainingText, order: int, classes: int = CLASSES) -> LanguageModel:
    if name in _CLASS_MODELS:
        return text.shared(
            f"model-{name}-{order}-{classes}", lambda: _CLASS_MODELS[name](text, order, classes)
        )
    return text.shared(f"model-{name}-{order}", lambda: _WORD_MODELS[name](text, order))


def indexed_text(corpus: "Corpus", case: bool) -> IndexedText:
    # Kept on the corpus, so that the models live exactly as long as it does.
    texts: dict[bool, IndexedText] = vars(corpus).setdefault("_training_texts", {})
    if case not in texts:
        texts[case] = IndexedText(corpus, corpus.attribute("word", case))
    return texts[case]


def word_ids(corpus: "Corpus", words: Sequence[str], case: bool = False) -> Ints:
    """The id of each word, as written. One that the index lacks gets the models' `unknown`."""
    lexicon = corpus.attribute("word", case).lexicon

    def id_of(word: str) -> int:
        found = lexicon.find(standard(word) if case else lower(standard(word), lexicon.language))
        return len(lexicon) if found is None else found

    ids = {word: id_of(word) for word in set(words)}
    return np.array([ids[word] for word in words], np.int64)


def text_words(corpus: "Corpus", text: str) -> list[str]:
    """A text, cut as the corpus was."""
    options = corpus.index.options
    return [token.word for token in tokenizer(options.tokenizer, options.language).tokens(text)]


def text_ids(corpus: "Corpus", text: str, case: bool = False) -> Ints:
    return word_ids(corpus, text_words(corpus, text), case)


def rank_of(distribution: Floats, word: int, most: int) -> tuple[int, Ints]:
    """A word's rank from 1, and the best `most` of the known words that are likelier, in order.

    An unknown word ranks after all the known ones.
    """
    known = distribution[:-1]
    likelier = np.flatnonzero(known > (known[word] if word < len(known) else 0))
    best = likelier if len(likelier) <= most else likelier[np.argpartition(-known[likelier], most)[:most]]
    return len(likelier) + 1, best[np.lexsort((best, -known[best]))]
