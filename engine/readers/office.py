"""Word documents, Excel workbooks and PDF. Each library is loaded only for its own files."""

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from firth.engine.errors import FirthError
from firth.engine.readers.delimited import Row, split_header
from firth.engine.readers.document import Document, Entry, Item, Note, SkippedFileError, malformed
from firth.engine.readers.options import ReadingOptions
from firth.engine.readers.table import documents
from firth.engine.work import checkpoint

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_WIDE = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]"
_WIDE_SPACING = re.compile(f"(?<={_WIDE}) (?={_WIDE})")  # PDFium takes letter-spacing in Chinese for spaces.
_WORD_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\u00ad"}


@contextmanager
def _damage_named(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except (FirthError, SkippedFileError, MemoryError):
        raise
    except Exception as error:  # These libraries raise whatever their parts do.
        raise malformed(name, None, f"not a readable {kind} ({error})") from None


def read_docx(file: IO[bytes], name: str, options: ReadingOptions) -> Iterator[Item]:
    import docx
    from docx.oxml.parser import parse_xml

    with _damage_named(name, "Word document"):
        document = docx.Document(file)
        parts = [link.target_part for link in document.part.rels.values() if link.reltype.endswith("notes")]
        roots = [document.element.body, *(parse_xml(part.blob) for part in parts)]
        text = "\n\n".join(
            paragraph for root in roots for paragraph in _paragraphs(root) if paragraph.strip()
        )
        fields = {"title": document.core_properties.title, "author": document.core_properties.author}
    yield Document(Entry(name, "docx", {key: value for key, value in fields.items() if value}), [text])


def _paragraphs(root: Any) -> Iterator[str]:
    """Those of the body, tables and text boxes, with tracked changes accepted."""
    for unwanted in list(root.iter(_FALLBACK, _WORD + "moveFrom", _WORD + "pPr")):
        unwanted.getparent().remove(unwanted)
    for paragraph in root.iter(_WORD + "p"):
        signs = paragraph.iter(_WORD + "t", *(_WORD + sign for sign in _WORD_SIGNS))
        own = (sign for sign in signs if next(sign.iterancestors(_WORD + "p")) is paragraph)
        yield "".join(_WORD_SIGNS.get(sign.tag.removeprefix(_WORD)) or sign.text or "" for sign in own)


def read_pdf(file: IO[bytes], name: str, options: ReadingOptions) -> Iterator[Item]:
    import pypdfium2

    pages = []
    with _damage_named(name, "PDF"):
        try:
            document = pypdfium2.PdfDocument(file.read())
        except pypdfium2.PdfiumError as error:
            if "password" in str(error):
                raise SkippedFileError("locked with a password") from None
            raise
        for page in document:
            checkpoint()
            pages.append(page.get_textpage().get_text_range())
        document.close()
    # PDFium marks the hyphen of a word that was broken across lines.
    text = "\n".join(pages).replace("\r\n", "\n").replace("\ufffe", "\u00ad").replace("\0", "\ufffd")
    text = _WIDE_SPACING.sub("", text)
    if not text.strip():
        raise SkippedFileError("no text in it; a scan needs OCR first")
    yield Document(Entry(name, "pdf"), [text])


def _cell_text(value: Any) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value).replace("_x000D_", "").replace("\r\n", "\n").strip()


def read_xlsx(file: IO[bytes], name: str, options: ReadingOptions) -> Iterator[Item]:
    import openpyxl

    with _damage_named(name, "Excel workbook"):
        with warnings.catch_warnings(action="ignore"):  # about styles
            sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
        for sheet in sheets:
            sheet.reset_dimensions()  # Some programs record them wrongly.
            label = name if len(sheets) == 1 else f"{name}#{sheet.title}"
            cells = ([_cell_text(value) for value in row] for row in sheet.iter_rows(values_only=True))
            fields, rows = split_header(
                (Row(n, row) for n, row in enumerate(cells, 1) if any(row)), label, ragged=True
            )
            try:
                yield from documents(
                    (dict(zip(fields, row.cells, strict=True)) for row in rows), label, "xlsx", options
                )
            except SkippedFileError as reason:
                yield Note(label, str(reason))
