"""The panels of the report's figures. Each takes a time that follows the entries, not the shape."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tcgui.completion.records import Fit, Search, Validation
from tcgui.completion.result import Result
from tcgui.completion.status import Status
from tcgui.data.axis import Axis
from tcgui.data.cells import Floats, Integers
from tcgui.data.observations import Observations
from tcgui.diagnostics.pattern.applicable import applicable_mask, mask_fits, other_modes
from tcgui.workflow.palette import MISSING, NOT_APPLICABLE, OBSERVED, SERIES, STATUS_COLOURS
from tcgui.workflow.report.drawing import caption, label, logarithmic
from tcgui.workflow.thinning import extremes

MOST_COMPONENTS = 5
_MOST_TILES = 200
_SPARSE = 0.2
_MOST_POINTS = 2000
_LONGEST_FIBRE = 400


def pattern_map(observations: Observations, modes: tuple[int, int], axes: Axes) -> None:
    shares = observed_shares(observations, modes)
    ramp = LinearSegmentedColormap.from_list("share", ["#fde725", "#5ec962", "#21918c"])
    colours = ramp.with_extremes(under=MISSING, over=OBSERVED, bad=NOT_APPLICABLE)
    most = float(np.nanmax(shares))
    rows, columns = (observations.axes[mode] for mode in modes)
    image = axes.imshow(
        np.select([shares == 0, shares >= 1], [-1, 2], shares),
        colours,
        vmin=0,
        vmax=most if 0 < most < _SPARSE else 1,
        aspect="auto",
        interpolation="none",
        extent=(-0.5, columns.size - 0.5, rows.size - 0.5, -0.5),
    )
    axes.figure.colorbar(image, ax=axes, extend="both", label="observed", format=PercentFormatter(1))
    label(axes.yaxis, rows)
    label(axes.xaxis, columns)


def observed_shares(observations: Observations, modes: tuple[int, int]) -> Floats:
    """Of the applicable cells in each tile of two modes; NaN where a tile has none."""
    lengths = [observations.shape[mode] for mode in modes]
    tiles = [np.arange(length) * min(length, _MOST_TILES) // length for length in lengths]
    row, column = (tile[observations.indices[:, mode]] for tile, mode in zip(tiles, modes, strict=True))
    heights, widths = (np.bincount(tile) for tile in tiles)
    cells = np.outer(heights, widths).astype(np.float64)
    seen = np.bincount(row * len(widths) + column, minlength=cells.size).reshape(cells.shape)
    if observations.excluded and mask_fits(observations, observations.shape):
        cells = applicable_mask(observations).mean(axis=other_modes(observations.ndim, modes))
        cells = np.broadcast_to(cells, lengths)
        for along, sizes in enumerate((heights, widths)):
            cells = np.add.reduceat(cells, sizes.cumsum() - sizes, along)
    cells = (cells * float(observations.size // (lengths[0] * lengths[1]))).round()
    return np.asarray(seen / np.where(cells > 0, cells, np.nan))


def search_path(search: Search, axes: Axes) -> None:
    """Along the ranks, each at its best ridge; or, for one rank, along the ridges."""
    worst_first = sorted(search.points, key=lambda point: -point.held_out_error)
    by_rank = {point.rank: point for point in worst_first}
    name, points = ("rank", by_rank.values()) if len(by_rank) > 1 else ("ridge", search.points)
    path = sorted((getattr(point, name), point.held_out_error, point.training_error) for point in points)
    places, held_out, training = np.array(path).T
    along = np.arange(len(places))
    axes.plot(along, held_out, "o-", label="held out")
    axes.plot(along, training, "o-", label="training")
    if search.chosen is not None:
        chosen = getattr(search.points[search.chosen], name)
        axes.axvline(float(np.searchsorted(places, chosen)), color="grey", linestyle=":", label="chosen")
    step = len(along) // (14 if name == "rank" else 6) + 1
    axes.set_xticks(along[::step], [f"{place:.3g}" for place in places[::step]])
    axes.set(xlabel=name, ylabel="RMSE in standard deviations", ylim=(0, None))
    axes.legend()


def held_out_cells(validation: Validation, axes: Axes) -> None:
    step = len(validation.measured) // _MOST_POINTS + 1
    measured, predicted = validation.measured[::step], validation.predicted[::step]
    axes.plot(measured, predicted, ".", markersize=3, alpha=0.5, rasterized=True)
    ends = [measured.min(), measured.max()]
    axes.plot(ends, ends, color="grey", linewidth=0.8)
    # Populations beside life expectancies would leave all but a few points in one corner.
    if min(ends[0], predicted.min()) > 0 and ends[1] > 100 * np.quantile(measured, 0.25):
        logarithmic(axes)
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:.7g}")
        axes.xaxis.set_minor_formatter("")
    axes.set(xlabel="measured, and held out", ylabel="filled")


def descent(fit: Fit, axes: Axes) -> None:
    for number, trace in enumerate(fit.traces):
        name = f"start {number + 1}{' (kept)' * (number == fit.best)}"
        shown = number < len(SERIES) or number == fit.best
        axes.plot(np.arange(len(trace.rmse)) + 1, trace.objective, ".-", label=name if shown else None)
    if all(((trace.objective > 0) & np.isfinite(trace.objective)).all() for trace in fit.traces):
        logarithmic(axes)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="sweep", ylabel="objective")
    axes.legend()


def components(axis: Axis, factor: Floats, has_legend: bool, axes: Axes) -> None:
    style = "-" if axis.ordered and axis.size > 1 else "."
    for number in range(min(factor.shape[1], MOST_COMPONENTS)):
        rows = extremes(factor[:, number], _MOST_POINTS)
        axes.plot(rows, factor[rows, number], style, label=str(number + 1), rasterized=len(rows) > 500)
    label(axes.xaxis, axis)
    axes.axhline(0, color=MISSING, linewidth=0.8, zorder=0)
    axes.set_ylabel("loading")
    if has_legend:
        axes.legend(title="component", ncols=MOST_COMPONENTS, loc="lower left", bbox_to_anchor=(0, 1))


def fibre(result: Result, cell: Integers, axes: Axes) -> None:
    """The cells in line with `cell` along the longest mode, an ordered one if there is one."""
    all_axes = result.observations.axes
    mode = max(range(len(all_axes)), key=lambda m: (all_axes[m].ordered, all_axes[m].size))
    axis, first = all_axes[mode], max(0, int(cell[mode]) - _LONGEST_FIBRE // 2)
    stretch = np.arange(first, min(axis.size, first + _LONGEST_FIBRE))
    cells = result.block([stretch if m == mode else int(index) for m, index in enumerate(cell)])
    along = np.arange(len(stretch))
    if axis.ordered:
        axes.plot(along, cells.values, color=MISSING, linewidth=0.8)
    for status in (Status.OBSERVED, Status.SUPPORTED, Status.WEAK):
        if (these := cells.status == status).any():
            colour = STATUS_COLOURS[status]
            axes.vlines(along[these], cells.lower[these], cells.upper[these], colour, alpha=0.5)
            axes.plot(along[these], cells.values[these], ".", color=colour, label=status.name.lower())
    label(axes.xaxis, axis.take(stretch))
    place = [
        f"{each.name}: {each.label(i)}" for each, i in zip(all_axes, cell, strict=True) if each is not axis
    ]
    axes.set_title(caption(", ".join(place), 110), fontsize=9)
    axes.set_ylabel(caption(result.observations.name))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
