from pathlib import Path
from types import SimpleNamespace

import pytest

from tcgui.cli.arguments import inspect_parser


@pytest.mark.parametrize(
    ("platform", "typed", "meant"),
    [
        ("win32", "*.csv", ["a.csv", "b[1].csv"]),
        ("win32", "b[1].csv", ["b[1].csv"]),
        ("win32", "*.tsv", ["*.tsv"]),
        ("linux", "*.csv", ["*.csv"]),
    ],
)
def test_wildcards_are_expanded_where_the_shell_does_not(tmp_path, monkeypatch, platform, typed, meant):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tcgui.cli.arguments.sys", SimpleNamespace(platform=platform))
    for name in ("b[1].csv", "a.csv"):
        Path(name).touch()
    assert inspect_parser().parse_args([typed]).files == list(map(Path, meant))
