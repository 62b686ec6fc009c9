"""Choosing the command, and turning its end into an exit status."""

from __future__ import annotations

import atexit
import gc
import io
import sys
from collections.abc import Sequence

from tcgui.errors import OUT_OF_MEMORY, AmbiguousInputError, InputError
from tcgui.progress import CancelledError

BAD_INPUT = 2
INTERRUPTED = 130

_MOST_CHOICES = 8
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A label that the terminal's encoding lacks must not end a finished run in an error.
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments is None and sys.argv[1:2] in (["complete"], ["inspect"]):
        # Looking for cycles among the libraries' objects, on import and at exit, is a fifth of a small job.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    try:
        return _run(list(sys.argv[1:] if arguments is None else arguments))
    except AmbiguousInputError as error:
        return _failed(f"{error.question} {_settling(error)}", BAD_INPUT)
    except InputError as error:
        return _failed(str(error), BAD_INPUT)
    except MemoryError:
        return _failed(OUT_OF_MEMORY, BAD_INPUT)
    except (KeyboardInterrupt, CancelledError):
        return _failed("Interrupted.", INTERRUPTED)


def _run(words: list[str]) -> int:
    """Each command is imported after its arguments are parsed, so that help comes at once."""
    # Imported here, an early Ctrl-C is caught like any other.
    from tcgui.cli.arguments import complete_parser, inspect_parser, window_parser

    match words:
        case ["complete", *rest]:
            given = complete_parser().parse_args(rest)
            from tcgui.cli.complete import complete

            complete(given)
        case ["inspect", *rest]:
            given = inspect_parser().parse_args(rest)
            from tcgui.cli.inspect import inspect

            inspect(given)
        case _:
            given = window_parser().parse_args(words)
            from tcgui.cli.window import open_window

            return open_window(given.files, given.self_test)
    return 0


def _settling(error: AmbiguousInputError) -> str:
    import shlex

    from tcgui.cli.reading_flags import flag_of

    flag = flag_of(error.option)
    if error.option == "encoding":
        readings = (f"{name} ({reading})" for reading, name in error.choices.items())
        return f"Settle it with {flag} {' | '.join(readings)}"
    values = [value if isinstance(value, tuple) else (value,) for value in error.choices.values()]
    if error.option == "modes":
        values = [(",".join(value),) for value in values]
    answers = [shlex.join(map(str, value)) for value in values]
    listed = " | ".join(answers[:_MOST_CHOICES] + ["..."] * (len(answers) > _MOST_CHOICES))
    return f"Settle it with {flag} {listed}".strip()


def _failed(message: str, status: int) -> int:
    print(f"tcgui: {' '.join(message.splitlines())}", file=sys.stderr)
    return status
