from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea


def test_long_labels_leave_the_reason_on_view(user, tmp_path):
    sites, kinds = (
        [f"{word} with a rather long name, number {n}" for n in "12"] for word in ("Site", "Kind")
    )
    rows = (f"{site};{kind};{len(site)},5" for site in sites for kind in kinds)
    (tmp_path / "long.csv").write_text("\n".join(("site;kind;y", *rows)))
    user.open(tmp_path / "long.csv")
    user.window.resizeDocks([user.window.cell.parent()], [1], Qt.Orientation.Vertical)
    user.document.select((0, 0))
    user.tab("Numbers")
    assert "Measured." in user.reads(user.window.cell)
    assert user.window.cell.findChild(QScrollArea).verticalScrollBar().maximum() == 0
