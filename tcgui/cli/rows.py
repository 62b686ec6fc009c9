"""The parts of their summaries that `complete` and `inspect` share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tcgui.cli.inputs import Input
from tcgui.cli.reading_flags import DECLINING_FLAGS
from tcgui.data.cells import shape_text
from tcgui.diagnostics.findings.finding import Finding
from tcgui.wording import exact_text


def data_rows(source: Input) -> Iterator[tuple[str, str]]:
    dataset, observations = source.dataset, source.observations
    modes = " × ".join(axis.name for axis in observations.axes)
    yield "Data", f"{dataset.name}, {shape_text(observations.shape)} ({modes})"
    for note in dataset.source.notes:
        yield "Read", note
    for edit in dataset.recipe.edits:
        undoing = "" if edit.origin is None else f" To decline, use {DECLINING_FLAGS[edit.origin][0]}."
        yield "Edit", f"{edit.description}.{undoing}"


def finding_rows(findings: Iterable[Finding]) -> Iterator[tuple[str, str]]:
    for finding in findings:
        code = finding.missing_code
        declaring = "" if code is None else f" To declare it, use --missing {exact_text(code)}."
        yield finding.severity.capitalize(), finding.message + declaring
