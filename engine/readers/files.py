"""A file to its documents, by the reader that suits it."""

from collections.abc import Iterator
from pathlib import Path

from firth.engine.readers import text
from firth.engine.readers.document import Document, SkippedFileError
from firth.engine.readers.metadata import folder_fields
from firth.engine.readers.options import ReadingOptions
from firth.engine.readers.sources import Note, Source


def read_file(source: Source, options: ReadingOptions) -> Iterator[Document | Note]:
    try:
        for document in text.read(Path(source.path).read_bytes(), source.name, options):
            if not document.text or document.text.isspace():
                raise SkippedFileError("empty")
            document.metadata = folder_fields(source.name) | document.metadata
            yield document
    except SkippedFileError as reason:
        yield Note(source.name, str(reason))
    except OSError as error:
        yield Note(source.name, error.strerror or "unreadable")
