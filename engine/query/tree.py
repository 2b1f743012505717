"""The one tree that every query becomes."""

from __future__ import annotations

from typing import NamedTuple

from firth.engine.options import Options, option


class SearchOptions(Options):
    case: bool = option(False, "match and count case-sensitively")
    ignore_accents: bool = option(False, "match without regard to accents")
    within: str | None = option(None, "with s, matches and windows stop at sentence ends", choices=("s",))


class Test(NamedTuple):
    """One token whose attribute matches a regular expression, whole."""

    attribute: str
    pattern: str
    ignore_case: bool = False
    ignore_accents: bool = False


class Value(NamedTuple):
    """One token with exactly a value that a table counted."""

    attribute: str
    value: str
    case: bool


class Not(NamedTuple):
    condition: Condition


class AllOf(NamedTuple):
    """One token that meets every condition. With none, any token."""

    conditions: tuple[Condition, ...]


class AnyOf(NamedTuple):
    conditions: tuple[Condition, ...]


class Series(NamedTuple):
    parts: tuple[Node, ...]


class Choice(NamedTuple):
    alternatives: tuple[Node, ...]


class Repeat(NamedTuple):
    node: Node
    least: int
    most: int | None


class SentenceEdge(NamedTuple):
    is_start: bool


Condition = Test | Value | Not | AllOf | AnyOf
Node = Condition | Series | Choice | Repeat | SentenceEdge

ANY_TOKEN = AllOf(())


class Query(NamedTuple):
    text: str
    node: Node
    syntax: str = "simple"
    within_sentence: bool = False
    companions: tuple[Node, ...] = ()  # must each occur somewhere in a hit's document
    conditions: tuple[str, ...] = ()  # that a hit's document must meet


def series(parts: list[Node]) -> Node:
    flat = [inner for part in parts for inner in (part.parts if isinstance(part, Series) else [part])]
    return flat[0] if len(flat) == 1 else Series(tuple(flat))


def choice(alternatives: list[Node]) -> Node:
    return alternatives[0] if len(alternatives) == 1 else Choice(tuple(alternatives))
