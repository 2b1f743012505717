import math
import shlex
from collections import Counter

import pytest
from driving import browsing

from firth.engine import open_corpus

# A word is form, part of speech, head and relation.
UNIVERSAL = """\
boats NOUN 2 nsubj|hit VERB 0 root|big ADJ 4 amod|rocks NOUN 2 obj|and CCONJ 6 cc|reefs NOUN 4 conj
people NOUN 3 nsubj:pass|were AUX 3 aux:pass|thrown VERB 0 root|by ADP 5 case|waves NOUN 3 obl:agent
boats NOUN 2 nsubj|return VERB 0 root|from ADP 4 case|Oslo PROPN 2 obl
waves NOUN 2 nsubj|turn VERB 0 root|boats NOUN 2 obj|over ADP 2 compound:prt
boats NOUN 4 nsubj|are AUX 4 cop|in ADP 4 case|port NOUN 0 root"""
STANFORD = """\
boats NOUN 2 nsubj|hit VERB 0 ROOT|big ADJ 4 amod|rocks NOUN 2 dobj|and CCONJ 4 cc|reefs NOUN 4 conj
people NOUN 3 nsubjpass|were AUX 3 auxpass|thrown VERB 0 ROOT|by ADP 3 agent|waves NOUN 4 pobj
boats NOUN 2 nsubj|return VERB 0 ROOT|from ADP 2 prep|Oslo PROPN 3 pobj
waves NOUN 2 nsubj|turn VERB 0 ROOT|boats NOUN 2 dobj|over ADP 2 prt
boats NOUN 2 nsubj|are AUX 0 ROOT|in ADP 2 prep|port NOUN 3 pobj"""


def treebank(text):
    lines = []
    for sentence in text.split("\n"):
        for n, (form, tag, head, label) in enumerate(map(str.split, sentence.split("|")), 1):
            lines.append(f"{n}\t{form}\t{form}\t{tag}\t_\t_\t{head}\t{label}\t_\t_")
        lines.append("")
    return {"a.conllu": "\n".join(lines) + "\n"}


def parts(table):
    return [(row.subject, row.verb, row.preposition, row.object, row.passive) for row in table.rows()]


