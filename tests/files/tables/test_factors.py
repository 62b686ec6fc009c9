import numpy as np
import pandas as pd
import pytest

from tcgui.completion.analysis.comparing import in_order
from tcgui.errors import InputError
from tcgui.files.tables.factors import write_factors

TABLE = "land,site,nm/2,y\nN,007,250,1\nN,007,260,2\nN,b,250,2\nS,c,250,3\nS,c,260,6\n"


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_one_table_holds_every_mode(read, completed, tmp_path, suffix):
    result, path = completed(read(TABLE)), tmp_path / f"factors.{suffix}"
    write_factors(result, path)
    frame = pd.read_parquet(path) if suffix == "parquet" else pd.read_csv(path)
    assert frame["mode"].tolist() == ["site"] * 3 + ["nm/2"] * 2
    assert frame["label"].tolist() == ["007", "b", "c", "250", "260"]
    assert frame["land"].fillna("").tolist() == ["N", "N", "S", "", ""]
    np.testing.assert_array_equal(frame[["component 1"]], np.vstack(in_order(result.model).factors))


def test_a_workbook_has_a_sheet_for_each_mode(read, completed, tmp_path):
    result = completed(read(TABLE))
    write_factors(result, tmp_path / "factors.xlsx")
    sites, wavelengths, _ = pd.read_excel(tmp_path / "factors.xlsx", None, engine="openpyxl").values()
    assert list(sites) == ["site", "land", "component 1"] and wavelengths["nm/2"].tolist() == [250, 260]
    np.testing.assert_array_equal(wavelengths[["component 1"]], in_order(result.model).factors[1])


@pytest.mark.parametrize(("name", "message"), [("factors.h5", "as a table"), ("table.csv", "already exists")])
def test_refusals(read, completed, tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        write_factors(completed(read(TABLE)), tmp_path / name)
