from unicodedata import normalize

import pytest
from helpers import nodes, sentences, texts, values
from hypothesis import example, given
from hypothesis import strategies as st

from firth.engine import InputError
from firth.engine.readers.options import TOKENIZERS
from firth.engine.readers.tokenizers import tokenizer

NOVEL = (
    "It was a long and quiet evening, and nobody came to the door.\n" * 5000
    + "At last they found the café.\n"
)


@pytest.mark.parametrize(
    "data",
    [
        NOVEL.encode("cp1252"),
        NOVEL.encode("utf-16"),
        NOVEL.encode("utf-16-le"),
        NOVEL.encode("utf-8-sig"),
        NOVEL.replace("At last", "\ufeffAt last").encode(),
        NOVEL.replace("\n", "\r\n").encode(),
        NOVEL.replace("\n", "\r").encode(),
    ],
    ids=["cp1252", "utf-16", "utf-16 without a BOM", "BOM", "BOM in mid-file", "CRLF", "CR"],
)
def test_a_file_reads_the_same_however_it_was_saved(corpus, data):
    saved, clean = corpus(data), corpus(NOVEL)
    assert texts(saved) == [NOVEL]
    assert saved.search("café").lines() == clean.search("café").lines()
    assert saved.index.documents.digest(0) == clean.index.documents.digest(0)


def test_the_encoding_is_recorded_and_can_be_overridden(corpus):
    assert corpus(NOVEL.encode("cp1252")).index.manifest["encodings"] == {"Windows-1252": 1}
    assert texts(corpus("да".encode("koi8-r"), encoding="koi8-r")) == ["да"]
    with pytest.raises(InputError, match=r"00\.txt, line 2: not valid utf-8"):
        corpus("a\ncafé".encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("can't and can’t", "can't", ["can't", "can’t"]),
        ("can't and can’t", "can’t", ["can't", "can’t"]),
        ("a well-fed cat--asleep by the win\u00addow", "well-fed|cat|asleep", ["well-fed", "cat", "asleep"]),
        ("by the win\u00addow", "window", ["win\u00addow"]),
        ("John's dog didn't bark", "John", ["John"]),
        ("John's dog didn't bark", "John's", ["John's"]),
        ("John's dog didn't bark", "didn't", ["didn't"]),
        ("I won't, she can't", "will|can", ["won't", "can't"]),
        ("I won't, he didn't", "n't", ["won't", "n't"]),
        ("thé the\u0301 the", "thé", ["thé", "the\u0301"]),
        ("thé the\u0301 the", "the\u0301", ["thé", "the\u0301"]),
        ("Maße Masse", "maße", ["Maße"]),
        ("schon Schon schön", "schon", ["schon", "Schon"]),
        ("人人生而自由，在尊严和权利上一律平等。", "自由", ["自由"]),
        ("すべての人間は、生まれながらにして自由", "生まれ", ["生まれ"]),
        ("เราทุกคนเกิดมาอย่างอิสระ", "ทุกคน", ["ทุกคน"]),
        ("כל בני\u200f אדם נולדו", "בני אדם", ["בני\u200f אדם"]),
        ("l'homme qu'il aime", "homme|il", ["homme", "il"]),
        ("the ﬁrst oﬃce", "first office", ["ﬁrst oﬃce"]),
        ("ΟΔΟΣ οδός", "ΟΔΟΣ*", ["ΟΔΟΣ"]),
        ("AT&T and snake_case", "AT&T|snake_case", ["AT&T", "snake_case"]),
    ],
)
def test_hits_are_shown_as_written(corpus, text, query, expected):
    assert nodes(corpus(text).search(query)) == expected


