"""The dataset that a command's files, recipe and flags describe."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec import Struct, structs

from tcgui.data.naming import listing
from tcgui.data.observations import Observations
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.options import ReadOptions
from tcgui.progress import Progress, Task
from tcgui.workflow.dataset import Dataset
from tcgui.workflow.pipeline import repeating
from tcgui.workflow.project import is_project, loading
from tcgui.workflow.recipe import Recipe, load_recipe

S = TypeVar("S", bound=Struct)


@dataclass(frozen=True, eq=False)
class Input:
    dataset: Dataset
    observations: Observations
    """After the edits."""
    others: tuple[Dataset, ...] = ()
    """The rest of the project that it came from."""


def overridden(record: S, given: Namespace) -> S:
    """The record with the fields that flags of the same names give."""
    changes: dict[str, Any] = {
        name: getattr(given, name) for name in record.__struct_fields__ if name in given
    }
    frozen = {name: tuple(value) if isinstance(value, list) else value for name, value in changes.items()}
    return type(record)(**structs.asdict(record) | frozen)


def opening_input(given: Namespace) -> Task[Input]:
    others: tuple[Dataset, ...] = ()
    if any(map(is_project, given.files)):
        dataset, others = yield from _from_project(given)
    else:
        recipe = Recipe() if given.recipe is None else load_recipe(given.recipe)
        offered = (*recipe.offered, *(given.declined or ()))
        recipe = structs.replace(recipe, reading=overridden(recipe.reading, given), offered=offered)
        dataset = yield from repeating(given.files, recipe)
    yield Progress("Preparing the data")
    try:
        return Input(dataset, dataset.edited(), others)
    except AmbiguousInputError as error:
        # The flag of that name is a reading option, which would not reach the edit.
        raise InputError(f'{error.question} Give the recipe\'s edit a "{error.option}" field.') from error


def _from_project(given: Namespace) -> Task[tuple[Dataset, tuple[Dataset, ...]]]:
    reading = overridden(ReadOptions(), given)
    if (
        len(given.files) > 1
        or given.recipe
        or given.declined
        or reading != ReadOptions(variable=reading.variable)
    ):
        raise InputError(
            "A project holds its own data and recipe: give it alone, with no recipe and no reading option "
            "but --variable."
        )
    datasets = yield from loading(given.files[0])
    names = [dataset.name for dataset in datasets]
    chosen = [dataset for dataset in datasets if reading.variable in (None, dataset.name)]
    if not chosen:
        raise InputError(f"The project has no such dataset; it holds {listing(names) or 'none'}.")
    if len(chosen) > 1 and reading.variable is None:
        raise AmbiguousInputError("The project holds several datasets.", "variable", {n: n for n in names})
    return chosen[0], tuple(dataset for dataset in datasets if dataset is not chosen[0])
