"""The lines around the pane: the corpus, the counts, the pane bar and the trail."""

from collections.abc import Sequence

from firth.engine import Corpus
from firth.engine.query.tree import SearchOptions
from firth.tui.layout import Line, counted, fit, rate, shown, spread, width_of
from firth.tui.panes.pane import Analysis, Place

_DOT = " · "
_SHORT_TITLES = {"Collocates": "Collocs", "Spelling": "Spell"}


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


def counts(place: Place, options: SearchOptions, width: int) -> Line:
    """How the query was taken, and what it found. The last parts give way first."""
    syntax, taken = _matching(place, options)
    if (hits := place.hits) is None:
        return [(_fitting([taken], width), "muted")] * (len(taken) <= width)
    size = (
        counted(len(hits), "hit") if not hits.marked else f"{hits.marked:,} in {counted(len(hits), 'line')}"
    )
    texts = "" if place.texts is None else counted(place.texts, "text")
    if len(size + _DOT + taken) > width:
        return [(size, "strong")]
    found = _fitting([size, rate(hits), texts] if len(hits) else [size], width - len(taken + _DOT))
    taken = syntax + _DOT + taken if syntax and len(_DOT.join([syntax, taken, found])) <= width else taken
    return [(taken + _DOT, "muted"), (found, "strong")]


def _matching(place: Place, options: SearchOptions) -> tuple[str, str]:
    """What goes without saying, and what does not."""
    parts = ["case matters" if options.case else "any case"]
    if is_cql := place.hits is not None and place.hits.query.syntax == "cql":
        parts = [
            "CQL",
            "case by %c" if place.hits is not None and "%c" in place.hits.query.text else "case matters",
        ]
    parts += ["any accents"] * options.ignore_accents + ["within s"] * bool(options.within)
    return "simple" * (not is_cql), _DOT.join(parts)


def tabs(analyses: Sequence[type[Analysis]], current: type[Analysis], width: int) -> list[Line]:
    """As the screen narrows, they close up, and then only the current pane has its name."""

    def tab(pane: type[Analysis], form: int) -> Line:
        title = _SHORT_TITLES.get(pane.title, pane.title)
        name = [f" {pane.title} ", title, title * (pane.key == current.key)][form]
        if pane.key == current.key:
            return [(" " * bool(form), ""), (f"{' ' * (not form)}{pane.key}{name}", "strong cursor")]
        return [(f" {pane.key}", "key"), (name, "")]

    forms = [[tab(pane, form) for pane in analyses] for form in range(3)]
    return next((form for form in forms if sum(map(width_of, form)) <= width), forms[-1])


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
