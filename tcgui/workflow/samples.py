"""Data to try the program on: two real tensors, and planted ones whose truth is known."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from tcgui.bundled import RESOURCES
from tcgui.data.cells import shape_text
from tcgui.data.planted import PlantedSpec, plant
from tcgui.files.options import ReadOptions
from tcgui.files.source import Source
from tcgui.progress import Progress, Task
from tcgui.workflow.dataset import Dataset
from tcgui.workflow.pipeline import opening


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    credit: str
    """Who measured it, and its licence."""
    path: Path


SAMPLES = (
    Sample(
        "IL-2 responses",
        "How 8 cell types respond to 13 ligands at 4 times and 12 doses. 192 cells were not measured.",
        "Orcutt-Jahns and others, 2021. MIT licence, © 2021 The Regents of the University of California.",
        RESOURCES / "samples" / "il2.nc",
    ),
    Sample(
        "COVID-19 serology",
        "Antibody binding in 438 samples, by 6 antigens and 11 receptors. It has no holes: try Test me.",
        "Zohar and others, 2020; Tan and others, 2021. "
        "MIT licence, © 2022 The Regents of the University of California.",
        RESOURCES / "samples" / "covid_serology.nc",
    ),
)


def opening_sample(sample: Sample) -> Task[Dataset]:
    dataset = yield from opening([sample.path], ReadOptions())
    source = replace(dataset.source, notes=(*dataset.source.notes, sample.credit))
    return replace(dataset, name=sample.title, source=source)


def planting(spec: PlantedSpec) -> Task[Dataset]:
    yield Progress("Planting a tensor")
    planted = plant(spec)
    note = (
        f"Planted with rank {spec.rank}, noise {spec.noise:g} and seed {spec.seed}; "
        f"{spec.missing:.0%} hidden as {spec.holes}."
    )
    name = f"Planted rank {spec.rank}, {shape_text(spec.shape)}"
    return Dataset(name, Source(planted.observations, notes=(note,)), truth=planted.truth)
