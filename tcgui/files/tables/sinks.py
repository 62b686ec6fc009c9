"""Writing rows to CSV, TSV and Parquet."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from tcgui.data.axis import coarsest
from tcgui.files.tables.cells import Cells
from tcgui.files.tables.own_exports import DESCRIPTION_KEY, Description, guarded
from tcgui.files.tables.rows import Labels, Sheet, label_texts, taken
from tcgui.progress import Progress, Task


def writing_text(sheet: Sheet, path: Path, delimiter: str) -> Task[None]:
    spelled: list[str] = [guarded(name) for name in sheet.names]
    header = io.StringIO()
    csv.writer(header, delimiter=delimiter, lineterminator="\r\n").writerow(spelled)

    def spell(entries: NDArray[Any]) -> Cells:
        texts = label_texts(entries).tolist()
        if entries.dtype.kind == "U":
            texts = [guarded(text) for text in texts]
            spelled.append("".join(texts))
        return pa.array(texts, pa.string())

    with path.open("wb") as file:
        for number, (batch, fraction) in enumerate(_arrow_batches(sheet, spell)):
            if number == 0:
                # Without a byte-order mark, Excel takes a file for the local code page.
                encoding = "utf-8" if all(map(str.isascii, spelled)) else "utf-8-sig"
                file.write(header.getvalue().removesuffix("\r\n").encode(encoding) + b"\n")
                # A spreadsheet may split at any of these, and find a formula in the second half.
                needs_quotes = any(re.search('[,;\t"\r\n]', text) for text in spelled[len(sheet.names) :])
                style = "needed" if needs_quotes else "none"
                options = pyarrow.csv.WriteOptions(
                    include_header=False, delimiter=delimiter, quoting_style=style
                )
            pyarrow.csv.write_csv(batch, file, options)
            yield Progress("Exporting", fraction)


def writing_columns(sheet: Sheet, path: Path, description: Description) -> Task[None]:
    import pyarrow.parquet

    batches = _arrow_batches(sheet, _typed)
    first, _ = next(batches)
    schema = first.schema.with_metadata({DESCRIPTION_KEY: msgspec.json.encode(description)})
    with path.open("wb") as file, pyarrow.parquet.ParquetWriter(file, schema) as writer:
        writer.write_batch(first)
        for batch, fraction in batches:
            writer.write_batch(batch)
            yield Progress("Exporting", fraction)


def _arrow_batches(sheet: Sheet, spell: Callable[[NDArray[Any]], Cells]) -> Iterator[tuple[Any, float]]:
    entries: dict[int, Cells] = {}
    for columns, fraction in sheet.batches:
        arrays = []
        for place, column in enumerate(columns):
            if isinstance(column, Labels):
                if place not in entries:
                    entries[place] = spell(column.entries)
                arrays.append(taken(entries[place], column.rows))
            else:
                arrays.append(pa.array(column, mask=np.isnan(column)))
        yield pa.record_batch(arrays, list(sheet.names)), fraction


def _typed(entries: NDArray[Any]) -> Cells:
    if entries.dtype.kind == "M":
        return pa.array(coarsest(entries, ("D", "us")))
    return pa.array(entries if entries.dtype.kind in "iuf" else label_texts(entries).tolist())
