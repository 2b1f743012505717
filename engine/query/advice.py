"""Why a query may have found nothing."""

import re
from collections.abc import Callable
from itertools import islice
from operator import itemgetter
from typing import TYPE_CHECKING

from firth.engine.errors import FirthError
from firth.engine.query.tree import Query, SearchOptions
from firth.engine.work import in_passing

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

_LETTERS = r"[^\s\d!-,./:-@\[-`{-~’-]+"
_PLAIN_WORD = rf'(?<![^\s|"{{]){_LETTERS}(?=[\s|",.;:!}}]|[\'’]s\b|_[A-Z]|$)'  # with no wildcard in it
_QUOTED_WORD = rf'(?:(?<=word=")|(?<=^")|(?<=[^=] ")){_LETTERS}(?=")'
_MOST_OFFERS = 3


def advice(query: Query, corpus: "Corpus", options: SearchOptions) -> str | None:
    """A likely reason with its remedy."""

    def count(text: str) -> int:
        try:
            with in_passing():
                return len(corpus.search(text, **options.settings()))
        except FirthError:
            return 0

    text = query.text.strip()
    if query.syntax == "cql":
        word = re.search(r'"(\w+(?:[\'’]\w+)?)"', re.sub(r'"\w+"(?=.*"\w+[\'’])', "", text))
        is_split = word and not count(f"[word={word[0]}%c]") and count(word[1])
        if word and is_split:
            return f"{word[1]} is more than one token here; a simple query finds it"
        return _did_you_mean(text, _QUOTED_WORD, corpus, count)
    bare = text.strip('"')
    others = {
        text + ".": "An abbreviation keeps its full stop",
        text.replace("?", r"\?"): "? stands for any one letter, unless a backslash comes first",
        re.sub(r"(?<=\w)/(?=[A-Z])", "_", text): "A tag follows an underscore",
        re.sub(r"\((.*)\)", r"\1", text): "Alternatives need no brackets",
        re.sub(r"(?<!\S)[@#](?!\S)", "*", text): "A lone * stands for any word",
    }
    if re.search(r"\.[*+]|\\[bwd]|\w\[.*\]|\[.*\][\w+*]", bare) or (bare != text and "|" in bare):
        others = {f'[word="{bare}"]': "A regular expression goes in a CQL token"} | others
    found = (f"{why}: try {other}" for other, why in others.items() if other != text and count(other))
    return next(found, None) or _did_you_mean(text, _PLAIN_WORD, corpus, count)


def _did_you_mean(text: str, words: str, corpus: "Corpus", count: Callable[[str], int]) -> str | None:
    from firth.engine.correction.nearest import respelt

    counts = ((other, count(other)) for other in respelt(text, re.finditer(words, text), corpus))
    offers = [f"{other} ({hits:,})" for other, hits in islice(filter(itemgetter(1), counts), _MOST_OFFERS)]
    return f"Did you mean {' or '.join(offers)}?" if offers else None
