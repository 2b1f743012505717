"""The teacher's labels, turned into examples with firth's tokens and roles."""

import json
import random
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from firth.engine.spelling import standard
from firth.engine.tagging.tokens import Word, words_of

_TREEBANK_SHARE = 0.3  # of sentences keep the teacher's tokens, since corpora may come cut that way
_PENN = {"ADD": "NN", "AFX": "JJ", "NFP": "SYM", "XX": "SYM", "_SP": "SYM"}
_PREMODIFIERS = {"det", "predet", "amod", "compound", "nummod", "nmod", "poss"}


class Example(NamedTuple):
    words: list[str]
    tags: list[str]
    lemmas: list[str]  # empty where the teacher's token was another
    chunks: list[str]
    heads: list[int]
    labels: list[str]


def examples(folder: Path) -> Iterator[Example]:
    lots = random.Random(0)
    for shard in sorted(folder.glob("*.json")):
        for labelled in json.loads(shard.read_text()):
            theirs = [Word(at, at + len(text), standard(text) or text) for at, text, *_ in labelled["tokens"]]
            words = theirs if lots.random() < _TREEBANK_SHARE else words_of(labelled["text"])
            if words:
                yield _example(labelled, theirs, words)


def _example(labelled: dict[str, Any], theirs: list[Word], words: list[Word]) -> Example:
    _, _, tags, lemmas, heads, labels = zip(*labelled["tokens"], strict=True)
    their_starts, starts = [word.start for word in theirs], [word.start for word in words]
    phrases = _phrases(labelled["phrases"], tags, heads, labels)
    example = Example([word.text for word in words], [], [], [], [], [])
    last_phrase = None
    for number, word in enumerate(words):
        parts = range(max(bisect_right(their_starts, word.start) - 1, 0), bisect_left(their_starts, word.end))
        outward = [part for part in parts if heads[part] not in parts or heads[part] == part] or parts
        main = min(outward, key=lambda part: not theirs[part].text[0].isalnum())
        tag, label = _PENN.get(tags[main], tags[main]), labels[main]
        head = max(bisect_right(starts, theirs[heads[main]].start) - 1, 0)
        if len(parts) > 1 and "-" in word.text and tag not in ("NNP", "NNPS", "CD"):
            tag = "JJ" if label in ("amod", "acomp", "compound", "nmod") else tag
        if theirs[main].start < word.start:  # The teacher's token began in an earlier word.
            head, label = number - 1, "dep"
        if theirs[main].text != word.text and tag.isalpha() and not any(map(str.isalnum, word.text)):
            tag = "SYM"
        example.tags.append(tag)
        example.lemmas.append(lemmas[main] if theirs[main].text == word.text else "")
        example.heads.append(head)
        example.labels.append(label)
        example.chunks.append("O" if phrases[main] is None else "BI"[phrases[main] == last_phrase])
        last_phrase = phrases[main]
    return example


def _phrases(found: list[list[int]], tags: Any, heads: Any, labels: Any) -> list[int | None]:
    """Where each token's noun phrase starts. The teacher leaves out some, such as `last week`."""
    phrases: list[int | None] = [None] * len(tags)
    for start, stop in found:
        phrases[start:stop] = [start] * (stop - start)
    for noun in reversed(range(len(tags))):
        is_nominal = tags[noun].startswith(("NN", "PRP", "EX")) or (tags[noun], labels[noun]) == (
            "CD",
            "pobj",
        )
        if is_nominal and phrases[noun] is None:
            start = noun
            for before in reversed(range(noun)):
                if phrases[before] is not None:
                    break
                if start <= heads[before] <= noun and (
                    heads[before] < noun or labels[before] in _PREMODIFIERS
                ):
                    start = before
            phrases[start : noun + 1] = [start] * (noun + 1 - start)
    return phrases
