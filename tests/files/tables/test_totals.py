import pytest

BODY = "a,1,2,6\nb,3,4,5\nc,2,9,4\n"


@pytest.mark.parametrize(
    "content",
    [
        f"shop,p,q,r\nTotal,6,15,15\n{BODY}",
        f"shop,p,q,r\n{BODY}Total,6,15,15\nAverage,2,5,5\n",
        f"shop,p,q,r\n{BODY}Gesamtergebnis,6,15,15\n",
        "shop,p,q,r,Total,Mean\na,1,2,6,9,3\nb,3,4,5,12,4\nc,2,9,4,15,5\n",
    ],
)
def test_summaries_at_the_edges_are_no_data(read, by_label, content):
    assert by_label(read(content)) == by_label(read(f"shop,p,q,r\n{BODY}"))


def test_a_pivot_table_loses_its_subtotals_and_says_so(read, notes):
    content = (
        "area,kind,p,q\nN,a,1,2\n,b,3,4\nN Total,,4,6\nS,a,5,6\n,b,7,8\nS Total,,12,14\nGrand Total,,16,20\n"
    )
    found = read(content, blank_labels="above")
    assert found.shape == (2, 2, 2) and found.values.sum() == 36
    assert "rows of totals: lines 4, 7, 8" in notes(content, blank_labels="above")


@pytest.mark.parametrize(
    ("content", "shape"),
    [
        ("day,low,mid,high,mean\nx,280.1,285.0,290.1,285.4\ny,281.2,284.9,288.3,284.1\n", (2, 4)),
        ("stat,p,q\nlow,1.5,1.5\nmid,2.5,2.5\nhigh,3.5,9.5\nmean,2.5,3.1\n", (4, 2)),
        ("group,p,q\nAll,,3.5\nyoung,NA,1.5\nold,2.5,4.5\nother,1.5,2.5\n", (4, 2)),
    ],
)
def test_measurements_that_are_named_like_summaries_stay(read, content, shape):
    assert read(content).shape == shape


@pytest.mark.filterwarnings("error")
def test_checking_a_total_does_not_overflow(read):
    assert read("shop,p,q\na,1e308,1\nb,1e308,2\nTotal,5,3\n").shape == (2, 2)
