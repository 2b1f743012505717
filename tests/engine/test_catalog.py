import json
import shutil
from pathlib import Path

import pytest
from helpers import texts

from firth.engine import InputError, UsageError, index_corpus, list_corpora, open_corpus, remove_corpus
from firth.engine.index import build, sizing, workers
from firth.engine.work import Cancelled, watched


def test_a_path_is_indexed_again_only_when_it_changes(folder):
    root = folder("tea")
    first = open_corpus(root).index.manifest["file"]
    assert open_corpus(root).index.manifest["file"] == first
    (root / "00.txt").write_text("pot")
    assert texts(open_corpus(root)) == ["pot"]
    (root / "new.txt").write_text("cup")
    assert texts(open_corpus(root)) == ["pot", "cup"]
    (root / "00.txt").unlink()
    assert texts(open_corpus(root)) == ["cup"]


def test_reading_options_have_their_own_cache(folder):
    root = folder("well-fed")
    assert [open_corpus(root, tokenizer=name).tokens for name in ("words", "letters", "words")] == [1, 2, 1]


def test_a_folder_that_holds_firths_own_is_not_always_stale(tmp_path):
    (tmp_path / "a.txt").write_text("tea")
    assert open_corpus(tmp_path).index.manifest["file"] == open_corpus(tmp_path).index.manifest["file"]


def test_a_folder_comes_before_the_sample_of_its_name(tmp_path):
    (tmp_path / "novels").mkdir()
    (tmp_path / "novels" / "a.txt").write_text("mine")
    assert texts(open_corpus("novels")) == ["mine"]


def test_named_corpora(folder, home):
    first, second = folder("tea"), folder("pot")
    index_corpus([first, second], "mine", tokenizer="letters")
    assert list(open_corpus("mine").index.documents.names) == ["texts0/00.txt", "texts1/00.txt"]
    assert list_corpora()[0][:4] == ("mine", "mine", 2, 2)
    with pytest.raises(UsageError, match="another --tokenizer"):
        open_corpus("mine", tokenizer="words")
    remove_corpus("mine")
    assert (first / "00.txt").read_text() == "tea"
    assert not (home / "corpora" / "mine").exists()
    with pytest.raises(InputError, match="no such file, folder or corpus"):
        open_corpus("mine")


@pytest.mark.parametrize("name", ["", "..", "../x", "a/b", ".x"])
def test_a_name_cannot_leave_firths_folder(folder, name):
    with pytest.raises(UsageError):
        index_corpus(folder("tea"), name)
    with pytest.raises(InputError):
        remove_corpus(name)


def test_an_open_corpus_outlasts_a_rebuild(folder):
    old = index_corpus(folder("tea"), "mine")
    index_corpus(folder("pot"), "mine")
    assert (texts(old), texts(open_corpus("mine"))) == (["tea"], ["pot"])


@pytest.mark.parametrize("stage", ["Reading", "Sorting", "Measuring repeats"])
def test_a_cancelled_build_leaves_the_old_index(folder, home, stage):
    index_corpus(folder("tea"), "mine")

    def interrupt(progress):
        if progress.stage == stage:
            raise Cancelled

    with watched(interrupt), pytest.raises(Cancelled):
        index_corpus(folder("pot"), "mine")
    assert texts(open_corpus("mine")) == ["tea"]
    assert len(list((home / "corpora" / "mine").iterdir())) == 2


def test_a_newer_format_is_refused(folder, home):
    index_corpus(folder("tea"), "mine")
    manifest = home / "corpora" / "mine" / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(InputError, match="newer firth"):
        open_corpus("mine")


def test_too_many_tokens_are_refused(folder, monkeypatch):
    monkeypatch.setattr(sizing, "MOST_POSITIONS", 5)
    with pytest.raises(InputError, match="at most 5 tokens"):
        open_corpus(folder("a b c d e f"))


def test_several_processes_build_the_same_index(folder, monkeypatch):
    root = folder("Tea isn't tea. ", "won't you", "the pot\n\nand tea", "Pot")
    alone = index_corpus(root, "alone")
    monkeypatch.setattr(build, "BATCH_BYTES", 10)
    monkeypatch.setattr(workers, "CORES", 2)
    shared = index_corpus(root, "shared")
    assert shared.search("*").lines() == alone.search("*").lines()
    assert shared.index.sentences.tolist() == alone.index.sentences.tolist()
    (root / "03.txt").write_bytes(b"caf\xe9")
    with pytest.raises(InputError, match=r"03\.txt, line 1"):
        index_corpus(root, "shared", encoding="utf-8")


def test_samples_are_small_and_described():
    speeches = open_corpus("speeches")
    assert speeches.index.manifest["bytes"] <= 12 * speeches.tokens
    assert speeches.index.notes == []
    assert speeches.where("president=Lincoln", "kind=inaugural").documents == 2


def test_an_index_of_format_1_opens_whole(home):
    shutil.copytree(Path(__file__).parent.parent / "fixtures" / "index-1", home / "corpora" / "stored")
    stored = open_corpus("stored")
    assert texts(stored) == ["She won't drink strong tea. Strong café is better.\n", "strong tea . "]
    assert [line.doc for line in stored.where("year>1995").search("strong _NN").lines()] == ["b.txt"]
    assert (len(stored.search("will")), len(stored.search("Strong", case=True))) == (1, 1)
    assert [(row.text, row.f) for row in stored.repeats().rows()] == [("strong tea .", 2)]


def test_a_cache_that_counted_a_gutenberg_footer_is_built_again(tmp_path, monkeypatch):
    book = tmp_path / "book.txt"
    book.write_text("The end\n*** END OF THIS PROJECT GUTENBERG EBOOK X ***\nA licence\n")
    with monkeypatch.context() as earlier:
        earlier.setattr("firth.engine.catalog._READING_REVISION", 2)
        earlier.setattr("firth.engine.readers.text._footer_at", lambda _: None)
        assert len(open_corpus(book).search("licence")) == 1
    assert open_corpus(book).tokens == 2
