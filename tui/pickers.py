"""The dialogs that choose a corpus, a subcorpus or a command."""

import os
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from firth.engine import Corpus, UsageError, home, list_corpora, open_corpus
from firth.engine.readers.options import ReadingOptions
from firth.tui import memory
from firth.tui.actions import Action
from firth.tui.layout import counted
from firth.tui.widgets.dialogs import Chooser, Item, containing

if TYPE_CHECKING:
    from firth.tui.app import Browser

_MOST_ITEMS = 500


def palette(actions: Sequence[Action]) -> Chooser:
    items = [Item(action.help, action.key_labels, action.run) for action in actions]
    return Chooser(
        "Commands", "Type a few letters of what you want to do.", lambda text: containing(text, items)
    )


def _size(texts: int, tokens: int) -> str:
    return f"{counted(texts, 'text')} · {counted(tokens, 'token')}"


def corpus_picker(browser: "Browser") -> Chooser:
    def item(label: str, note: str, source: str | Path, options: dict[str, Any] | None = None) -> Item:
        opening = partial(browser.route.open_corpus, partial(open_corpus, source, **options or {}))
        return Item(label, note, opening, label)

    listings = list_corpora()
    known = [
        item(
            listing.name,
            f"{_size(listing.documents or 0, listing.tokens)} · {listing.origin}"
            if listing.tokens
            else listing.origin,
            listing.source,
        )
        for listing in listings
    ]
    listed = {text for listing in listings for text in (listing.name, listing.source)}
    known += [
        item(source, " ".join(["opened before", *ReadingOptions(**options).arguments()]), source, options)
        for source, options in memory.recent_corpora()
        if (options or source not in listed) and (source in home.SAMPLES or os.path.exists(source))  # noqa: PTH110
    ]

    def paths(text: str) -> list[Item]:
        typed_folder, start = os.path.split(text)
        folder = Path(os.path.expanduser(typed_folder))  # noqa: PTH111
        if not text or not folder.is_dir():
            return []
        found = [] if start else [item(text, "open this folder", folder)]
        with os.scandir(folder) as entries:
            matching = [entry for entry in entries if entry.name.startswith(start) and entry.name[0] != "."]
        matching.sort(key=lambda entry: (entry.name != start, not entry.is_dir(), entry.name))
        for entry in matching[:_MOST_ITEMS]:
            label = os.path.join(typed_folder, entry.name) + "/" * entry.is_dir()  # noqa: PTH118
            found.append(item(label, "folder" if entry.is_dir() else "file", Path(entry.path)))
        return found

    def offer(text: str) -> list[Item]:
        text = text.strip().strip("'\"")
        text += "/" * (text in ("~", ".", ".."))
        named, found = containing(text, known), paths(text)
        if not (named or found):
            raise UsageError(f"There is no corpus, folder or file called {text}")
        return found + named if "/" in text else named + found

    return Chooser(
        "Open a corpus", "Choose one, or type the path of a folder or file. Tab goes into a folder.", offer
    )


def subcorpus_picker(browser: "Browser") -> Chooser:
    corpus = browser.place.corpus
    documents = corpus.index.documents

    def item(label: str, chosen: Corpus, completion: str | None = None) -> Item:
        change = partial(browser.route.choose_texts, lambda: chosen)
        return Item(label, _size(chosen.documents, chosen.tokens), change, completion)

    def values(name: str, start: str) -> list[Item]:
        field, ids = documents.field(name), corpus.document_ids
        texts = np.bincount(field.ids[ids], minlength=len(field.values))
        tokens = np.bincount(field.ids[ids], documents.lengths[ids], len(field.values))
        order = field.order()
        order = order[tokens[order] > 0]
        found = [
            (n, value)
            for n, value in zip(order, field.values.take(order), strict=True)
            if start in value.lower()
        ]
        return [
            Item(
                f"{name}={value}",
                _size(int(texts[n]), int(tokens[n])),
                partial(browser.route.choose_texts, partial(corpus.where, f"{name}={value}")),
                f"{name}={value}",
            )
            for n, value in found[:_MOST_ITEMS]
        ]

    def fields(start: str) -> list[Item]:
        names = [name for name in [*documents.fields, "doc"] if name.startswith(start)]
        return [
            Item(f"{n}=…", counted(len(documents.field(n).values), "value"), None, f"{n}=") for n in names
        ]

    def offer(text: str) -> list[Item]:
        name, sign, value = (part.strip() for part in re.split("([<>=!]+|$)", text.lower(), maxsplit=1))
        if not sign:
            undo = [
                item(f"drop {dropped}", corpus.whole().where(*(c for c in corpus.conditions if c != dropped)))
                for dropped in corpus.conditions
            ]
            whole = [item("all texts", corpus.whole())] * (len(undo) > 1)
            return [*fields(name), *containing(name, whole + undo)] or fields("")
        listed = values(name, value) if sign == "=" or not value else []
        try:
            typed = [item(text.strip(), corpus.where(text.strip()))] if value else []
        except UsageError:
            if not listed:
                raise
            typed = []
        return typed + [
            other for other in listed if not typed or other.label.lower() != typed[0].label.lower()
        ]

    remark = (
        "Choose a field, or type year>=1945, year=1900..1950, kind!=union, doc=19* or author=Austen|Carroll."
    )
    return Chooser("Choose texts", remark, offer)
