"""The actions that mean the same in every pane."""

from functools import partial
from typing import TYPE_CHECKING

from firth.tui import keeping, pickers, prompts
from firth.tui.actions import Action
from firth.tui.panes.pages import Unavailable, facts_page, help_page
from firth.tui.panes.pane import Analysis
from firth.tui.panes.registry import ANALYSES

if TYPE_CHECKING:
    from firth.tui.app import Browser


def analysis_actions(browser: "Browser") -> list[Action]:
    """Those of a pane in the pane bar."""
    pane = browser.place.pane
    following = browser.route.next_view
    actions = [
        Action("v", f"The next view: {following.view}", partial(browser.route.switch_to, following), "v view")
    ]
    actions = [] if following is type(pane) else actions
    if not isinstance(pane, Analysis):
        return actions * isinstance(pane, Unavailable)
    hint = "y copy" * ("examples" in pane.view)
    actions.append(
        Action("y", "Copy the row; a line with its citation", partial(keeping.copy, browser), hint)
    )
    if pane.needs_hits and (hits := pane.hits) is not None:
        actions += [
            Action(
                "f",
                "Filter by a word nearby, or by its absence",
                partial(prompts.filter_form, browser, hits),
                "f filter",
            ),
            Action(
                "n",
                "Narrow: search again within these lines' sentences",
                partial(browser.searching.begin, hits),
            ),
            Action("Q", "Show the query as CQL, to edit", lambda: browser.searching.edit(hits.cql)),
            Action(
                "r",
                "Draw a random sample, or extend it",
                partial(prompts.sample_form, browser, hits),
                "r sample",
            ),
            Action("u", "Hide duplicate lines", partial(browser.route.narrow, hits.unique)),
            Action(
                "m",
                "Label the lines by sense",
                partial(browser.labelling.begin, pane.lines_to_label),
                "m label" * (pane.key == "1"),
            ),
        ]
    return [*actions, Action("e", "Export", partial(prompts.export_form, browser, pane), "e export")]


def general_actions(browser: "Browser") -> list[Action]:
    options, corpus = browser.route.search_options, browser.place.corpus
    is_aside = not isinstance(browser.place.pane, Analysis)

    def toggle(name: str) -> None:
        browser.route.configure(search={name: not getattr(options, name)})

    return [
        Action("/", "Type a query", browser.searching.begin, "/ query" * is_aside),
        Action(
            "backspace escape ctrl+h",
            "Go back",
            browser.go_back,
            "bksp back" * (len(browser.route.places) > 1),
        ),
        *(
            Action(pane.key, f"Show {pane.title}", partial(browser.route.switch_to, pane))
            for pane in browser.route.tabs
        ),
        Action("o", "Options", browser.options_form),
        Action("C", "Ignore case" if options.case else "Match case", partial(toggle, "case")),
        Action(
            "A",
            f"{'Match' if options.ignore_accents else 'Ignore'} accents",
            partial(toggle, "ignore_accents"),
        ),
        Action(
            "w", "Choose texts by their metadata (a subcorpus)", partial(pickers.subcorpus_picker, browser)
        ),
        Action(
            "c",
            "Open another corpus or a folder",
            partial(pickers.corpus_picker, browser),
            "c corpora" * is_aside,
        ),
        Action("S", "Save the query or the subcorpus by name", partial(keeping.save_form, browser)),
        Action("O", "Open a saved query or subcorpus", partial(keeping.saved_picker, browser)),
        Action(
            "i",
            "About this corpus: what was read and skipped",
            lambda: browser.route.visit(facts_page(corpus)),
        ),
        Action("? f1", "Help", partial(_show_help, browser)),
        Action("q", "Quit", browser.leave, "q quit"),
        Action(": ctrl+p", "Command palette", lambda: pickers.palette(_commands(browser)), ": commands"),
    ]


def _commands(browser: "Browser") -> list[Action]:
    views = [
        Action("", f"Show {view.title}: {view.view}", partial(browser.route.switch_to, view))
        for view in ANALYSES
        if view.view
    ]
    return [*browser.settings.rebound([*_own_actions(browser), *general_actions(browser)[:-1]]), *views]


def _own_actions(browser: "Browser") -> list[Action]:
    """The labelling keys come first, and leave no room for the others' hints."""
    labelling = browser.labelling.actions()
    taken = {key for action in labelling for key in action.keys.split()}
    others = [*browser.place.pane.actions(browser), *analysis_actions(browser)]
    return labelling + [a._replace(hint="") if labelling else a for a in others if a.keys not in taken]


def _show_help(browser: "Browser") -> None:
    pane = browser.place.pane
    if pane.settings() == "Help":
        browser.go_back()
        return
    groups = _own_actions(browser), [*general_actions(browser), *browser.rows.movements()]
    browser.route.visit(help_page(pane.title, *map(browser.settings.rebound, groups)))


def all_actions(browser: "Browser") -> list[Action]:
    """Of two with one key, the first wins."""
    general = general_actions(browser)
    general = [action._replace(hint="") for action in general] if browser.labelling.is_on else general
    return browser.settings.rebound([*_own_actions(browser), *browser.rows.movements(), *general])
