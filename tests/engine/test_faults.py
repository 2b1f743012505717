"""Whatever goes wrong, the outcome is the right answer or a message with the remedy."""

import os
import shutil
import signal
import subprocess
import sys
import threading

import pytest
from helpers import texts

from firth.engine import InputError, cache, index_corpus, open_corpus, room
from firth.engine.index import sizing, storage
from firth.engine.readers.options import ReadingOptions
from firth.engine.readers.sources import find_sources

ENGLISH = "She took it. He takes two."

# Runs some work in a forked copy for each of its calls to fsync and replace, and kills that copy there.
KILLER = """
import os, sys, firth.engine as e
exec(sys.argv[1])
for fatal in range(99):
    if not os.fork():
        calls = iter(range(99))
        def mortal(call):
            return lambda *given: os.kill(os.getpid(), 9) if next(calls) == fatal else call(*given)
        os.fsync, os.replace = mortal(os.fsync), mortal(os.replace)
        exec(sys.argv[2])
        os._exit(0)
    status = os.wait()[1]
    print(status, eval(sys.argv[3]), flush=True)
    if not status:
        break
"""


def outcomes_of_killing(preparation, work, check):
    done = subprocess.run(
        [sys.executable, "-c", KILLER, preparation, work, check],
        capture_output=True,
        text=True,
        check=True,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
    )
    return done.stdout.splitlines()


def firth_process(*words, **options):
    return subprocess.Popen([sys.executable, "-m", "firth.tui", *map(str, words)], text=True, **options)


def test_a_build_killed_at_each_write_leaves_the_old_index(folder, home):
    old, new = str(folder("tea")), str(folder("pot pot"))
    *killed, last = outcomes_of_killing(
        f"e.index_corpus({old!r}, 'mine')", f"e.index_corpus({new!r}, 'mine')", "e.open_corpus('mine').tokens"
    )
    assert len(killed) > 4 and set(killed) == {"9 1"} and last == "0 2"
    assert len(list((home / "corpora" / "mine").iterdir())) == 2


def test_a_layer_killed_at_each_write_is_made_again(folder, home):
    root = str(folder(ENGLISH))
    *killed, last = outcomes_of_killing(
        f"import shutil; e.open_corpus({root!r}).search('{{take}}'); e.index_corpus({root!r}, 'mine')",
        "e.open_corpus('mine').search('{take}')",
        "(len((c := e.open_corpus('mine')).search('{take}')), shutil.rmtree(c.index.derived._beside))[0]",
    )
    assert len(killed) > 4 and set(killed) == {"9 2"} and last == "0 2"


def test_a_full_disk_loses_nothing(folder, home, firth_json):
    import resource

    root = folder(ENGLISH)
    index_corpus(root, "mine").search("took").label(1)
    (root / "01.txt").write_text("tea " * 5000)

    def fill_up():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    for words in (["index", root, "--name", "mine"], ["kwic", "mine", "*", "--output", "lines.csv"]):
        process = firth_process(*words, preexec_fn=fill_up, stderr=subprocess.PIPE)
        errors = process.communicate()[1]
        assert process.returncode == 1 and "make room" in errors and errors.count("\n") == 1
    assert texts(open_corpus("mine")) == [ENGLISH] and len(firth_json("labels", "mine")["rows"]) == 1
    assert len(list((home / "corpora" / "mine").iterdir())) == 2 and not list(home.parent.glob("*.*"))


def test_two_processes_build_one_corpus(folder, home):
    root = folder("strong tea " * 5000)
    processes = [firth_process("kwic", root, "tea", stdout=subprocess.PIPE) for _ in "ab"]
    assert [process.communicate()[0].count("\n") for process in processes] == [5001, 5001]
    assert len(list(home.glob("cache/*/*.arrays"))) == 1


def test_a_reader_sees_one_whole_index_during_rebuilds(folder):
    roots, seen = [folder("tea"), folder("tea pot tea")], set()
    index_corpus(roots[0], "mine")
    builder = threading.Thread(target=lambda: [index_corpus(roots[n % 2], "mine") for n in range(1, 20)])
    builder.start()
    while builder.is_alive() or not seen:
        opened = open_corpus("mine")
        seen.add((opened.tokens, len(opened.search("tea"))))
    assert seen <= {(1, 1), (3, 2)}


@pytest.mark.parametrize("pattern", ["*.arrays", "manifest.json"])
@pytest.mark.parametrize(
    "damage", [os.unlink, lambda path: os.truncate(path, 0), lambda path: os.truncate(path, 99)]
)
def test_a_missing_or_truncated_file(folder, home, firth, pattern, damage):
    root = folder("tea")
    index_corpus(root, "mine")
    open_corpus(root)
    for path in home.glob(f"*/*/{pattern}"):
        damage(path)
    status, _, errors = firth("kwic", "mine", "tea")
    assert status == 1 and ("run `firth index`" in errors or "no such file, folder or corpus" in errors)
    assert texts(open_corpus(root)) == texts(index_corpus(root, "mine")) == ["tea"]


