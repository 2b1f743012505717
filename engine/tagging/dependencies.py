"""The few grammatical relations that triples and profiles need, from any common dependency scheme."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from firth.engine.arrays import Flags, Ints


class Role(IntEnum):
    """What a word is to its head. Stored models hold these numbers."""

    OTHER = 0
    SUBJECT = 1
    PASSIVE_SUBJECT = 2
    OBJECT = 3
    AGENT = 4  # of a passive
    OBLIQUE = 5  # the noun of a prepositional phrase, whose head is the word that the phrase goes with
    PREPOSITION = 6  # whose head is that noun
    PARTICLE = 7
    MODIFIER = 8
    CONJUNCT = 9
    PASSIVE_AUXILIARY = 10
    # These are rewritten in terms of the others.
    COPULA = 11
    GOVERNED = 12  # a noun under its preposition
    BY = 13


_ROLES = {
    Role.SUBJECT: "nsubj",
    Role.PASSIVE_SUBJECT: "nsubj:pass nsubjpass",
    Role.OBJECT: "obj dobj",
    Role.AGENT: "obl:agent",
    Role.OBLIQUE: "obl nmod",
    Role.PREPOSITION: "case",
    Role.PARTICLE: "compound:prt prt",
    Role.MODIFIER: "amod advmod compound nn",
    Role.CONJUNCT: "conj",
    Role.PASSIVE_AUXILIARY: "aux:pass auxpass",
    Role.COPULA: "cop",
    Role.GOVERNED: "pobj",
    Role.BY: "agent",
    Role.OTHER: "nmod:poss nsubj:outer",
}
_ROLE_OF = {label: role for role, labels in _ROLES.items() for label in labels.split()}


class Parse(NamedTuple):
    """For each position, its role and how far away its head is."""

    roles: Ints
    distances: Ints
    is_verb: Flags

    def pairs(self, *roles: Role) -> tuple[Ints, Ints]:
        """The positions that have one of the roles, in order, and their heads."""
        dependents = np.flatnonzero(np.logical_or.reduce([self.roles == role.value for role in roles]))
        return dependents, dependents + self.distances[dependents]


def roles_of(labels: Sequence[str]) -> Ints:
    """Labels of Universal, Stanford or spaCy dependencies. A subtype counts as its type unless listed."""
    small = [label.lower() for label in labels]
    return np.array([_ROLE_OF.get(s, _ROLE_OF.get(s.partition(":")[0], 0)) for s in small], np.uint8)


def uniform(parse: Parse) -> Parse:
    """The parse with prepositions under their nouns, and `be` over its subject. It is changed in place."""
    roles, distances, _ = parse

    def attach(dependents: Ints, heads: Ints, role: Role | Ints) -> None:
        roles[dependents], distances[dependents] = role, heads - dependents

    nouns, prepositions = parse.pairs(Role.GOVERNED)
    is_agent = roles[prepositions] == Role.BY
    attach(nouns, prepositions + distances[prepositions], np.where(is_agent, Role.AGENT, Role.OBLIQUE))
    attach(prepositions, nouns, Role.PREPOSITION)

    copulas, predicates = parse.pairs(Role.COPULA)
    if len(copulas):
        order = predicates.argsort(kind="stable")
        copulas, predicates = copulas[order], predicates[order]
        subjects, heads = parse.pairs(Role.SUBJECT)
        rows = np.minimum(predicates.searchsorted(heads), len(predicates) - 1)
        is_found = predicates[rows] == heads
        attach(subjects[is_found], copulas[rows[is_found]], Role.SUBJECT)
        is_place = np.isin(predicates, parse.pairs(Role.PREPOSITION)[1])
        attach(predicates[is_place], copulas[is_place], Role.OBLIQUE)
    roles[(roles >= Role.COPULA) | (distances == 0)] = Role.OTHER
    return parse
