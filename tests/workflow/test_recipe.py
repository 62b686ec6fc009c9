import json

import pytest

from tcgui import InputError, Settings
from tcgui.data.areas import Band
from tcgui.data.edits import DeclareMissing, DropIndices, SetAside
from tcgui.files.options import ReadOptions
from tcgui.workflow.recipe import Recipe, load_recipe, save_recipe


def test_a_recipe_comes_back_equal(tmp_path):
    recipe = Recipe(
        ReadOptions(modes=("a", "b"), fold="week", missing=(-9999.0,)),
        (DeclareMissing((0.0,)), SetAside(Band("a", "b", -5.0, 5.0))),
        Settings(nonnegative=("a", 1), minimum=0.0, seed=7),
    )
    save_recipe(recipe, tmp_path / "r.json")
    assert load_recipe(tmp_path / "r.json") == recipe
    with pytest.raises(InputError, match="already exists"):
        save_recipe(Recipe(), tmp_path / "r.json")


def test_announced_edits_stay_with_their_file_but_declining_them_is_kept(tmp_path):
    announced = DropIndices("a", ("3",), origin="file-exclusions")
    save_recipe(
        Recipe(edits=(announced,), offered=("file-exclusions", "never-measured")), tmp_path / "r.json"
    )
    recipe = load_recipe(tmp_path / "r.json")
    assert (recipe.edits, recipe.declined) == ((), ("never-measured",))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_recipe_may_be_written_by_hand_in_any_editor(tmp_path, encoding):
    (tmp_path / "r.json").write_text('{"tcgui_recipe": 1,\r\n"settings": {"smooth": ["año"]}}', encoding)
    assert load_recipe(tmp_path / "r.json") == Recipe(settings=Settings(smooth=("año",)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"tcgui_recipe": 2, "novel": 1}, "version 2.*Update tcgui"),
        ({"settings": {}}, "tcgui_recipe"),
        ({"tcgui_recipe": 1, "settings": {"rnak": 2}}, "rnak"),
        ({"tcgui_recipe": 1, "settings": {"rank": 0}}, "rank must be"),
        ({"tcgui_recipe": 1, "edits": [{"edit": "explode"}]}, "explode"),
        ([1], "not a valid recipe"),
    ],
)
def test_a_wrong_recipe_names_its_fault(tmp_path, content, message):
    (tmp_path / "r.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=message):
        load_recipe(tmp_path / "r.json")


@pytest.mark.parametrize(
    "content",
    [None, b"", b'{"tcgui_recipe": 1, "edi', b"\x89HDF\xff", pytest.param(b"[" * 100_000, id="deep")],
)
def test_an_unreadable_recipe_gets_one_line(tmp_path, content):
    if content is not None:
        (tmp_path / "r.json").write_bytes(content)
    with pytest.raises(InputError, match=r"^.*r\.json.*$"):
        load_recipe(tmp_path / "r.json")
