"""Parquet files, whose columns have names and types."""

from __future__ import annotations

import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from tcgui.errors import InputError
from tcgui.files.tables.cells import Cells, as_text
from tcgui.files.tables.column import cleaned
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.header import Header
from tcgui.files.tables.own_exports import DESCRIPTION_KEY
from tcgui.files.tables.table import Table
from tcgui.limits import require_memory
from tcgui.progress import Progress, Task


def reading_parquet(path: Path, decisions: Decisions) -> Task[Table]:
    with path.open("rb") as stream:
        file = pyarrow.parquet.ParquetFile(stream)
        rows, schema = file.metadata.num_rows, file.schema_arrow
        require_memory(24 * rows * len(schema), f"Reading the {rows:,} rows of {path.name}")
        batches, done = [], 0
        for batch in file.iter_batches(1 << 18):
            batches.append([_plain(cells) for cells in batch.columns])
            done += len(batch)
            yield Progress(f"Reading {path.name}", done / max(rows, done, 1))
    if not done:
        raise InputError(f"{path.name} has column names but no rows.")
    metadata = schema.metadata or {}
    # pandas stores its index, the labels of the rows, after the other columns.
    index = json.loads(metadata.get(b"pandas", "{}")).get("index_columns", [])
    places = sorted(range(len(schema)), key=lambda place: schema.names[place] not in index)
    for place in [place for place in places if batches[0][place] is None]:
        decisions.note(f"Column {schema.names[place]!r} is left out: it holds neither numbers nor text.")
        places.remove(place)
    if not places:
        raise InputError(f"{path.name} has no column of numbers.")
    names = [cleaned(schema.names[place]) for place in places]
    header = Header(["" if name.startswith("__index_level_") else name for name in names], (), 0)
    columns = header.columns([pa.chunked_array([batch[place] for batch in batches]) for place in places])
    description = metadata.get(DESCRIPTION_KEY)
    return Table(columns, np.arange(1, done + 1), (path.name,), line_word="row", description=description)


def _plain(cells: Cells) -> Cells | None:
    """Numbers or text. Times are spelled out, with their offsets, to be read like any others."""
    kind = cells.type
    if pa.types.is_dictionary(kind):
        return _plain(cells.dictionary_decode())
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return cells.cast(pa.float32()) if pa.types.is_float16(kind) else cells
    if pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType):
        return None
    if pa.types.is_temporal(kind):
        distinct = pc.dictionary_encode(cells)
        return as_text(as_text(distinct.dictionary).take(distinct.indices))
    try:
        texts = as_text(cells)
        texts.validate(full=True)
    except pa.ArrowException:
        return None
    return texts
