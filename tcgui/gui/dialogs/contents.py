"""Choosing a tensor from the tree of a file's datasets, and saying what marks its holes."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import structs
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from tcgui.data.cells import shape_text
from tcgui.errors import InputError
from tcgui.files.options import ReadOptions
from tcgui.files.tree import Node
from tcgui.gui.dialogs.base import Dialog
from tcgui.gui.fields import numbers_text, parse_numbers
from tcgui.gui.widgets import choice, explain, label, tooltip

MISSING_HELP = "Values that stand for a missing one. Zero is a measurement unless you list it here."
_MARKS = (("as its name says", None), ("the measured cells", "observed"), ("the holes", "missing"))
_NO_MASK = ""


class ContentsDialog(Dialog[ReadOptions]):
    def __init__(
        self, parent: QWidget, path: Path, nodes: Sequence[Node], options: ReadOptions, question: str = ""
    ) -> None:
        purpose = "Choose the dataset to complete. NaN and the file's own fill value always count as missing."
        super().__init__(parent, f"Open {path.name}", purpose, "Open")
        self._nodes, self._options = {node.path: node for node in nodes}, options
        self.tree = explain(QTreeWidget(), "Datasets", "Everything in the file, with its shape and type.")
        self.tree.setHeaderLabels(["Dataset", "Shape", "Type", "Why it cannot be opened"])
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.tree.setColumnHidden(3, not any(node.problem for node in nodes))
        self.tree.setHidden(not nodes)
        self._items = {"": self.tree.invisibleRootItem()}
        for node in nodes:
            self._add(node)
        self.tree.setRootIsDecorated(any("/" in node.path for node in nodes))
        self.tree.expandAll()
        self.body.insertWidget(0, self.tree, 1)
        if question:
            self.body.insertWidget(0, label(question, "warning"))

        codes = QLineEdit(numbers_text(options.missing), placeholderText="none; for example -9999 0")
        self.missing = self.form.add("Missing values", codes, MISSING_HELP)
        self.masks = self.form.add(
            "Mask", choice(), "A dataset of the same shape that says which cells were measured."
        )
        self.marks = self.form.add(
            "Its ones mark", choice(_MARKS), "What the mask's non-zero cells stand for."
        )
        self.tree.currentItemChanged.connect(self._offer_masks)
        self.tree.itemDoubleClicked.connect(self.accept)
        self._offer_masks()
        likely = [
            node.path for node in sorted(nodes, key=lambda node: not node.plausible) if not node.problem
        ]
        if likely:
            self.tree.setCurrentItem(
                self._items[options.variable if options.variable in likely else likely[0]]
            )
        self.masks.choose(_NO_MASK if options.mask_marks == "nothing" else options.mask)
        self.marks.choose(None if options.mask_marks == "nothing" else options.mask_marks)
        self.resize(640, 440 if nodes else 0)

    def answer(self) -> ReadOptions:
        node, mask = self._chosen(), self.masks.value
        if node is None and self._nodes:
            raise InputError("Choose a dataset.")
        changes: dict[str, Any] = {
            "variable": None if node is None else node.path,
            "missing": parse_numbers(self.missing.text()),
            "mask": mask or None,
            "mask_marks": "nothing" if mask == _NO_MASK else self.marks.value,
        }
        return structs.replace(self._options, **changes)

    def _item(self, path: str) -> QTreeWidgetItem:
        if path not in self._items:
            group, name = posixpath.split(path)
            self._items[path] = QTreeWidgetItem(self._item(group.strip("/")), [name])
        return self._items[path]

    def _add(self, node: Node) -> None:
        item = self._item(node.path)
        item.setData(0, Qt.ItemDataRole.UserRole, node.path)
        for place, text in enumerate((shape_text(node.shape), node.dtype, node.problem), 1):
            item.setText(place, text)
        item.setToolTip(3, tooltip(node.problem))
        item.setDisabled(bool(node.problem))

    def _chosen(self) -> Node | None:
        item = self.tree.currentItem()
        return None if item is None else self._nodes.get(item.data(0, Qt.ItemDataRole.UserRole))

    def _offer_masks(self) -> None:
        node = self._chosen()
        alike = [
            (other.path, other.path)
            for other in self._nodes.values()
            if node is not None and other is not node and other.shape == node.shape and not other.problem
        ]
        self.masks.offer([("one named like a mask, if any", None), ("none", _NO_MASK), *alike])
        for field in (self.masks, self.marks):
            self.form.setRowVisible(field, bool(alike))
