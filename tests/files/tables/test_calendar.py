import pandas as pd
import pytest

DAYS = pd.date_range("2023-01-01", "2024-12-31")


@pytest.mark.parametrize("month", ["%m", "%b"])
def test_days_that_no_calendar_has_are_not_holes(read, month):
    found = read("year,month,day,rain\n" + "".join(f"{day:%Y,{month},%d},1.5\n" for day in DAYS))
    assert found.shape == (2, 12, 31)
    assert sum(region.cell_count(found.shape) for region in found.excluded) == 2 * 12 * 31 - len(DAYS)


def test_a_model_may_have_a_30th_of_february(read):
    assert not read("month,day,rain\n1,30,1.5\n1,31,2.5\n2,30,3.5\n").excluded
