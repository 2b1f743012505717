"""Triples and grammatical relations, read off a parse."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from firth.engine.arrays import Flags, Ints, number_pairs, run_starts
from firth.engine.index.attributes import Attribute
from firth.engine.index.strings import Strings
from firth.engine.index.vocabulary import Vocabulary
from firth.engine.tagging.dependencies import Parse, Role
from firth.engine.work import report

NONE = 0  # the position of a missing part: the boundary before the first text


class Triples(NamedTuple):
    """Positions, in the order of the verbs."""

    subjects: Ints
    verbs: Ints
    particles: Ints
    prepositions: Ints
    objects: Ints
    is_passive: Flags


def _dependent_of(parse: Parse, heads: Ints, dependents: Ints) -> Ints:
    """For each head, the nearest of the dependents that is its own, or NONE."""
    distances = parse.distances[dependents].astype(np.int64)
    packed = np.sort((dependents + distances) << 17 | abs(distances) << 1 | (distances < 0))
    packed = np.append(packed[run_starts(packed >> 17)], 1 << 62)
    found = packed[packed.searchsorted(heads.astype(np.int64) << 17)]
    places = heads + (found >> 1 & 0xFFFF) * np.where(found & 1, 1, -1)
    return np.where(found >> 17 == heads, places, NONE).astype(np.int32)


def _in_role(parse: Parse, heads: Ints, role: Role) -> Ints:
    return _dependent_of(parse, heads, parse.pairs(role)[0])


def _phrases(parse: Parse) -> tuple[Ints, Ints]:
    """The noun and the preposition of each prepositional phrase."""
    nouns = parse.pairs(Role.OBLIQUE)[0]
    prepositions = _in_role(parse, nouns, Role.PREPOSITION)
    return nouns[prepositions != NONE], prepositions[prepositions != NONE]


def triples_of(parse: Parse) -> Triples:
    """A triple a verb. One with no direct object takes that of the first preposition after it."""
    verbs = np.flatnonzero(parse.is_verb).astype(np.int32)
    subjects, objects = (_in_role(parse, verbs, role) for role in (Role.SUBJECT, Role.OBJECT))
    patients = _in_role(parse, verbs, Role.PASSIVE_SUBJECT)
    # Some treebanks mark a passive by its auxiliary alone.
    has_auxiliary = _in_role(parse, verbs, Role.PASSIVE_AUXILIARY) != NONE
    patients = np.where(has_auxiliary & (patients == NONE), subjects, patients)
    agents = _in_role(parse, verbs, Role.AGENT)
    is_passive = (patients != NONE) | ((agents != NONE) & (subjects == NONE))
    subjects, objects = np.where(is_passive, agents, subjects), np.where(patients != NONE, patients, objects)
    nouns = _phrases(parse)[0]
    governed = _dependent_of(parse, verbs, nouns[parse.distances[nouns] < 0]) * (objects == NONE)
    prepositions, objects = _in_role(parse, governed, Role.PREPOSITION), objects | governed
    parts = subjects, verbs, _in_role(parse, verbs, Role.PARTICLE), prepositions, objects, is_passive
    return Triples(*(part[(subjects != NONE) | (objects != NONE)] for part in parts))


def _links(parse: Parse, triples: Triples) -> Iterator[tuple[str, Ints, list[Ints]]]:
    """Each relation's nodes and partners. A partner's name may take in further words: give_up."""
    subjects, verbs, particles, prepositions, objects, _ = triples
    direct = objects * (prepositions == NONE)
    yield "subject of", subjects, [verbs, particles]
    yield "object of", direct, [verbs, particles]
    yield "subjects", verbs, [subjects]
    yield "objects", verbs, [direct]
    modifiers, heads = parse.pairs(Role.MODIFIER)
    yield "modifiers", heads, [modifiers]
    yield "modifies", modifiers, [heads]
    later, earlier = parse.pairs(Role.CONJUNCT)
    yield "and/or", np.concatenate([later, earlier]), [np.concatenate([earlier, later])]
    nouns, governors = _phrases(parse)
    yield "prepositions", nouns + parse.distances[nouns], [governors]
    yield "after prepositions", nouns, [governors]
    particles_at, heads = parse.pairs(Role.PARTICLE)
    yield "particles", heads, [particles_at]
    yield "subject in", subjects, [verbs, particles, prepositions]
    yield "object in", objects, [verbs, particles, prepositions]


def _joined_names(lemmas: Attribute, parts: list[Ints]) -> tuple[list[str], Ints]:
    """The distinct names that the lemmas at some positions make, and the number of each row's."""
    ids = lemmas.at(parts[0])
    is_used = np.zeros(lemmas.boundary + 1, np.bool_)
    is_used[ids] = True
    names, rows = (
        lemmas.lexicon.strings.take(np.flatnonzero(is_used)),
        (is_used.cumsum(dtype=np.int32) - 1)[ids],
    )
    for part in parts[1:]:
        having = np.flatnonzero(part)
        pairs, numbers = number_pairs(rows[having], lemmas.at(part[having]))
        rows[having] = len(names) + numbers
        names += [f"{names[first]}_{lemmas.lexicon[second]}" for first, second in pairs.tolist()]
    return names, rows


def relation_arrays(parse: Parse, lemmas: Attribute, words: Attribute) -> dict[str, Ints]:
    """The triples; and for each relation, its nodes in order, with each one's partner and that one's name."""
    report("Finding triples", 0)
    triples = triples_of(parse)
    arrays = {f"triples.{name}": part for name, part in zip(Triples._fields, triples, strict=True)}
    for done, (relation, nodes, parts) in enumerate(_links(parse, triples)):
        report("Finding relations", done / 12)
        kept = np.flatnonzero((nodes != NONE) & (parts[0] != NONE))
        kept = np.sort(nodes[kept].astype(np.int64) << 32 | kept) & 0xFFFFFFFF
        names, rows = _joined_names(lemmas, [part[kept] for part in parts])
        if relation == "modifiers":  # A developing nation is no developed one.
            participles = np.flatnonzero(parse.is_verb[parts[0][kept]])
            forms, numbers = _joined_names(words, [parts[0][kept][participles]])
            rows[participles], names = len(names) + numbers, names + forms
        vocabulary = Vocabulary(Strings.of(names), lemmas.lexicon.language)
        lexicon, ids = vocabulary.lower_lexicon, vocabulary.lower_ids[rows]  # Cold War and cold war are one.
        arrays |= lexicon.arrays(relation) | {
            f"{relation}.nodes": nodes[kept].astype(np.int32),
            f"{relation}.distances": (parts[0][kept] - nodes[kept]).astype(np.int16),
            f"{relation}.ids": ids,
            f"{relation}.counts": np.bincount(ids, minlength=len(lexicon)),
        }
    return arrays
