import re
import threading

import pytest
from helpers import found, nodes
from hypothesis import given, settings
from hypothesis import strategies as st

from firth.engine import QueryError
from firth.engine.query import evaluate, matcher, patterns
from firth.engine.query.cql import is_cql
from firth.engine.query.patterns import matching_ids
from firth.engine.work import Cancelled, watched

FROG = "The/DT tiny/JJ green/JJ frog/NN sat/VBD ./.\nFrogs/NNS table/VBP the/DT table/NN ./."

tokens = st.tuples(st.sampled_from(["a", "a", "b", "A", "ab"]), st.sampled_from(["N", "V", "VB"]))
corpora = st.lists(
    st.lists(st.lists(tokens, min_size=1, max_size=9), min_size=1, max_size=3), min_size=1, max_size=3
)

# A generated query is its text and its meaning: a test for a condition, or the ends reachable from a place.
CONDITIONS = [
    ('word="a"', lambda w, t: w == "a"),
    ('word="a"%c', lambda w, t: w.lower() == "a"),
    ('word="a.*|b"', lambda w, t: w != "A"),
    ('word!="b"', lambda w, t: w != "b"),
    ('word="z"', lambda w, t: False),
    ('tag="V.*"', lambda w, t: t[0] == "V"),
    ('pos="N"', lambda w, t: t == "N"),
]
conditions = st.recursive(
    st.sampled_from(CONDITIONS),
    lambda inner: st.one_of(
        st.builds(lambda a: (f"!({a[0]})", lambda *x: not a[1](*x)), inner),
        st.builds(lambda a, b: (f"({a[0]} & {b[0]})", lambda *x: a[1](*x) and b[1](*x)), inner, inner),
        st.builds(
            lambda a, b, c: (f"({a[0]} | {b[0]} & {c[0]})", lambda *x: a[1](*x) or (b[1](*x) and c[1](*x))),
            *[inner] * 3,
        ),
    ),
    max_leaves=3,
)


def token(condition):
    text, test = condition
    return (
        f"[{text}]",
        lambda view, at: {at + 1} if at < view["stop"] and test(*view["tokens"][at]) else set(),
    )


def in_turn(a, b):
    return f"{a[0]} {b[0]}", lambda view, at: {end for middle in a[1](view, at) for end in b[1](view, middle)}


def repeated(node, bounds):
    sign, least, most = bounds

    def ends(view, at):
        reached, front = set(), {at}
        for count in range((most if most is not None else 30) + 1):
            reached |= front if count >= least else set()
            front = {end for place in front for end in node[1](view, place)}
        return reached

    return f"({node[0]}){sign}", ends


BOUNDS = [("?", 0, 1), ("*", 0, None), ("+", 1, None), ("{2}", 2, 2), ("{0,3}", 0, 3), ("{2,}", 2, None)]
queries = st.recursive(
    st.one_of(
        conditions.map(token),
        conditions.map(token),
        st.just(token(("", lambda *_: True))),
        st.just(("<s>", lambda view, at: {at} & view["starts"])),
        st.just(("</s>", lambda view, at: {at} & view["ends"])),
    ),
    lambda inner: st.one_of(
        st.builds(in_turn, inner, inner),
        st.builds(lambda a, b: (f"({a[0]} | {b[0]})", lambda *x: a[1](*x) | b[1](*x)), inner, inner),
        st.builds(repeated, inner, st.sampled_from(BOUNDS)),
    ),
    max_leaves=5,
)


def naive_matches(documents, ends, within_sentence):
    matches = []
    for number, sentences in enumerate(documents):
        tokens = [token for sentence in sentences for token in sentence]
        edges = [sum(map(len, sentences[:n])) for n in range(len(sentences) + 1)]
        furthest = 0
        for start in range(len(tokens)):
            stop = min(edge for edge in edges if edge > start) if within_sentence else len(tokens)
            view = {"tokens": tokens, "stop": stop, "starts": set(edges[:-1]), "ends": set(edges[1:])}
            end = max(ends(view, start), default=start)
            if end > max(start, furthest):
                matches.append((number, start, end - start))
                furthest = end
    return matches


def vertical(documents):
    def sentence(tokens):
        return "<s>\n" + "".join(f"{word}\t{tag}\n" for word, tag in tokens) + "</s>\n"

    return "".join(f"<text>\n{''.join(map(sentence, sentences))}</text>\n" for sentences in documents)


