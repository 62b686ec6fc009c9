import numpy as np
import openpyxl
import pytest

import tcgui
from tcgui.files.options import ReadOptions
from tcgui.files.reading import reading
from tcgui.progress import finish


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(saved):
    return lambda content, **options: tcgui.read(saved(content), **options)


@pytest.fixture
def notes(saved):
    return lambda content, **options: " ".join(
        finish(reading([saved(content)], ReadOptions(**options))).notes
    )


@pytest.fixture
def workbook(tmp_path):
    def save(merged=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
            for cells in merged:
                sheet.merge_cells(cells)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


@pytest.fixture(scope="session")
def by_label():
    """The observed values by the labels of their cells."""

    def cells(observations):
        texts = [
            axis.texts[column] for axis, column in zip(observations.axes, observations.indices.T, strict=True)
        ]
        return dict(zip(map(tuple, np.transpose(texts).tolist()), observations.values.tolist(), strict=True))

    return cells


@pytest.fixture(scope="session")
def completed():
    return lambda observations: tcgui.complete(observations, rank=1, ridge=1e-3)
