"""For formats that hold one array after another, while a result gives all four fields at once."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from tcgui.files.blocks import Block
from tcgui.files.exports.plan import Plan
from tcgui.progress import Progress, Task, check_cancelled

_BYTES_AT_ONCE = 1 << 22
_SHARE_OF_FILLING = 0.8


class Spool:
    """One nameless file a column, which even a killed process cannot leave behind."""

    def __init__(self, plan: Plan, files: dict[str, IO[bytes]]) -> None:
        self._plan, self._files = plan, files
        self._count = 0

    @classmethod
    @contextmanager
    def beside(cls, path: Path, plan: Plan) -> Iterator[Spool]:
        with ExitStack() as stack:
            folder = path.parent
            yield cls(
                plan, {name: stack.enter_context(tempfile.TemporaryFile(dir=folder)) for name in plan.columns}
            )

    @property
    def shape(self) -> tuple[int, ...]:
        """Of every column, once filled."""
        modes = self._plan.modes.values()
        return (self._count,) if self._plan.cell_dimension else tuple(mode.size for mode in modes)

    def filling(self, blocks: Iterator[Block]) -> Task[None]:
        for block in blocks:
            for name, values in self._plan.columns_of(block):
                self._files[name].write(values.astype(self._plan.columns[name].dtype, copy=False).tobytes())
            self._count += len(block.indices)
            yield Progress(block.progress.message, _SHARE_OF_FILLING * (block.progress.fraction or 0.0))

    def emptying(self, name: str, target: IO[bytes]) -> Task[None]:
        """Copy a column, and free its space on the disk."""
        done = list(self._files).index(name) / len(self._files)
        yield Progress("Exporting", _SHARE_OF_FILLING + (1 - _SHARE_OF_FILLING) * done)
        with self._files[name] as source:
            source.seek(0)
            while piece := source.read(_BYTES_AT_ONCE):
                check_cancelled()
                target.write(piece)
