"""One HTML file on a run: data, pattern, settings, validation, findings and figures."""

from __future__ import annotations

import base64
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.metadata import version
from itertools import combinations
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from matplotlib.axes import Axes
from msgspec import structs

from tcgui.bundled import RESOURCES
from tcgui.completion.analysis.comparing import in_order
from tcgui.completion.result import Result
from tcgui.data.cells import shape_text
from tcgui.diagnostics.pattern.report import inspecting
from tcgui.files.atomic import atomic_path
from tcgui.progress import Progress, Task, between, check_cancelled
from tcgui.workflow import summary
from tcgui.workflow.dataset import Dataset, Run
from tcgui.workflow.report import figures
from tcgui.workflow.report.drawing import svg_of
from tcgui.workflow.tally import tally
from tcgui.workflow.thinning import some_holes

_MOST_MAPS = 6
_CANDIDATE_HOLES = 500


def reporting(dataset: Dataset, run: Run, path: str | Path, overwrite: bool = False) -> Task[None]:
    result, pictures = run.result, {}
    with atomic_path(path, overwrite) as draft:
        pattern = yield from between(0, 0.15, inspecting(result.observations))
        yield Progress("Counting the fills", 0.15)
        counts = tally(result)
        wanted = {name: panels for name, panels in _figures(result) if panels}
        for number, (name, panels) in enumerate(wanted.items()):
            yield Progress("Drawing the figures", 0.3 + 0.7 * number / len(wanted))
            pictures[name] = base64.b64encode(svg_of(panels)).decode()
        page = _template().render(
            dataset=dataset,
            run=run,
            result=result,
            observations=result.observations,
            pattern=pattern,
            counts=counts,
            pictures=pictures,
            reading=_texts(run.recipe.reading, only_given=True),
            settings=_texts(result.settings),
            most_components=figures.MOST_COMPONENTS,
            shape_text=shape_text,
            summary=summary,
            version=version("tcgui"),
        )
        draft.write_text(page, "utf-8", "replace")
        check_cancelled()


def _figures(result: Result) -> Iterator[tuple[str, Sequence[Callable[[Axes], object]]]]:
    observations, search, validation = result.observations, result.search, result.validation
    pairs = sorted(
        combinations(range(observations.ndim), 2), key=lambda p: -min(np.take(observations.shape, p))
    )
    yield "pattern", [partial(figures.pattern_map, observations, pair) for pair in sorted(pairs[:_MOST_MAPS])]
    holes = some_holes(observations)
    holes = holes[np.random.default_rng(0).permutation(len(holes))[:_CANDIDATE_HOLES]]
    filled = holes[~np.isnan(result.at(holes).values)]
    yield "fibre", [partial(figures.fibre, result, cell) for cell in filled[:1]]
    yield "validation", [] if validation is None else [partial(figures.held_out_cells, validation)]
    path = [] if search is None else [partial(figures.search_path, search)]
    yield "fit", [*path, partial(figures.descent, result.fit)]
    modes = enumerate(zip(observations.axes, in_order(result.model).factors, strict=True))
    yield "factors", [partial(figures.components, axis, factor, mode == 0) for mode, (axis, factor) in modes]


def _texts(record: Any, only_given: bool = False) -> dict[str, str]:
    """The fields of some options, in words."""
    texts = {}
    for field in structs.fields(record):
        value = getattr(record, field.name)
        if not (only_given and value == field.default):
            texts[field.name.replace("_", " ").capitalize()] = _text(value)
    return texts


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(str, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "not set" if value is None else str(value)


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.from_string((RESOURCES / "report.html").read_text("utf-8"))
