"""Running a model over a whole index."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Flags, Ints, narrowest, ranges
from firth.engine.errors import UsageError
from firth.engine.index.documents import as_number
from firth.engine.index.layers import Layer
from firth.engine.index.sorted_text import gathered
from firth.engine.index.strings import Strings
from firth.engine.index.vocabulary import Vocabulary
from firth.engine.numbering import Numbering
from firth.engine.tagging.dependencies import Parse, roles_of, uniform
from firth.engine.tagging.language import english_texts
from firth.engine.tagging.model import Model, english
from firth.engine.tagging.phrases import CHUNKS
from firth.engine.tagging.sentences import Block, blocks_of, whole_sentences
from firth.engine.work import on_all_cores, report

if TYPE_CHECKING:
    from firth.engine.tagging.layers import Annotation

_SAME_TAG_SET = 0.9  # of the tokens have tags that the model knows
_PAIRS = 20_000  # of word and tag, between reports


class Annotator:
    def __init__(self, annotation: "Annotation") -> None:
        report("Loading the tagger", 0)
        self._annotation, self._index = annotation, annotation.index
        self._model = Model.load(annotation.model, "the corpus's model") if annotation.model else english()

    @cached_property
    def _english_texts(self) -> Flags:
        return english_texts(self._index)

    def _texts(self, wanted: str) -> Flags | None:
        """The documents that the model is for."""
        if self._annotation.model:
            return None
        if not self._english_texts[self._index.documents.lengths > 0].any():
            remedy = "" if self._index.options.language else "--language en if they are, or else "
            raise UsageError(
                f"these texts have no {wanted} and do not seem to be English;"
                f" give {remedy}a --model from `firth train`"
            )
        return self._english_texts

    def _each_block(self, stage: str, texts: Flags | None, work: Callable[[Block], None]) -> None:
        blocks, done = blocks_of(self._index, texts), count()

        def run(block: Block) -> None:
            report(stage, next(done) / len(blocks))
            work(block)

        on_all_cores(run, blocks)
        report("Storing", 1)

    def _layer_of(self, name: str, values: Sequence[str], numbers: Ints) -> Layer:
        vocabulary = Vocabulary(Strings.of([*values, ""]), self._index.options.language)
        ids = gathered(narrowest(np.append(len(vocabulary.lexicon), vocabulary.ids))[1:], numbers, "wrap")
        ids[self._index.documents.boundaries] = len(vocabulary.lexicon)
        return Layer.of(name, vocabulary.lexicon, ids)

    def _numbers(self, name: str, stage: str, label: Callable[[Block], Ints]) -> Ints:
        """A number for each position. It is -1 in the texts that the model is not for."""
        texts = self._texts(f"{name}s")
        self._index.require_memory(13 if name == "lemma" else 7, f"find the {name}s")
        numbers = np.full(len(self._index.text), -1, np.int32 if name == "lemma" else np.int16)
        self._each_block(stage, texts, lambda block: numbers.put(block.positions, label(block)))
        return numbers

    def tags(self) -> Layer:
        model, words = self._model, self._index.cased_words
        numbers = self._numbers("tag", "Tagging", lambda block: model.tag(block.read(words)))
        return self._layer_of("tag", model.tags, numbers)

    def _has_known_tags(self) -> bool:
        if not (given := self._index.layers.get("tag")):
            return False
        tags = np.array(list(given.lexicon.strings), object)
        counts = given.counts(np.arange(len(tags))) * (tags != "")
        return bool(counts[np.isin(tags, self._model.tags)].sum() >= _SAME_TAG_SET * counts.sum())

    def _known_tags(self) -> Layer:
        """The input's tags if they are of the model's set, and otherwise the model's own."""
        return self._annotation.layer("tag") if self._has_known_tags() else self._annotation.model_tags()

    def _chunks(self) -> Layer:
        if not (bracketer := self._model.bracketer):
            raise UsageError("this model knows no noun phrases; train it on a corpus with a `chunk` column")
        tags = self._known_tags()
        numbers = self._numbers("chunk", "Bracketing", lambda block: bracketer.bracket(block.read(tags)))
        return self._layer_of("chunk", CHUNKS, numbers)

    def _lemmas(self) -> Layer:
        if not (lemmatizer := self._model.lemmatizer):
            raise UsageError("this model knows no lemmas; train it on a corpus that has them")
        self._texts("lemmas")  # so that a refusal names what was asked for
        words, tags = self._index.cased_words, self._known_tags()
        numbering: Numbering[int] = Numbering()
        lock = Lock()

        def number(block: Block) -> Ints:
            at = block.positions
            pairs, rows = np.unique(words.at(at).astype(np.int64) << 32 | tags.at(at), return_inverse=True)
            with lock:
                return numbering.add(pairs.tolist())[rows]

        numbers = self._numbers("lemma", "Pairing words and tags", number)
        pairs, lemmas = np.array(numbering.values()), list[str]()
        for start in range(0, len(pairs), _PAIRS):
            report("Finding lemmas", start / len(pairs))
            word_ids, tag_ids = np.divmod(pairs[start : start + _PAIRS], 1 << 32)
            lemmas += map(
                lemmatizer.lemma, words.lexicon.strings.take(word_ids), tags.lexicon.strings.take(tag_ids)
            )
        return self._layer_of("lemma", lemmas, numbers)

    def layer(self, name: str) -> Layer:
        """The model's annotation in the texts that came with none."""
        make = {"tag": self.tags, "lemma": self._lemmas, "chunk": self._chunks}[name]
        if not (given := self._index.layers.get(name)):
            return make()
        if name == "tag" and not self._has_known_tags():  # Two tag sets in one layer would mislead.
            return given
        try:
            made = make()
        except UsageError:
            return given
        gaps = ranges(*self._index.documents.extent(np.flatnonzero(self._index.documents_without(given))))
        numbers = given.everywhere().astype(np.int32)
        numbers[gaps] = made.at(gaps).astype(np.int32) + given.boundary
        return self._layer_of(name, [*given.lexicon.strings, *made.lexicon.strings], numbers)

    def parse(self) -> Parse:
        """The input's dependencies, and the English model's in the texts that came with none."""
        index, size = self._index, len(self._index.text)
        index.require_memory(17, "parse the texts")
        parse = Parse(np.zeros(size, np.uint8), np.zeros(size, np.int16), np.zeros(size, np.bool_))
        texts = np.ones(len(index.documents), np.bool_)
        if (labels := index.layers.get("deprel")) and (heads := index.layers.get("head")):
            texts = index.documents_without(labels)
            self._read_dependencies(labels, heads, parse)
        if (texts := texts & self._english_texts if texts.any() else texts).any():

            def work(block: Block) -> None:
                for whole, part in zip(parse, english().parse(block.read(index.cased_words)), strict=True):
                    whole[block.positions] = part

            self._each_block("Parsing", texts, work)
        elif not (labels and heads):
            remedy = "" if index.options.language else ", or --language en if they are English"
            raise UsageError(f"these texts do not seem to be English; give CoNLL-U with dependencies{remedy}")
        return parse

    def _read_dependencies(self, labels: Layer, heads: Layer, parse: Parse) -> None:
        index = self._index
        roles = roles_of(list(labels.lexicon.strings))
        numbers = (
            np.nan_to_num([as_number(head) for head in heads.lexicon.strings]).clip(0, 2**31).astype(int)
        )
        tags = index.layers.get("upos") or self._annotation.layer("tag")
        is_verb = np.array([tag.upper().startswith(("V", "AUX")) for tag in tags.lexicon.strings])
        for block in whole_sentences(index):
            at, lengths = block.positions, block.stops - block.starts
            head = numbers[heads.at(at)]
            distances = block.starts.repeat(lengths) + head - 1 - at
            distances[(head < 1) | (head > lengths.repeat(lengths)) | (abs(distances) >= 2**14)] = 0
            read = uniform(Parse(roles[labels.at(at)], distances, is_verb[tags.at(at)]))
            for whole, part in zip(parse, read, strict=True):
                whole[at] = part
