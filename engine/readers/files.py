"""A file on disk to its documents, whatever it holds and however it is packed."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from firth.engine.readers.archives import Member, Unpacker
from firth.engine.readers.decoding import TextFile
from firth.engine.readers.document import (
    Annotated,
    Document,
    Item,
    MetadataFile,
    Note,
    SkippedFileError,
    malformed,
)
from firth.engine.readers.formats import choose_reader
from firth.engine.readers.metadata import METADATA_FILE, folder_fields
from firth.engine.readers.options import ReadingOptions
from firth.engine.readers.sources import Source

_OFFICE = {"docx": "Word document", "xlsx": "Excel workbook", "pdf": "PDF"}


def read_file(source: Source, options: ReadingOptions) -> Iterator[Item | MetadataFile]:
    """A document's text must be used up before the next item is asked for."""
    try:
        file = Path(source.path).open("rb")  # noqa: SIM115
    except OSError as error:
        yield Note(source.name, error.strerror or "unreadable")
        return
    with file:
        for member in Unpacker(source.name, source.size).members(file, source.name, source.name):
            try:
                yield from [member] if isinstance(member, Note) else _read_member(member, source, options)
            except SkippedFileError as reason:
                yield Note(member.name, str(reason))


def _read_member(member: Member, source: Source, options: ReadingOptions) -> Iterator[Item | MetadataFile]:
    text = None
    extension = member.inner_name.rpartition(".")[2].lower()
    claimed = options.reader if options.reader in _OFFICE else extension
    if member.kind:
        items = getattr(import_module(f"{__package__}.office"), f"read_{member.kind}")(
            member.file, member.name, options
        )
    elif claimed in _OFFICE and member.file.read(1):
        raise malformed(
            member.name, None, f"not a readable {_OFFICE[claimed]}; save it again, without a password"
        )
    elif member.inner_name.lower().rpartition("/")[2] == METADATA_FILE:
        yield MetadataFile(member.name, "".join(TextFile(member.file, member.name, None)))
        return
    else:
        text = TextFile(member.file, member.name, options.encoding)
        if not text.first_block.strip() and len(text.first_block) < 1000:
            raise SkippedFileError("empty")
        reader = options.reader or choose_reader(member.inner_name, text.first_block)
        items = import_module(f"{__package__}.{reader}").read(text, options)

    # An archive is no folder of the corpus, but the folders inside it are.
    inner = member.name.removeprefix(source.name + "/") if member.name != source.name else "x"
    folders = folder_fields("/".join([*source.name.split("/")[:-1], inner]))
    entries = []
    for item in items:
        own = (
            item.entries
            if isinstance(item, Annotated)
            else [item.entry]
            if isinstance(item, Document)
            else []
        )
        for entry in own:
            entry.metadata = folders | entry.metadata
        entries += own
        yield item
    for entry in entries:
        entry.encoding = text.encoding if text else ""