@settings(max_examples=80)
@given(corpora, st.lists(st.tuples(queries, st.booleans()), min_size=6, max_size=6))
def test_matches_are_those_of_a_naive_matcher(corpus, monkeypatch, documents, drawn):
    monkeypatch.setattr(matcher, "_STEPS_BEFORE_SCAN", 2)
    monkeypatch.setattr(matcher, "_MOST_FRONTS", 2)
    monkeypatch.setattr(evaluate, "_STARTS_A_BLOCK", 8)
    opened = corpus({"a.vrt": vertical(documents)}, columns="word,tag")
    for (text, ends), within_sentence in drawn:
        hits = opened.search(f"[]{{0}} ({text})" + " within s" * within_sentence)
        assert sorted(found(hits)) == naive_matches(documents, ends, within_sentence), hits.query.text
        hits = opened.search(text + " within s" * within_sentence) if "[" in text else hits
        assert sorted(found(hits)) == naive_matches(documents, ends, within_sentence), hits.query.text


ATOMS = [
    "a",
    "b",
    "A",
    "é",
    "e",
    ".",
    ".*",
    ".+",
    "a?",
    "b*",
    "[ab]",
    "[^a]",
    "(a|b)",
    "(?:ab)+",
    "|",
    r"\.",
    r"\w",
    "a{2}",
]


@given(st.lists(st.lists(st.sampled_from(ATOMS), max_size=4).map("".join), min_size=20, max_size=20))
def test_patterns_match_as_re_does(corpus, drawn):
    words = "a b A ab Ab ba aa aab abab bab . a. .a é É ée bé e eb"
    lexicon = corpus(words, tokenizer="spaces").attribute("word", case=True).lexicon
    for pattern in drawn:
        for ignore_case, ignore_accents in (False, False), (True, False), (True, True):
            bare = str.maketrans("éÉ", "eE") if ignore_accents else {}
            matches = re.compile(pattern.translate(bare), re.IGNORECASE * ignore_case).fullmatch
            expected = [n for n, word in enumerate(lexicon.strings) if matches(word.translate(bare))]
            assert matching_ids(lexicon, pattern, ignore_case, ignore_accents).tolist() == expected, pattern


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('[tag="JJ"]+ [tag="NN"]', ["tiny green frog"]),
        ('"the" "table"', ["the table"]),
        ('"(?i)the" []{0,2} "frog|table";', ["The tiny green frog", "the table"]),
        ("<s> [word='t.*'%c]", ["The"]),
        ('[lc="frogs"] a:[]', ["Frogs table"]),
        ('[word=="."] </s>', [".", "."]),
        ('"sat" []* "table" within <s/>', []),
        ("“tiny” “green”", ["tiny green"]),
        ('"frog"%cd', ["frog"]),
        ("table_V*", ["table"]),
        ("_JJ _NN*", ["green frog"]),
        ("the|tiny _jj", ["The tiny", "tiny green"]),
        ("frog*_NNS", ["Frogs"]),
    ],
)
def test_queries(corpus, query, expected):
    hits = corpus(FROG).search(query)
    assert nodes(hits) == expected


def test_lemmas_and_words_with_underscores(corpus):
    opened = corpus(
        {
            "a.vrt": "took\tVBD\ttake\nsnake_case\tNN\tsnake_case\nTakes\tNNS\ttake\n"
            "ca\tMD\tcan\nn't\tRB\tnot\n"
        }
    )
    assert nodes(opened.search("{take}")) == ["took", "Takes"]
    assert nodes(opened.search("{TAKE}_V* snake_case")) == ["took snake_case"]
    assert nodes(opened.search("can't")) == ["ca n't"]


@pytest.mark.parametrize(
    "query", ["the t*", "table_V*|frog", "wom?n|sat *", r"\" \*", "frog & table", "_JJ * * .", "didn't|the"]
)
def test_a_simple_query_has_the_same_hits_as_its_cql(corpus, query):
    opened = corpus(FROG, 'frog/NN "/X */X')
    hits = opened.search(query)
    assert len(hits) and opened.search(hits.cql).query.syntax == "cql"
    assert sorted(found(opened.search(hits.cql))) == sorted(found(hits))


def test_which_syntax_a_query_has():
    cql = [
        "[]",
        'a [tag="N"]',
        '"a" "b"',
        '"a"%c',
        '<s> "a"',
        '"a" within s',
        "[tag",
        '"a" [',
        '"a" "b',
        '"a"{1,',
    ]
    simple = [
        '"a"',
        '"strong tea"',
        "[laughs]",
        "[",
        'he said "no" to "it"',
        '"why',
        "a=b",
        r"\[]",
        '" ',
        "<s>",
    ]
    assert [text for text in cql if not is_cql(text)] == [text for text in simple if is_cql(text)] == []


