import csv
import gzip
import io
import random
import threading

import pytest

from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.options import ReadOptions
from tcgui.files.reading import reading
from tcgui.files.tables import records, threads
from tcgui.progress import CancelledError, cancellable, finish

CLEAN = "city,kind,value\nZürich,tea,1234.5\nZürich,rice,-2.25\nOslo,tea,0\nOslo,rice,8\n"
CELLS = {("Zürich", "tea"): 1234.5, ("Zürich", "rice"): -2.25, ("Oslo", "tea"): 0, ("Oslo", "rice"): 8}
HEADER, BODY = CLEAN.split("\n", 1)
AS_SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "single spaces": CLEAN.replace(",", " "),
    "aligned by spaces": CLEAN.replace(",", "   ").replace("\n", " \n "),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows encoding": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "one decomposed accent": CLEAN.replace("ü", "u\u0308", 1),
    "typographic minus in UTF-8": CLEAN.replace("-", "−"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "title": "Sales by city\n\n" + CLEAN,
    "title with commas": "Sales, by city, by kind\n\n" + CLEAN,
    "padded details": "Exported,2024-01-01,\nBy,me,\n" + CLEAN,
    "comments": "# made by a logger, version 2, at noon\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "group names": "Labels,,Values\n" + CLEAN,
    "units": f"{HEADER}\n,,kg\n{BODY}",
    "dashes for units": f"{HEADER}\n,,-\n{BODY}",
    "blank rows": CLEAN.replace("\nOslo", "\n\n  \n,,\nOslo") + "\n,,\n",
    "stray spaces": CLEAN.replace(",", " , "),
    "spaces before quotes": CLEAN.replace(",tea", ', "tea"'),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "trailing delimiters on rows only": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "letter case": CLEAN.replace("Oslo,tea", "Oslo,TEA"),
    "totals": CLEAN + "Total,,1240.25\n",
    "footnotes": CLEAN + "\nFigures are provisional\nSource: a survey\n",
    "a footnote with a comma": CLEAN + "\nSource: a survey, 2024\n",
    "a footnote with a comma for each column": CLEAN + "Source: a survey, Oslo, 2024\n",
    "a footnote with many commas": CLEAN + "\nAll figures are provisional, rounded, weighed, and old\n",
    "a footnote that ends like a row": CLEAN + "Generated on Monday, January 8, 2024\n",
    "several footnotes": CLEAN + "* provisional, subject to revision\n(1) tea, dried\nSource: a survey\n",
    "a sentence below": CLEAN + "Values for Oslo, Bern, and Rome are estimates\n",
    "header again": CLEAN.replace("Oslo,tea", HEADER + "\nOslo,tea"),
    "no header": BODY,
    "row names from R": HEADER + "\n" + "".join(f"{n + 1},{row}\n" for n, row in enumerate(BODY.split())),
}


@pytest.fixture(params=[records.PIECE_SIZE, 16], ids=["whole", "in pieces"])
def any_piece_size(request, monkeypatch):
    monkeypatch.setattr(records, "PIECE_SIZE", request.param)


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, by_label, form, any_piece_size):
    assert by_label(read(AS_SAVED[form])) == CELLS


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ("title", "title: line 1"),
        ("totals", "totals: line 6"),
        ("footnotes", "lines 7 and 8"),
        ("header again", "header again: line 4"),
        ("units", "units: line 2"),
        ("letter case", "'TEA' as 'tea'"),
    ],
)
def test_no_row_is_left_out_or_changed_silently(notes, form, note):
    assert note in notes(AS_SAVED[form])


@pytest.mark.parametrize("label", ["Гоза", "糠绩闭池", "👨‍💻 ✅", "84 ℃, 35 µm", "a\nb", '5" pipe', "#1"])
def test_any_text_is_a_label(read, label, any_piece_size):
    quoted = '"' + label.replace('"', '""') + '"'
    assert read(CLEAN.replace("Zürich", quoted)).axes[0].texts.tolist() == [label, "Oslo"]


@pytest.mark.parametrize(
    ("label", "encoding", "codec"),
    [
        ("Москва", "windows-1251", "cp1251"),
        ("東京都千代田区①", "shift-jis", "cp932"),
        ("广州市天河区", "gbk", "gbk"),
    ],
)
def test_the_code_page_of_another_script_is_asked(read, label, encoding, codec, any_piece_size):
    content = CLEAN.replace("Zürich", "Bern").replace("Oslo", label).encode(codec)
    with pytest.raises(AmbiguousInputError, match="not saved as Unicode") as error:
        read(content)
    assert encoding in [name for answer, name in error.value.choices.items() if answer.endswith(label)]
    assert read(content, encoding=encoding).axes[0].texts.tolist() == ["Bern", label]


def test_a_code_page_that_looks_western_is_announced_and_can_be_given(read, notes):
    content = CLEAN.replace("Zürich", "Plzeň").encode("cp1250")
    assert "read as Windows-1252: 'Plzeò'" in notes(content)
    assert read(content, encoding="windows-1250").axes[0].label(0) == "Plzeň"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_as_such_whatever_code_page_is_given(read, by_label, codec):
    assert by_label(read(CLEAN.encode(codec), encoding="windows-1251")) == CELLS


