import random
import threading
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firth.engine import open_corpus
from firth.engine.correction.personal import add_personal_word, path
from firth.engine.correction.proof import Proof
from firth.engine.correction.reading import Reading
from firth.engine.correction.speller import speller_of
from firth.engine.errors import InputError
from firth.engine.work import Cancelled, checkpoint, watched


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    root = tmp_path_factory.mktemp("english")
    (root / "text.txt").write_text("We drank strong tea in the garden, and then we walked home.")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FIRTH_HOME", str(root / "home"))
        return open_corpus(root / "text.txt")


def fixes(corpus, text, **options):
    return {
        row.word: row.suggestions and row.suggestions[0][0] for row in corpus.spell(text, **options).rows()
    }


@pytest.mark.parametrize(
    "pairs",
    [
        {
            "absorbant": "absorbent",
            "adusted": "adjusted",
            "ambitios": "ambitious",
            "afte": "after",
        },  # Church's
        {"responsiblity": "responsibility", "negotations": "negotiations", "commerical": "commercial"},
        {"nesseseraly": "necessarily", "sykology": "psychology", "akkomodashun": "accommodation"},
        {"inthe": "in the", "oneofthe": "one of the", "gover nment": "government", "to gether": "together"},
        {"Goverment": "Government", "GOVERMENT": "GOVERNMENT", "Inthe": "In the", "ive": "I've"},
        {"did’nt": "didn’t", "qqqqqqqqzzzzzzzzxxxxxxxx": []},
    ],
)
def test_first_choices(english, pairs):
    assert fixes(english, "\n".join(pairs)) == pairs


def test_context_decides_churchs_hard_cases(english):
    text = "The political situation grew more confusin today.\nThere was some confusin about the date."
    assert [row.suggestions[0][0] for row in english.spell(text).rows()] == ["confusing", "confusion"]
    assert fixes(english, "He was conviced of murder.") == {"conviced": "convicted"}
    assert fixes(english, "I am conviced that it works.") == {"conviced": "convinced"}


def test_what_is_right_or_is_no_word_is_left_alone(english):
    text = (
        "The zoologist's neighbour didn't analyse a naïve, well-fed colour to-morrow. Ask Mr. Okonjwala of"
        " the NAACP, or McTavvish, at https://exmple.org/teh, teh@exmple.org or /usr/locl/bin; in the 1990s"
        " they 've had R&D, snake_cse and 中文.\nA long govern-\nment report."
    )
    assert fixes(english, text) == {}
    assert fixes(english, "the goverment's well-knwon plan") == {"goverment": "government", "knwon": "known"}


def test_a_real_word_is_flagged_only_against_strong_context(english, corpus):
    farming = corpus("The federal farm credit system lends to farmers, who fill in a form. " * 30)
    assert fixes(farming, "the federal form credit system") == {"form": "farm"}
    assert fixes(farming, "they fill in a form") == fixes(english, "form\nthe federal form") == {}
    assert fixes(english, "It costs more then ever.") == {"then": "than"}


def test_a_corpus_teaches_its_terms_but_not_its_typos(english, corpus):
    own = corpus("The government and the goverment use a zorbulator for this. The government agrees. " * 20)
    assert fixes(english, "a zorbulator").keys() == {"zorbulator"}
    assert fixes(own, "a zorbulator, a zorbulater, the goverment") == {
        "zorbulater": "zorbulator",
        "goverment": "government",
    }
    assert "goverment" not in dict(own.spell("govermant").rows()[0].suggestions)
    table = own.typos()
    assert [(row.word, row.f, row.correction, row.f_correction) for row in table.rows()] == [
        ("goverment", 20, "government", 40)
    ]
    assert (len(table.hits(0)), len(table.hits(0, "f_correction"))) == (20, 40)
    assert not len(own.typos(min_freq=21))


def test_the_typos_of_a_whole_corpus_are_stored(folder, monkeypatch):
    texts = folder("The government and the goverment agree. " * 20, "We recieve what they receive. " * 20)
    rows = open_corpus(texts).typos(sort="word").rows()
    assert [row.word for row in rows] == ["goverment", "recieve"]
    assert [row.word for row in open_corpus(texts).where("doc=01.txt").typos().rows()] == ["recieve"]
    monkeypatch.setattr("firth.engine.correction.speller.speller_of", None)
    assert open_corpus(texts).typos(sort="word").rows() == rows


def test_only_the_texts_in_view_count(corpus):
    both = corpus({"a.txt": "we use a zorbulator in the lab", "b.txt": "we use a spade in the garden"})
    assert not fixes(both, "zorbulator") and fixes(both.where("doc=b.txt"), "zorbulator")


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        (
            "Die Regierung würde über das Gesetz sprechen. ",
            {"Regirung": "Regierung", "wurde": "würde", "the": []},
        ),
        ("Правительство обсуждает новый закон. ", {"правителство": "правительство"}),
    ],
)
def test_another_language_has_its_corpus_alone(corpus, text, pairs):
    own = corpus(text * 5)
    found = fixes(own, "\n".join([text, *pairs]))
    assert found.keys() == pairs.keys() and all(found[typo] == word for typo, word in pairs.items() if word)
    assert own.spell("").meta["english"] is False


