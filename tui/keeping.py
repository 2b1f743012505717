"""What the user takes away: copied lines with their citations, and saved searches."""

import os
from functools import partial
from typing import TYPE_CHECKING

from firth.engine import UsageError
from firth.engine.study.saved import Search, forget, save, saved_searches
from firth.tui.panes.lines import LinesPane
from firth.tui.widgets.dialogs import Chooser, Field, Form, Item, containing

if TYPE_CHECKING:
    from firth.tui.app import Browser


def copy(browser: "Browser") -> None:
    """A line goes to the citations file too, since the clipboard often fails over SSH, and says nothing."""
    pane = browser.place.pane
    if not len(pane):
        raise UsageError("There is nothing to copy.")
    if not isinstance(pane, LinesPane):
        browser.copy_to_clipboard(
            "".join(text for text, _ in pane.row(pane.cursor, browser.size.width)).strip()
        )
        browser.say("Sent the row to the clipboard.")
        return
    text, path = pane.quotation(), browser.settings.citations
    browser.copy_to_clipboard(text)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(path, "a", encoding="utf-8", opener=partial(os.open, mode=0o600)) as file:
        file.write(f"{text}\n")
    browser.say(f"Copied, and added to {path}")


def save_form(browser: "Browser") -> Form:
    corpus = browser.place.corpus
    searches = {search.kind: search for search in (Search.of(corpus, browser.place.hits), Search.of(corpus))}
    searches = {kind: search for kind, search in searches.items() if str(search)}
    if not searches:
        raise UsageError("There is nothing to save. Type a query, or choose some texts with w.")

    def submit(values: dict[str, str]) -> None:
        save(corpus, values["name"], searches[values["save"]], values["overwrite"] == "yes")
        browser.say(f"Saved the {values['save']} as {values['name']}. Press O to open it.")

    fields = [
        Field("name", "", str(next(iter(searches.values())))),
        Field("save", next(iter(searches)), "A query is saved with its steps and its texts.", list(searches)),
        Field("overwrite", "no", "Whether to replace one of that name.", ["no", "yes"]),
    ]
    return Form("Save by name", fields, submit)


def saved_picker(browser: "Browser", deleting: bool = False) -> Chooser:
    corpus, route = browser.place.corpus, browser.route
    if not (found := saved_searches(corpus)):
        raise UsageError("Nothing is saved for this corpus. Press S to save a query or a subcorpus.")

    def choose(name: str, search: Search) -> None:
        if deleting:
            forget(corpus, name, search.kind)
            browser.say(f"Deleted {name}, which was {search}")
        elif search.query is None:
            route.choose_texts(partial(search.texts, corpus))
        else:
            route.open_lines(partial(search.hits, corpus))

    items = [Item(name, f"{search.kind}: {search}", partial(choose, name, search)) for name, search in found]
    items += [] if deleting else [Item("delete one…", "", partial(saved_picker, browser, deleting=True))]
    title = "Delete a saved search" if deleting else "Open a saved search"
    return Chooser(title, "Choose one, or type part of its name.", lambda text: containing(text, items))
