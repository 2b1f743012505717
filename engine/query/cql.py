"""CQL, the query language of CQP and Sketch Engine."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from firth.engine.errors import QueryError, UsageError
from firth.engine.query.patterns import check_pattern, escape
from firth.engine.query.tree import (
    ANY_TOKEN,
    AllOf,
    AnyOf,
    Choice,
    Condition,
    Node,
    Not,
    Query,
    Repeat,
    SearchOptions,
    SentenceEdge,
    Series,
    Test,
    Value,
    choice,
    series,
)

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

MOST_REPEATS = 10_000
MOST_DEPTH = 40

_DOUBLE_QUOTED = r'["“”](?:\\.|""|[^"“”\\])*["“”]'
_STRING = rf"{_DOUBLE_QUOTED}|'(?:\\.|''|[^'\\])*'"
_SIGNS = re.compile(
    r"""(?<!\\)\[\s*\] | (?<!\\)\[[\s!(]*[\w/]+\s*!?=   # [] or [attribute=
      | (?:^|[\s(\]"])\[[\s!(]*[\w/]+\s*!?$ | [\]"]\s*\[[\s!(]*$   # the same, half typed""",
    re.VERBOSE,
)
_BETWEEN_STRINGS = re.compile(
    r"(?:[\s()|?*+;@]|\{[\d,\s]*\}?|%[cdl]*|<[/\w\s]*>?|\bwithin\b[\s\w]*|\bw\w{0,5}$)*"
)
_QUANTIFIERS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_DOCUMENT = r"(?:text|doc)\b|<(?:text|doc)\s*/?>"


def is_cql(text: str) -> bool:
    if re.fullmatch(rf"\s*{_DOUBLE_QUOTED}\s*", text):
        return False
    if _SIGNS.search(text):
        return True
    if re.search(r'"\s*(?:::\s*match\.|within\s*\(?<)|^\s*\w+\s*=\s*".*";\s*$', text):
        return True
    between = re.split(_DOUBLE_QUOTED, text)
    between[-1] = re.sub('["“”].*', "", between[-1])  # a string that is still being typed
    return len(between) > 1 and all(map(_BETWEEN_STRINGS.fullmatch, between))


def parse_cql(text: str, corpus: "Corpus", options: SearchOptions) -> Query:
    return _Parser(text, corpus, options).query()


class _Parser:
    def __init__(self, text: str, corpus: "Corpus", options: SearchOptions) -> None:
        self._text = text
        self._corpus = corpus
        self._options = options
        self._at = 0
        self._depth = 0

    def _peek(self, pattern: str) -> re.Match[str] | None:
        while self._text[self._at : self._at + 1].isspace():
            self._at += 1
        return re.compile(pattern, re.DOTALL).match(self._text, self._at)

    def _take(self, pattern: str) -> re.Match[str] | None:
        if found := self._peek(pattern):
            self._at = found.end()
        return found

    def _expect(self, pattern: str, what: str) -> re.Match[str]:
        if found := self._take(pattern):
            return found
        raise QueryError(f"expected {what}", self._at + 1)

    def _deeper(self) -> None:
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise QueryError(f"brackets nest {MOST_DEPTH} deep at most", self._at)

    def query(self) -> Query:
        self._take(r"\w+\s*=(?!=)")  # CQP's name for the result
        node, within_sentence, companions, conditions = self._choice(), False, [], []
        if self._take("::"):
            conditions = self._fields(r"match\.(?:text|doc)_", 'a condition such as match.text_year="1990"')
        while self._take(r"within\b"):
            is_bracketed = self._take(r"\(")
            if self._take(_DOCUMENT):
                if self._take(r"containing\b"):
                    companions.append(self._choice())
            elif self._take(r"<(?:text|doc)\s"):
                conditions += self._fields("", 'a condition such as year="1990"')
                self._expect("/?>", "& or />")
            else:
                self._expect(r"s\b|<s\s*/?>", 's, <s/> or <doc year="1990"/> after `within`')
                within_sentence = True
            if is_bracketed:
                self._expect(r"\)", ")")
        self._expect(r";?\s*$", 'another token, such as "word" or [tag="NN"], or `within s`')
        return Query(self._text, node, "cql", within_sentence, tuple(companions), tuple(conditions))

    def _fields(self, prefix: str, what: str) -> list[str]:
        """Conditions on a document's metadata, as --where takes them."""
        conditions = []
        while True:
            found = self._expect(rf'{prefix}([\w.]+)\s*(!=|[<>]?=|[<>])\s*"((?:[^"\\\[(+{{]|\\\W)*)"', what)
            value = re.sub(r"\\(.)|\.(\*)?", lambda sign: sign[1] or sign[2] or "?", found[3])
            conditions.append(found[1] + found[2] + value)
            if not self._take("&"):
                return conditions

    def _choice(self) -> Node:
        alternatives = [self._series()]
        while self._take(r"\|"):
            alternatives.append(self._series())
        return choice(alternatives)

    def _series(self) -> Node:
        parts = [self._repeat()]
        while self._peek(r"""[\[("“”'<@]|\w+:(?!:)"""):
            parts.append(self._repeat())
        return series(parts)

    def _repeat(self) -> Node:
        node = self._atom()
        if sign := self._take(r"[?*+]"):
            return Repeat(node, *_QUANTIFIERS[sign[0]])
        if not self._take(r"\{"):
            return node
        column = self._at
        bounds = self._expect(
            r"(?=[\d,])(\d{0,9})\s*(?:(,)\s*(\d{0,9}))?", "a number of repeats, as in {2} or {0,3}"
        )
        self._expect(r"\}", "}")
        least = int(bounds[1] or 0)
        most = int(bounds[3]) if bounds[3] else None if bounds[2] else least
        if (most is not None and most < least) or max(least, most or 0) > MOST_REPEATS:
            raise QueryError(f"expected the smaller bound first, and neither above {MOST_REPEATS:,}", column)
        return Repeat(node, least, most)

    def _atom(self) -> Node:
        self._take(r"@|\w+:(?!:)")  # Targets and labels change no match.
        if self._take(r"\("):
            self._deeper()
            node = self._choice()
            self._expect(r"\)", "another token, | or )")
            self._depth -= 1
            return node
        if self._take(r"\["):
            if self._take(r"\]"):
                return ANY_TOKEN
            condition = self._either()
            self._expect(r"\]", "&, | or ]")
            return condition
        if self._peek("<"):
            return SentenceEdge(is_start=not self._expect(r"<(/?)s\s*>", "<s> or </s>")[1])
        if not self._peek("""["“”']"""):
            raise QueryError('expected a token, such as "word", [tag="NN"] or []', self._at + 1)
        return self._test("word", is_literal=False)

    def _joined(self, sign: str, part: Callable[[], Condition], kind: type[AllOf] | type[AnyOf]) -> Condition:
        conditions = [part()]
        while self._take(sign):
            conditions.append(part())
        return conditions[0] if len(conditions) == 1 else kind(tuple(conditions))

    def _either(self) -> Condition:
        return self._joined(r"\|", lambda: self._joined("&", self._condition, AllOf), AnyOf)

    def _condition(self) -> Condition:
        if sign := self._take(r"[!(]"):
            self._deeper()
            condition = Not(self._condition()) if sign[0] == "!" else self._either()
            if sign[0] == "(":
                self._expect(r"\)", "&, | or )")
            self._depth -= 1
            return condition
        name = self._expect(r"[\w/]+", f"an attribute: {', '.join(self._corpus.searchable_names)}")
        is_lower_case = name[0] == "lc" and "lc" not in self._corpus.attribute_names  # Sketch Engine's
        attribute = "word" if is_lower_case else name[0]
        try:
            self._corpus.attribute(attribute)
        except UsageError as error:
            raise QueryError(str(error), name.start() + 1) from None
        sign = self._expect(r"(!?)(==?)", "= or !=")
        test = self._test(attribute, is_literal=sign[2] == "==")
        test = test._replace(ignore_case=test.ignore_case or is_lower_case)
        return Not(test) if sign[1] else test

    def _test(self, attribute: str, is_literal: bool) -> Test:
        if not self._peek(_STRING) and self._peek("""["“”']"""):
            raise QueryError("expected a closing quotation mark", len(self._text) + 1)
        string = self._expect(_STRING, 'a value in quotation marks, such as "NN.*"')
        quote = string[0][0]
        pattern = string[0][1:-1].replace(quote * 2, quote)
        flags = self._expect(r"[cdl]+\b", "c, d or l after %")[0] if self._take("%") else ""
        if is_literal or "l" in flags:
            pattern = escape(pattern.replace("\\" + quote, quote))
        elif pattern.startswith("(?i)"):
            pattern, flags = pattern[4:], flags + "c"
        check_pattern(pattern, string.start() + 2)
        return Test(attribute, pattern, "c" in flags, "d" in flags or self._options.ignore_accents)


def to_cql(query: Query) -> str:
    """CQL that finds the same matches."""
    clauses = [" within s"] * query.within_sentence
    clauses += [f" within (<text/> containing {_written(companion)})" for companion in query.companions]
    return _written(query.node) + "".join(clauses)


def _written(node: Node) -> str:
    match node:
        case Series(parts):
            return " ".join(map(_written, parts))
        case Choice(alternatives):
            return f"({' | '.join(map(_written, alternatives))})"
        case Repeat(inner, least, most):
            sign = next((sign for sign, bounds in _QUANTIFIERS.items() if bounds == (least, most)), None)
            body = f"({_written(inner)})" if isinstance(inner, Series | Repeat) else _written(inner)
            return body + (sign or f"{{{least},{'' if most is None else most}}}")
        case SentenceEdge(is_start):
            return "<s>" if is_start else "</s>"
        case _:
            return f"[{_written_condition(node)}]"


def _written_condition(condition: Condition) -> str:
    def inner(part: Condition) -> str:
        return _written_condition(part) if isinstance(part, Test | Not) else f"({_written_condition(part)})"

    match condition:
        case Test(attribute, pattern, ignore_case, ignore_accents):
            flags = "c" * ignore_case + "d" * ignore_accents
            quoted = re.sub(r'\\.|["“”]', lambda found: found[0].rjust(2, "\\"), pattern)
            return f'{attribute}="{quoted}"{"%" * bool(flags)}{flags}'
        case Value(attribute, value, case):
            return _written_condition(Test(attribute, escape(value), ignore_case=not case))
        case Not(negated):
            return f"!{inner(negated)}"
        case AllOf(conditions) | AnyOf(conditions):
            return (" & " if isinstance(condition, AllOf) else " | ").join(map(inner, conditions))
