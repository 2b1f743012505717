"""Arrays that are worked out from an index on first need, such as tags, and kept beside it."""

import os
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from firth.engine import home
from firth.engine.arrays import Ints
from firth.engine.errors import InputError
from firth.engine.index import storage
from firth.engine.work import checkpoint, require_time

Arrays = Mapping[str, Ints]


class Derived:
    """Each set is stored like an index, in a folder that is named after the index's own file of arrays."""

    def __init__(self, index_file: Path) -> None:
        self._index_file = index_file
        self._beside = index_file.with_suffix(storage.DERIVED)
        self._loaded: dict[str, Arrays] = {}
        self._locks: dict[str, threading.Lock] = {}  # by key, since one set may need another from any thread

    def stored(self, key: str) -> Arrays | None:
        if key not in self._loaded:
            for folder in (self._beside, home.folder("cache") / self._beside.name):
                with suppress(OSError, InputError):  # What is damaged is worked out again.
                    return self._loaded.setdefault(key, storage.load(folder / key).arrays)
        return self._loaded.get(key)

    def get(self, key: str, purpose: str, compute: Callable[[], Arrays]) -> Arrays:
        """`key` must change whenever `compute` would give something else. `purpose` reads: tag the texts."""
        if (arrays := self.stored(key)) is not None:
            return arrays
        require_time(purpose)
        lock = self._locks.setdefault(key, threading.Lock())
        while not lock.acquire(timeout=0.05):
            checkpoint()
        try:
            if self.stored(key) is None:
                self._make(key, compute)
            return self._loaded[key]
        finally:
            lock.release()

    def _make(self, key: str, compute: Callable[[], Arrays]) -> None:
        if not self._index_file.exists():  # Piped text, or an index that was removed, leaves nothing behind.
            self._loaded[key] = compute()
            return
        is_ours = os.access(self._index_file, os.W_OK) and os.access(self._index_file.parent, os.W_OK)
        is_ours &= not hasattr(os, "getuid") or self._index_file.stat().st_uid == os.getuid()
        folder = self._beside if is_ours else home.create("cache") / self._beside.name
        folder.mkdir(exist_ok=True)
        with storage.locked(folder / key):
            if self.stored(key) is None:  # Another process may have done it while this one waited.
                arrays = compute()
                with storage.writing(folder / key) as writer:
                    writer.add(arrays)
                    writer.publish({})
                self._loaded[key] = storage.load(folder / key).arrays
