"""The examples of the README and of docs/ run, a page at a time, in a folder that holds the example files."""

import re
import shlex
import shutil
import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from tcgui import Settings
from tcgui.cli import main
from tcgui.cli.arguments import complete_parser
from tcgui.data.edits import Edit

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^(?:\$ )?(?:uv run )?tcgui ((?:complete|inspect) .*)", re.MULTILINE)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture
def example_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "resources" / "samples", "resources/samples")
    random = np.random.default_rng(0)
    for name, start in (("next-month", "2024-02-05"), ("sales", "2024-01-01")):
        labels = {
            "shop": ["Bath", "Hull", "Leeds", "York"],
            "date": pd.date_range(start, periods=28),
            "product": ["bread", "cake", "milk", "tea"],
        }
        values = np.einsum("ir,jr,kr->ijk", *(1 + random.random((n, 2)) for n in (4, 28, 4)))
        values = (values + 0.1 * random.standard_normal(values.shape)).round(2)
        sales = xr.DataArray(
            np.where(random.random(values.shape) < 0.2, np.nan, values), labels, name="sales"
        )
        sales.to_series().dropna().to_csv(f"{name}.csv")
    sales.to_netcdf("sales.nc", engine="h5netcdf")


def run_command(line):
    words = shlex.split(line, comments=True)
    if "--scheduler" in words:
        # The address is the reader's own.
        complete_parser().parse_args(words[1:])
    else:
        assert main(words) == 0, f"tcgui {line}"


@each_page
@pytest.mark.filterwarnings("ignore:Port 8787 is already in use")
def test_the_examples_run(page, example_folder):
    """Python, `tcgui complete`, `tcgui inspect` and recipes. Other commands are left alone."""
    names, text = {"__name__": "__main__"}, page.read_text("utf-8")
    for block in BLOCK.finditer(text):
        language, code = block[2], textwrap.dedent(block[3])
        if language == "python":
            exec(compile("\n" * text.count("\n", 0, block.start(3)) + code, page, "exec"), names)
        elif language in ("sh", "bash", "console"):
            for line in COMMAND.findall(code.replace("\\\n", " ")):
                run_command(line)
        elif language == "json" and "tcgui_recipe" in code:
            Path("example.json").write_text(code, "utf-8")
            run_command("inspect sales.csv --recipe example.json")


@each_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", BLOCK.sub("", page.read_text("utf-8"))):
        name, _, anchor = target.partition("#")
        linked = page.parent / name if name else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_every_setting_and_edit_is_documented():
    api, command_line = ((ROOT / "docs" / name).read_text("utf-8") for name in ("api.md", "command-line.md"))
    assert [name for name in Settings.__struct_fields__ if f"`{name}`" not in api] == []
    tags = [edit.__struct_config__.tag for edit in Edit.__args__]
    assert [tag for tag in tags if f"`{tag}`" not in command_line] == []
