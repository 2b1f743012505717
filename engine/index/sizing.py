"""How large an index will be, judged from a sample of the files, and whether there is room to build it."""

from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import numpy as np

from firth.engine.errors import InputError
from firth.engine.readers.archives import Member, Unpacker
from firth.engine.readers.decoding import TextFile
from firth.engine.readers.document import SkippedFileError
from firth.engine.readers.formats import choose_reader
from firth.engine.readers.options import ReadingOptions
from firth.engine.readers.sources import Source
from firth.engine.readers.tokenizers import tokenizer
from firth.engine.room import require_disk, require_memory

MOST_POSITIONS = 2**31 - 1
_MEMORY_A_TOKEN, _DISK_A_TOKEN = 17, 9.5  # bytes
_WIDE_FROM, _MEMORY_A_WIDE_TOKEN = 1_350_000_000, 24  # Past 2 GB of code, the sort needs 64-bit offsets.
_MEMORY_A_VALUE, _DISK_A_VALUE = 4, 5  # for each further attribute
_SAMPLES, _SAMPLE_BYTES = 40, 1 << 14
_PACKED_SAMPLE_BYTES = 1 << 20  # Unpacking reads ahead, which would spoil a smaller sample's ratio.


def require_room(tokens: int, attributes: int, folder: Path) -> None:
    purpose = f"index {tokens:,} tokens"
    if tokens >= MOST_POSITIONS:
        raise InputError(f"a corpus holds at most {MOST_POSITIONS:,} tokens; split the texts in two")
    each = _MEMORY_A_TOKEN if tokens < _WIDE_FROM else _MEMORY_A_WIDE_TOKEN
    require_memory(tokens * (each + attributes * _MEMORY_A_VALUE), purpose)
    require_disk(tokens * (_DISK_A_TOKEN + attributes * _DISK_A_VALUE), purpose, folder)


def require_room_for(files: Sequence[Source], options: ReadingOptions, folder: Path) -> None:
    """The files are sampled only if a token for each of their bytes would not fit."""
    try:
        require_room(sum(file.size for file in files), 0, folder)
    except InputError:
        require_room(least_tokens(files, options), 0, folder)


def least_tokens(files: Sequence[Source], options: ReadingOptions) -> int:
    """An estimate that errs low. Markup and office files count for nothing until they are read."""
    ends = np.cumsum([0, *(file.size for file in files)])
    drawn = ends.searchsorted((np.arange(_SAMPLES) + 0.5) / _SAMPLES * ends[-1]) - 1
    numbers, counts = np.unique(drawn, return_counts=True)
    density = np.average([_density(files[number], options) for number in numbers], weights=counts)
    return int(round(0.9 * density * ends[-1], -6))


def _density(source: Source, options: ReadingOptions) -> float:
    """The tokens in each byte of a file's start."""
    with suppress(OSError, InputError, SkippedFileError), Path(source.path).open("rb") as file:
        for member in Unpacker(source.name, source.size).members(file, source.name, source.name):
            if isinstance(member, Member) and not member.kind:
                is_packed = member.file is not file
                data = member.file.read(_PACKED_SAMPLE_BYTES if is_packed else _SAMPLE_BYTES)
                whole = data[: max(data.rfind(b"\n"), data.rfind(b" ")) + 1]  # so that no character is cut
                text = TextFile(BytesIO(whole), member.name, options.encoding).first_block
                return _tokens_in(text, member.inner_name, options) / max(file.tell(), 1)
    return 0


def _tokens_in(text: str, name: str, options: ReadingOptions) -> int:
    match options.reader or choose_reader(name, text):
        case "text":
            return len(tokenizer(options.tokenizer, options.language).pattern.findall(text))
        case "tagged":
            return len(text.split())
        case "conllu" | "vertical":
            return sum(line[:1] not in ("", "#", "<") for line in text.split("\n"))
    return 0
