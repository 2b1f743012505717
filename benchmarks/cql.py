"""CQL beside cqp: the same hits on a treebank, and speed on a large tagged corpus.

usage: python benchmarks/cql.py TREEBANK.conllu TAGGED.vrt
The treebank has Penn tags. The vertical file has word, tag and lemma, inside <text> and <s>.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

import cwb
from measure import FIRTH, heading, median_seconds, report, run, seconds, warm

from firth.engine import open_corpus

QUERIES = [
    '[word="water"]',
    '[word="the"]',
    '"the"%c',
    '"in" "the" "case" "of"',
    '[word=".*ing"]',
    '[word="un.*(ed|able)"]',
    '[word="[A-Z][a-z]+ness|[a-z]+ship"]',
    '"cafe"%cd',
    '[lemma="take"]',
    '[lemma="take"] []{0,3} "into|over|off"',
    '[lemma="be"] [tag="RB"]? [tag="VBN"] "by"',
    '[word="re.*" & tag!="N.*"]',
    '[word="set" | lemma="get" & tag="VBD"]',
    '[!(tag="N.*" | tag="V.*")] "time"',
    '[tag="NN"]',
    '[tag="JJ"] [tag="NN.*"]',
    '[tag="JJ"]+ [tag="NN"]',
    '[tag="DT"] [tag="JJ"]* [tag="NN.*"]+',
    '[tag="IN"] [tag="DT"]? [tag="NNP"]{2,}',
    '[tag="MD"] [tag="RB"]{0,2} [tag="VB"]',
    '[tag="NN.*"] "of" [tag="DT"] [tag="NN.*"]',
    '([tag="JJ"] ",")+ [tag="JJ"] [tag="NN.*"]',
    '("very" | "quite" "a") [tag="JJ"]',
    '"the" []{0,2} "of"',
    '"as" [] "as"',
    '"either" []* "or" within s',
    '"if"%c [word!=","]+ "," within s',
    '<s> [tag="VB"]',
    '[tag="JJ"] "\\." </s>',
    '<s> [tag="PRP"] []{1,4} </s> within s',
]
TREEBANK_COLUMNS = ["lemma", "upos", "tag", "feats", "head", "deprel", "deps", "misc"]


def as_vertical(treebank, vertical):
    with vertical.open("w", encoding="utf-8") as out:
        out.write("<text>\n")
        for number, sentence in enumerate(treebank.read_text(encoding="utf-8").strip().split("\n\n")):
            out.write("</text>\n<text>\n" * (number > 0 and "# newdoc" in sentence))
            lines = (line.split("\t", 1) for line in sentence.split("\n") if line[0] != "#")
            out.write("<s>\n" + "".join(f"{escape(rest)}\n" for n, rest in lines if n.isdigit()) + "</s>\n")
        out.write("</text>\n")


def declared(columns):
    return [word for column in columns for word in ("-P", column)] + ["-S", "text", "-S", "s"]


def same_hits(treebank, scratch):
    as_vertical(treebank, scratch / "treebank.vrt")
    cwb.encode(scratch / "treebank.vrt", scratch / "treebank", declared(TREEBANK_COLUMNS))
    cqp, corpus = cwb.Cqp(scratch / "treebank"), open_corpus(treebank)
    agreed = {"longest": 0, "standard": 0}
    for query in QUERIES:
        spans = corpus.search(query).spans
        shift = corpus.documents_of(spans.starts) + 1  # CWB has no boundaries between documents.
        ours = list(zip((spans.starts - shift).tolist(), (spans.ends - shift - 1).tolist(), strict=True))
        for strategy in agreed:
            confined = query if "within" in query else f"{query} within text"
            lines = cqp(f"set MatchingStrategy {strategy}; A = {confined}; dump A;")
            theirs = [tuple(map(int, line.split()[:2])) for line in lines]
            agreed[strategy] += ours == theirs
            if ours != theirs:
                print(f"{strategy}: {query} has {len(ours)} hits, and {len(theirs)} in cqp")
    for strategy, count in agreed.items():
        print(f"{count} of {len(QUERIES)} queries have the same hits as cqp's {strategy} strategy")


def speed(treebank, tagged, scratch):
    heading("CWB")
    # Copies of a treebank repeat, which is no help to firth: long repeats are its worst case.
    copies = scratch / "copies.conllu"
    copies.write_text(treebank.read_text(encoding="utf-8") * 200, encoding="utf-8")
    as_vertical(copies, scratch / "copies.vrt")
    for name, ours, theirs, columns in (
        ("CoNLL-U", copies, scratch / "copies.vrt", TREEBANK_COLUMNS),
        ("vertical", tagged, tagged, ["tag", "lemma"]),
    ):
        warm(ours)
        ours = seconds(lambda path=ours: run(FIRTH, "index", path, "--name", "tagged"))
        warm(theirs)
        theirs = seconds(lambda path=theirs, c=columns: cwb.encode(path, scratch / "cwb", declared(c)))
        report(f"Index {open_corpus('tagged').tokens:,} tokens of {name}", ours, theirs, "1x")

    cqp, corpus = cwb.Cqp(scratch / "cwb"), open_corpus("tagged")
    ratios = []
    for query in QUERIES:
        ours = median_seconds(lambda q=query: corpus.search(q).lines(0, 50), 5)
        theirs = median_seconds(lambda q=query: cqp(f"A = {q}; size A; cat A 0 49;"), 3)
        report("`" + query.replace("|", "\\|") + "`", ours, theirs)
        ratios.append(theirs / ours)
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.1f}x; lowest {min(ratios):.1f}x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FIRTH_HOME"] = folder
        same_hits(Path(sys.argv[1]).resolve(), Path(folder))
        speed(Path(sys.argv[1]), Path(sys.argv[2]), Path(folder))
