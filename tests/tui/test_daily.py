"""Labelling, saved searches, return visits and settings, in the browser."""

import os
import subprocess
import sys

import pytest
from driving import browsing

from firth.engine import open_corpus
from firth.tui import memory

BANKS = "The river bank fell. A savings bank lent. The west bank rose. My bank paid."


def stored(corpus):
    return [(row.label, row.left.split()[-1]) for row in open_corpus(corpus.source).labels().rows()]


async def test_a_digit_labels_the_line_and_moves_on_and_u_undoes(corpus):
    async with browsing(opened := corpus(BANKS), "bank") as user:
        await user.press("m", "1", "2")
        assert "LABEL" in user.lines[-1] and "2 of 4 labelled  1 50%  2 50%" in user.text
        assert stored(opened) == [("1", "river"), ("2", "savings")] and "My bank paid" in user.current
        await user.press("u", "0", "k", "k", "x")
        assert stored(opened) == [("0", "savings")]
        await user.press("u", "u", "u", "u")
        assert stored(opened) == [] and "nothing to undo" in user.text
        await user.press("escape", "2")
        assert "2Collocs" in user.text and "BROWSE" in user.lines[-1]


async def test_names_are_text_and_unlabelled_lines_can_be_shown_alone(corpus):
    async with browsing(corpus(BANKS), "bank") as user:
        await user.press("m", "n", *"[/]shore", "enter", "1", "l", "enter")
        assert "bank › unlabelled" in user.text and "1 of 3" in user.text and "1 [/]shore 100%" in user.text
        await user.press("l", *"shore", "enter")
        assert "bank › label 1 [/]shore" in user.text and "river bank" in user.current


async def test_a_context_class_is_labelled_at_once_and_undone_at_once(corpus):
    async with browsing(
        opened := corpus("the river bank fell. " * 3, "my savings bank lent. " * 2), "bank"
    ) as user:
        await user.press("4", "enter", "m", "*", "7", "enter")
        assert stored(opened) == [("7", "river")] * 3
        await user.press("u")
        assert stored(opened) == []


async def test_a_suggestion_is_stored_only_once_accepted(corpus):
    async with browsing(opened := corpus(BANKS), "bank") as user:
        await user.press("m", "1", "s")
        assert user.current.startswith("▌?1") and len(stored(opened)) == 1
        await user.press("a")
        assert stored(opened) == [("1", "river"), ("1", "savings")]


async def test_y_appends_the_sentence_and_its_citation(corpus, home):
    async with browsing(corpus({"a.txt": BANKS, "metadata.csv": "doc,year\na.txt,1990"}), "bank") as user:
        await user.press("y", "j", "y")
        assert user.browser.clipboard == "A savings bank lent. (texts0: a · 1990)"
    citations = home / "state" / "citations.txt"
    assert citations.read_text().splitlines()[0] == "The river bank fell. (texts0: a · 1990)"
    assert len(citations.read_text().splitlines()) == 2 and citations.stat().st_mode & 0o077 == 0


async def test_a_search_is_saved_and_opened_by_name(corpus):
    async with browsing(opened := corpus(BANKS), "bank") as user:
        await user.press("f", *"the", "tab", *"L2", "enter", "S", *"mine", "enter")
    async with browsing(opened) as user:
        await user.press("escape", "O", "enter")
        assert "bank › L2 the" in user.text and "1 of 2" in user.text


async def test_the_last_query_subcorpus_and_pane_are_reopened(corpus):
    async with browsing(opened := corpus(BANKS, "a bank")) as user:
        await user.press(*"bank", "enter", "w", *"doc=00.txt", "enter", "2", "-", "-", "M", "?", "escape")
        before = user.text
    async with browsing(opened, visit=memory.last_visit()) as user:
        assert user.text.replace("bksp back", "").split()[:60] == before.split()[:60] and "▾MI" in user.text


async def test_a_view_that_cannot_be_shown_says_why_and_leads_on(corpus):
    async with browsing(corpus("der Hund schläft und die Katze schläft", language="de"), "hund") as user:
        await user.press("5")
        assert "do not seem to be English" in user.text
        await user.press("v", "v")
        assert "words like “hund”" in user.text
        await user.press(":", *"typos", "enter")
        assert "likely typos" in user.text


async def test_settings_give_defaults_keys_and_a_theme(corpus, home):
    opened = corpus(BANKS)
    (home / "settings.toml").write_bytes(
        b'\xef\xbb\xbftheme = "plain"\r\n[keys]\r\nf = "F"\r\n'
        b'[collocates]\r\nmin-freq = 1\r\nwindow = "1,0"\r\n'
    )
    async with browsing(opened, "bank") as user:
        assert "F filter" in user.lines[-1]
        assert not any(
            part.style.color and not part.style.color.is_default for s in user.strips for part in s
        )
        await user.press("2")
        assert "L1 · f≥1" in user.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("theme = dark", "line 1"),
        ('theme = "pink"', "dark, light, plain"),
        ("[colocates]", "'colocates' is no setting"),
        ("[collocates]\nwindow = 'wide'", "--window wide"),
        ("[keys]\nq = 'ctrl+enter'", "no key that can be bound"),
    ],
)
def test_a_wrong_setting_is_named(firth, home, text, message):
    home.mkdir()
    (home / "settings.toml").write_text(text)
    status, _, errors = firth("genesis")
    assert status == 1 and message in errors and "settings.toml" in errors
    assert firth("kwic", "genesis", "light")[0] == 0


def test_without_a_terminal_the_browser_says_to_use_a_command(firth):
    assert firth("genesis")[0::2] == (
        2,
        "firth: the browser needs a terminal; use a command, such as `firth kwic CORPUS QUERY`\n",
    )
    assert firth("--version")[1].startswith("firth 0.")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("firth coll", {"collocates"}),
        ("firth kwic nov", {"novels"}),
        ("firth words x --format js", {"json", "jsonl"}),
        ("firth kwic x y --samp", {"--sample"}),
    ],
)
def test_shell_completion(firth, tmp_path, line, expected):
    assert "complete" in firth("completion", "bash")[1]
    asked = {"_ARGCOMPLETE": "1", "COMP_LINE": line, "COMP_POINT": str(len(line))}
    asked["_ARGCOMPLETE_STDOUT_FILENAME"] = str(tmp_path / "answer")
    subprocess.run([sys.executable, "-m", "firth.tui"], env=os.environ | asked, check=True)
    assert set((tmp_path / "answer").read_text().split()) == expected
