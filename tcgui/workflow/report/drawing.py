"""Figures as SVG, drawn with no display and no Qt."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis as Ruler
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tcgui.data.axis import Axis
from tcgui.progress import check_cancelled
from tcgui.wording import printable, shortened
from tcgui.workflow.palette import SERIES

_WIDTH = 9.0
_ROW_HEIGHT = 3.0
_LONGEST_LABEL = 18
_SLANT: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": f"cycler(color={list(SERIES)})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "legend.frameon": False,
    # The browser draws the text, so that labels in any script show.
    "svg.fonttype": "none",
    "svg.hashsalt": "tcgui",
    "text.parse_math": False,
    "text.usetex": False,
}


def svg_of(panels: Sequence[Callable[[Axes], object]], columns: int = 2) -> bytes:
    columns = min(columns, len(panels))
    rows, stream = -(-len(panels) // columns), io.BytesIO()
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure((_WIDTH, _ROW_HEIGHT * rows), layout="constrained")
        for number, draw in enumerate(panels, 1):
            check_cancelled()
            draw(figure.add_subplot(rows, columns, number))
        figure.savefig(stream, format="svg", dpi=150, metadata={"Date": None, "Creator": None})
    return stream.getvalue()


def label(ruler: Ruler, axis: Axis) -> None:
    """Mark a ruler that counts the indices of `axis` with their labels."""
    ticks = (
        np.arange(axis.size) if axis.size <= 13 else MaxNLocator(5, integer=True).tick_values(0, axis.size)
    )
    indices = [int(tick) for tick in ticks if 0 <= tick < axis.size]
    texts = [caption(axis.label(index), _LONGEST_LABEL) for index in indices]
    slanted = ruler is ruler.axes.xaxis and sum(map(len, texts)) > 30
    ruler.set_ticks(indices, texts, **(_SLANT if slanted else {}))
    ruler.set_label_text(caption(axis.name))


def logarithmic(axes: Axes) -> None:
    """A logarithmic vertical scale. Its usual labels are formulas, which are not parsed here."""
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    axes.yaxis.set_major_formatter("{x:.7g}")
    axes.yaxis.set_minor_formatter("{x:.7g}" if high < 10 * low else "")


def caption(text: str, most: int = 40) -> str:
    return shortened(printable(text), most)
