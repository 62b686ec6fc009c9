import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import tcgui
from tcgui import Settings
from tcgui.cli.arguments import complete_parser
from tcgui.progress import finish
from tcgui.workflow.project import loading


def write_table(name, array):
    cells = np.argwhere(~np.isnan(array))
    table = pd.DataFrame(cells, columns=["shop", "item", "till"]).map("n{}".format)
    table.assign(sales=array[*cells.T]).to_csv(name, index=False)


def test_no_settings_give_the_numbers_of_the_api(command, array):
    ended, expected = command("complete in.npy -o out.h5"), tcgui.complete(array)
    assert (ended.status, ended.err) == (0, "")
    with xr.open_dataset("out.h5", engine="h5netcdf") as export:
        np.testing.assert_array_equal(export["completed"], expected.values)
        np.testing.assert_array_equal(export["status"], expected.status)
    for fact in ("7 × 9 × 8", expected.method, "72 undetermined", "90% interval", "Warning", "out.h5"):
        assert fact in ended.out


def test_every_setting_has_a_flag_that_reaches_the_run(command):
    flags = (
        "--rank 2 --ridge 0.01 --nonnegative-modes 0,2 --seed 5 --starts 2 --tolerance 1e-4 --max-sweeps 30 "
        "--transform sqrt --scale-modes 1 --minimum -1e3 --maximum 9 --smooth 1 --smoothness 0.2 --robust"
    )
    assert set(Settings.__struct_fields__) <= set(vars(complete_parser().parse_args(f"x {flags}".split())))
    ended = command(f"complete in.npy -o out.tcgui -q {flags}")
    assert (ended.status, ended.out, ended.err) == (0, "", "")
    settings = finish(loading("out.tcgui"))[0].runs[0].result.settings
    assert (settings.nonnegative, settings.minimum, settings.seed, settings.robust) == (
        (0, 2),
        -1000,
        5,
        True,
    )


def test_plain_gives_the_cp_models_own_fills(command, array):
    command("complete in.npy -o out.npy --plain")
    np.testing.assert_array_equal(np.load("out.npy"), tcgui.complete(array).plain().values)


def test_one_run_writes_every_kind_of_output(command, array):
    write_table("in.csv", array)
    outputs = "-o out.csv -o out.tcgui --factors f.csv --report r.html --save-recipe r.json"
    assert command(f"complete in.csv --rank 2 --cells filled {outputs}").status == 0
    assert len(pd.read_csv("out.csv")) == np.isnan(array[:6]).sum()
    assert "n8" in Path("f.csv").read_text()
    assert "<img" in Path("r.html").read_text("utf-8")
    assert json.loads(Path("r.json").read_text())["settings"]["rank"] == 2


def test_listed_cells_are_exported_in_their_order(command, array):
    write_table("in.csv", array)
    Path("cells.csv").write_text("shop,item,till\nn3,n1,n0\nn0,n2,n5\n")
    assert "Listed" in command("complete in.csv --rank 2 --cells cells.csv -o out.csv").out
    assert pd.read_csv("out.csv")["shop"].tolist() == ["n3", "n0"]


def test_a_recipe_repeats_the_work_and_flags_override_it(command, array):
    np.save("coded.npy", np.nan_to_num(array, nan=-9999))
    np.save("next.npy", np.nan_to_num(2 * array, nan=-9999))
    command("complete coded.npy --missing -9999 --rank 1 --seed 3 --save-recipe r.json")
    command("complete next.npy --recipe r.json -o same.npy")
    np.testing.assert_array_equal(np.load("same.npy"), tcgui.complete(2 * array, 1, seed=3).values)
    command("complete next.npy --recipe r.json --rank auto -o auto.npy")
    np.testing.assert_array_equal(np.load("auto.npy"), tcgui.complete(2 * array, seed=3).values)


def test_a_recipes_edits_are_made_or_named(command, refusal):
    edit = {"edit": "drop-indices", "mode": "mode 0", "labels": ["6"]}
    Path("r.json").write_text(json.dumps({"tcgui_recipe": 1, "edits": [edit], "settings": {"rank": 1}}))
    assert "Drop mode 0 = 6" in command("complete in.npy --recipe r.json -o out.npy").out
    assert np.load("out.npy").shape == (6, 9, 8)
    assert "has no label '6'" in refusal("complete out.npy --recipe r.json -o again.npy")


def test_a_project_saved_over_itself_gains_a_run(command, refusal):
    command("complete in.npy --rank 1 -o work.tcgui")
    assert command("complete work.tcgui --rank 2 -o work.tcgui --force").status == 0
    assert [run.name for run in finish(loading("work.tcgui"))[0].runs] == ["rank 1", "rank 2"]
    assert "give it alone" in refusal("complete work.tcgui --missing 0 -o out.npy")


def test_a_file_is_replaced_only_by_force(command, refusal):
    Path("out.npy").write_text("earlier")
    assert "--force" in refusal("complete in.npy --rank 1 -o out.npy")
    assert Path("out.npy").read_text() == "earlier"
    command("complete in.npy --rank 1 -o out.npy --force")
    assert np.load("out.npy").shape == (7, 9, 8)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("in.npy", "Say where the result goes"),
        ("-o out.h5", "FILE"),
        ("absent.npy -o out.h5", "no such file"),
        ("in.npy -o out.docx", "which format"),
        ("in.npy -o absent/out.h5", "folder does not exist"),
        ("in.npy -o in.npy --force", "never replaced"),
        ("in.npy -o out.csv --factors out.csv", "two outputs"),
        ("in.npy --factors f.png", "f.png"),
        ("in.npy -o out.h5 --rank 0", "rank must be"),
        ("in.npy -o out.h5 --rank two", "--rank"),
        ("in.npy -o out.h5 --ridge -1", "ridge must be"),
        ("in.npy -o out.h5 --ridge nan", "ridge must be"),
        ("in.npy -o out.h5 --smooth day", "no mode 'day'"),
        ("in.npy -o out.h5 --rnak 2", "--rnak"),
        ("in.npy -o out.h5 --recipe absent.json", "absent.json"),
        ("in.npy -o out.h5 --cells absent.csv", "absent.csv"),
    ],
)
def test_bad_usage_gets_one_line_before_any_fit(refusal, monkeypatch, words, cause):
    monkeypatch.setattr("tcgui.cli.complete.running", lambda *_: pytest.fail("It began to fit."))
    assert cause in refusal(f"complete {words}")
    assert [path.name for path in Path().iterdir()] == ["in.npy"]


def test_an_export_that_is_too_large_is_refused_before_the_fit(refusal, monkeypatch):
    monkeypatch.setattr("tcgui.cli.complete.running", lambda *_: pytest.fail("It began to fit."))
    Path("in.tns").write_text("1 1 1 1.5\n100000 100000 2 2.5\n")
    message = refusal("complete in.tns -o out.h5")
    assert "GB" in message
    assert "--cells" in message


def test_data_with_no_observations_are_refused(refusal):
    np.save("empty.npy", np.full((3, 3), np.nan))
    assert "no observ" in refusal("complete empty.npy -o out.h5")
