"""`tcgui complete`: read, fit and export, with no window."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from tcgui.cli.inputs import opening_input, overridden
from tcgui.cli.outputs import Outputs
from tcgui.cli.rows import data_rows, finding_rows
from tcgui.cli.terminal import perform, show
from tcgui.completion.settings import Settings
from tcgui.data.observations import Observations
from tcgui.workflow.pipeline import running
from tcgui.workflow.summary import statuses_text, validation_text
from tcgui.workflow.tally import tally


def complete(given: Namespace) -> None:
    # All that can be refused is refused before the fit, and what needs no data before the reading.
    overridden(Settings(), given)
    outputs = Outputs.of(given)
    source = perform(opening_input(given), given.quiet)
    dataset, observations = source.dataset, source.observations
    settings = _with_mode_numbers(overridden(dataset.recipe.settings, given), observations)
    cells = outputs.chosen_cells(observations)
    if not given.quiet:
        show(data_rows(source))

    run = perform(running(dataset, settings, None, observations, given.scheduler), given.quiet)
    if given.plain:
        run = replace(run, result=run.result.plain())
    dataset = replace(dataset, recipe=run.recipe, runs=(*dataset.runs, run))
    perform(outputs.writing(dataset, source.others, cells), given.quiet)
    if not given.quiet:
        listed = cells if isinstance(cells, np.ndarray) else None
        show(
            [
                ("Method", run.result.method),
                ("Cells" if listed is None else "Listed", statuses_text(tally(run.result, listed))),
                ("Error", validation_text(run.result)),
                *finding_rows(run.result.findings),
                ("Wrote", ", ".join(map(str, outputs.paths))),
            ]
        )


def _with_mode_numbers(settings: Settings, observations: Observations) -> Settings:
    """Digits stand for a mode's number, unless a mode has them as its name. Unknown modes are refused."""
    names = {axis.name for axis in observations.axes}
    changes: dict[str, Any] = {}
    for field, modes in structs.asdict(settings).items():
        if isinstance(modes, tuple):
            changes[field] = tuple(int(m) if m not in names and str(m).isdecimal() else m for m in modes)
            for mode in changes[field]:
                observations.mode(mode)
    return structs.replace(settings, **changes)
