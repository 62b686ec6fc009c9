"""The lines of tensor text: the first few one by one, and the rest in blocks."""

from __future__ import annotations

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

from tcgui.errors import InputError
from tcgui.files.kinds import unpacked
from tcgui.progress import Progress, check_cancelled

T = TypeVar("T")

# NumPy holds the interpreter while it parses a block, and the window must not wait for long.
_BLOCK_LENGTH = 1 << 18
# The first line of an export holds all its labels.
MAX_LINE_LENGTH = 1 << 28
_QUOTED_LENGTH = 60


class Lines:
    def __init__(self, name: str, text: IO[str], fraction: Callable[[], float]) -> None:
        self.name, self._text, self._fraction = name, text, fraction
        self.first = self._line = self._rest_of_line()
        self.last = ""
        """The last line so far that was not blank."""
        self._number = 1

    @property
    def progress(self) -> Progress:
        return Progress(f"Reading {self.name}", self._fraction())

    def peek(self) -> list[str]:
        """The words of the next line that has any, or none at the end of the file."""
        while self._line and not _words(self._line):
            self._advance()
        return _words(self._line)

    def take(self) -> None:
        self.peek()
        self._advance()

    def take_numbers(self, expected: str, count: int) -> list[int]:
        words = self.peek()
        if not words:
            raise InputError(f"{self.name} is cut short: it ends before {expected}.")
        if len(words) != count or not all(word.isdecimal() and len(word) < 20 for word in words):
            raise self._problem(0, self._line, expected)
        self._advance()
        return [int(word) for word in words]

    def blocks(self) -> Iterator[list[str]]:
        """All further lines. Blocks of nothing but comments are passed over."""
        start, self._line = self._line, ""
        while text := start + self._text.read(_BLOCK_LENGTH) + self._rest_of_line():
            check_cancelled()
            block, start = text.removesuffix("\n").split("\n"), ""
            self.last = next(filter(str.strip, reversed(block)), self.last)
            if any(map(_words, block)):
                yield block
            self._number += len(block)

    def parsed(self, block: list[str], parse: Callable[[list[str]], T], expected: str) -> T:
        """What `parse` makes of the present block. If it raises ValueError, the line at fault is named."""
        try:
            return parse(block)
        except ValueError:
            for offset, line in enumerate(block):
                try:
                    if _words(line):
                        parse([line])
                except ValueError:
                    raise self._problem(offset, line, expected) from None
            raise

    def _advance(self) -> None:
        check_cancelled()
        self.last = self._line if self._line.strip() else self.last
        self._line, self._number = self._rest_of_line(), self._number + 1

    def _rest_of_line(self) -> str:
        line = self._text.readline(MAX_LINE_LENGTH)
        if len(line) == MAX_LINE_LENGTH:
            raise InputError(f"{self.name} has a line past the limit of {MAX_LINE_LENGTH:,} characters.")
        return line

    def _problem(self, offset: int, line: str, expected: str) -> InputError:
        quoted = repr(line.strip()[:_QUOTED_LENGTH])
        return InputError(
            f"Line {self._number + offset:,} of {self.name} should hold {expected}, not {quoted}."
        )


@contextmanager
def opened_lines(path: Path) -> Iterator[Lines]:
    size = path.stat().st_size
    with path.open("rb") as file:
        content = unpacked(file)
        encoding = "utf-16" if content.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"
        content.seek(0)
        with io.TextIOWrapper(content, encoding, errors="replace") as text:
            yield Lines(path.name, text, lambda: min(1.0, file.tell() / size))


def _words(line: str) -> list[str]:
    # More words than any line may have are not worth splitting.
    return line.partition("#")[0].split(maxsplit=64)
