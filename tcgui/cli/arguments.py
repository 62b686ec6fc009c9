"""The arguments of the three commands."""

from __future__ import annotations

import glob
import re
import sys
from argparse import SUPPRESS, Action, ArgumentParser, BooleanOptionalAction, RawDescriptionHelpFormatter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from tcgui.cli.reading_flags import add_reading_flags, names
from tcgui.errors import InputError

T = TypeVar("T")


class _Parser(ArgumentParser):
    def __init__(self, **details: Any) -> None:
        super().__init__(allow_abbrev=False, formatter_class=RawDescriptionHelpFormatter, **details)
        # argparse takes -9999 for a number, but -1e30 for a flag.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


class _Files(Action):
    def __call__(self, parser: ArgumentParser, namespace: Any, values: Any, *_: Any, **__: Any) -> None:
        namespace.files = [match for path in values for match in _matches(path)]


def _matches(path: Path) -> list[Path]:
    """Windows shells leave * and ? to the program. No file there has either in its name."""
    if sys.platform != "win32":
        return [path]
    return sorted(map(Path, glob.glob(str(path).replace("[", "[[]")))) or [path]  # noqa: PTH207


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version

        print(f"tcgui {version('tcgui')}")
        parser.exit()


def window_parser() -> ArgumentParser:
    parser = _Parser(
        prog="tcgui",
        usage="tcgui [FILE ...]\n       tcgui complete FILE -o OUT [options]\n"
        "       tcgui inspect FILE [--json]",
        description="Fill the holes in multi-way data, and see which cells to trust.",
        epilog="commands, each with its own --help:\n"
        "  complete    Fill the holes and export, with no window.\n"
        "  inspect     Describe the sampling pattern and its findings.",
    )
    parser.add_argument(
        "files", nargs="*", type=Path, action=_Files, metavar="FILE", help="Data or projects to open."
    )
    parser.add_argument(
        "--self-test",
        action="store_true",
        help="Check the installation: open, fit, draw and export a sample.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="Show the version and exit.")
    return parser


def complete_parser() -> ArgumentParser:
    parser = _command_parser(
        "complete",
        "FILE [FILE ...] -o OUT [options]",
        "Fill the holes in a file. With no --rank, the model is chosen on held-out cells.",
    )
    _add_output_flags(parser)
    _add_model_flags(parser)
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="Run the independent fits on this Dask cluster."
    )
    add_reading_flags(parser)
    return parser


def inspect_parser() -> ArgumentParser:
    parser = _command_parser(
        "inspect",
        "FILE [FILE ...] [--json] [options]",
        "Describe the sampling pattern of a file and its findings, without fitting.",
    )
    parser.add_argument("--json", action="store_true", help="Print one JSON object.")
    add_reading_flags(parser)
    return parser


def _command_parser(name: str, usage: str, description: str) -> ArgumentParser:
    parser = _Parser(prog=f"tcgui {name}", usage=f"%(prog)s {usage}", description=description)
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        action=_Files,
        metavar="FILE",
        help="Data or a project. Several tables are stacked.",
    )
    parser.add_argument(
        "--recipe", type=Path, metavar="FILE", help="Repeat a saved recipe. Flags override what it says."
    )
    return parser


def _add_output_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        action="append",
        default=[],
        help="The export, in the format of its suffix (.h5, .nc, .csv, .xlsx, .parquet, .mat, .npz, .npy, "
        ".tns), or a project (.tcgui). May be given several times.",
    )
    add(
        "--cells",
        metavar="filled|FILE",
        help="Export only the filled cells, or those a table lists by label.",
    )
    add("--plain", action="store_true", help="Give the CP model's own fills, without Automatic's refinement.")
    add("--factors", type=Path, metavar="FILE", help="Write the factors as a labelled table.")
    add("--report", type=Path, metavar="FILE", help="Write a one-file HTML report.")
    add("--save-recipe", type=Path, metavar="FILE", help="Write the recipe, to repeat this on other data.")
    add("--force", action="store_true", help="Replace files that exist.")
    add("-q", "--quiet", action="store_true", help="Print no progress and no summary.")


def _add_model_flags(parser: ArgumentParser) -> None:
    """One flag for each field of `Settings`, under the field's name."""
    group = parser.add_argument_group("model", "The word auto undoes a recipe's choice.")
    add = partial(group.add_argument, default=SUPPRESS)
    add("--rank", type=_or_auto(int), metavar="R", help="Fit the plain CP model of this rank.")
    add("--ridge", type=_or_auto(float), metavar="L", help="The ridge λ. Left out, validation chooses it.")
    add("--nonnegative", action=BooleanOptionalAction, help="Keep every factor non-negative.")
    add("--nonnegative-modes", dest="nonnegative", type=names, metavar="MODE,...", help="Only these factors.")
    add("--smooth", type=names, metavar="MODE,...", help="Keep the factors smooth along these ordered modes.")
    add("--smoothness", type=float, metavar="S", help="The strength of that smoothness.")
    add("--robust", action=BooleanOptionalAction, help="Give outlying observations less weight.")
    add("--transform", type=_or_auto(str), metavar="{none,sqrt,log}", help="Fit roots or logarithms.")
    add(
        "--scale-modes",
        type=_or_auto(names),
        metavar="MODE,...",
        help="Bring these modes' slices to one size.",
    )
    add("--minimum", type=_or_auto(float), metavar="V", help="No fill or bound lies below this.")
    add("--maximum", type=_or_auto(float), metavar="V", help="No fill or bound lies above this.")
    add("--seed", type=int, metavar="S", help="The same seed gives the same result.")
    add("--starts", type=int, metavar="N", help="The number of starts.")
    add("--tolerance", type=float, metavar="T", help="Stop when the objective falls by less than this share.")
    add("--max-sweeps", type=int, metavar="N", help="The most sweeps of one start.")


def _or_auto(parse: Callable[[str], T]) -> Callable[[str], T | None]:
    def parsed(text: str) -> T | None:
        return None if text == "auto" else parse(text)

    parsed.__name__ = parse.__name__  # argparse names the type in its errors
    return parsed
