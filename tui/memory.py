"""What the browser remembers between runs: recent queries and corpora, and the last place.

Losing it harms nothing.
"""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from firth.engine import Corpus, Hits, InputError, home
from firth.engine.export import new_file
from firth.engine.options import as_text
from firth.engine.study.saved import Search

FORMAT = 1
_FILE = "history.json"
_MOST = {"queries": 500, "corpora": 12, "places": 1}


def _read() -> dict[str, Any]:
    with suppress(OSError, ValueError):
        stored = json.loads((home.folder("state") / _FILE).read_bytes())
        if isinstance(stored, dict) and isinstance(stored.get("format"), int):
            return stored
    return {"format": FORMAT}


def _recent(kind: str) -> list[Any]:
    stored = _read()
    return list(stored.get(kind, [])) if stored["format"] == FORMAT else []


def _remember(kind: str, item: Any) -> None:
    stored = _read()  # afresh, since another firth may be running
    if stored["format"] != FORMAT or stored.get(kind, [])[:1] == [item]:
        return
    stored[kind] = [item, *(other for other in stored.get(kind, []) if other != item)][: _MOST[kind]]
    with suppress(OSError, InputError), new_file(home.create("state") / _FILE, overwrite=True) as file:
        file.write(json.dumps(stored).encode())


def recent_queries() -> list[str]:
    """The latest first."""
    return _recent("queries")


def remember_query(query: str) -> None:
    _remember("queries", query)


def recent_corpora() -> list[tuple[str, dict[str, Any]]]:
    """What opens each, and its reading options. The latest first."""
    return [(source, options) for source, options in _recent("corpora")]


def remember_corpus(corpus: Corpus) -> None:
    if corpus.source != "-":
        _remember("corpora", [corpus.source, {} if corpus.is_named else corpus.index.options.changes()])


class Visit(NamedTuple):
    """Where the browser was left."""

    source: str
    search: Search
    pane: list[str]  # its title and view, if there was one
    options: dict[str, Any]

    @property
    def shows_something(self) -> bool:
        return bool(self.pane)


def last_visit() -> Visit | None:
    with suppress(TypeError, ValueError):
        for source, search, pane, options in _recent("places"):
            return Visit(source, Search(*search), list(pane), dict(options))
    return None


def remember_visit(corpus: Corpus, hits: Hits | None, pane: list[str], options: dict[str, Any]) -> None:
    if corpus.source != "-":
        changes = {name: v if isinstance(v, bool) else as_text(v) for name, v in options.items()}
        _remember("places", [corpus.source, list(Search.of(corpus, hits)), pane, changes])
