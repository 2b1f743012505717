"""A query's tree with its conditions bound to a corpus, and the parts that cannot match pruned."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, NamedTuple

from firth.engine.query.predicates import Predicate, bind, either
from firth.engine.query.tree import Choice, Node, Repeat, SentenceEdge, Series

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus


class InTurn(NamedTuple):
    parts: list[Plan]


class OneOf(NamedTuple):
    alternatives: list[Plan]


class Loop(NamedTuple):
    body: Plan
    least: int
    most: int | None


Plan = Predicate | InTurn | OneOf | Loop | SentenceEdge


def plan(node: Node, corpus: Corpus) -> Plan:
    match node:
        case Series(parts):
            planned = [plan(part, corpus) for part in parts]
            return InTurn([inner for part in planned for inner in parts_of(part)])
        case Choice(alternatives):
            planned = [plan(alternative, corpus) for alternative in alternatives]
            planned = [option for option in planned if rarity(option, corpus)] or planned[:1]
            tokens = [option for option in planned if isinstance(option, Predicate)]
            if len(tokens) > 1:
                planned = [either(tokens), *(other for other in planned if not isinstance(other, Predicate))]
            return planned[0] if len(planned) == 1 else OneOf(planned)
        case Repeat(body, least, most):
            return Loop(plan(body, corpus), least, most)
        case SentenceEdge():
            return node
        case _:
            return bind(node, corpus)


def parts_of(plan: Plan) -> list[Plan]:
    return plan.parts if isinstance(plan, InTurn) else [plan]


def rarity(plan: Plan, corpus: Corpus) -> float:
    """How many places a search for the plan must start from; infinite if it needs nothing."""
    match plan:
        case InTurn(parts):
            return min(rarity(part, corpus) for part in parts)
        case OneOf(alternatives):
            return sum(rarity(alternative, corpus) for alternative in alternatives)
        case Loop(body, least, _):
            return rarity(body, corpus) if least else inf
        case SentenceEdge():
            return len(corpus.index.sentences)
        case _:
            return plan.size


def longest(plan: Plan) -> float:
    """The most tokens that the plan can match."""
    match plan:
        case InTurn(parts):
            return sum(map(longest, parts))
        case OneOf(alternatives):
            return max(map(longest, alternatives))
        case Loop(body, _, most):
            return inf if most is None else most and most * longest(body)
        case SentenceEdge():
            return 0
        case _:
            return 1
