import numpy as np
import pytest

from tcgui.errors import AmbiguousInputError, InputError


def table(first, others=(5, 6, 7), delimiter=","):
    rows = [("a", "b", "value"), *zip("xxyy", "uvuv", (first, *others), strict=True)]
    return "".join(delimiter.join(f'"{cell}"' for cell in row) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *(
            ("0", 0),
            ("+1.5E3", 1500),
            (".5", 0.5),
            ("0,125", 0.125),
            ("1,234,567", 1234567),
            ("1.234,5", 1234.5),
        ),
        *(("1\u202f234,5", 1234.5), ("1'234.5", 1234.5), ("12,34,567", 1234567), ("−2", -2), ("(2.5)", -2.5)),
        *(("2.5-", -2.5), ("１２", 12), ("-$1,200.50", -1200.5), ("1e-150", 1e-150)),
        *((word, np.nan) for word in ("", "n/a", "NA", "-", "#N/A", "#DIV/0!", "NaN", "..", "null")),
    ],
)
def test_spellings_of_a_value(read, text, value):
    np.testing.assert_equal(read(table(text)).to_array(), [[value, 5], [6, 7]])


@pytest.mark.parametrize(("text", "delimiter"), [("1,234", ","), ("1,234", "\t"), ("1.234", ";")])
def test_a_mark_that_could_be_either_is_asked_about(read, text, delimiter):
    content = table(text, delimiter=delimiter)
    with pytest.raises(AmbiguousInputError, match="line 2") as error:
        read(content)
    assert {read(content, decimal=mark).values[0] for mark in error.value.choices.values()} == {1.234, 1234}


def test_other_values_settle_the_mark(read):
    assert read(table("1,234", ("2.5", 6, 7))).values[0] == 1234
    assert read(table("1,234", ("2,5", 6, 7))).values[0] == 1.234
    assert read(table("1.234", ("2,5", 6, 7))).values[0] == 1234
    assert read(table("1.234")).values[0] == 1.234
    with pytest.raises(AmbiguousInputError):
        read(table("1.234", ("2,5", "2.5", 7)))


def test_a_limit_is_asked_about(read):
    content = table("<0.5", (">9", 6, 7))
    with pytest.raises(AmbiguousInputError, match=r"'<0\.5' .* line 2 .* line 3") as error:
        read(content)
    readings = [read(content, censored=rule).to_array()[0] for rule in error.value.choices.values()]
    np.testing.assert_equal(readings, [[np.nan, np.nan], [0.5, 9], [0.25, 9]])


@pytest.mark.parametrize("text", ["ND", "about 4", "10²", "1.2.3", "0x10"])
def test_other_text_is_missing_only_when_the_user_says_so(read, notes, text):
    with pytest.raises(AmbiguousInputError, match="line 2") as error:
        read(table(text))
    assert error.value.option == "text_values"
    assert len(read(table(text), text_values="missing")) == 3
    assert "line 2" in notes(table(text), text_values="missing")


@pytest.mark.parametrize("text", ["inf", "-Infinity", "1e999", "∞"])
def test_infinity_is_refused_with_its_place(read, text):
    with pytest.raises(InputError, match=r"line 3 of table\.csv is infinite"):
        read(table(1, (text, 6, 7)))


def test_per_cent_signs_must_be_on_every_value(read):
    assert read(table("12%", ("5 %", 0, "7%"))).values.tolist() == [12, 5, 0, 7]
    with pytest.raises(InputError, match="different units"):
        read(table("12%"))


def test_codes_are_missing_before_repeats_are_combined(read):
    assert read(table(-9999) + "x,u,4\n", missing=-9999).values.tolist() == [4, 5, 6, 7]


def test_units_are_kept(read):
    assert read("a,b,mass\n,,(kg)\nx,u,1\nx,v,2\ny,u,3\n").attributes == {"units": "kg"}
    assert read("a,p,q\nunit,kg,m\nx,1,2\ny,3,4\n").axes[1].annotations["units"].tolist() == ["kg", "m"]


def test_a_stretch_with_the_other_decimal_mark_is_asked_about(read, notes):
    values = ["1,25"] * 150 + ["39.576", "39.57"] + ["1,25"] * 2848
    content = "site;item;value\n" + "".join(f"s{n // 50};i{n % 50};{text}\n" for n, text in enumerate(values))
    with pytest.raises(AmbiguousInputError, match=r"'39\.576' in column 'value' on line 152"):
        read(content)
    assert "Read as thousands: '39.576'" in notes(content, decimal="comma")
