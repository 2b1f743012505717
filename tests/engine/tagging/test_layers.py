import io
import json
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest
from helpers import nodes, values

from firth.engine import InputError, QueryError, UsageError, index_corpus, open_corpus
from firth.engine.errors import PutOffError
from firth.engine.tagging.explain import explain
from firth.engine.tagging.model import FOLDER, Model, english, load_model
from firth.engine.tagging.penn import PENN_TAGS
from firth.engine.work import Cancelled, in_passing, watched

FIXTURES = Path(__file__).parents[2] / "fixtures"
ENGLISH = "She took the strong boxes. He takes two, and they haven't taken any."
FRENCH = "Le chat dort sur le tapis, et les enfants jouent dans le jardin avec une balle rouge toute neuve."
TAGGED_FRENCH = (
    "le/DET/le chat/NOM/chat dort/VER/dormir ./PON/.\nles/DET/le chats/NOM/chat jouent/VER/jouer ./PON/.\n"
)


@pytest.mark.parametrize(
    ("sentence", "tags"),
    [
        ("He will table the motion .", "PRP MD VB DT NN ."),
        ("The table is ready .", "DT NN VBZ JJ ."),
        ("I see a bird .", "PRP VBP DT NN ."),
        ("He will table the motion", "PRP MD VB DT NN"),
        ("I see a bird", "PRP VBP DT NN"),
        ("The florbs were glimping quickly .", "DT NNS VBD VBG RB ."),
    ],
)
def test_church_s_sentences(sentence, tags):
    assert english().tag_words(sentence.split()) == tags.split()


def test_church_s_character_reader():
    read = [[(word, 1)] for word in ("Byzantine", "icons", "could")]
    read += [[("murder", 0.33), ("warder", 1)], [("the", 1)], [("divine", 1)]]
    chosen = english().choose([*read, [("identity", 0.57), ("identify", 1)], [(".", 1)]])
    assert (chosen[3], chosen[6]) == (("murder", "VB"), ("identity", "NN"))


def test_the_shipped_model_is_small_and_its_tags_are_explained():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 15_000_000
    assert set(english().tags) == set(PENN_TAGS)


def test_plain_text_gets_tags_lemmas_and_phrases(corpus):
    texts = corpus(ENGLISH)
    assert nodes(texts.search("{take}")) == ["took", "takes", "taken"]
    assert nodes(texts.search("strong _NN*")) == ["strong boxes"]
    assert nodes(texts.search('[lemma="box" & pos="NNS"]')) == ["boxes"]
    assert "".join(values(texts, "chunk")[:6]) == "BOBIIO"
    assert values(texts, "lemma")[-6:] == ["they", "have", "not", "take", "any", "."]


@pytest.mark.parametrize(
    "row",
    [
        *("mice NNS mouse", "Leaves NNS leaf", "leaves VBZ leave", "stopped VBD stop", "hoping VBG hope"),
        *("better JJR good", "saw NN saw", "saw VBD see", "Americans NNPS American", "me PRP I"),
        *("Alice NNP Alice", "zorbies NNS zorby", "glass NN glass", "houses NNS house", "was VBD be"),
    ],
)
def test_lemmas(row):
    word, tag, lemma = row.split()
    assert english().lemmatizer.lemma(word, tag) == lemma


def test_a_sentence_is_tagged_alike_whatever_is_around_it(corpus):
    alone = values(corpus(ENGLISH), "tag")
    assert (
        values(corpus("A short one. " + "And a long and winding " * 70 + "road.", ENGLISH), "tag")[
            -len(alone) :
        ]
        == alone
    )


def test_a_line_with_no_full_stop(corpus):
    assert values(corpus("the dog saw a cat and " * 17_000), "tag").count("DT") == 34_000


