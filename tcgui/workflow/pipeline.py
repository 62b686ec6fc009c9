"""From files to a dataset, and from a dataset to a run. The window and the command line share these steps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from msgspec import structs

from tcgui.completion.records import Fit
from tcgui.completion.result import Result
from tcgui.completion.settings import Settings
from tcgui.data.areas import CellList
from tcgui.data.edits import Edit, MarkNotApplicable, Origin, apply_edits
from tcgui.data.observations import Observations
from tcgui.diagnostics.pattern.never_measured import never_measured_region
from tcgui.files.options import ReadOptions
from tcgui.files.reading import reading
from tcgui.files.source import Source
from tcgui.progress import Progress, Task
from tcgui.workflow.dataset import Dataset, Run
from tcgui.workflow.recipe import Recipe


def opening(paths: Sequence[str | Path], options: ReadOptions) -> Task[Dataset]:
    """Read a file, and announce the edits that it calls for."""
    return repeating(paths, Recipe(reading=options))


def repeating(paths: Sequence[str | Path], recipe: Recipe) -> Task[Dataset]:
    """Open files by a recipe: its own edits follow those that these files call for."""
    source = yield from reading(paths, recipe.reading)
    yield Progress("Looking for cells that do not apply")
    announced = tuple(_announced_edits(source, recipe.declined))
    offered = (*recipe.declined, *dict.fromkeys(edit.origin for edit in announced if edit.origin))
    recipe = structs.replace(recipe, edits=(*announced, *recipe.own_edits), offered=offered)
    return Dataset(_dataset_name(paths, recipe.reading), source, recipe)


def running(
    dataset: Dataset,
    settings: Settings,
    resume: Fit | None = None,
    observations: Observations | None = None,
    scheduler: str | None = None,
) -> Task[Run]:
    """Complete the edited data. A caller that holds them already passes them as `observations`."""
    edited = dataset.edited() if observations is None else observations
    result = yield from completing_on(scheduler, edited, settings, resume)
    return _run(dataset, _run_name(settings), result)


def completing_on(
    scheduler: str | None, observations: Observations, settings: Settings, resume: Fit | None = None
) -> Task[Result]:
    """Complete on the Dask cluster at an address, or with none on this computer."""
    yield Progress(f"Connecting to {scheduler}" if scheduler else "Starting", 0.0)
    from tcgui.completion.complete import completing

    if not scheduler:
        return (yield from completing(observations, settings, resume=resume))
    from tcgui.workflow.cluster import Cluster

    with Cluster(scheduler) as cluster:
        return (yield from completing(observations, settings, resume=resume, executor=cluster))


def extending(dataset: Dataset, run: Run, mode: int, observations: Observations | None = None) -> Task[Run]:
    """Apply the model of `run`, made on other data, to this dataset's slices along `mode`."""
    yield Progress("Starting", 0.0)
    from tcgui.completion.applying import applying

    result = yield from applying(run.result, dataset.edited() if observations is None else observations, mode)
    return _run(dataset, f"{run.name}, applied", result)


def _announced_edits(source: Source, declined: Sequence[Origin]) -> Iterator[Edit]:
    exclusions = () if "file-exclusions" in declined else source.suggestions
    yield from (structs.replace(edit, origin="file-exclusions") for edit in exclusions)
    if "never-measured" not in declined:
        observations = apply_edits(source.observations, exclusions)
        if (region := never_measured_region(observations)) is not None:
            (cells,) = region.sets
            yield MarkNotApplicable(CellList.of(observations, cells), origin="never-measured")


def _dataset_name(paths: Sequence[str | Path], options: ReadOptions) -> str:
    name = Path(paths[0]).name
    if len(paths) > 1:
        return f"{name} and {len(paths) - 1} more"
    return name if options.variable is None else f"{name}: {options.variable}"


def _run_name(settings: Settings) -> str:
    traits = {
        f"ridge {settings.ridge or 0:.3g}": settings.ridge is not None,
        "non-negative": settings.nonnegative,
        "smooth": settings.smooth,
        "robust": settings.robust,
        str(settings.transform): settings.transform not in (None, "none"),
    }
    kind = "automatic" if settings.automatic else f"rank {settings.rank}"
    return ", ".join([kind, *(trait for trait, chosen in traits.items() if chosen)])


def _run(dataset: Dataset, name: str, result: Result) -> Run:
    taken = {run.name for run in dataset.runs}
    numbered = (name if number == 1 else f"{name} ({number})" for number in count(1))
    recipe = structs.replace(dataset.recipe, settings=result.settings)
    return Run(next(name for name in numbered if name not in taken), recipe, result)