@pytest.fixture(scope="module")
def genesis(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FIRTH_HOME", str(tmp_path_factory.mktemp("home")))
        corpus = open_corpus("genesis")
        corpus.triples()
        return corpus


@pytest.mark.parametrize("text", [UNIVERSAL, STANFORD])
def test_triples_from_the_input_s_dependencies(corpus, text):
    table = corpus(treebank(text), language="xx").triples()
    assert parts(table) == [
        ("boats", "hit", None, "rocks", False),
        ("waves", "thrown", None, "people", True),
        ("boats", "return", "from", "Oslo", False),
        ("waves", "turn_over", None, "boats", False),
        ("boats", "are", "in", "port", False),
    ]
    assert [table.rows()[1][f"{part}_at"] for part in ("subject", "verb", "object")] == [10, 8, 6]


def test_heads_that_lead_nowhere_are_ignored(corpus):
    broken = "a NOUN 9 nsubj|b VERB _ obj|c NOUN 3 obj|d NOUN -1 nsubj\ne NOUN 2 nsubj|f VERB 0 root"
    assert parts(corpus(treebank(broken)).triples()) == [("e", "f", None, None, False)]


def test_triples_from_plain_text(corpus, firth, folder):
    text = "The boats capsized. Fifteen people were thrown into the water."
    text += " The boat was returning from a display."
    assert parts(corpus(text, "She picked up the books.").triples()) == [
        ("boat", "capsize", None, None, False),
        (None, "throw", None, "people", True),
        ("boat", "return", "from", "display", False),
        ("she", "pick_up", None, "book", False),
    ]
    assert firth("triples", folder(text))[1].splitlines()[2] == "00.txt\t\tthrow\t\tpeople\t\t7\t5\ttrue"
    assert (
        len(corpus("Oh, yes.").triples())
        == len(corpus("Oh, yes.").search("yes").profile(relation="objects"))
        == 0
    )


def test_a_profile_s_relations(corpus):
    texts = corpus(treebank(UNIVERSAL))

    def listed(query):
        return {(row.relation, row.word) for row in texts.search(query).profile().rows()}

    verbs = {("subject of", verb) for verb in ("hit", "return", "are")}
    assert listed("boats") == {*verbs, ("object of", "turn_over")}
    assert listed("rocks") == {("object of", "hit"), ("modifiers", "big"), ("and/or", "reefs")}
    assert listed("big rocks") == {("object of", "hit"), ("and/or", "reefs")}
    assert listed("return") == {("subjects", "boats"), ("prepositions", "from")}
    assert listed("turn") == {("subjects", "waves"), ("objects", "boats"), ("particles", "over")}
    assert listed("big|Oslo") == {("modifies", "rocks"), ("after prepositions", "from")}


@pytest.mark.parametrize("where", [(), ("doc<genesis-20",)])
def test_scores_agree_with_a_count_of_the_triples(genesis, where):
    corpus = genesis.where(*where)
    pairs = Counter((t.subject, t.verb.lower()) for t in corpus.triples().rows() if t.subject)
    total, node = pairs.total(), sum(f for (subject, _), f in pairs.items() if subject == "he")
    rows = corpus.search('[lemma="he"]').profile(relation="subject of").rows()
    assert {row.word: row.f for row in rows} == {verb: f for (word, verb), f in pairs.items() if word == "he"}
    for row in rows[:20]:
        f_word = sum(f for (_, verb), f in pairs.items() if verb == row.word)
        assert row.mi == pytest.approx(math.log2(row.f * total / node / f_word))
        assert row.logdice == pytest.approx(14 + math.log2(2 * row.f / (node + f_word)))


def test_each_row_opens_its_lines(genesis):
    tables = [genesis.search(query).profile(top=4) for query in ("{take}", "{son}", "{great}")]
    assert len({row.relation for table in tables for row in table.rows()}) == 10
    for table in tables:
        for number, row in enumerate(table.rows()):
            lines = table.hits(number)
            assert lines.marked == row.f == lines.again().marked
            assert genesis.search(lines.query.text).then(lines.trail[1]).marked == row.f


def test_contrast_by_object(genesis):
    table = genesis.search("bread").contrast("water", unit="object", min_freq=1)
    triples = Counter(
        (t.object, "_".join(filter(None, [t.verb, t.preposition])).lower()) for t in genesis.triples().rows()
    )
    assert table.rows()[0].word == "eat"
    for number, row in enumerate(table.rows()):
        assert row.f_a == triples["bread", row.word] == len(table.hits(number, "f_a"))
        assert row.f_b == len(table.hits(number, "f_b"))


def test_a_profile_s_command_gives_it_again(firth_json, folder):
    first = firth_json("profile", folder(treebank(UNIVERSAL)), "boats", "--relation", "subject of")
    assert firth_json(*shlex.split(first["meta"]["command"])[1:]) == first
    assert len(first["rows"]) == 3


async def test_typing_never_starts_the_tagger(corpus, home):
    async with browsing(corpus("She took it. He takes two.")) as screen:
        await screen.press(*"{take}")
        assert "Press Enter to" in screen.text
        assert not list(home.rglob("*.derived"))
        await screen.press("enter")
        assert "2 hits" in screen.text
        await screen.press("t")
        assert "She/PRP took/VBD it/PRP ." in screen.text
        await screen.press("?", "G")
        assert "past participle" in screen.text


@pytest.mark.parametrize("size", [(80, 24), (40, 10)])
async def test_the_profile_pane(genesis, size):
    async with browsing(genesis, "{son}", size) as screen:
        await screen.press("5")
        assert "subject of" in screen.text
        await screen.press("right", "down", "enter")
        row = genesis.search("{son}").profile(relation="object of").rows()[1]
        assert screen.browser.place.hits.trail == ["{son}", f"object of: {row.word}"]
        await screen.press("backspace", "a", "down")
        assert screen.current.split()[:2] == [f"▌{row.word}", str(row.f)]
        await screen.press("backspace", "G", "left", "pagedown", "g", "s")
        assert screen.browser.place.pane.options.sort == "f"


def test_a_profile_counts_a_word_with_and_without_its_capital_as_one(corpus):
    table = corpus("The Cold War ended. We fought a cold war.").search("war").profile(relation="modifiers")
    assert [(row.word, row.f) for row in table.rows()] == [("cold", 2)] and len(table.hits(0)) == 2


def test_participles_modify_in_their_own_form(corpus):
    opened = corpus("We help the developing nations. They trade with the developed nations.")
    rows = opened.search("nations").profile(relation="modifiers").rows()
    assert {row.word for row in rows} == {"developing", "developed"}
