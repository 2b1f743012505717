"""Context classes as tables, and as steps from some hits to the lines of one class."""

import re
from functools import lru_cache
from typing import Any

import numpy as np

from firth.engine.arrays import NOTHING, Ints
from firth.engine.contexts.aligned import NODE, Aligned, spaced
from firth.engine.contexts.context_classes import ContextClasses, context_classes
from firth.engine.contexts.likeness import distances_from
from firth.engine.contexts.options import ContextOptions, GroupingOptions, NearestOptions
from firth.engine.errors import UsageError
from firth.engine.hits import Hits
from firth.engine.lines import ExtraColumns, Extras, LineOptions, Lines
from firth.engine.options import as_text
from firth.engine.query.matches import Spans
from firth.engine.query.steps import InClass
from firth.engine.table import ArrayTable, Column, Labels, Origin, Table, Values

GAP_SIGN = "·"
_PATTERN_LINES = 300
_TOPIC_WORDS = 5

CLASS = Column("class", int, "the classes are numbered by size")
F = Column("f", int, "how many lines it has")
SHARE = Column("share", float, "its part of all the lines")
PATTERN = Column("pattern", str, "~ is the node, {a|b} has the commonest words of a place, _ is any word")
TOPIC = Column("topic", str, "words of the wider passages that set the class apart")
DISTANCE = Column("distance", float, "how unlike the chosen line it is; 0 is the same")


class Reordered(Hits):
    """Some of the lines of other hits, in an order that no step gives."""

    def __init__(self, hits: Hits, rows: Ints) -> None:
        super().__init__(hits.corpus, hits.query, hits.options, hits.spans, hits.steps, hits.unnarrowed)
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def page(self, start: int, stop: int) -> Spans:
        return self.spans.take(self.rows[start:stop])


class NumberedLines(Lines):
    """Concordance lines, each with a number before it."""

    def __init__(self, lines: Reordered, column: Column, numbers: Ints, origin: Origin) -> None:
        extras = {option.name: getattr(origin.options, option.name) for option in ExtraColumns.declared()}
        super().__init__(lines, LineOptions(**extras), before=[column])
        self.lines, self.numbers, self.origin = lines, numbers, origin

    def cells(self, start: int, stop: int) -> list[list[Any]]:
        return [self.numbers[start:stop].tolist(), *super().cells(start, stop)]


class AlignedTable(Table):
    def __init__(self, hits: Hits, options: ContextOptions) -> None:
        classes = context_classes(hits, options)
        self._hits, self._options, self.number = hits, options, options.aligned or 1
        self.aligned = aligned = _aligned(classes, self.number)
        self.lines = Reordered(hits, aligned.rows)
        names = [*aligned.names[: aligned.left_columns], "match", *aligned.names[aligned.left_columns :]]
        columns = [Column("doc", str), Column("position", int), *(Column(name, str) for name in names)]
        self.pattern = _pattern(aligned)
        facts = {"pattern": self.pattern, "gap": GAP_SIGN, "note": classes.note}
        self._extras = Extras(hits, options, columns)
        super().__init__(
            [*columns, *self._extras.columns], Origin("contexts", hits.corpus, options, hits, facts)
        )

    def __len__(self) -> int:
        return len(self.aligned)

    def cells(self, start: int, stop: int) -> list[list[Any]]:
        documents, positions, _, nodes, _ = Lines(self.lines, LineOptions(context=0)).cells(start, stop)
        columns = zip(*self.aligned.words(start, stop), strict=True)
        words = [[GAP_SIGN if word is None else word for word in column] for column in columns]
        words.insert(self.aligned.left_columns, nodes)
        return [documents, positions, *words, *self._extras.cells(self.lines.page(start, stop).starts)]

    def class_hits(self, column: str | None = None, word: str | None = None) -> Hits:
        """The class's lines, or only those with a word in a column."""
        return self._hits.then(_step(self.number, self._options, f" at {column} {word}" if column else ""))


