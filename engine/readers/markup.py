"""The text of an element, for XML and HTML alike."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lxml import etree

Element = Any  # lxml has no types

# Marks that no parsed text holds. JOIN is a line break inside a word.
PARAGRAPH, LINE, JOIN = "\ud800", "\ud801", "\ud802"


class Vocabulary(NamedTuple):
    """What a markup language's elements mean for the text. Others are inline if text stands beside them."""

    blocks: frozenset[str]
    inline: frozenset[str]
    breaks: frozenset[str]
    silent: frozenset[str]
    lines: frozenset[str] = frozenset()
    kept: frozenset[str] = frozenset()  # handed over whole


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def local_name(name: object) -> str:
    """A tag or attribute without its namespace. A comment has none."""
    return name.rpartition("}")[2] if isinstance(name, str) else ""


def walk(element: Element, vocabulary: Vocabulary) -> Iterator[str | Element]:
    """Pieces of text and kept elements, in reading order. The parser has limited the depth."""
    is_mixed = bool((element.text or "").strip()) or any((child.tail or "").strip() for child in element)
    children = list(element)
    if local_name(element.tag) in ("choice", "app"):
        # What stood on the page is the lexicographer's evidence, not the editor's correction of it.
        original = [child for child in children if local_name(child.tag) in ("sic", "orig", "abbr", "lem")]
        for child in (original or children)[:1]:
            yield from walk(child, vocabulary)
        return
    yield element.text or ""
    for child in children:
        name = local_name(child.tag)
        if isinstance(child, etree._Entity):
            yield child.text  # Only a DTD that is not loaded could say what it stands for.
        elif name in vocabulary.kept:
            yield child
        elif name in vocabulary.breaks:
            yield JOIN if child.get("break") == "no" else LINE
        elif name and name not in vocabulary.silent:
            is_block = name in vocabulary.blocks or not (is_mixed or name in vocabulary.inline)
            edge = LINE if name in vocabulary.lines else PARAGRAPH * is_block
            is_note_mark = name == "sup" and re.match(r"\W*\d", "".join(map(str, child.itertext())))
            yield " " if is_note_mark else edge
            yield from walk(child, vocabulary)
            yield edge
        yield child.tail or ""


def tidy(pieces: Iterable[str]) -> str:
    """The pieces as text. Only the markup's breaks count: the file's own are spaces like any other."""
    text = re.sub(r"[ \t\n\r]+", " ", "".join(pieces))
    text = re.sub(f"(?:[-\u00ad¬] ?)? ?{JOIN}[ {JOIN}]*", "", text) if JOIN in text else text
    text = re.sub(f"[ {LINE}]*{PARAGRAPH}[ {LINE}{PARAGRAPH}]*", "\n\n", text)
    return re.sub(f" ?{LINE}[ {LINE}]*", "\n", text).strip()
