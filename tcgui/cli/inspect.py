"""`tcgui inspect`: the sampling pattern and its findings."""

from __future__ import annotations

import json
from argparse import Namespace
from typing import Any

import numpy as np

from tcgui.cli.inputs import Input, opening_input
from tcgui.cli.rows import data_rows, finding_rows
from tcgui.cli.terminal import perform, say, show
from tcgui.diagnostics.pattern.report import PatternReport, inspecting
from tcgui.workflow.summary import holes_text, labels_text, observed_text


def inspect(given: Namespace) -> None:
    source = perform(opening_input(given))
    observations = source.observations
    pattern = perform(inspecting(observations))
    if given.json:
        say(json.dumps(_as_json(source, pattern), indent=2))
        return
    modes = [
        (
            "" if mode else "Modes",
            f"{axis.name} ({axis.size:,}{', ordered' * axis.ordered}): {labels_text(axis)}",
        )
        for mode, axis in enumerate(observations.axes)
    ]
    show(
        [
            *data_rows(source),
            *modes,
            ("Observed", observed_text(pattern)),
            ("Holes", holes_text(observations, pattern)),
            *finding_rows(pattern.findings),
        ]
    )


def _as_json(source: Input, pattern: PatternReport) -> dict[str, Any]:
    observations, holes = source.observations, pattern.holes
    return {
        "name": source.dataset.name,
        "variable": observations.name,
        "shape": observations.shape,
        "modes": [
            {
                "name": axis.name,
                "size": axis.size,
                "ordered": bool(axis.ordered),
                "first": axis.label(0),
                "last": axis.label(axis.size - 1),
                "annotations": list(axis.annotations),
                "empty_slices": int(np.count_nonzero(coverage == 0)),
            }
            for axis, coverage in zip(observations.axes, pattern.coverage, strict=True)
        ],
        "observed": pattern.observed,
        "missing": int(pattern.missing),
        "excluded": int(pattern.excluded),
        "share_observed": pattern.share_observed,
        "holes": {
            kind: int(getattr(holes, kind)) for kind in ("in_slices", "in_fibres", "in_gaps", "scattered")
        },
        "blocks": len(pattern.blocks),
        "supported_rank": int(pattern.supported_rank),
        "notes": source.dataset.source.notes,
        "edits": [edit.description for edit in source.dataset.recipe.edits],
        "findings": [
            {name: getattr(finding, name) for name in ("name", "severity", "message", "missing_code")}
            for finding in pattern.findings
        ],
    }
