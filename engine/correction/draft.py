"""The text being written: its edits, its file, and the copy that outlives a lost connection."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from firth.engine import home
from firth.engine.correction.files import read_text
from firth.engine.errors import InputError
from firth.engine.export import new_file

FORMAT = 1
LONGEST = 300_000  # characters
_TOO_LONG = f"the editor takes {LONGEST:,} characters; `firth spell FILE` checks longer texts"
_STORED = {"text": str, "caret": int, "file": str, "encoding": str, "newline": str, "digest": str}


class _Change(NamedTuple):
    start: int
    old: str
    new: str
    caret: int  # before it


def _digest(text: str) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()


class Draft:
    """Each is stored under a name of its own, so that two browsers never write over each other."""

    def __init__(self) -> None:
        self.text, self.caret = "", 0
        self.file, self.encoding, self.newline = "", "utf-8", "\n"
        self.digest = _digest("")  # of the text as the file has it
        self._copy = home.folder("state") / "drafts" / f"{os.urandom(6).hex()}.json"
        self._parent: tuple[Path, bytes] | None = None  # the stored draft that this one goes on from
        self._done: list[_Change] = []
        self._undone: list[_Change] = []
        self._is_mid_word = False

    @classmethod
    def of_file(cls, path: Path) -> "Draft":
        draft = cls()
        draft.text, draft.encoding, draft.newline = read_text(path, 4 * LONGEST)
        if len(draft.text) > LONGEST:
            raise InputError(_TOO_LONG)
        draft.file, draft.digest = str(path.absolute()), _digest(draft.text)
        return draft

    @classmethod
    def stored(cls) -> Iterator["Draft"]:
        """The latest first. What this version cannot read is left alone."""
        dated = []
        for path in (home.folder("state") / "drafts").glob("*.json"):
            with suppress(OSError):
                dated.append((path.stat().st_mtime_ns, path))
        for _, path in sorted(dated, reverse=True):
            with suppress(OSError, ValueError, KeyError, TypeError):
                values = json.loads(data := path.read_bytes())
                if values["format"] == FORMAT and all(type(values[n]) is kind for n, kind in _STORED.items()):
                    draft = cls()
                    vars(draft).update({name: values[name] for name in _STORED}, _parent=(path, data))
                    draft.caret = max(0, min(draft.caret, len(draft.text)))
                    yield draft

    @property
    def is_saved(self) -> bool:
        return _digest(self.text) == self.digest

    def is_copy_of(self, other: "Draft") -> bool:
        return bool(self._parent and (self._parent[0] == other._copy or self._parent == other._parent))

    def store(self) -> None:
        home.create("state")
        self._copy.parent.mkdir(mode=0o700, exist_ok=True)
        with new_file(self._copy, overwrite=True) as file:
            file.write(json.dumps({"format": FORMAT} | {name: vars(self)[name] for name in _STORED}).encode())
        self._forget_parent()

    def _forget_parent(self) -> None:
        with suppress(OSError):
            if self._parent and self._parent[0].read_bytes() == self._parent[1]:
                self._parent[0].unlink()
        self._parent = None

    def close(self) -> None:
        """Only a draft with unsaved work stays stored."""
        if self.is_saved or not self.text.strip():
            self._copy.unlink(missing_ok=True)
            self._forget_parent()

    def save(self, path: Path, overwrite: bool) -> None:
        """In the encoding and with the line ends that the file had, or in UTF-8 if that lacks a character."""
        if path.exists() and not overwrite and not self._is_as_read(path):
            raise InputError(
                "That file exists, or has changed. Choose another name, or set overwrite to yes."
            )
        text = self.text.replace("\n", self.newline)
        try:
            data = text.encode(self.encoding)
        except (UnicodeError, LookupError):
            if path.exists() and not overwrite:
                raise InputError(
                    f"{self.encoding} lacks a character. Set overwrite to yes to save it as UTF-8."
                ) from None
            data, self.encoding = text.encode("utf-8", "replace"), "utf-8"
        with new_file(path, overwrite=True) as file:
            file.write(data)
        self.file, self.digest = str(path.absolute()), _digest(self.text)
        self.store()

    def _is_as_read(self, path: Path) -> bool:
        with suppress(InputError):
            is_own = str(path.absolute()) == self.file
            return is_own and _digest(read_text(path, 4 * LONGEST, self.encoding).text) == self.digest
        return False

    def replace(self, start: int, stop: int, new: str, is_key: bool = False) -> None:
        """Letters typed in a row are undone together."""
        if len(self.text) - (stop - start) + len(new) > LONGEST:
            raise InputError(_TOO_LONG)
        change = _Change(start, self.text[start:stop], new, self.caret)
        if change.old == new:
            return
        last = self._done[-1] if self._done and is_key and self._is_mid_word else None
        if last and last.start + len(last.new) == start:
            self._done[-1] = last._replace(new=last.new + new)
        else:
            self._done.append(change)
        self._undone.clear()
        self._is_mid_word = is_key and not new.isspace()
        self._apply(change)

    def _apply(self, change: _Change) -> None:
        self.text = self.text[: change.start] + change.new + self.text[change.start + len(change.old) :]
        self.caret = change.start + len(change.new)

    def undo(self) -> None:
        self._is_mid_word = False
        if self._done:
            self._undone.append(change := self._done.pop())
            self._apply(change._replace(old=change.new, new=change.old))
            self.caret = change.caret

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())
            self._apply(self._done[-1])
