from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firth.engine.correction.draft import LONGEST, Draft
from firth.engine.errors import InputError


def drafted(text):
    draft = Draft()
    draft.replace(0, 0, text)
    draft.store()
    return draft


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 2), st.text("ab ", max_size=2), st.booleans())))
def test_undo_and_redo_retrace_the_edits(edits):
    draft, history = Draft(), [""]
    for start, size, new, is_key in edits:
        start = min(start, len(draft.text))
        draft.replace(start, start + size * (not is_key), new, is_key)
        history.append(history[-1][:start] + new + history[-1][start + size * (not is_key) :])
    for _ in edits:
        draft.undo()
        assert draft.text in history
    assert draft.text == ""
    for _ in edits:
        draft.redo()
    assert draft.text == history[-1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_is_saved_as_it_came(encoding, newline):
    text, path = f"Teh café’s crème brûlée — très bien.{newline}Next line.{newline}", Path("a.txt")
    path.write_bytes(text.encode(encoding))
    draft = Draft.of_file(path)
    draft.replace(0, 3, "The")
    draft.save(path, overwrite=False)
    assert path.read_bytes() == text.replace("Teh", "The").encode(encoding) and draft.is_saved


def test_saving_loses_neither_another_file_nor_a_change_made_elsewhere():
    Path("a.txt").write_text("mine")
    Path("b.txt").write_text("mine")
    draft = Draft.of_file(Path("a.txt"))
    Path("a.txt").write_text("theirs")
    for name in ("a.txt", "b.txt"):
        with pytest.raises(InputError, match="overwrite"):
            draft.save(Path(name), overwrite=False)
    assert Path("a.txt").read_text() == "theirs"


def test_two_browsers_keep_both_their_drafts(home):
    drafted("first")
    one, other = next(Draft.stored()), next(Draft.stored())
    (home / "state/drafts/newer.json").write_text('{"format": 2}')
    for draft, word in ((one, " one"), (other, " other")):
        draft.replace(5, 5, word)
        draft.store()
    assert {draft.text for draft in Draft.stored()} == {"first one", "first other"}
    assert (home / "state/drafts/newer.json").exists()


def test_too_long_a_text_is_refused_whole():
    draft = drafted("kept")
    with pytest.raises(InputError, match="firth spell"):
        draft.replace(0, 0, "x" * LONGEST)
    assert draft.text == "kept"