def test_layers_are_stored_and_go_with_their_index(folder, home):
    path = folder(ENGLISH)
    with in_passing(), pytest.raises(PutOffError, match="Press Enter"):
        open_corpus(path).search("{take}")
    with in_passing():
        assert len(open_corpus(path).search("snake_case|snake_*|took")) == 1
    open_corpus(path).search("{take}")
    with in_passing():
        assert len(open_corpus(path).search("{take}")) == 3
    (path / "00.txt").write_text("They take it.")
    assert len(open_corpus(path).search("{take}")) == 1
    assert len(list(home.rglob("*.derived"))) == 1


def test_a_damaged_or_cancelled_layer_is_worked_out_again(folder, home):
    path, cancel = folder(ENGLISH), threading.Event()
    with (
        watched(lambda progress: progress.stage == "Tagging" and cancel.set(), cancel),
        pytest.raises(Cancelled),
    ):
        open_corpus(path).attribute("tag")
    expected = values(open_corpus(path), "tag")
    next(home.rglob("*.derived/tag-*/*.arrays")).write_bytes(b"short")
    assert values(open_corpus(path), "tag") == expected


def test_annotation_in_the_input_wins(corpus):
    texts = corpus({"a.txt": "I/PRP saw/NN the/DT saws/VBZ ./.\n", "b.txt": "We saw a bird."})
    assert values(texts, "tag") == [*["PRP", "NN", "DT", "VBZ", "."], *["PRP", "VBD", "DT", "NN", "."]]
    assert nodes(texts.search("{see}")) == ["saw"]


def test_lemmas_for_another_tag_set(corpus):
    texts = corpus("She/pps took/vbd the/at boxes/nns ./.\nHe/pps is/bez a/at man/nn ./.\n")
    assert values(texts, "tag")[:3] == ["pps", "vbd", "at"]
    assert values(texts, "lemma")[:4] == ["she", "take", "the", "box"]


@pytest.mark.parametrize(
    "text", [FRENCH, "Der Hund schläft, und die Kinder spielen im Garten.", "Все люди рождаются свободными."]
)
def test_the_english_model_refuses_other_languages(corpus, text):
    with pytest.raises(QueryError, match="do not seem to be English; give --language en"):
        corpus(text).search("{chat}")
    with pytest.raises(UsageError, match="English"):
        corpus(text).triples()
    assert all(values(corpus(text, language="en"), "tag"))


def test_a_stated_language_is_believed(corpus):
    with pytest.raises(UsageError, match="--model"):
        corpus(ENGLISH, language="fr").tag()


def test_foreign_texts_among_english_ones_are_passed_over_and_named(corpus):
    table = corpus({"en.txt": ENGLISH * 9, "fr.txt": FRENCH * 2}).tag()
    assert {(row.doc, bool(row.tag), bool(row.lemma)) for row in table.rows()} == {
        ("en.txt", True, True),
        ("fr.txt", False, False),
    }
    assert "fr.txt" in table.meta["note"]


def test_train_and_use_a_model(firth, firth_json, folder, tmp_path):
    model, plain = tmp_path / "fr.model", folder("les chats dort .")
    assert firth("train", folder(TAGGED_FRENCH * 3), "--output", model)[0] == 0
    rows = firth_json("tag", plain, "--model", model)["rows"]
    assert [(row["tag"], row["lemma"], row["chunk"]) for row in rows[1:3]] == [
        ("NOM", "chat", None),
        ("VER", "dormir", None),
    ]
    assert firth_json("kwic", plain, "_NOM {dormir}", "--model", model)["meta"]["hits"] == 1
    assert firth("index", plain, "--name", "fr", "--model", model)[0] == 0
    model.unlink()
    assert firth_json("kwic", "fr", "{chat}")["meta"]["hits"] == 1


def test_training_needs_tags_and_a_place(firth, folder, tmp_path):
    status, _, error = firth("train", folder(ENGLISH), "--output", tmp_path / "m")
    assert (status, "no tag" in error, (tmp_path / "m").exists()) == (1, True, False)
    assert firth("train", folder(TAGGED_FRENCH))[0] == 2