def test_a_corpus_without_words_still_serves(corpus):
    numbers = corpus("1 2 3")
    assert fixes(numbers, "teh cat") == {"teh": "the"} and not len(numbers.typos())
    assert fixes(corpus("1 2 3", language="de"), "katze") == {"katze": []}


def test_the_personal_list(english):
    add_personal_word("Zorbulator")
    path().write_text(path().read_text() + "frobnicate")  # as an editor may leave it
    add_personal_word("quuxify")
    assert not fixes(english, "zorbulator frobnicate quuxify")
    assert len(fixes(english, "zorbulator frobnicate quuxify", no_personal=True)) == 3
    path().write_text("# firth personal words, format 2\n")
    with pytest.raises(InputError, match="newer"):
        english.spell("tea")


pieces = st.sampled_from(
    ["teh", "the", "gover", "nment", "Wrld", "é", "'s", "-", ". ", " ", " ", "\n", "中", "7", "\x1b", "İ"]
)


@given(st.lists(pieces, max_size=14).map("".join) | st.text(max_size=30))
def test_any_text_gives_true_places_and_probabilities(english, text):
    from unicodedata import normalize

    lines = normalize("NFC", text.replace("\r\n", "\n")).split("\n")
    for row in english.spell(text, suggestions=20).rows():
        assert lines[row.line - 1].startswith(row.word, row.column - 1)
        p = [probability for _, probability in row.suggestions]
        assert p == sorted(p, reverse=True) and sum(p) <= 1 + 1e-9 and row.word not in dict(row.suggestions)


def test_a_proof_of_an_edited_text_equals_a_reading_of_the_whole(english, monkeypatch):
    monkeypatch.setattr("firth.engine.correction.proof._EDITED_BLOCK", 30)
    chooser, speller = random.Random(0), speller_of(english)
    text, proof = "We recieve teh letter.\nIt is short.\n\n" * 8, None
    for _ in range(40):
        start = chooser.randrange(len(text))
        text = (
            text[:start] + chooser.choice(["", "x", " wrld ", ".\n"]) + text[start + chooser.randrange(4) :]
        )
        proof, whole = Proof(speller, text, frozenset(), proof), Reading(speller, text)
        assert proof.doubts == [(whole.words[n].start, whole.stop_of(n)) for n in whole.doubts]


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("strnog", "Did you mean strong (1)?"),
        ("Strnog tae", "Did you mean Strong tea (1)?"),
        ('[word="gardn"]', 'Did you mean [word="garden"] (1)?'),
        ("tea strong", None),
        ("strnog*", None),
        ("coffee", None),
    ],
)
def test_did_you_mean(english, query, advice):
    hits = english.search(query)
    assert (len(hits), hits.query.text, hits.advice) == (0, query, advice)


def test_a_word_of_another_script_gets_no_english_correction(english):
    assert [(row.word, row.suggestions) for row in english.spell("We met Дудо at the дача.").rows()] == [
        ("дача", [])
    ]


def test_a_correction_of_two_tokens_is_counted(corpus):
    table = corpus(
        "I didn't see the man. We didn't go to the sea. They did'nt say so, and it didn't matter."
    ).typos()
    assert [(row.correction, row.f_correction) for row in table.rows()] == [("didn't", 3)]


def test_what_a_corpus_writes_inside_other_tokens_is_not_flagged(corpus):
    russian = corpus("Никто не может быть лишен какого-либо права. " * 20)
    assert fixes(russian, "какого-либо, либо, праваа").keys() == {"праваа"}
    words = ["1\tva", "2-3\tau", "2\tà", "3\tle", "4\tmarché", "5\tou"]
    french = corpus({"a.conllu": "".join(word + "\t_" * 8 + "\n" for word in words)}, language="fr")
    assert not fixes(french, "va au marché")


def test_the_prior_of_a_word_as_written_is_its_frequency(english):
    found = Reading(speller_of(english), "of the").suggestions(1, 8)
    assert max(found, key=lambda suggestion: suggestion.factors.prior).word == "the"


def test_a_cancelled_request_does_not_stop_the_making_of_the_speller(corpus, monkeypatch):
    cancel, finished = threading.Event(), threading.Event()

    def make(_):
        cancel.set()
        checkpoint()
        finished.set()

    monkeypatch.setattr("firth.engine.correction.speller._made", make)
    opened = corpus("tea")
    with suppress(Cancelled), watched(lambda _: None, cancel):
        speller_of(opened)
    assert finished.wait(10)
