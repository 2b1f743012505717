"""WordNet's words in all their forms."""

import re
from collections.abc import Iterator
from pathlib import Path

_ENDINGS = {"noun": ["NNS"], "verb": ["VBZ", "VBD", "VBN", "VBG"], "adj": ["JJR", "JJS"], "adv": []}
_BASES = {"noun": ["NN"], "verb": ["VB", "VBP"], "adj": ["JJ"], "adv": ["RB"]}
_SUFFIXES = {"NNS": "s", "VBZ": "s", "VBD": "ed", "VBN": "ed", "VBG": "ing", "JJR": "er", "JJS": "est"}


def _regular(lemma: str, suffix: str) -> str:
    if re.search("[^aeiou]y$", lemma) and suffix != "ing":
        return lemma[:-1] + ("ies" if suffix == "s" else "i" + suffix)
    if suffix == "s":
        return lemma + ("es" if re.search("(?:[sxz]|[cs]h)$", lemma) else "s")
    drops_e = lemma.endswith("e") and (suffix != "ing" or not re.search("[eoy]e$", lemma))
    return (lemma[:-1] if drops_e else lemma) + suffix


def _irregular_tags(form: str, kind: str) -> list[str]:
    if kind == "verb":
        return ["VBG"] if form.endswith("ing") else ["VBZ"] if form.endswith("s") else ["VBD", "VBN"]
    degree = "S" if form.endswith("st") else "R"
    return {"noun": ["NNS"], "adj": ["JJ" + degree], "adv": ["RB" + degree]}[kind]


def forms(folder: Path) -> Iterator[tuple[str, str, str]]:
    """Each single word as (form, tag, lemma)."""
    for kind, endings in _ENDINGS.items():
        irregular = set()
        for form, lemma, *_ in map(str.split, (folder / f"{kind}.exc").read_text().splitlines()):
            for tag in _irregular_tags(form, kind) if "_" not in form and form != lemma else []:
                irregular.add((lemma, tag))
                yield form, tag, lemma
        lemmas = set()
        for fields in map(str.split, (folder / f"data.{kind}").read_text("latin-1").splitlines()):
            if len(fields[0]) == 8 and fields[0].isdigit():
                lemmas.update(
                    re.sub(r"\(.*", "", word) for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]
                )
        for lemma in sorted(lemma for lemma in lemmas if re.fullmatch("[A-Za-z][A-Za-z-]+", lemma)):
            if kind == "noun" and not lemma.islower():
                yield lemma, "NNP", lemma
                continue
            yield from ((lemma, tag, lemma) for tag in _BASES[kind])
            for tag in endings:
                if (lemma, tag) not in irregular and (kind != "adj" or len(lemma) <= 6):
                    yield _regular(lemma, _SUFFIXES[tag]), tag, lemma
