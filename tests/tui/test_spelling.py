import csv
import io
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from driving import browsing
from textual import events

from firth.tui.panes import drafting

TEXT = "We drank strong tea in the garden. We need to resolve all of the issues. We drank strong tea again."


@pytest.fixture
def root(folder):
    return folder(TEXT)


@pytest.fixture
def opened(corpus):
    return corpus(TEXT)


def keys(text):
    return [{" ": "space", "\n": "enter"}.get(key, key) for key in text]


async def settle(driver, *keys):
    """Keys that wait for an analysis start another."""
    await driver.press(*keys)
    while driver.browser._typed_ahead or driver.browser.jobs.is_busy:
        await driver.press()


def draft_of(driver):
    return driver.browser.place.pane.draft.text


def test_spell_prints_places_and_suggestions(firth, firth_json, root):
    Path("a.txt").write_text("Fine.\nSome strnog tea, and teh rest.\n")
    result = firth_json("spell", "a.txt", "--corpus", root)
    assert [
        (row["line"], row["column"], row["word"], row["suggestions"][0][0]) for row in result["rows"]
    ] == [
        (2, 6, "strnog", "strong"),
        (2, 22, "teh", "the"),
    ]
    assert firth_json(*shlex.split(result["meta"]["command"])[1:]) == result
    _, out, _ = firth("spell", "a.txt", "--corpus", root, "--format", "csv")
    assert next(csv.DictReader(io.StringIO(out)))["suggestions"].startswith("strong 100%")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it(firth, root, encoding):
    text = "The café’s crème brûlée — teh best.\nIt was strnog.\n"
    Path("clean.txt").write_bytes(text.encode())
    Path("saved.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    clean = firth("spell", "clean.txt", "--corpus", root)
    assert "1\t27\tteh" in clean[1] and firth("spell", "saved.txt", "--corpus", root) == clean


def test_input_that_cannot_be_checked(firth, root, monkeypatch):
    monkeypatch.setattr("firth.tui.commands.spell._MOST_BYTES", 100)
    Path("long.txt").write_text("tea " * 30)
    Path("a.pdf").write_bytes(b"%PDF-1.4 teh")
    for name, remark in {
        "gone.txt": "gone.txt",
        root: "folder",
        "long.txt": "100 bytes",
        "a.pdf": "plain text",
    }.items():
        status, out, err = firth("spell", name, "--corpus", root)
        assert (status, out) == (1, "") and remark in err
    assert firth("spell", "long.txt", "--language", "de")[0] == 2


def test_did_you_mean_alters_nothing_and_compiles_nothing(firth, root):
    firth("kwic", root, "tea")
    script = "import sys; from firth.tui.main import main; main(sys.argv[1:]); print('numba' in sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", script, "kwic", root, "strnog"], capture_output=True, text=True
    )
    assert run.stdout.splitlines()[1:] == ["False"] and "Did you mean strong (2)?" in run.stderr


async def test_typing_underlines_and_keys_correct(opened):
    async with browsing(opened) as driver:
        await settle(driver, "escape", "9", *keys("quite strnog tea, teh 1 zorbulator"))
        assert driver.underlined == ["strnog", "teh", "zorbulator"] and "TYPE" in driver.lines[-1]
        await settle(driver, "ctrl+n")
        assert "strong" in driver.text and "channel  prior  context" in driver.text
        assert "We drank strong tea in the garden" in driver.text
        await settle(driver, "tab", "ctrl+n", "tab", "ctrl+n", "ctrl+l", *keys("!"))
        assert "quite strong tea, the 1 zorbulator!" in driver.text and not driver.underlined
        await settle(driver, "ctrl+z", "ctrl+z")
        assert driver.underlined == ["teh"]
        await settle(driver, "ctrl+t", "tab")
        assert draft_of(driver).split()[3] not in ("teh", "the")


async def test_a_candidate_opens_its_lines_and_going_back_deletes_nothing(opened):
    async with browsing(opened) as driver:
        await settle(driver, "escape", "9", *keys("strnog"), "ctrl+k")
        assert "2 hits" in driver.text
        await settle(driver, "backspace", "backspace")
        assert draft_of(driver) == "strnog" and "BROWSE" in driver.lines[-1]
        await settle(driver, "a", "enter", *keys(" tea"))
        assert draft_of(driver) == "strong tea"


@pytest.mark.parametrize("size", [(80, 24), (40, 10), (200, 60)])
async def test_pasted_text_stays_text_and_wraps(opened, size):
    text = "[/] \x1b[2J\u202e 中文 e\u0301\tx\r\n" + "a long line " * 30 + "teh"
    async with browsing(opened, size=size) as driver:
        await settle(driver, "escape", "9")
        driver.browser.post_message(events.Paste(text))
        await settle(driver)
        assert driver.underlined[-1] == "teh" and "the " in driver.text
        await settle(driver, "ctrl+home", "down", "X", "up", "end", "Y", "ctrl+w", "backspace")
        assert "[/] ␛[2J� 中文" in driver.text and "\x1b" not in driver.text
        assert draft_of(driver).startswith("[/] \x1b[2J\u202e 中文 e\u0301\nXa long")


async def test_a_draft_outlives_its_browser_and_another_file(opened):
    async with browsing(opened) as driver:
        await settle(driver, "escape", "9", *keys("unsaved words"))
    drafting._desk.cache_clear()
    Path("letter.txt").write_text("teh end")
    async with browsing(opened) as driver:
        await settle(driver, "escape", "9")
        assert "unsaved words" in driver.text and "not saved" in driver.text
        await settle(driver, "ctrl+o", *"lett", "enter", "tab", "ctrl+s", "enter")
        assert Path("letter.txt").read_text() == "the end" and "Saved" in driver.text
        await settle(driver, "ctrl+o", "down", "enter")
        assert draft_of(driver) == "unsaved words"


async def test_the_other_views_show_the_same_text(opened):
    async with browsing(opened, size=(100, 40)) as driver:
        await settle(driver, "escape", "9", *keys("We drank the"), "f2", *keys(" cold tea"))
        assert "[the/DT cold/JJ tea/NN]" in driver.text and "DT 100%" in driver.text
        await settle(driver, "f2")
        rows = {line[2:].split()[0]: line[2:].split()[1:] for line in driver.lines[-20:-1] if line}
        assert rows["drank"] == ["1"] and rows["cold"][0] == "new"
        assert rows["the"][1] == "strong" and int(rows["the"][0]) == len(rows["the"])
        await settle(driver, "escape", "e", "enter")
        assert "3,drank,1," in next(Path().glob("*.csv")).read_text()


async def test_words_lists_the_corpuss_typos(corpus):
    async with browsing(corpus("the government of the people and the goverment of the day")) as driver:
        await driver.press("escape", "7", *"vvvvvv")
        assert driver.current.split()[:3] == ["▌goverment", "government", "1"]
        await driver.press("enter")
        assert "1 hit" in driver.text