def test_a_stored_model_of_format_1_opens():
    model = load_model(FIXTURES / "tagger-1.model")
    assert model.tag_words(["les", "chats", "dort"]) == ["DET", "NOM", "VER"]
    assert model.lemmatizer.lemma("jouent", "VER") == "jouer"


def test_bad_model_files_are_refused(folder):
    good = (FIXTURES / "tagger-1.model").read_bytes()
    arrays = dict(np.load(io.BytesIO(good)))

    def changed(**changes):
        np.savez(file := io.BytesIO(), **arrays | changes)
        return file.getvalue()

    bad = [b"", b"text", good[:-40], changed(**{"tagger.entries": np.array([{}])})]
    bad += [changed(**{name: arrays[name] + 99}) for name in ("tagger.entries", "tagger.trigrams")]
    bad += [
        changed(**{name: arrays[name][:0]})
        for name in arrays
        if name.startswith("tagger.") and "offsets" not in name
    ]
    for data in bad:
        with pytest.raises(InputError, match="no tagging model"):
            Model.load(data, "m")
    with pytest.raises(InputError, match="newer firth"):
        Model.load(changed(**{"firth.tagger": np.array(2)}), "m")
    with pytest.raises(InputError, match="no tagging model"):
        index_corpus(folder("a"), "a", tagger=shutil.copy(__file__, "not.model"))


def test_conllu_reads_back_the_same(firth, folder, tmp_path):
    source = folder({"a.txt": "I won't go, (really). It's late.", "b.txt": "Tabs\tand #signs stay."})
    assert firth("tag", source, "--output", tmp_path / "out.conllu")[0] == 0
    first, second = open_corpus(source), open_corpus(tmp_path / "out.conllu")
    for name in ("word", "tag", "lemma"):
        assert values(second, name) == values(first, name)
    assert second.search("won't").lines()[0].right == "go, (really).\nIt's late."
    assert firth("words", source, "--format", "conllu")[0] == 2
    assert json.loads(firth("tag", source, "--format", "jsonl", "--limit", "1")[1])["position"] == 0


def test_explaining_a_text(corpus):
    text = "I can't see a table. It is here"
    words = explain(text, corpus(ENGLISH))
    assert [text[word.start : word.end] for word in words][:4] == ["I", "ca", "n't", "see"]
    assert (words[5].tag, words[5].chunk, words[5].probabilities[0][0]) == ("NN", "I", "NN")
    assert explain(" ", corpus(ENGLISH)) == []
    with pytest.raises(UsageError, match="English"):
        explain(FRENCH, corpus(ENGLISH))


TREEBANK = "".join(
    "\t".join([*line.split(), "_", "_"]) + "\n"
    for line in [
        "1 va aller VERB V Mood=Ind 0 root",
        "2-3 au _ _ _ _ _ _",
        "2 à à ADP E _ 4 case",
        "3 le le DET RD _ 4 det",
        "4 marché marché NOUN S _ 1 obl",
    ]
)


def test_a_trained_model_knows_fused_words_as_plain_text_has_them(corpus):
    model = corpus({"a.conllu": TREEBANK}).train()
    assert model.tag_words(["va", "au", "marché"]) == ["V", "E", "S"]
    assert model.tag_words(["va", "à", "le", "marché"]) == ["V", "E", "RD", "S"]


def test_conllu_output_keeps_the_input_s_annotation_and_reads_back_its_own(folder, firth):
    assert firth("tag", folder({"a.conllu": TREEBANK}), "--format", "conllu")[1].endswith(TREEBANK + "\n")
    tagged = firth("tag", "genesis", "--format", "conllu", "--limit", 500)[1]
    assert "--format conllu" in tagged.partition("\n")[0]
    again, first = open_corpus(folder({"a.conllu": tagged})), open_corpus("genesis").tag().rows(0, 500)
    assert again.train().bracketer and "chunk" in again.attribute_names
    assert [row.chunk for row in again.tag().rows()] == [row.chunk for row in first]