class ClassList(ArrayTable):
    """A row for each class."""

    def __init__(self, hits: Hits, options: ContextOptions) -> None:
        self.classes = classes = context_classes(hits, options)
        rows = (spaced(classes.rows(label), _PATTERN_LINES) for label in range(len(classes)))
        self.previews = [Aligned(classes.likeness, some) for some in rows]
        patterns = list(map(_pattern, self.previews))
        topics = [
            ", ".join([word for word in words if word not in re.split("[ {|}]", pattern)][:_TOPIC_WORDS])
            for words, pattern in zip(classes.topic_words(), patterns, strict=True)
        ]
        data: dict[Column, Values] = {
            CLASS: np.arange(len(classes)) + 1,
            F: classes.sizes,
            SHARE: classes.sizes / max(len(hits), 1),
            PATTERN: Labels.of(patterns),
            TOPIC: Labels.of(topics),
        }
        origin = Origin("contexts", hits.corpus, options, hits, _facts(classes))
        super().__init__(data, origin, lambda row, _: hits.then(_step(row + 1, options)))


def _pattern(aligned: Aligned) -> str:
    return f" {NODE} ".join(aligned.pattern()).strip(" ")


def _facts(classes: ContextClasses) -> dict[str, Any]:
    return {"classes": classes.wanted, "clustered": len(classes.likeness.sample), "note": classes.note}


def contexts(hits: Hits, options: ContextOptions) -> Table:
    if options.summary and options.aligned:
        raise UsageError("choose one of --summary and --aligned")
    if options.summary:
        return ClassList(hits, options)
    if options.aligned:
        return AlignedTable(hits, options)
    classes = context_classes(hits, options)
    order = classes.labels.astype(np.uint8).argsort(kind="stable")
    origin = Origin("contexts", hits.corpus, options, hits, _facts(classes))
    return NumberedLines(Reordered(hits, order), CLASS, classes.labels[order] + 1, origin)


def nearest(hits: Hits, options: NearestOptions) -> NumberedLines:
    """All the lines, by their distance from one of them."""
    distances, order = np.empty(0), NOTHING
    if len(hits):
        if options.line > len(hits):
            raise UsageError(f"--line {options.line}: the last line is {len(hits)}")
        distances = distances_from(hits, np.array([options.line - 1]), options)[0]
        order = np.lexsort([np.arange(len(hits)) != options.line - 1, distances])
    origin = Origin("nearest", hits.corpus, options, hits)
    return NumberedLines(Reordered(hits, order), DISTANCE, distances[order], origin)


# A step reads `class 3`, then any settings such as `measure=set`, then perhaps `at R2 economy`.


def _step(number: int, options: GroupingOptions, ending: str = "") -> InClass:
    names = [option.name for option in GroupingOptions.declared()]
    settings = [f" {name}={as_text(value)}" for name, value in options.changes().items() if name in names]
    return InClass(f"{number}{''.join(settings).replace('half_weight', 'half-weight')}{ending}")


def _rows(classes: ContextClasses, number: int) -> Ints:
    if not 1 <= number <= len(classes):
        raise UsageError(f"there is no class {number}; these lines fall into {len(classes)}")
    return classes.rows(number - 1)


@lru_cache(1)
def _aligned(classes: ContextClasses, number: int) -> Aligned:
    return Aligned(classes.likeness, _rows(classes, number))


def members(hits: Hits, text: str) -> Ints:
    """The rows of `hits.spans` that a step keeps."""
    step = re.fullmatch(r"\s*(\d{1,9})((?: +[\w-]+=\S+)*)(?: +at (\S+) (.+)|\s*)", text, re.DOTALL)
    if not step:
        raise UsageError(
            f"'class {text}' is no step; try 'class 3', 'class 3 classes=10 topic=0' or 'class 3 at R1 of'"
        )
    settings: dict[str, Any] = dict(setting.split("=", 1) for setting in step[2].split())
    options = GroupingOptions(**{name.replace("-", "_"): value for name, value in settings.items()})
    if not len(hits):
        return NOTHING
    classes = context_classes(hits, options)
    if not step[3]:
        return _rows(classes, int(step[1]))
    aligned = _aligned(classes, int(step[1]))
    if step[3] not in aligned.names:
        raise UsageError(f"this class has no column {step[3]}; it has {' '.join(aligned.names)}")
    word = aligned.attribute.lexicon.find(step[4])
    return NOTHING if word is None else aligned.having(aligned.names.index(step[3]), word)
