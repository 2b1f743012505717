"""Lemmas from word and tag, by the rule for the longest ending that has one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from os.path import commonprefix
from typing import Self

from firth.engine.arrays import Ints
from firth.engine.index.strings import Strings

_LONGEST = 30  # letters of an ending
Rule = tuple[str, str]  # what to take off, and what to put on


class Lemmatizer:
    def __init__(self, rules: dict[str, Rule], cased_tags: set[str]) -> None:
        """A rule's key is an ending, a tab and a tag. A space before the ending makes it the whole word."""
        self._rules = rules
        self._cased_tags = cased_tags  # those whose lemmas keep their capitals

    @classmethod
    def learn(cls, examples: Iterable[tuple[str, str, str, float]]) -> Self:
        """From (word, tag, lemma, weight). An ending gets a rule only if a shorter one's would be wrong."""
        capitals: dict[str, float] = defaultdict(float)
        lemmas: dict[tuple[str, str], dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for word, tag, lemma, weight in examples:
            if word[:1].isupper():
                capitals[tag] += 1 if lemma[:1].isupper() else -1
            lemmas[word.lower(), tag][lemma] += weight
        cased_tags = {tag for tag, balance in capitals.items() if balance > 0}
        by_tag = defaultdict(list)
        for (word, tag), weights in lemmas.items():
            lemma = max(weights, key=weights.__getitem__)
            lemma = lemma.lower() if tag in cased_tags else lemma
            shared = len(commonprefix([word, lemma]))  # noqa: RUF071
            by_tag[tag].append((f" {word}", (word[shared:], lemma[shared:])))
        rules: dict[str, Rule] = {}

        def divide(words: list[tuple[str, Rule]], ending: str, inherited: Rule, tag: str) -> None:
            votes = Counter(rule if ending.endswith(rule[0]) else inherited for _, rule in words)
            rule = max(votes, key=lambda rule: (votes[rule], rule == inherited))
            if len(words) == 1 and not ending.startswith(" "):  # One word makes no rule for others.
                rule = inherited
            if rule != inherited:
                rules[f"{ending}\t{tag}"] = rule
            if any(own != rule for _, own in words) and len(ending) < _LONGEST:
                longer = defaultdict(list)
                for word, own in words:
                    longer[word[-len(ending) - 1 :]].append((word, own))
                for letters in longer.keys() - {ending}:
                    divide(longer[letters], letters, rule, tag)

        for tag, words in by_tag.items():
            divide(words, "", ("", ""), tag)
        return cls(dict(sorted(rules.items())), cased_tags)

    @classmethod
    def load(cls, arrays: Mapping[str, Ints]) -> Self:
        texts = list(Strings.load(arrays, "lemmas.rules"))
        rules = dict(zip(texts[::3], zip(texts[1::3], texts[2::3], strict=True), strict=True))
        return cls(rules, set(Strings.load(arrays, "lemmas.cased_tags")))

    def arrays(self) -> dict[str, Ints]:
        rules = Strings.of([text for key, rule in self._rules.items() for text in (key, *rule)])
        return rules.arrays("lemmas.rules") | Strings.of(sorted(self._cased_tags)).arrays("lemmas.cased_tags")

    def lemma(self, word: str, tag: str) -> str:
        small, rules = word.lower(), self._rules
        key = f" {small}\t{tag}"
        stem = word if tag in self._cased_tags else small
        for start in range(max(len(small) - _LONGEST, 0), len(small) + 2):
            if rule := rules.get(key[start:]):
                return stem[: len(stem) - len(rule[0])] + rule[1] or stem
        return stem
