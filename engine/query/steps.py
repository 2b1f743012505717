"""Steps from one set of lines to another. As text, they are the browser's trail and `--step`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from firth.engine.errors import UsageError
from firth.engine.query.ordering import Key, key_names, parse_keys
from firth.engine.query.positions import parse_position, position_name


class Near(NamedTuple):
    """Keep the lines with a match of `query` from offset `first` to `last`, or those without one."""

    query: str
    first: int
    last: int
    absent: bool = False

    def __str__(self) -> str:
        reach = "..".join(position_name(offset) for offset in dict.fromkeys([self.first, self.last]))
        return f"{'not ' * self.absent}{reach} {self.query}"


class Inside(NamedTuple):
    """Keep the lines with a match of `query` in their node, sentence or document, or those without one."""

    query: str
    unit: str
    absent: bool = False

    def __str__(self) -> str:
        return f"{'not ' * self.absent}{self.unit} {self.query}"


class OnePer(NamedTuple):
    """Keep the first line of each sentence or document, and its first mark."""

    unit: str

    def __str__(self) -> str:
        return f"one per {self.unit}"


class InTexts(NamedTuple):
    """Keep the lines of the documents that meet a condition. Sizes stay those of the whole corpus."""

    condition: str

    def __str__(self) -> str:
        return f"in {self.condition}"


class InClass(NamedTuple):
    """Keep the lines of a context class. The text names it, with the settings that made it."""

    text: str

    def __str__(self) -> str:
        return f"class {self.text}"


class PerText(NamedTuple):
    """Keep the lines of the documents that have from `least` to `most` of them."""

    least: int
    most: int

    def __str__(self) -> str:
        return f"{self.least}..{self.most} per document"


class Related(NamedTuple):
    """Keep the lines whose node has a grammatical relation with a lemma."""

    relation: str
    word: str

    def __str__(self) -> str:
        return f"{self.relation}: {self.word}"


class Form(NamedTuple):
    """Keep the lines whose whole node has these values of an attribute."""

    attribute: str
    text: str

    def __str__(self) -> str:
        is_plain = self.attribute == "word" and "=" not in self.text
        return f"form {self.text}" if is_plain else f"form {self.attribute}={self.text}"


class Labelled(NamedTuple):
    """Keep the lines with a label, given by its digit or name; or with none, those that have no label."""

    label: str | None

    def __str__(self) -> str:
        return "unlabelled" if self.label is None else f"label {self.label}"


class Headword(NamedTuple):
    """Use this word's labels, whatever the query."""

    word: str

    def __str__(self) -> str:
        return f"headword {self.word}"


class Sample(NamedTuple):
    size: int
    seed: int

    def __str__(self) -> str:
        return f"sample {self.size} seed {self.seed}"


class Unique(NamedTuple):
    def __str__(self) -> str:
        return "unique"


class Sort(NamedTuple):
    keys: tuple[Key, ...]

    def __str__(self) -> str:
        return f"sorted {key_names(self.keys)}"


UNITS = ("node", "sentence", "document")
PROFILE_RELATIONS = (
    *("subject of", "object of", "subjects", "objects", "modifiers", "modifies", "and/or"),
    *("prepositions", "after prepositions", "particles"),
)
TRIPLE_RELATIONS = {"subject": "subject in", "object": "object in"}  # whose verbs have their prepositions

Step = (
    Near
    | Inside
    | OnePer
    | InTexts
    | InClass
    | PerText
    | Related
    | Form
    | Labelled
    | Headword
    | Sample
    | Unique
    | Sort
)


def parse_reach(text: str) -> tuple[int, int] | None:
    """The first and last offsets of `R1` or `L5..R5`."""
    offsets = [parse_position(name) or 0 for name in text.split("..")]
    return (min(offsets), max(offsets)) if len(offsets) <= 2 and all(offsets) else None


def parse_step(text: str, fields: Sequence[str]) -> Step:
    if text.strip() == "unique":
        return Unique()
    if labelled := re.fullmatch(r"\s*(?:unlabell?ed|label (.+?))\s*", text):
        return Labelled(labelled[1])
    if form := re.fullmatch(r"form (?:([\w/]+)=)?(.*)", text, re.DOTALL):
        return Form(form[1] or "word", form[2])
    if text.startswith("headword "):
        return Headword(text[9:])
    if sample := re.fullmatch(r"\s*sample (\d{1,18})(?: seed (\d{1,18}))?\s*", text):
        return Sample(int(sample[1]), int(sample[2] or 0))
    if one_per := re.fullmatch(r"\s*one per (sentence|document)\s*", text):
        return OnePer(one_per[1])
    if per_text := re.fullmatch(r"\s*(\d{1,18})\.\.(\d{1,18}) per document\s*", text):
        return PerText(int(per_text[1]), int(per_text[2]))
    if text.startswith("class "):
        return InClass(text[6:])
    if text.startswith("in "):
        return InTexts(text[3:])
    relation, _, word = text.partition(": ")
    if word and relation in (*PROFILE_RELATIONS, *TRIPLE_RELATIONS.values()):
        return Related(relation, word)
    if sort := re.fullmatch(r"\s*sort(?:ed)? (.+)", text):
        return Sort(parse_keys(sort[1], fields))
    near = re.fullmatch(r"\s*(not )?(\S+) (.+)", text, re.DOTALL)
    if near and near[2] in UNITS:
        return Inside(near[3], near[2], absent=bool(near[1]))
    if near and (reach := parse_reach(near[2])):
        return Near(near[3], *reach, absent=bool(near[1]))
    raise UsageError(
        f"'{text}' is no step; steps look like 'R1 economy', 'not L5..R5 tax*', 'sample 100 seed 7',"
        " 'sentence war', 'object of: eat', 'label 2', 'unique' and 'sorted L1,L2'"
    )
