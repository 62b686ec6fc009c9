"""The bytes of a text file as UTF-8, in one pass."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from typing import IO

import charset_normalizer
import numpy as np

from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.options import Encoding

_USUAL: dict[Encoding, str] = {"utf-8": "utf_8", "utf-16": "utf_16", "windows-1252": "cp1252"}
"""The likeliest first: nearly any bytes are also text in Windows-1252."""
_CODECS = {"windows-874": "cp874", "shift-jis": "cp932", "gbk": "gb18030", "big5": "cp950", "euc-kr": "cp949"}
"""Where Windows writes more characters than the standard of that name has."""
_SCRIPTS: dict[Encoding, str] = {
    "utf-8": "Unicode", "windows-1252": "Western", "windows-1250": "Central European",
    "windows-1251": "Cyrillic", "windows-1253": "Greek", "windows-1254": "Turkish", "windows-1255": "Hebrew",
    "windows-1256": "Arabic", "windows-1257": "Baltic", "windows-1258": "Vietnamese", "windows-874": "Thai",
    "shift-jis": "Japanese", "gbk": "Simplified Chinese", "big5": "Traditional Chinese", "euc-kr": "Korean",
    "mac-roman": "Mac", "cp850": "DOS",
}  # fmt: skip
_GARBLED = 0.3
"""Of the detector's scale. Finnish names reach 0.2."""
_FOREIGN_FIELD = re.compile(rb'[^\n\r\t,;"\x80-\xff]{0,20}[\x80-\xff][^\n\r\t,;"]*')


def utf8_blocks(file: IO[bytes], size: int, source: str, decisions: Decisions) -> Iterator[bytes]:
    """ASCII is the same in all encodings, so the first block with anything else decides."""
    given, decoder = decisions.given.encoding, None
    encoding: Encoding | None = given if given == "utf-16-le" else None
    while block := file.read(size):
        if encoding is None and not is_ascii(block):
            block += file.readline()
            encoding = decisions.guessed["encoding"] = _encoding_of(block, source, decisions)
        if encoding is None or encoding == "utf-8":
            yield block
        else:
            decoder = decoder or codecs.getincrementaldecoder(_CODECS.get(encoding, encoding))()
            yield _recoded(decoder, block, source, decisions)
    if decoder:
        yield _recoded(decoder, b"", source, decisions)
    decisions.guessed.setdefault("encoding", given or "utf-8")


def as_string(text: bytes, first_line: int, source: str) -> str:
    try:
        return text.decode()
    except UnicodeDecodeError as error:
        line = first_line + len(text[: error.start + 1].splitlines()) - 1
        raise InputError(f"Line {line} of {source} is not in UTF-8. Save it all in one encoding.") from None


def is_ascii(block: bytes) -> bool:
    """Unlike `bytes.isascii`, it lets other threads run."""
    return bool(np.frombuffer(block, np.uint8).max(initial=0) < 128)


def unreadable(source: str) -> InputError:
    problem = f"{source} is damaged, or is in no format or encoding that tcgui recognises."
    return InputError(f"{problem} If it is text, give the option 'encoding'.")


def _recoded(decoder: codecs.IncrementalDecoder, block: bytes, source: str, decisions: Decisions) -> bytes:
    """An empty block is the end."""
    try:
        return decoder.decode(block, final=not block).encode()
    except UnicodeError:
        problem = f"{source} is damaged, or is not all in {decisions.options.encoding}."
        raise InputError(f"{problem} The option 'encoding' names another.") from None


def _encoding_of(block: bytes, source: str, decisions: Decisions) -> Encoding:
    # A block of UTF-16 may end halfway through a character.
    even = block + b" " * (len(block) % 2)
    matches = charset_normalizer.from_bytes(even, cp_isolation=list(_USUAL.values()), threshold=99)
    chaos = {codec: match.chaos for match in matches for codec in match.could_be_from_charset}
    encoding = next((name for name, codec in _USUAL.items() if codec in chaos), None)
    # The code page of a recipe, or of a stack, may meet a file that was saved as Unicode.
    if encoding in ("utf-8", "utf-16"):
        return encoding
    if decisions.given.encoding:
        return decisions.given.encoding
    if b"\0" in block or not (field := _FOREIGN_FIELD.search(block)):
        raise unreadable(source)
    readings = {name: field[0].decode(_CODECS.get(name, name), "replace")[:30] for name in _SCRIPTS}
    if encoding is None or chaos[_USUAL[encoding]] > _GARBLED:
        choices: dict[str, object] = {
            f"{_SCRIPTS[name]}: {text}": name for name, text in readings.items() if "\ufffd" not in text
        }
        question = f"{source} is not saved as Unicode. In which encoding does its text read right?"
        raise AmbiguousInputError(question, "encoding", choices)
    decisions.note(f"{source} is not saved as Unicode, and is read as Windows-1252: {readings[encoding]!r}.")
    return encoding
