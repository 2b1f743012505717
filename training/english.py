"""Assemble the English model from the teacher's labels, WordNet and the trained network.

usage: python training/english.py LABELS_FOLDER WORDNET_FOLDER NETWORK.npz
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import wordnet
from examples import Example, examples

from firth.engine.numbering import Coded
from firth.engine.tagging.counted import CountedTagger
from firth.engine.tagging.lemmas import Lemmatizer
from firth.engine.tagging.model import FOLDER, Model
from firth.engine.tagging.phrases import Bracketer
from firth.engine.tagging.sentences import Sentences

PROPER_NOUN_BIAS = -0.5  # The teacher calls too many nouns proper. Tuned on EWT's dev set.

# Lemmas of function words, as Universal Dependencies has them: tags, and then lemma=forms.
CLOSED = {
    "PRP": "I=i,me we=us,'s he=him she=her they=them,'em,em you=u,ya,ye thou=thee",
    "PRP$": "my=my your=your,ur his=his her=her its=its our=our their=their",
    "DT": "a=an this=these that=those",
    "RB": "not=n't,nt",
    "MD": "can=ca,cannot will=wo,'ll,ll shall=sha would='d,d",
    "POS": "'s=',s",
    "TO": "to=na,ta",
    "VB VBP VBZ VBD VBN VBG": "be=am,'m,m,are,'re,re,r,is,'s,s,was,were,been,being,ai,ain't"
    " have=has,had,'ve,ve,'d,having do=does,did,done,doing go=gon,goes",
    "JJR JJS": "good=better,best bad=worse,worst more=more most=most less=less least=least",
    "RBR RBS": "well=better,best more=more most=most less=less least=least",
    "NNS": "leaf=leaves people=people data=data media=media",
}


def lemmatizer(read: list[Example], folder: Path) -> Lemmatizer:
    seen = Counter(row for e in read for row in zip(e.words, e.tags, e.lemmas, strict=True) if row[2])
    frequencies: Counter[tuple[str, str]] = Counter()
    for (word, tag, _), count in seen.items():
        frequencies[word, tag[:2]] += count
    # Where WordNet allows two lemmas, as for `leaves`, the commoner wins.
    rows = [
        (word, tag, lemma, 1 + frequencies[lemma, tag[:2]] / 1e6)
        for word, tag, lemma in wordnet.forms(folder)
    ]
    known = {(word, tag) for word, tag, _, _ in rows}
    rows += [
        (word, tag, lemma, 0.5)
        for (word, tag, lemma), count in seen.items()
        if tag != "NNPS" and (word.lower(), tag) not in known and (lemma.lower() == word.lower() or count > 2)
        if lemma.lower() != word.lower() or tag not in ("NNS", "VBZ", "VBD", "VBN", "VBG") or count > 2
    ]
    rows += [(w.title(), "NNPS", lemma.title(), 1) for w, tag, lemma, _ in rows if tag == "NNS"]
    for tags, entries in CLOSED.items():
        for lemma, _, forms in (entry.partition("=") for entry in entries.split()):
            rows += [(form, tag, lemma, 1_000) for form in forms.split(",") for tag in tags.split()]
    return Lemmatizer.learn(rows)


def main(labels: str, wordnet_folder: str, network: str) -> None:
    read = list(examples(Path(labels)))
    names, ids = np.unique([tag for example in read for tag in example.tags], return_inverse=True)
    tagger = CountedTagger.learn(
        Sentences.of([example.words for example in read]), Coded(names.tolist(), ids)
    )
    chunks = Coded.of([chunk for example in read for chunk in example.chunks])
    bracketer = Bracketer.learn(Sentences.of([example.tags for example in read]), chunks)
    FOLDER.mkdir(exist_ok=True)
    with (FOLDER / "english.npz").open("wb") as file:
        Model(tagger, lemmatizer(read, Path(wordnet_folder)), bracketer).save(file)
    weights = dict(np.load(network))
    weights["tag.bias"][tagger.tags.index("NNP")] += PROPER_NOUN_BIAS
    np.savez(FOLDER / "english-network.npz", **weights)


if __name__ == "__main__":
    main(*sys.argv[1:])
