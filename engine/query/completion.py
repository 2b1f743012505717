"""Words that start with what has been typed."""

from typing import TYPE_CHECKING

import numpy as np

from firth.engine.spelling import lower, standard

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus


def completions(corpus: "Corpus", prefix: str, case: bool = False, most: int = 8) -> list[tuple[str, int]]:
    """The commonest longer words, with their frequencies. The prefix needs no accents."""
    attribute = corpus.attribute("word", case)
    prefix = standard(prefix) if case else lower(standard(prefix), attribute.lexicon.language)
    ids = attribute.lexicon.alike(prefix, as_prefix=True)
    counts = corpus.counts(attribute, ids)
    best = np.argsort(-counts, kind="stable")[: most + 1]
    found = zip(attribute.lexicon.strings.take(ids[best]), counts[best].tolist(), strict=True)
    return [(word, count) for word, count in found if count and word != prefix][:most]