def test_a_named_corpus_outlasts_its_files_and_a_path_does_not(folder, firth):
    root = folder(ENGLISH)
    index_corpus(root, "mine")
    open_corpus(root)
    shutil.rmtree(root)
    assert len(open_corpus("mine").search("{take}")) == 2
    assert "no such file" in firth("kwic", root, "took")[2]


def test_ctrl_c_does_not_wait_for_the_work_and_leaves_no_file(folder, tmp_path):
    process = firth_process(
        "train", "-", "--output", "a.model", stdin=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdin.write("tea/NN " * 100_000)  # Once this is taken, the command is at work.
    process.stdin.flush()
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130 and "interrupted" in process.stderr.read()
    assert not list(tmp_path.glob("*.*"))
    assert cache.clear(cache.cached()) and not cache.cached()


@pytest.mark.parametrize(("lacking", "message"), [("free_memory", "of memory"), ("free_disk", "of disk")])
def test_a_build_that_cannot_fit_is_refused_before_it_reads(folder, monkeypatch, lacking, message):
    monkeypatch.setattr(room, lacking, lambda *_: 1_000)
    monkeypatch.setattr(room, "_SURELY_FITS", 0)
    monkeypatch.setattr("firth.engine.index.build.in_processes", None)
    with pytest.raises(InputError, match=message):
        open_corpus(folder("strong tea. " * 400_000))


def test_the_estimate_of_tokens_is_close_and_low(folder):
    import gzip

    files = {
        "a.txt": "strong tea, it's said\n" * 400_000,
        "b.vrt": "tea\tNN\ttea\n" * 500_000,
        "c.txt.gz": gzip.compress(b"tea pot\n" * 500_000, 0),
    }
    estimate = sizing.least_tokens(find_sources([folder(files)], []).files, ReadingOptions())
    assert 0.7 < estimate / (6 * 400_000 + 500_000 + 1_000_000) < 1


def test_another_users_index_opens_and_is_never_written_to(folder, tmp_path, monkeypatch, firth, firth_json):
    (shared := tmp_path / "shared").mkdir()
    assert firth("index", folder(ENGLISH), "--name", "ours", "--into", shared)[0] == 0
    open_corpus(shared / "ours").search("took").label(1)
    before = sorted(shared.rglob("*"))
    monkeypatch.setenv("FIRTH_HOME", str(theirs := tmp_path / "theirs"))
    monkeypatch.setattr(os, "getuid", lambda: 54321)
    assert firth_json("kwic", shared / "ours", "{take}")["meta"]["command"].endswith("ours '{take}'")
    assert firth_json("labels", shared / "ours")["rows"] == []
    open_corpus(shared / "ours").search("takes").label(2)
    assert sorted(shared.rglob("*")) == before
    assert all(path.stat().st_mode & 0o077 == 0 for path in theirs.iterdir())
    assert [row["source"] for row in firth_json("cache")["rows"]] == ["(layers of a shared index)"]


def test_an_index_never_replaces_other_files_and_is_not_read_as_text(folder):
    root = folder({"a.txt": "tea", "mine/manifest.json": '{"text": "pot"}'})
    with pytest.raises(InputError, match="is no index"):
        index_corpus(root, "mine", into=root)
    index_corpus(root, "ours", into=root)
    assert texts(open_corpus(root)) == ["tea", "pot"] and texts(open_corpus(root / "mine")) == ["pot"]


def test_the_cache_is_listed_and_cleared(folder, firth, firth_json):
    first, second = folder("tea"), folder("tea pot")
    open_corpus(first).search("tea").label(1)
    open_corpus(second, tokenizer="letters")
    index_corpus(first, "mine")
    rows = {row["source"]: (row["options"], row["tokens"]) for row in firth_json("cache")["rows"]}
    assert rows == {str(first): ("", 1), str(second): ("--tokenizer letters", 2)}
    assert "Cleared 1" in firth("cache", first, "--clear")[2] and len(cache.cached()) == 1
    with storage.locked(cache.cached()[0].folder):
        assert "1 that another firth is building stayed" in firth("cache", "--clear")[2]
    assert "Cleared 1" in firth("cache", "--clear")[2] and firth_json("cache")["rows"] == []
    assert len(open_corpus(first).labels()) == len(open_corpus("mine").labels()) == 1


@pytest.mark.parametrize("words", [["repeats"], ["dotplot"], ["tag"], ["entropy"], ["collocates", "she"]])
def test_an_analysis_that_cannot_fit_is_refused(folder, firth, monkeypatch, words):
    open_corpus(root := folder(ENGLISH * 9))
    monkeypatch.setattr(room, "free_memory", lambda: 1)
    monkeypatch.setattr(room, "_SURELY_FITS", 0)
    status, _, errors = firth(words[0], root, *words[1:])
    assert status == 1 and "of memory to" in errors and firth("kwic", root, "she")[0] == 0