def test_accents_and_case_are_switches(corpus):
    opened = corpus("schon Schon schön Schön")
    assert len(opened.search("schon", ignore_accents=True)) == 4
    assert len(opened.search("sch?n", case=True)) == 2
    assert nodes(opened.search("*ön", ignore_accents=True, case=True)) == ["schon", "Schon", "schön", "Schön"]
    assert nodes(opened.search("Schon", ignore_accents=True, case=True)) == ["Schon", "Schön"]
    assert len(corpus("thé the\u0301 the").index.words.lexicon) == 2


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("words", "Can't won't SHAN'T shouldn't've", "Can n't will n't SHALL N'T should n't 've"),
        ("words", "U.S. prices rose 3.5% to $1,200. Mr. Lee", "U.S. prices rose 3.5 % to $ 1,200 . Mr. Lee"),
        ("words", "किताब पढ़ो।", normalize("NFC", "किताब पढ़ो ।")),
        ("words", "می\u200cخواهم بروم", "می\u200cخواهم بروم"),
        ("words", "ที่น้ำ Python語", "ที่ น้ำ Python 語"),
        ("words", "_so_ (see https://a.org/x?y=1)...", "_ so _ ( see https://a.org/x?y=1 ) ..."),
        ("words", "o'clock dogs' 👩\u200d🔬", "o'clock dogs ' 👩\u200d🔬"),
        ("letters", "1 Jacob's well-fed (café).", "Jacob s well fed café"),
        ("spaces", "ca n't U.S.-led  (x)\n中文", "ca n't U.S.-led (x) 中文"),
        ("symbols", "Oct. 13,\n it's", "Oct .   1 3 ,   it ' s"),
    ],
)
def test_tokens(corpus, name, text, expected):
    assert " ".join(values(corpus(text, tokenizer=name))) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["U.S. prices rose 3.5% to $1,200.", "Mr. Lee paid."],
        ['"Why?" he asked.', '"Go home."', "She went."],
        ["He left the U.S.", "The rest stayed with J. Smith at No. 10."],
        ["Oh! what a day... and night.", "It ended (at last)."],
        ["strong tea.", "strong coffee?", "neither."],
        ["A heading\n", "A wrapped\nline."],
        ["किताब पढ़ो।", "चलो।"],
    ],
)
def test_sentences(corpus, expected):
    assert sentences(corpus("\n".join(expected))) == [sentence.strip() for sentence in expected]


def test_sentences_under_the_other_tokenisers(corpus):
    assert sentences(corpus("自由。平等！」博爱")) == ["自由。", "平等！」", "博爱"]
    assert sentences(corpus("a . b\nc d", "e", tokenizer="spaces")) == ["a . b", "c d", "e"]
    for name in ("letters", "symbols"):
        assert sentences(corpus("Mr. Lee paid. He left.", tokenizer=name)) == ["Mr. Lee paid.", "He left."]


@pytest.mark.parametrize(
    ("language", "ordered"),
    [
        (None, "apple école fig Zebra"),
        (None, "Maße Masten œuf ol Øl"),
        ("sv", "apa zon år ägg öl"),
        ("es", "nube ñu oso"),
        (None, "еда ёлка ель жук иск йод"),
    ],
)
def test_dictionary_order(corpus, language, ordered):
    hits = corpus(" ".join(reversed(ordered.split())), language=language).search("*")
    assert [line.node for line in hits.lines()] == ordered.split()
    assert [line.node for line in hits.sort("node").lines()] == ordered.split()


def test_turkish_has_two_letters_i(corpus):
    opened = corpus("Irmak ırmak İnce ince", language="tr")
    assert nodes(opened.search("ırmak")) == ["Irmak", "ırmak"]
    assert nodes(opened.search("İNCE")) == ["İnce", "ince"]


AWKWARD = [
    *"ab A1.,'’-(\"_\n\t中ำ\u0301\u00ad\u200c\u00a0\x01\x1b\u202e😀",
    "n't",
    "Mr.",
    "http://",
    "ca",
    " ",
]


@pytest.mark.parametrize("name", TOKENIZERS)
@given(st.lists(st.lists(st.sampled_from(AWKWARD), max_size=30).map("".join), min_size=1, max_size=3))
def test_chunking_changes_neither_the_text_nor_its_tokens(corpus, name, written):
    written = [text + " z" for text in written]
    opened = corpus(*written, tokenizer=name, encoding="utf-8")
    assert texts(opened) == written
    assert values(opened) == [token.word for text in written for token in tokenizer(name, None).tokens(text)]


@pytest.mark.parametrize("text", ["It cost £5 and he didn’t pay.\n", "so ~{ab~} nice"])
def test_short_texts_get_a_likely_encoding(corpus, text):
    assert texts(corpus(text.encode("cp1252"))) == [text]


def test_a_stray_byte_in_utf8_is_named(corpus):
    with pytest.raises(InputError, match="line 10: this line is not UTF-8"):
        corpus("Grüße für alle\n".encode() * 9 + b"caf\xe9\n")


@pytest.mark.parametrize("name", TOKENIZERS)
@example("José's l'Ámérica É.U. é.a.")
@given(st.lists(st.sampled_from([*"éÁäñlda.-'’ ", "'s", "n't", "l'", "1"]), max_size=8).map("".join))
def test_accents_are_cut_alike_however_they_were_typed(name, text):
    def words(form):
        return [token.word for token in tokenizer(name, None).tokens(normalize(form, text))]

    assert words("NFD") == words("NFC")
