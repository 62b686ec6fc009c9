import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def table(folder, text, name="table.csv"):
    (folder / name).write_text(text)
    return folder / name


def test_a_plain_table_needs_no_dialog(user, tmp_path):
    user.open(table(tmp_path, "site,kind,y\na,p,1.5\na,q,2.5\nb,p,3.5\n"))
    assert user.dialog is None
    assert user.document.observations.shape == (2, 2)


def test_repeated_keys_are_asked_about_with_their_lines(user, tmp_path):
    user.open(table(tmp_path, "site,kind,y\na,p,2\na,q,1.5\nb,p,3.5\nb,q,7.5\na,p,4\n"))
    question = user.dialog.question.text()
    assert "2" in question and "6" in question
    assert not user.dialog.ok.isEnabled()
    user.choose(
        "Answer", next(text for text, rule in user.dialog.shown.problem.choices.items() if rule == "mean")
    )
    assert "2 × 2, 100% observed" in user.reads()
    user.click("Import")
    assert user.document.observations.to_array()[0, 0] == 3


def test_an_encoding_is_asked_without_an_empty_table_or_a_false_guess(user, tmp_path):
    path = tmp_path / "cities.csv"
    path.write_text("город,товар,y\nМосква,чай,1.5\nМосква,рис,2.5\nКазань,чай,3.5\n", encoding="cp1251")
    user.open(path)
    assert not user.dialog.columns.isVisible() and user.dialog.fields.words["encoding"].value is None
    user.choose("Answer", "Cyrillic: город")
    assert user.dialog.columns.isVisible() and user.dialog.shown.columns == ("город", "товар", "y")


def test_day_or_month_first_is_asked(user, tmp_path):
    user.open(table(tmp_path, "site,day,y\na,01/02/24,1.5\na,03/04/24,2.5\nb,01/02/24,3.5\n"))
    choices = user.dialog.shown.problem.choices
    user.choose("Answer", next(text for text, order in choices.items() if order == "month-first"))
    user.click("Import")
    assert user.document.observations.axes[1].label(0) == "2024-01-02"


def test_a_changed_guess_shows_in_the_preview_and_replaces_the_dataset(user, tmp_path, pixels):
    user.open(table(tmp_path, "site,kind,y,z\na,p,1.5,0\na,q,2.5,6.5\nb,p,3.5,7.5\nb,q,4.5,8.5\n"))
    user.click("Reading options")
    assert "2 × 2 × 2" in user.reads()
    user.choose("Role of y", "Unused")
    assert "2 × 2, 100% observed" in user.reads()
    whole = pixels(user.dialog.preview.map)
    user.type("Missing values", "0")
    assert "2 × 2, 75% observed" in user.reads()
    assert not np.array_equal(pixels(user.dialog.preview.map), whole)
    user.click("Import")
    (opened,) = user.document.opened
    assert opened.observations.values.tolist() == [6.5, 7.5, 8.5]


def test_several_tables_can_be_stacked(user, tmp_path):
    user.open(*(table(tmp_path, f",p,q\na,1.5,2.5\nb,3.5,{n}.5\n", f"{n}.csv") for n in range(3)))
    user.click("Stack them")
    assert sorted(user.document.observations.shape) == [2, 2, 3]


def test_a_question_takes_the_keyboard_and_an_arrow_does_not_answer_it(user, tmp_path):
    user.open(table(tmp_path, "site,day,y\na,01/02/24,1.5\na,03/04/24,2.5\nb,01/02/24,3.5\n"))
    dialog = user.dialog
    assert dialog.focusWidget() is dialog.answers
    assert not dialog.preview.map.isVisible()
    QTest.keyClick(dialog.answers, Qt.Key.Key_Down)
    assert dialog.answers.view().isVisible()
    assert dialog.answers.value is None
    dialog.answers.hidePopup()
    user.choose("Answer", dialog.answers.itemText(1))
    assert dialog.focusWidget() is dialog.ok
    assert dialog.preview.map.isVisible()
