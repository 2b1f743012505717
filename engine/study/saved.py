"""Queries and subcorpora, saved by name for the corpus that they were made in."""

import json
from typing import TYPE_CHECKING, Any, NamedTuple

from firth.engine.errors import UsageError
from firth.engine.options import Options
from firth.engine.study import store
from firth.engine.table import ArrayTable, Column, Labels, Origin

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus
    from firth.engine.hits import Hits


class Search(NamedTuple):
    """All that finds some lines again. Without a query, it is a subcorpus."""

    where: list[str]
    query: str | None = None
    options: dict[str, Any] | None = None
    steps: list[str] | None = None

    @classmethod
    def of(cls, corpus: "Corpus", hits: "Hits | None" = None) -> "Search":
        if hits is None or hits.query.syntax == "fixed":
            return cls(list(corpus.conditions))
        return cls(list(corpus.conditions), hits.query.text, hits.options.changes(), hits.trail[1:])

    @property
    def kind(self) -> str:
        return "subcorpus" if self.query is None else "query"

    def __str__(self) -> str:
        return " · ".join(filter(None, [" › ".join([self.query or "", *(self.steps or [])]), *self.where]))

    def texts(self, corpus: "Corpus") -> "Corpus":
        return corpus.whole().where(*self.where)

    def hits(self, corpus: "Corpus") -> "Hits":
        hits = self.texts(corpus).search(self.query or "", **self.options or {})
        for step in self.steps or []:
            hits = hits.then(step)
        return hits


def saved_searches(corpus: "Corpus") -> list[tuple[str, Search]]:
    """Those of this corpus, under any earlier name, and of any that it has grown from."""
    if not store.exists():
        return []
    own = store.source_of(corpus.index)
    with store.opened() as database:
        rows = database.execute("SELECT * FROM saved ORDER BY source = ?, rowid", [own]).fetchall()
    ours = (row for row in rows if store.covers(own, row[0]) or store.is_renamed(row[0], own))
    found = {(name, kind): value for _, kind, name, value in ours}
    return [(name, Search(**json.loads(value))) for (name, _), value in sorted(found.items()) if value]


def save(corpus: "Corpus", name: str, search: Search, overwrite: bool = False) -> None:
    if not (name := " ".join(name.split())):
        raise UsageError("give it a name")
    if corpus.source == "-":
        raise UsageError("piped text has no name to save this under; use `firth index - --name NAME` first")
    if search == Search([]):
        raise UsageError("there is nothing to save; type a query, or choose some texts")
    if not overwrite and any((other, s.kind) == (name, search.kind) for other, s in saved_searches(corpus)):
        raise UsageError(
            f"a {search.kind} is already saved as '{name}'; choose another name, or overwrite it"
        )
    _put(corpus, search.kind, name, json.dumps(search._asdict()))


def forget(corpus: "Corpus", name: str, kind: str) -> None:
    _put(corpus, kind, name, "")  # which also hides one that a part of this corpus has


def _put(corpus: "Corpus", kind: str, name: str, value: str) -> None:
    with store.opened(writing=True) as database:
        row = [store.source_of(corpus.index), kind, name, value]
        database.execute("INSERT OR REPLACE INTO saved VALUES (?, ?, ?, ?)", row)


def find(corpus: "Corpus", name: str, kind: str) -> Search:
    known = {other: search for other, search in saved_searches(corpus) if search.kind == kind}
    if name not in known:
        raise UsageError(f"no {kind} is saved as '{name}'; this corpus has {', '.join(known) or 'none'}")
    return known[name]


def saved_table(corpus: "Corpus") -> ArrayTable:
    found = saved_searches(corpus)
    columns = {
        "name": [name for name, _ in found],
        "kind": [search.kind for _, search in found],
        "definition": [str(search) for _, search in found],
    }
    data = {Column(name, str): Labels.of(cells) for name, cells in columns.items()}
    return ArrayTable(data, Origin("saved", corpus, Options()))
