from tcgui.files.options import ReadOptions
from tcgui.files.tables.preview import Role
from tcgui.files.tables.reading import previewing_table, reading_table
from tcgui.progress import finish

CONTENT = "Title\n;site;land;day;p;q\n0;a;N;30.01.2024;1,5;2\n1;a;N;31.01.2024;3;4\n2;b;N;30.01.2024;5;6\n"


def preview(path, **options):
    return finish(previewing_table([path], ReadOptions(**options)))


def test_every_guess_is_shown_and_reads_the_same_when_given(saved, by_label):
    path = saved(CONTENT)
    shown = preview(path)
    assert shown.roles == (Role.UNUSED, Role.MODE, Role.LABEL, Role.MODE, Role.VALUE, Role.VALUE)
    assert shown.rows[0] == ("0", "a", "N", "30.01.2024", "1,5", "2") and shown.row_count == 3
    assert shown.options == ReadOptions(
        modes=("site", "day"),
        value=("p", "q"),
        header_mode="variable",
        header_line=2,
        delimiter="semicolon",
        decimal="comma",
        encoding="utf-8",
        date_order="day-first",
    )
    again = finish(reading_table([path], shown.options)).observations
    assert by_label(again) == by_label(shown.observations)


def test_a_question_comes_with_the_rows_that_raise_it(saved):
    shown = preview(saved(CONTENT.replace("1,5", "<1")))
    assert shown.observations is None and shown.problem.option == "censored"
    assert shown.rows[0][4] == "<1" and Role.MODE in shown.roles


def test_columns_can_be_chosen_after_a_wrong_choice(saved):
    shown = preview(saved(CONTENT), modes=("nothing",))
    assert "no column 'nothing'" in str(shown.problem) and len(shown.columns) == len(shown.roles) == 6


def test_the_rows_of_a_bare_matrix_are_a_column_to_choose(saved):
    path = saved("1.5,0.2,3.1\n4.2,5.5,0.6\n")
    shown = preview(path)
    assert dict(zip(shown.columns, shown.roles, strict=True))["row"] is Role.MODE
    assert preview(path, modes=("row",), value=("column 1", "column 3")).observations.shape == (2, 2)
