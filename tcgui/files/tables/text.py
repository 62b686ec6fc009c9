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
    "windows-1252": "Western", "windows-1250": "Central European", "windows-1251": "Cyrillic",
    "windows-1253": "Greek", "windows-1254": "Turkish", "windows-1255": "Hebrew", "windows-1256": "Arabic",
    "windows-1257": "Baltic", "windows-1258": "Vietnamese", "windows-874": "Thai", "shift-jis": "Japanese",
    "gbk": "Simplified Chinese", "big5": "Traditional Chinese", "euc-kr": "Korean", "mac-roman": "Mac",
    "cp850": "DOS",
}  # fmt: skip
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{3}")
"""Western words have accents here and there, but hardly ever three in a row."""
_FOREIGN_FIELD = re.compile(rb'[^\n\r\t,;"\x80-\xff]{0,20}[\x80-\xff][^\n\r\t,;"]*')


def utf8_blocks(file: IO[bytes], size: int, source: str, decisions: Decisions) -> Iterator[bytes]:
    """ASCII is the same in all encodings, so the first block with anything else decides."""
    encoding, decoder = decisions.given.encoding, None
    decisions.guessed.setdefault("encoding", encoding or "utf-8")
    while block := file.read(size):
        if encoding is None and not is_ascii(block):
            block += file.readline()
            encoding = decisions.guessed["encoding"] = _encoding_of(block, source, decisions)
        if encoding is None or encoding == "utf-8":
            yield block
        else:
            decoder = decoder or codecs.getincrementaldecoder(_codec(encoding))()
            yield decoder.decode(block).encode()
    if decoder:
        yield decoder.decode(b"", final=True).encode()


def is_ascii(block: bytes) -> bool:
    """Unlike `bytes.isascii`, it lets other threads run."""
    return bool(np.frombuffer(block, np.uint8).max(initial=0) < 128)


def unreadable(source: str) -> InputError:
    return InputError(f"{source} is damaged, or is in no format or encoding that tcgui reads.")


def _codec(encoding: Encoding) -> str:
    return _CODECS.get(encoding, encoding)


def _encoding_of(block: bytes, source: str, decisions: Decisions) -> Encoding:
    # A block of UTF-16 may end halfway through a character.
    even = block + b"\0" * (len(block) % 2)
    matches = charset_normalizer.from_bytes(even, cp_isolation=list(_USUAL.values()), threshold=99)
    possible = {codec for match in matches for codec in match.could_be_from_charset}
    encoding = next((name for name, codec in _USUAL.items() if codec in possible), None)
    if encoding in ("utf-8", "utf-16"):
        return encoding
    field = _FOREIGN_FIELD.search(block)
    if field is None or b"\0" in block:
        raise unreadable(source)
    readings = {name: field[0].decode(_codec(name), "replace")[:30] for name in _SCRIPTS}
    if encoding is None or _OTHER_SCRIPT.search(block):
        choices: dict[str, object] = {
            f"{_SCRIPTS[name]}: {text}": name for name, text in readings.items() if "\ufffd" not in text
        }
        question = f"{source} is not saved as Unicode. In which encoding does its text read right?"
        raise AmbiguousInputError(question, "encoding", choices)
    decisions.note(f"{source} is not saved as Unicode, and is read as Windows-1252: {readings[encoding]!r}.")
    return encoding