def test_an_inch_mark_does_not_upset_later_fields_of_several_lines(read, any_piece_size):
    rows = "".join(f'{n},1.5,"first line\nsecond line {kind}"\n' for n in range(60) for kind in "ab")
    found = read('site,value,kind\n0,2.5,5" pipe\n' + rows, modes=["site", "kind"])
    assert found.shape == (60, 3) and len(found) == 121


def test_a_wrong_encoding_is_named(read, any_piece_size):
    with pytest.raises(InputError, match=r"Line 6 of .* not in UTF-8"):
        read((CLEAN.replace("ü", "u") + BODY * 60).encode("cp1252"), encoding="utf-8")


def test_utf16_with_no_mark_can_be_given_its_encoding(read, by_label):
    assert by_label(read(CLEAN.encode("utf-16-le"), encoding="utf-16-le")) == CELLS


def test_line_numbers_count_titles_blank_lines_and_breaks_in_fields(read, any_piece_size):
    content = 'Title\n\ncity,kind,value\n"a\nb",x,1\n\nc,x,2\nc,y,oops\n"a\nb",y,4\n'
    with pytest.raises(InputError, match="'oops' in column 'value' on line 8 of"):
        read(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN[:-5], "too few fields on line 5 .* cut short"),
        (CLEAN.replace("Zürich,rice,", "Zürich,"), "too few fields on line 3"),
        (CLEAN.replace("1234.5", "1,234.5"), "4 fields on line 2"),
        (CLEAN.replace("-2.25", '"-2.25'), "line 3 .* a quote is open"),
        (CLEAN.replace("rice,-", '"rice,-').replace("rice,8", '5" pipe,8'), "joins lines 3 to 5"),
        ('a,b,v,remark\nx,p,NA,"wet\n\nx,q,1,ok\ny,p,2,5"\ny,q,3,ok\n', "joins lines 2 to 5"),
        (CLEAN.encode("utf-16") + b"\0\xd8", "damaged"),
        (HEADER, "no rows"),
        ("\n\n \n", "no table"),
        ("just some words\nand some more\n", "holds numbers"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged or cut short"),
        (CLEAN.replace("ü", "u").encode("utf-16-le"), "no format or encoding"),
        (bytes(4096), "damaged"),
        (bytes(range(256)) * 4, "damaged"),
    ],
)
def test_damage_is_named(read, content, message, any_piece_size):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("row", ["Source: land use,tea,5", "\nPapua New Guinea, tea, 5", "\n#1 in all, a,5"])
def test_a_last_row_that_reads_a_little_like_a_note_is_data(read, row, any_piece_size):
    assert len(read(CLEAN + row, modes=["city", "kind"])) == 5


def test_an_address_may_have_a_line_with_as_many_commas_as_a_row(read):
    rows = (f'{year},4.5,"{n} Oak St\nSpringfield, IL, 62704"\n' for n in (1, 2) for year in (2020, 2021))
    assert read("year,value,address\n" + "".join(rows)).shape == (2, 2)


def test_blanks_left_off_the_ends_of_rows_are_missing(read, notes):
    content = "site,a,b,c\nx,1,2\ny,3\nz,4,5,6\n"
    assert read(content).counts[0].tolist() == [2, 1, 3]
    assert "lines 2 and 3" in notes(content)


@pytest.fixture
def long_file(saved, monkeypatch):
    monkeypatch.setattr(records, "PIECE_SIZE", 2000)
    monkeypatch.setattr(threads, "CELLS_AT_ONCE", 300)
    rows = [f"s{n // 20},{n % 20},{n % 7}" for n in range(2000)]
    rows[1:20] = rows[19:0:-1]
    rows[700] += "\n\nsite,step,count"
    return saved("site,step,count\n" + "\n".join(rows) + "\nSource: made up\n")


def test_a_long_file_reports_progress(long_file):
    fractions = []
    source = finish(
        reading([long_file], ReadOptions()), lambda progress: fractions.append(progress.fraction or 0)
    )
    assert source.observations.shape == (100, 20)
    assert source.observations.values.tolist() == [n % 7 for n in range(2000)]
    assert len(fractions) > 10 and fractions == sorted(fractions) and fractions[-1] <= 1


def test_cancelling_leaves_no_thread(long_file):
    token, running = threading.Event(), threading.active_count()
    with cancellable(token), pytest.raises(CancelledError):
        finish(reading([long_file], ReadOptions()), lambda progress: progress.fraction and token.set())
    assert threading.active_count() == running


@pytest.mark.parametrize("seed", range(12))
def test_a_piece_may_end_anywhere_in_a_quoted_field(read, by_label, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(records, "PIECE_SIZE", chance.choice([7, 64, 300]))
    labels = ["plain", "a, b", 'say "x"', "two\nlines", "three\n\nlines", '"\n"', "süß"]
    cells = {(f"s{n}", label): n + 0.5 for n in range(40) for label in chance.sample(labels, 4)}
    text, step = io.StringIO(), chance.choice([1, -1])
    writer = csv.writer(text, lineterminator=chance.choice(["\n", "\r\n"]), quoting=chance.choice([0, 1, 2]))
    rows = [("site", "kind", "value"), *((*cell, value) for cell, value in cells.items())]
    writer.writerows((site, *rest[::step]) for site, *rest in rows)
    assert by_label(read(text.getvalue(), modes=["site", "kind"])) == cells
