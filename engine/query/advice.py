"""Why a query may have found nothing."""

import re
from collections.abc import Callable

from firth.engine.errors import FirthError
from firth.engine.query.tree import Query


def advice(query: Query, count: Callable[[str], int]) -> str | None:
    """A likely reason with its remedy. `count` gives the hits of another query."""

    def has_hits(text: str) -> bool:
        try:
            return count(text) > 0
        except FirthError:
            return False

    text = query.text.strip()
    if query.syntax == "cql":
        word = re.search(r'"(\w+(?:[\'’]\w+)?)"', re.sub(r'"\w+"(?=.*"\w+[\'’])', "", text))
        is_split = word and not has_hits(f"[word={word[0]}%c]") and has_hits(word[1])
        return (
            f"{word[1]} is more than one token here; a simple query finds it" if word and is_split else None
        )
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
    return next(
        (f"{why}: try {other}" for other, why in others.items() if other != text and has_hits(other)), None
    )
