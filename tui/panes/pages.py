"""Panes to read: the welcome, the help and the facts about a corpus."""

from collections.abc import Sequence

from firth.engine import Corpus
from firth.engine.description import facts
from firth.engine.tagging.penn import PENN_TAGS
from firth.tui.actions import Action
from firth.tui.layout import Line, padded, shown
from firth.tui.panes.pane import Pane, paragraph

Section = tuple[str, Sequence[tuple[str, str]]]  # a heading, and terms with their meanings

QUERIES = [
    ("strong tea", "a word or phrase, in any case"),
    ("strong*, *ness", "* is any letters, and alone any one word"),
    ("wom?n", "? is one letter"),
    ("strong|powerful", "either word"),
    ("bank & river", "bank, in texts that also have river"),
    ('"why?", why\\?', "quotation marks or a backslash make signs literal"),
    ("{take}, run_V*", "a lemma, and a word with a tag"),
    ('"a" []{0,2} "of"', 'CQL, as in [word="re.*" & tag!="N.*"] within s'),
]
_TYPING = [
    ("enter", "go to the results"),
    ("tab", "complete the word"),
    ("↑ ↓", "earlier queries"),
    ("esc", "back to browsing"),
    ("f1  ctrl+p", "help; the command palette"),
]


class Page(Pane):
    title = "Page"
    needs_hits = False
    has_cursor = False
    has_detail = False

    def __init__(self, name: str, sections: Sequence[Section]) -> None:
        self._name = name
        self._sections = sections
        self._lines: list[Line] = []
        self._width = 0

    def __len__(self) -> int:
        return len(self._lines)

    def row(self, number: int, width: int) -> Line:
        return self._lines[number]

    def settings(self) -> str:
        return self._name

    def whereabouts(self) -> str:
        return ""

    def lay_out(self, width: int, height: int) -> None:
        if width == self._width:
            return
        self._width, self._lines = width, []
        longest = max(len(term) for _, entries in self._sections for term, _ in entries)
        indent = min(longest, width // 3) + 2
        for heading, entries in self._sections:
            self._lines += [[], *paragraph(heading, width, "strong")]
            for term, meaning in entries:
                for n, line in enumerate(paragraph(meaning, width - indent - 2)):
                    self._lines.append([("  " + padded("" if n else shown(term), indent), "key"), *line])


class StandIn(Page):
    """It stands where a view would be."""


class Unavailable(StandIn):
    def __init__(self, view: str, problem: str, has_others: bool) -> None:
        ways = [("v", "the next view")] * has_others + [("1 to 9", "another pane")]
        super().__init__(view, [(shown(problem[0].upper() + problem[1:]), ways)])


class Welcome(StandIn):
    def __init__(self) -> None:
        then = [
            ("enter", "go to the lines; ← and → sort them"),
            ("2 to 6", "its collocates, a contrast, its patterns, its grammar, its spread"),
            ("7 8", "word lists and the dotplot, which need no query"),
            ("9", "check the spelling of a text against these texts"),
            ("c", "open your own texts"),
        ]
        super().__init__("", [("Type a query. Lines appear as you type.", QUERIES), ("Then", then)])


def help_page(pane: str, own: Sequence[Action], shared: Sequence[Action]) -> Page:
    def entries(actions: Sequence[Action]) -> list[tuple[str, str]]:
        return [(action.key_labels, action.help) for action in actions if action.keys]

    sections = [(f"In {pane}", entries(own)), ("Everywhere", entries(shared)), ("Queries", QUERIES)]
    sections += [("While typing", _TYPING), ("The English tagger's tags", list(PENN_TAGS.items()))]
    return Page("Help", [section for section in sections if section[1]])


def facts_page(corpus: Corpus) -> Page:
    return Page("About this corpus", [(corpus.name, facts(corpus))])
