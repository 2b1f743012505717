import random
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from firth.engine import InputError, UsageError, index_corpus, open_corpus, remove_corpus
from firth.engine.study.labels import Study
from firth.engine.study.saved import saved_searches
from firth.engine.study.senses import suggestions

BANKS = {
    "a.txt": "She won't go to the bank. A well-fed cat sat on the river bank.",
    "b.txt": "Café owners bank on it. The bank lends money.",
}


def labelled(corpus):
    return [(row.label, row.doc, row.left.split()[-1], row.node) for row in corpus.labels().rows()]


def label_banks(corpus):
    hits = corpus.search("bank")
    hits.study().rename({1: "money", 2: "shore"})
    hits.then("L1 the").label("money")
    hits.then("L1 river").label(2)
    return [
        ("money", "a.txt", "the", "bank"),
        ("money", "b.txt", "The", "bank"),
        ("shore", "a.txt", "river", "bank"),
    ]


def counts(corpus, query="bank"):
    return {row.label: row.f for row in corpus.search(query).senses().rows()}


def test_labels_filter_count_and_export(corpus, firth_json):
    opened = corpus(BANKS)
    assert label_banks(opened) == labelled(opened)
    hits = opened.search("bank")
    assert [(row.label, row.f, round(row.percent)) for row in hits.senses().rows()] == [
        ("money", 2, 67),
        ("shore", 1, 33),
    ]
    assert [line.left for line in hits.then("unlabelled").lines()] == ["Café owners"]
    rows = firth_json("kwic", opened.source, "bank", "--step", "label shore", "--labels")["rows"]
    assert [(row["label"], row["position"]) for row in rows] == [("shore", 15)]
    assert (
        firth_json("labels", opened.source)["rows"][2].items() >= {"label": "shore", "position": 15}.items()
    )


def test_each_headword_has_its_own_labels(corpus):
    opened = corpus(BANKS)
    label_banks(opened)
    assert counts(opened, "river") == counts(opened, "bank*") == {}
    assert counts(opened, '[word="bank"]') == counts(opened, "BANK") == {"money": 2, "shore": 1}
    assert len(opened.search("ban*").then("headword bank").then("label 1")) == 2


@pytest.mark.parametrize(
    ("query", "headword"),
    [
        ("{take}", "take"),
        ("take_V*", "take"),
        ("{take} off", "take off"),
        ('"Take" "off"', "take off"),
        ('[word="(?i)dog"]', "dog"),
        ("well-fed", "well-fed"),
        ("can't", "can't"),
        ("dog's", "dog's"),
        ("took|taken * up*", "took|taken * up*"),
    ],
)
def test_a_headword_is_the_same_in_either_syntax(corpus, query, headword):
    hits = corpus("They take the dog out for a walk.").search(query)
    assert hits.headword == hits.corpus.search(hits.cql).headword == headword


def test_labels_keep_to_their_rows_when_others_are_put_in_or_taken_out(folder):
    rows = ["1990,the bank is big", "1991,a bank is small", "1992,a bank is small"]
    path = folder({"t.csv": "\n".join(["year,text", *rows])}) / "t.csv"
    open_corpus(path).where("year=1990").search("bank").label(1)
    open_corpus(path).where("year=1992").search("bank").label(2)

    def years(*new):
        path.write_text("\n".join(["year,text", *new]))
        return [(row.label, row.year) for row in open_corpus(path).labels(metadata=True).rows()]

    assert years("1980,a new row", *rows) == years(*rows[::-1]) == [("1", "1990"), ("2", "1992")]
    assert years("1989,the bank is big", "1980,a new row", rows[1]) == [("1", "1989"), ("2", "")]
    assert "kept: 1" in open_corpus(path).search("bank").senses().meta["note"]


def test_labels_outlast_another_tokeniser_more_files_and_removal(folder):
    root = folder(BANKS)
    expected = label_banks(index_corpus(root, "mine"))
    for tokenizer in ("letters", "symbols"):
        rebuilt = index_corpus(root, "mine", tokenizer=tokenizer)
        assert labelled(rebuilt) == expected and counts(rebuilt) == {"money": 2, "shore": 1}
    (root / "0-first.txt").write_text("the bank " * 5)
    remove_corpus("mine")
    assert labelled(open_corpus(root)) == labelled(index_corpus(root, "other")) == expected
    assert counts(index_corpus([root, folder("the bank")], "both")) == {"money": 2, "shore": 1}


def test_labels_follow_a_moved_folder_and_a_renamed_file(folder):
    root = folder(BANKS)
    label_banks(open_corpus(root))
    moved = root.rename(root.with_name("moved"))
    (moved / "a.txt").rename(moved / "z.txt")
    assert counts(open_corpus(moved)) == {"money": 2, "shore": 1}
    root.mkdir()
    (root / "b.txt").write_text("A new project about a bank.")
    open_corpus(root).search("bank").label(5)
    assert counts(open_corpus(moved)) == {"money": 2, "shore": 1}
    assert counts(open_corpus(shutil.copytree(root, root.with_name("copy")))) == {}


