"""Everything that turns a file into a result, as one record that can be kept and used again."""

from __future__ import annotations

import json
from pathlib import Path

import msgspec

from tcgui.completion.settings import Settings
from tcgui.data.edits import Edit, Origin
from tcgui.errors import InputError
from tcgui.files.atomic import atomic_path
from tcgui.files.options import ReadOptions

RECIPE_VERSION = 1


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    reading: ReadOptions = msgspec.field(default_factory=ReadOptions)
    edits: tuple[Edit, ...] = ()
    settings: Settings = msgspec.field(default_factory=Settings)
    offered: tuple[Origin, ...] = ()
    """The kinds of announced edit that the user has been offered."""

    @property
    def declined(self) -> tuple[Origin, ...]:
        """The kinds of announced edit that the user has undone."""
        kept = {edit.origin for edit in self.edits}
        return tuple(origin for origin in self.offered if origin not in kept)

    @property
    def own_edits(self) -> tuple[Edit, ...]:
        """The edits that the user made. Announced ones belong to one file, and the next has its own."""
        return tuple(edit for edit in self.edits if edit.origin is None)


class _Header(msgspec.Struct):
    tcgui_recipe: int
    """The version of the format."""


class _RecipeFile(_Header, forbid_unknown_fields=True):
    reading: ReadOptions = msgspec.field(default_factory=ReadOptions)
    declined: tuple[Origin, ...] = ()
    edits: tuple[Edit, ...] = ()
    settings: Settings = msgspec.field(default_factory=Settings)


def save_recipe(recipe: Recipe, path: str | Path, overwrite: bool = False) -> None:
    stored = _RecipeFile(RECIPE_VERSION, recipe.reading, recipe.declined, recipe.own_edits, recipe.settings)
    with atomic_path(path, overwrite) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(stored)) + b"\n")


def load_recipe(path: str | Path) -> Recipe:
    try:
        content = json.loads(Path(path).read_bytes())
        version = msgspec.convert(content, _Header).tcgui_recipe
        if version > RECIPE_VERSION:
            raise InputError(
                f"{path} is a recipe of version {version}, and this tcgui reads up to {RECIPE_VERSION}. "
                "Update tcgui to use it."
            )
        stored = msgspec.convert(content, _RecipeFile)
    except OSError as error:
        raise InputError(f"Cannot read the recipe {path}: {error.strerror}.") from error
    except (json.JSONDecodeError, msgspec.ValidationError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not a valid recipe: {error}.") from error
    return Recipe(stored.reading, stored.edits, stored.settings, offered=stored.declined)
