"""Matching a plan in a stretch of whole documents, from all possible starts at once.

The rarest part is found first. Walking back from it gives the possible starts, and walking forward from
those gives the matches.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from firth.engine.arrays import NOTHING, Flags, Ints, distinct, ranges, run_starts
from firth.engine.errors import QueryError
from firth.engine.query.matches import Spans
from firth.engine.query.plan import InTurn, Loop, OneOf, Plan, parts_of, rarity
from firth.engine.query.predicates import Predicate
from firth.engine.query.tree import SentenceEdge
from firth.engine.work import checkpoint

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

_MOST_FRONTS = 6  # Merging costs a sort, so a few are carried along apart.
_MIRROR = 2**31 - 1  # Walking back, origins are counted from here, so that the least is still the best.
_STEPS_BEFORE_SCAN = 5
_WORK_A_TOKEN, _WORK_A_STEP = 40, 2_000


class Front(NamedTuple):
    """Matches under way: each began at its origin and has got as far as `at`, a place between tokens."""

    origins: Ints
    at: Ints

    def where(self, flags: Flags) -> "Front":
        rows = np.flatnonzero(flags)
        return self if len(rows) == len(flags) else Front(self.origins.take(rows), self.at.take(rows))


def _merge(fronts: list[Front]) -> Front:
    """One front, in order of place.

    Where two meet, the later origin's matches would all lie inside the earlier one's, so it is dropped.
    That keeps a front no larger than the text. One that has not moved yet stays, since it may enter a
    sentence that the others cannot.
    """
    origins = np.concatenate([NOTHING, *(front.origins for front in fronts)])
    at = np.concatenate([NOTHING, *(front.at for front in fronts)])
    packed = np.sort(at << 32 | (origins == at).astype(np.int64) << 31 | origins)
    packed = packed[run_starts(packed >> 31)]
    return Front(packed & 0x7FFFFFFF, packed >> 32)


def anchors(plan: Plan, corpus: "Corpus") -> list[Predicate]:
    """The predicates that a search for the plan starts from."""
    match plan:
        case InTurn(parts):
            return anchors(min(parts, key=lambda part: rarity(part, corpus)), corpus)
        case OneOf(alternatives):
            return [anchor for alternative in alternatives for anchor in anchors(alternative, corpus)]
        case Loop(body, least, _):
            return anchors(body, corpus) if least else []
        case SentenceEdge():
            return []
        case _:
            return [plan]


class Matcher:
    def __init__(self, corpus: "Corpus", start: int, stop: int, within_sentence: bool) -> None:
        """`start` and `stop` are boundaries of documents."""
        self._corpus = corpus
        self._start, self._stop = start, stop
        self._within_sentence = within_sentence
        self._work_left = _WORK_A_TOKEN * max(stop - start, 1_000_000)
        self._edges: Flags | None = None

    def matches(self, plan: Plan) -> Spans:
        """Each start's longest match, unless it lies inside another."""
        parts = parts_of(plan)
        rarest = self._rarest(parts)
        anchor = parts[rarest]
        if isinstance(anchor, Predicate) and rarest in (0, len(parts) - 1) and self._stop < _MIRROR // 2:
            # From a token at either end, one walk is enough.
            found = anchor.find(self._start, self._stop)
            if rarest == 0:
                fronts = self._advance(InTurn(parts[1:]), [Front(found, found + 1)], 1)
            else:
                walked = self._advance(InTurn(parts[:-1]), [Front(_MIRROR - found - 1, found)], -1)
                fronts = [_merge([Front(front.at, _MIRROR - front.origins) for front in walked])]
        else:
            starts = self._starts(plan)
            fronts = self._advance(plan, [Front(starts, starts)], 1)
        origins, ends = fronts[0] if len(fronts) == 1 else _merge(fronts)
        front = Front(origins, ends).where((ends > origins) & run_starts(ends))
        # In order of their ends, a match is kept only if it starts before all that end later.
        outermost = np.ones(len(front.at), np.bool_)
        outermost[:-1] = front.origins[:-1] < np.minimum.accumulate(front.origins[:0:-1])[::-1]
        return Spans(*front.where(outermost))

    def _rarest(self, parts: list[Plan]) -> int:
        return min(range(len(parts)), key=lambda n: rarity(parts[n], self._corpus))

    def _starts(self, plan: Plan) -> Ints:
        """Places in order, among which are all those where the plan matches."""
        match plan:
            case InTurn(parts):
                rarest = self._rarest(parts)
                found = self._starts(parts[rarest])
                if not rarest:
                    return found
                fronts = self._advance(InTurn(parts[:rarest]), [Front(found, found)], -1)
                return distinct(np.concatenate([NOTHING, *(front.at for front in fronts)]))
            case OneOf(alternatives):
                return distinct(np.concatenate([self._starts(option) for option in alternatives]))
            case Loop(body, least, _):
                return self._starts(body) if least else np.arange(self._start + 1, self._stop + 1)
            case SentenceEdge():
                return np.flatnonzero(self._sentence_edges()) + self._start
            case _:
                return plan.find(self._start, self._stop)

    def _sentence_edges(self) -> Flags:
        """For each place from the first boundary on, whether a sentence starts or ends there."""
        if self._edges is None:
            self._edges = np.zeros(self._stop - self._start + 1, np.bool_)
            for places in (self._corpus.index.sentences, self._corpus.index.documents.boundaries):
                limits = np.array([self._start + 1, self._stop + 1], places.dtype)
                self._edges[places[slice(*places.searchsorted(limits))] - self._start] = True
        return self._edges

    def _spend(self, work: int) -> None:
        checkpoint()
        self._work_left -= work + _WORK_A_STEP
        if self._work_left < 0:
            raise QueryError("this pattern has too many ways to match; bound its repeats or add `within s`")

    def _advance(self, plan: Plan, fronts: list[Front], step: int) -> list[Front]:
        """Where the fronts can get to by matching the plan, forward (1) or back (-1)."""
        fronts = [front for front in fronts if len(front.at)]
        if not fronts:
            return []
        if len(fronts) > _MOST_FRONTS:
            fronts = [_merge(fronts)]
        match plan:
            case InTurn(parts):
                for part in parts[::step]:
                    fronts = self._advance(part, fronts, step)
                return fronts
            case OneOf(alternatives):
                return [front for option in alternatives for front in self._advance(option, fronts, step)]
            case Loop():
                return self._repeat(plan, fronts, step)
            case SentenceEdge(is_start):
                is_token, edges = self._corpus.index.text.is_token, self._sentence_edges()
                return [f.where(edges[f.at - self._start] & is_token(f.at - (not is_start))) for f in fronts]
            case _:
                return [self._step(plan, front, step) for front in fronts]

    def _step(self, predicate: Predicate, front: Front, step: int) -> Front:
        self._spend(len(front.at))
        passes = predicate.holds(front.at if step > 0 else front.at - 1)
        if self._within_sentence:
            passes &= ~self._sentence_edges().take(front.at - self._start) | (front.at == front.origins)
        front = front.where(passes)
        return Front(front.origins, front.at + step)

    def _repeat(self, loop: Loop, fronts: list[Front], step: int) -> list[Front]:
        body, least, most = loop
        reached: list[Front] = []
        done = 0
        while fronts := [front for front in fronts if len(front.at)]:
            if done >= least:
                if most is None and isinstance(body, Predicate) and done >= _STEPS_BEFORE_SCAN:
                    return [*reached, self._run_on(body, _merge(fronts), step)]
                if most is None and not isinstance(body, Predicate):
                    known = _merge(reached)
                    self._spend(len(known.at))
                    reached, fronts = [known], [self._unseen(_merge(fronts), known)]
                reached += fronts
                if len(reached) > 4 * _MOST_FRONTS:
                    self._spend(sum(len(front.at) for front in reached))
                    reached = [_merge(reached)]
            if done == most:
                break
            self._spend(0)
            fronts = self._advance(body, fronts, step)
            done += 1
        return reached

    @staticmethod
    def _unseen(front: Front, known: Front) -> Front:
        """The part of a front that gets somewhere new, or gets there from an earlier origin."""
        if not len(known.at):
            return front
        keys, known_keys = (2 * f.at + (f.at == f.origins) for f in (front, known))
        rows = known_keys.searchsorted(keys).clip(max=len(known_keys) - 1)
        return front.where((known_keys[rows] != keys) | (known.origins[rows] > front.origins))

    def _run_on(self, predicate: Predicate, front: Front, step: int) -> Front:
        """All that any number of further tokens can reach, without a step for each."""
        limits = self._corpus.sentence_limits if self._within_sentence else self._corpus.limits
        first, stop = limits(front.at - (step > 0))  # around the token that each has just passed
        # Going back is going forward in a mirror.
        at, origins = (front.at * step)[::step], front.origins[::step]
        limit = (stop if step > 0 else -first[::-1]).astype(np.int64)
        ends = np.minimum(limit + 1, np.append(at[1:], limit[-1] + 1))
        places = ranges(at, ends)
        self._spend(len(places))
        is_blocked = ~predicate.holds(places if step > 0 else -places - 1) | (
            places == limit.repeat(ends - at)
        )
        walls = places[is_blocked]
        run = walls.searchsorted(at)
        stops = np.minimum(walls[run] + 1, ends)
        origins = np.minimum.accumulate(origins - (run << 32)) + (run << 32)
        return Front(origins.repeat(stops - at)[::step], (ranges(at, stops) * step)[::step])