def test_a_label_whose_text_has_changed_is_kept_and_reported(folder, firth):
    root = folder(BANKS)
    expected = label_banks(open_corpus(root))
    (root / "a.txt").write_text(BANKS["a.txt"].replace("She", "Sue"))
    changed = open_corpus(root)
    assert counts(changed) == {"money": 1, "shore": 0}
    assert [(row.position, row.status) for row in changed.labels().rows()] == [
        (7, ""),
        (None, "changed or gone"),
        (None, "changed or gone"),
    ]
    assert "2 in a.txt" in firth("labels", root)[2]
    (root / "a.txt").write_text(BANKS["a.txt"])
    assert labelled(open_corpus(root)) == expected


def test_a_label_stays_with_its_own_copy_of_a_text(folder):
    root = folder({"a.txt": "the bank", "b.txt": "the bank"})
    open_corpus(root).search("bank").then("in doc=b.txt").label(1)
    assert [row.doc for row in open_corpus(root).labels().rows()] == ["b.txt"]
    (root / "b.txt").unlink()
    assert counts(open_corpus(root)) == {}


def test_a_label_survives_kill_9(folder):
    script = (
        "import os, sys, firth.engine as e\n"
        "e.open_corpus(sys.argv[1]).search('bank').label(3)\n"
        "os.kill(os.getpid(), 9)"
    )
    root = folder(BANKS)
    assert subprocess.run([sys.executable, "-c", script, root]).returncode == -9
    assert counts(open_corpus(root)) == {"3": 4}


def test_two_processes_label_at_once(folder):
    script = (
        "import sys, firth.engine as e\n"
        "hits = e.open_corpus(sys.argv[1]).search('bank')\n"
        "for n in range(int(sys.argv[2]), 40, 2):\n"
        "    hits.study().put(hits.page(n, n + 1), int(sys.argv[2]))"
    )
    root = folder("the bank " * 40)
    open_corpus(root)
    processes = [subprocess.Popen([sys.executable, "-c", script, root, label]) for label in "01"]
    assert [process.wait() for process in processes] == [0, 0]
    assert counts(open_corpus(root)) == {"0": 20, "1": 20}


def test_undoing_leaves_another_instances_later_label(corpus):
    opened = corpus(BANKS)
    line, ours, theirs = (
        opened.search("bank").page(0, 1),
        Study(opened.index, "bank"),
        Study(opened.index, "bank"),
    )
    change = ours.put(line, 1)
    theirs.put(line, 2)
    ours.undo(change)
    assert counts(opened) == {"2": 1}


def test_random_labelling_and_undoing_equals_a_dictionary(corpus):
    opened, choose = corpus("the bank won't " * 12, "é bank " * 9), random.Random(0)
    hits, states, changes = opened.search("bank"), [{}], []
    study = hits.study()
    for _ in range(60):
        if changes and choose.random() < 0.3:
            study.undo(changes.pop())
            states.pop()
        else:
            spans, label = (
                hits.sample(choose.randint(1, 5), choose.randrange(99)).spans,
                choose.randint(-1, 9),
            )
            changes.append(study.put(spans, label))
            states.append(states[-1] | dict.fromkeys(spans.starts.tolist(), label))
        (fresh := Study(opened.index, "bank")).reload()
        expected = [states[-1].get(at, -1) for at in hits.spans.starts.tolist()]
        assert (
            fresh.labels_of(hits.spans.starts).tolist()
            == study.labels_of(hits.spans.starts).tolist()
            == expected
        )


def test_suggestions_follow_the_nearest_contexts_and_store_nothing(corpus):
    texts = [f"{who} swam to the river bank and fished" for who in "abc"]
    texts += [f"{who} paid into my savings bank for interest" for who in "def"]
    hits = corpus(*texts).search("bank")
    with pytest.raises(UsageError, match="label a few"):
        suggestions(hits)
    hits.then("sentence a").label(1)
    hits.then("sentence d").label(2)
    assert list(suggestions(hits.then("unlabelled")).values()) == [1, 1, 2, 2]
    assert counts(hits.corpus) == {"1": 1, "2": 1}


def test_contrast_between_two_labels(corpus):
    label_banks(opened := corpus(BANKS))
    table = opened.search("bank").contrast(label_a="money", label_b="shore", window=(1, 0), min_freq=1)
    assert [(row.word, row.f_a, row.f_b) for row in table.rows()] == [("the", 2, 0), ("river", 0, 1)]


def test_a_newer_or_damaged_store_is_left_alone(corpus, home):
    label_banks(opened := corpus(BANKS))
    path = home / "state" / "work.sqlite3"
    assert path.stat().st_mode & 0o077 == 0
    sqlite3.connect(path).execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(InputError, match="newer firth"):
        opened.search("bank").label(1)
    path.write_bytes(b"damaged" * 100)
    with pytest.raises(InputError, match="cannot use your labels"):
        opened.search("bank").label(1)
    assert path.read_bytes() == b"damaged" * 100


def test_a_store_of_format_1_opens_whole(home):
    (home / "state").mkdir(parents=True)
    shutil.copy(Path(__file__).parents[2] / "fixtures" / "work-1.sqlite3", home / "state" / "work.sqlite3")
    genesis = open_corpus("genesis")
    assert counts(genesis, "light") == {"day": 2, "2": 1}
    assert [(row.doc, row.position) for row in genesis.labels().rows()] == [
        ("01.txt", 51),
        ("01.txt", 56),
        ("01.txt", 73),
    ]
    saved = dict(saved_searches(genesis))
    assert len(saved["lit"].hits(genesis)) == 4 and genesis.where("@first").documents == 1
