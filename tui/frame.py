"""The lines around the pane: the corpus, the counts, the pane bar and the trail."""

from collections.abc import Sequence

from firth.engine import Corpus
from firth.engine.query.tree import SearchOptions
from firth.tui.layout import Line, counted, fit, rate, shown, spread, width_of
from firth.tui.panes.pane import Analysis, Place

_DOT = " · "


def _fitting(parts: Sequence[str], width: int) -> str:
    """As many of the parts as fit, from the first."""
    kept = [shown(part) for part in parts if part]
    while len(kept) > 1 and width_of([(_DOT.join(kept), "")]) > width:
        kept.pop()
    return _DOT.join(kept)


def header(corpus: Corpus, width: int) -> Line:
    encodings = [name for name in corpus.index.manifest["encodings"] if name != "ASCII"]
    skipped = len(corpus.index.notes)
    name: Line = [
        (f" {shown(corpus.name)}", "strong"),
        *((_DOT + shown(c), "mark") for c in corpus.conditions),
    ]
    facts = [counted(corpus.tokens, "token"), counted(corpus.documents, "text")]
    facts += [f"{skipped:,} skipped (i)" if skipped else "", ", ".join(encodings)]
    right: Line = [(" ?", "key"), (" help ", "")]
    room = width - width_of(name + right) - len(_DOT)
    fitting = _fitting(facts, room)
    return spread([*name, (_DOT + fitting if len(fitting) <= room else "", "")], right, width)


def counts(place: Place, width: int) -> Line:
    if (hits := place.hits) is None:
        return []
    size = (
        counted(len(hits), "hit") if not hits.marked else f"{hits.marked:,} in {counted(len(hits), 'line')}"
    )
    texts = "" if place.texts is None else counted(place.texts, "text")
    return [(_fitting([size, rate(hits), texts] if len(hits) else [size], width), "strong")]


def tabs(analyses: Sequence[type[Analysis]], current: type[Analysis], width: int) -> list[Line]:
    """On a narrow screen, only the current pane has its name."""
    has_room = sum(len(pane.title) + 4 for pane in analyses) <= width
    return [
        [(f" {pane.key} {pane.title} ", "strong cursor")]
        if pane.key == current.key
        else [(f" {pane.key}", "key"), (f" {pane.title} " if has_room else " ", "")]
        for pane in analyses
    ]


def matching(place: Place, options: SearchOptions, width: int) -> Line:
    """How the query was taken."""
    query = place.hits.query if place.hits is not None else None
    is_cql = query is not None and query.syntax == "cql"
    parts = ["CQL" if is_cql else "simple", "case matters" if options.case else "any case"]
    if query and is_cql:
        parts[1] = "case by %c" if "%c" in query.text else "case matters"
    parts += ["any accents"] * options.ignore_accents + ["within s"] * bool(options.within)
    if len(_DOT.join(parts)) + 2 > width:  # Say what is unusual.
        parts = [part for part in parts if part not in ("simple", "any case")] or ["any case"]
    return [(f" {_fitting(parts, width - 2)} ", "muted")]


def trail(place: Place, width: int) -> Line:
    steps = [] if place.hits is None or not place.pane.needs_hits else place.hits.trail
    settings = shown(place.pane.settings())
    line: Line = [
        (" " + " › ".join(map(shown, steps)), ""),
        (_DOT * bool(steps and settings) + settings, "muted"),
    ]
    right: Line = [(f" {place.pane.whereabouts()} ", "muted")]
    room = width - width_of(right)
    if width_of(line) > room:
        line = [(" …", ""), *fit(line, room - 2, keep_end=True)]
    return spread(line, right, width)


def suggestions(completions: Sequence[tuple[str, int]], width: int) -> Line:
    line: Line = [(" tab", "key")]
    for word, count in completions:
        more: Line = [(f"  {shown(word)}", "strong" if len(line) == 1 else ""), (f" {count:,}", "muted")]
        if width_of(line + more) <= width:
            line += more
    return line


def rule(caption: str, width: int) -> Line:
    return fit([(" ─", "muted"), (f" {caption} " if caption else "", ""), ("─" * width, "muted")], width - 1)
