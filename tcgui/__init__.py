"""Fill the holes in multi-way data by low-rank CP completion."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tcgui.completion.applying import apply
    from tcgui.completion.complete import complete
    from tcgui.completion.result import Result
    from tcgui.completion.settings import Settings
    from tcgui.completion.status import Reason, Status
    from tcgui.data.axis import Axis
    from tcgui.data.observations import Observations
    from tcgui.diagnostics.concentration import coherence
    from tcgui.diagnostics.determinacy.free_cells import undetermined
    from tcgui.engine.als import als
    from tcgui.errors import InputError
    from tcgui.files.reading import read
    from tcgui.files.writing import write
    from tcgui.workflow.cluster import Cluster

__all__ = [
    "Axis",
    "Cluster",
    "InputError",
    "Observations",
    "Reason",
    "Result",
    "Settings",
    "Status",
    "als",
    "apply",
    "coherence",
    "complete",
    "read",
    "undetermined",
    "write",
]

# Names load on first use, so that the window opens before the compiler is imported.
_HOMES = {
    "Axis": "data.axis",
    "Cluster": "workflow.cluster",
    "InputError": "errors",
    "Observations": "data.observations",
    "Reason": "completion.status",
    "Result": "completion.result",
    "Settings": "completion.settings",
    "Status": "completion.status",
    "als": "engine.als",
    "apply": "completion.applying",
    "coherence": "diagnostics.concentration",
    "complete": "completion.complete",
    "read": "files.reading",
    "undetermined": "diagnostics.determinacy.free_cells",
    "write": "files.writing",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'tcgui' has no attribute {name!r}")
    return getattr(import_module(f"tcgui.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