@pytest.mark.parametrize(
    ("query", "column", "message"),
    [
        ('[colour="red"]', 2, "no attribute 'colour'; it has word, tag"),
        ('[word="a"', 10, "expected &, | or ]"),
        ("[word=a]", 7, "expected a value in quotation marks"),
        ('[word="a', 9, "expected a closing quotation mark"),
        ('[word="a(b"]', 11, "not a regular expression"),
        ('"a" []{3,1}', 7, "the smaller bound first"),
        ('"a" [] b', 8, "expected another token"),
        ('([] "a"', 8, "expected another token, | or )"),
        ("[] within p", 11, "expected s, <s/> or"),
        ('[word="a"%x]', 11, "c, d or l"),
        ('a:[] :: a.word="x"', 9, "a condition such as match.text_year"),
        ("(" * 99 + "[]", 41, "nest 40 deep"),
        ('[word="((a{999}){999}){999}"]', 8, "repeats too many times"),
        ("a {take", 8, "expected }"),
    ],
)
def test_errors_point_at_their_column(corpus, query, column, message):
    with pytest.raises(QueryError, match=re.escape(message)) as raised:
        corpus(FROG).search(query)
    assert raised.value.column == column


def test_an_unbounded_gap_is_linear(corpus):
    hits = corpus("a b " * 50_000 + "c").search('"a" []* "b" [word!="z"]* "c"')
    assert found(hits) == [(0, 0, 100_001)]
    assert len(hits.lines()) == 1


def test_hopeless_patterns_are_stopped_and_can_be_cancelled(corpus, monkeypatch):
    opened = corpus("a" * 60 + "c " + "x y " * 60_000)
    monkeypatch.setattr(patterns, "_SECONDS", 0.1)
    monkeypatch.setattr(matcher, "_WORK_A_TOKEN", 2)
    for query, message in ('[word="(a|aa|a)+\\1b?"]', "takes too long"), ("([] [])+", "too many ways"):
        with pytest.raises(QueryError, match=message):
            opened.search(query)
        cancel = threading.Event()
        cancel.set()
        with watched(str, cancel), pytest.raises(Cancelled):
            opened.search(query)


def test_narrowed_hits_feed_any_analysis(corpus):
    hits = corpus(FROG).search("the")
    narrowed = hits.narrow('[tag="JJ"]')
    assert (nodes(narrowed), narrowed.marked, narrowed.trail) == (["The"], 2, ["the", 'sentence [tag="JJ"]'])
    assert [row.word for row in narrowed.collocates(window=(0, 1), min_freq=1).rows()] == ["tiny"]
    assert nodes(hits.then('not node [word="The"]')) == ["the"]


@pytest.mark.parametrize(("by", "first"), [("tag", "JJ"), ("word/tag", "green/JJ")])
def test_collocates_by_other_attributes(corpus, by, first):
    table = corpus(FROG).search("frog|table").collocates(by=by, min_freq=1, window=(2, 2), sort="word")
    assert first in [row.word for row in table.rows()]
    assert [table.hits(n).marked for n in range(len(table))] == [row.f for row in table.rows()]


@pytest.mark.parametrize(
    "query",
    [
        '"x" within <doc year="19.*"/>',
        '"x" :: match.text_year="1990";',
        'A = [word="x"] within <text year<"2000" & doc="a">',
    ],
)
def test_other_tools_ways_to_choose_texts(corpus, query):
    opened = corpus({"a.txt": "x", "b.txt": "x", "metadata.csv": "doc,year\na,1990\nb,2000"})
    assert [line.doc for line in opened.search(query).lines()] == ["a.txt"]


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("Mr", "try Mr."),
        ("why?", r"try why\?"),
        ('"te.*"', 'try [word="te.*"]'),
        ("(tea|pot)", "try tea|pot"),
        ("drink @ tea", "try drink * tea"),
        ('"I" "don\'t"', "don't is more than one token"),
    ],
)
def test_a_query_in_another_tools_habit_gets_advice(corpus, query, advice):
    opened = corpus("Mr. Lee, why? I don't drink strong tea.")
    assert advice in opened.search(query).advice and opened.search("coffee").advice is None
