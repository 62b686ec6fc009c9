"""Running long work in a terminal: a progress bar, Ctrl-C, and text that fits."""

from __future__ import annotations

import errno
import os
import shutil
import signal
import sys
import textwrap
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tcgui.errors import InputError
from tcgui.progress import Progress, Task, cancellable, finish
from tcgui.wording import printable

T = TypeVar("T")

_HEADING_WIDTH = 10


def perform(task: Task[T], quiet: bool = False) -> T:
    with _cancelled_by_signals(), _progress_bar(sys.stderr.isatty() and not quiet) as report:
        return finish(task, report)


def say(text: str) -> None:
    """Print. A closed pipe must not cost the user a fit."""
    try:
        print(text, flush=True)
    except OSError as error:
        # Python flushes once more on its way out, and would report the pipe then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Windows calls a closed pipe an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise InputError(f"Cannot write to standard output: {error.strerror}.") from error


def show(rows: Iterable[tuple[str, str]]) -> None:
    """Headings and their texts in two columns, wrapped only for a terminal."""
    width = min(shutil.get_terminal_size().columns, 110) if sys.stdout.isatty() else sys.maxsize
    lines = []
    for heading, text in rows:
        first, later = heading.ljust(_HEADING_WIDTH), " " * _HEADING_WIDTH
        lines += textwrap.wrap(printable(text), max(width, 40), initial_indent=first, subsequent_indent=later)
    say("\n".join(lines))


@contextmanager
def _cancelled_by_signals() -> Iterator[None]:
    """Ctrl-C stops the worker threads too, and lets a write remove its draft. A second one does not wait."""
    token = threading.Event()

    def cancel(*_: object) -> None:
        if token.is_set():
            raise KeyboardInterrupt
        token.set()

    previous = {number: signal.signal(number, cancel) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        with cancellable(token):
            yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


@contextmanager
def _progress_bar(wanted: bool) -> Iterator[Callable[[Progress], None] | None]:
    if not wanted:
        yield None
        return
    from tqdm import tqdm

    layout = "{desc:<44.44} {percentage:3.0f}% |{bar}| {elapsed}"
    with tqdm(total=1.0, bar_format=layout, leave=False, miniters=0, dynamic_ncols=True) as bar:

        def report(progress: Progress) -> None:
            # A new step is drawn at once, since it may be long before the next record.
            bar.set_description_str(progress.message, refresh=progress.message[:8] != bar.desc[:8])
            bar.update(0 if progress.fraction is None else min(progress.fraction, 1.0) - bar.n)

        yield report
