"""Tagged text: word/TAG or word_TAG."""

import re
from collections.abc import Iterator

import numpy as np

from firth.engine.arrays import NOTHING
from firth.engine.numbering import Coded
from firth.engine.readers.columns import layout_gaps
from firth.engine.readers.decoding import TextFile
from firth.engine.readers.document import Annotated, Entry, Item, Note, malformed
from firth.engine.readers.formats import LAYOUT, are_tags
from firth.engine.readers.options import ReadingOptions


def read(file: TextFile, options: ReadingOptions) -> Iterator[Item]:
    sample = file.first_block[:20_000].split()
    separator = max("/_", key=lambda sign: sum(sign in item[1:] for item in sample))
    items = Coded.joined(Coded.of(re.findall(r"\n|[^ \t\n]+", block)) for block in file)
    is_break = np.array([item == "\n" for item in items.values], np.bool_)[items.ids]
    is_token = np.array([item != "\n" and not LAYOUT.fullmatch(item) for item in items.values], np.bool_)[
        items.ids
    ]
    line_starts = is_token.cumsum()[is_break]
    tokens = items.where(is_token).compact()

    lemmas = {}
    triples = [item.rsplit(separator, 2) for item in tokens.values[:200]]
    middles = [triple[1] for triple in triples if len(triple) == 3]
    if len(middles) == len(triples) and (are_tags(middles) or "".join(middles).isupper()):  # word/TAG/lemma
        parts = [item.rpartition(separator) for item in tokens.values]
        lemmas = {"lemma": Coded([lemma for _, _, lemma in parts], tokens.ids)}
        tokens = Coded([rest or lemma for rest, _, lemma in parts], tokens.ids)
    parts = [item.rpartition(separator) for item in tokens.values]
    pairs = [(word, tag) if word and tag else (word + sign + tag, "") for word, sign, tag in parts]
    words = Coded([word.replace("\\" + separator, separator) for word, _ in pairs], tokens.ids)
    tags = Coded([tag for _, tag in pairs], tokens.ids)
    untagged = np.flatnonzero(np.array([not tag for tag in tags.values], np.bool_)[tags.ids])
    if len(untagged):
        line, word = (
            int(line_starts.searchsorted(untagged[0], "right")) + 1,
            words.values[words.ids[untagged[0]]],
        )
        if 2 * len(untagged) > len(tokens.ids):
            raise malformed(file.name, line, f"'{word}' has no tag; expected word/TAG or word_TAG")
        yield Note(
            f"{file.name}, line {line}",
            f"no tag on '{word}' ({len(untagged):,} such words are indexed without)",
        )

    # Lines are sentences, unless they were wrapped: then few of them end in punctuation.
    inner = line_starts[(line_starts > 0) & (line_starts < len(tokens.ids))]
    last_words = words.where(inner[:1000] - 1).strings()
    is_wrapped = sum(not word[-1].isalnum() for word in last_words) < len(last_words) / 2
    has_stops = not {".", "?", "!"}.isdisjoint(words.values)
    sentences = None if has_stops and (is_wrapped or not len(inner)) else inner
    gaps = layout_gaps(len(tokens.ids), NOTHING, inner, NOTHING)
    yield Annotated(
        [Entry(file.name, "tagged")], np.array([0]), words, gaps, {"tag": tags, **lemmas}, sentences
    )
