"""Finding a corpus by name or path, and keeping its index up to date."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from firth.engine import cache, home
from firth.engine.corpus import Corpus
from firth.engine.errors import InputError, UsageError
from firth.engine.index import storage
from firth.engine.index.index import Index
from firth.engine.readers.options import ReadingOptions
from firth.engine.readers.sources import Sources, find_sources, printable
from firth.engine.work import report

PathLike = str | os.PathLike[str]

_NAME = re.compile(r"\w[\w.+ -]{0,59}(?<![. ])")
_READING_REVISION = 3  # Raise it when the same files would be read differently, so that caches are rebuilt.


class Listing(NamedTuple):
    name: str
    source: str  # what opens it
    tokens: int | None  # None until it is indexed
    documents: int | None
    origin: str

    @classmethod
    def of(cls, corpus: Corpus) -> "Listing":
        origin = printable(", ".join(corpus.index.manifest["paths"]))
        return cls(corpus.name, corpus.source, corpus.tokens, corpus.documents, origin)


def open_corpus(corpus: PathLike = "speeches", where: str | Sequence[str] = (), **options: Any) -> Corpus:
    """Open a named corpus, a file, a folder of texts or an index, a sample or `-` (standard input).

    A path is indexed on first use and again when it changes. The options are `ReadingOptions`.
    """
    reading = ReadingOptions(**options)
    text = os.fspath(corpus)
    given = [name for name, value in options.items() if value is not None]
    if text == "-":
        opened = _open_standard_input(reading)
    elif isinstance(corpus, str) and _is_named(text):
        opened = _open_index(home.folder("corpora") / text, text, reading, given)
    elif storage.is_index(path := _resolve(text)):
        opened = _open_index(path, str(path), reading, given)
    else:
        opened = _open_path(path, reading)
    return opened.where(*([where] if isinstance(where, str) else where))


def open_reference(reference: PathLike, corpus: Corpus) -> Corpus:
    """A corpus to compare another with. A path is cut into tokens as that one was."""
    if (isinstance(reference, str) and _is_named(reference)) or storage.is_index(
        Path(reference).expanduser()
    ):
        return open_corpus(reference)
    reading = corpus.index.options
    return open_corpus(reference, tokenizer=reading.tokenizer, language=reading.language)


def index_corpus(
    paths: PathLike | Sequence[PathLike], name: str, into: PathLike | None = None, **options: Any
) -> Corpus:
    """Index files and folders under a name. An earlier index of that name lasts until this one is whole.

    With `into`, the index is put in that folder, where others may open it by its path.
    """
    if not _NAME.fullmatch(name):
        raise UsageError(f"'{name}' cannot name a corpus; use up to 60 letters, digits, spaces and . _ -")
    reading = ReadingOptions(**options)
    texts = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    folder = home.create("corpora") / name if into is None else _shared_folder(into, name)
    with ExitStack() as stack:
        found = [stack.enter_context(_standard_input()) if text == "-" else _resolve(text) for text in texts]
        stack.enter_context(storage.locked(folder))
        return Corpus(
            _build(_sources(found), reading, folder, {"name": name}),
            name,
            name if into is None else str(folder),
        )


def _shared_folder(into: PathLike, name: str) -> Path:
    folder = Path(into).expanduser().absolute() / name
    if not folder.parent.is_dir():
        raise InputError(f"{folder.parent}: no such folder; make it first")
    is_unused = not folder.exists() or all(path.suffix in (".arrays", ".draft") for path in folder.iterdir())
    if not (is_unused or storage.is_index(folder)):
        raise InputError(f"{folder} exists and is no index; choose another --name")
    return folder


def remove_corpus(name: str) -> None:
    """Delete a named corpus's index. Its texts are never touched."""
    if not _is_named(name):
        known = ", ".join(_names()) or "none"
        raise InputError(f"no corpus is named '{name}'; those made by `firth index` are: {known}")
    storage.delete(home.folder("corpora") / name)


def list_corpora() -> list[Listing]:
    """The named corpora, and then the samples."""
    listings = [_listing(name, name, home.folder("corpora") / name) for name in _names()]
    for name in home.SAMPLES:
        path = str(home.sample_path(name))
        listings.append(
            _listing(name, path, cache.folder_for(path, ReadingOptions()))._replace(origin="a sample")
        )
    return listings


def _listing(name: str, source: str, folder: Path) -> Listing:
    try:
        return Listing.of(Corpus(Index(folder), name, source))
    except (OSError, InputError):
        return Listing(name, source, None, None, "cannot be opened")


def _names() -> list[str]:
    return sorted(path.parent.name for path in home.folder("corpora").glob(f"*/{storage.MANIFEST}"))


def _is_named(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and storage.exists(home.folder("corpora") / name)


def _resolve(text: str) -> Path:
    path = Path(os.path.abspath(os.path.expanduser(text)))  # noqa: PTH100, PTH111
    if text and path.exists():
        return path
    if text in home.SAMPLES:
        return home.sample_path(text)
    known = ", ".join(dict.fromkeys([*_names(), *home.SAMPLES]))
    raise InputError(f"{text}: no such file, folder or corpus; give a path, or one of {known}")


def _sources(paths: Sequence[Path]) -> Sources:
    return find_sources(paths, exclude=[home.folder("cache"), home.folder("corpora"), home.folder("state")])


def _open_index(folder: Path, source: str, reading: ReadingOptions, given: list[str]) -> Corpus:
    index, name = Index(folder), printable(folder.name)
    for option in reading.declared():
        if option.name in given and getattr(reading, option.name) != getattr(index.options, option.name):
            raise UsageError(
                f"'{name}' was indexed with another {option.flag}; run `firth index` again with it"
            )
    return Corpus(index, name, source)


def _open_path(path: Path, reading: ReadingOptions) -> Corpus:
    if not (path.is_file() or path.is_dir()):
        raise InputError(
            f"{path}: not a file or folder; to read a pipe, send it to standard input and give -"
        )
    sources = _sources([path])
    index = _cached(sources, reading, cache.folder_for(str(path), reading), sources.fingerprint())
    is_sample = path.name in home.SAMPLES and path == home.sample_path(path.name)
    is_shadowed = is_sample and (_is_named(path.name) or Path(path.name).exists())
    return Corpus(
        index, printable(path.name or str(path)), path.name if is_sample and not is_shadowed else str(path)
    )


def _open_standard_input(reading: ReadingOptions) -> Corpus:
    """Piped text is used once, so its index is deleted as soon as it is mapped."""
    with _standard_input() as path:
        return Corpus(_build(_sources([path]), reading, path.with_name("index"), {}), "standard input", "-")


@contextmanager
def _standard_input() -> Iterator[Path]:
    """Standard input as a file in a private folder, for as long as the block lasts."""
    from shutil import copyfileobj

    with cache.private_folder() as folder:
        path = folder / "stdin"
        with path.open("wb") as file:
            copyfileobj(sys.stdin.buffer, file)
        yield path


def _cached(sources: Sources, reading: ReadingOptions, folder: Path, fingerprint: str) -> Index:
    facts = {"fingerprint": fingerprint, "reading_revision": _READING_REVISION}
    if reading.tagger:
        facts["tagger_digest"] = sha256(Path(reading.tagger).read_bytes()).hexdigest()

    def current() -> Index | None:
        with suppress(FileNotFoundError, InputError):  # A damaged cache is only a stale one.
            index = Index(folder)
            if facts.items() <= index.manifest.items():
                return index
        return None

    if index := current():
        return index
    home.create("cache")
    with storage.locked(folder):
        if index := current():  # Another process built it while this one waited.
            return index
        return _build(sources, reading, folder, facts)


def _build(sources: Sources, reading: ReadingOptions, folder: Path, facts: dict[str, Any]) -> Index:
    report("Starting", 0)
    from firth.engine.index.build import build  # numba is slow to load, and a look-up does without it

    if reading.tagger:
        from firth.engine.tagging.model import load_model

        load_model(reading.tagger)  # A wrong file is found before the long work.
    build(sources, reading, folder, facts)
    index = Index(folder)
    index.is_new = True
    return index
