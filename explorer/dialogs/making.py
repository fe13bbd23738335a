"""Making data: generated shapes, typed matrices and class names."""

import re
from collections.abc import Callable

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from explorer.dialogs.forms import Form, line, pick, whole
from explorer.dialogs.thumbnails import Thumbnail
from explorer.state.appearance import Appearance
from explorer.state.store import Store, Tool
from model.classes import MAX_CLASSES, class_name
from model.data.dataset import Dataset
from model.data.generators import SHAPES, generate
from model.data.table import MAX_ROWS
from model.errors import InputError
from model.workspace import comparing, data_edits, opening
from model.workspace.document import Document, Source
from model.workspace.view import View

_PREVIEW_ROWS = 800


def generate_data(
    parent: QWidget, store: Store, appearance: Appearance, show: Callable[[Document], None]
) -> None:
    shapes = list(SHAPES)
    shape, size = (
        pick([name.upper() if name == "xor" else name.capitalize() for name in shapes], 1),
        whole(300, 10, MAX_ROWS),
    )
    noise, imbalance = whole(25, 0, 100, suffix="%"), whole(0, 0, 100, suffix="%")
    classes, seed = whole(2, 2, 10), whole(0, 0, 2**31 - 1)
    preview = Thumbnail(appearance, 260)

    def maker(most: int = MAX_ROWS) -> Callable[[], Dataset]:
        values = (
            min(size.value(), most),
            noise.value() / 100,
            classes.value(),
            imbalance.value() / 100,
            seed.value(),
        )
        name = shapes[shape.currentIndex()]
        return lambda: generate(name, *values)

    def refresh() -> None:
        form.note.setText(f"{SHAPES[shapes[shape.currentIndex()]].description}.")
        try:
            preview.show_data(maker(_PREVIEW_ROWS)())
            form.complain("")
        except InputError as refusal:
            form.complain(str(refusal))

    def make() -> None:
        maker(_PREVIEW_ROWS)()
        data, source = (
            maker(),
            Source(
                shape.currentText(),
                f"Generated with noise {noise.text()}, imbalance {imbalance.text()} "
                f"and seed {seed.value()}.",
            ),
        )
        store.run("Generating points", lambda _: opening.from_dataset(data(), source), show)

    numbers = {
        "Points": size,
        "Noise": noise,
        "Classes": classes,
        "Imbalance": imbalance,
        "Seed": seed,
    }
    form = Form(
        parent,
        "Generate data",
        {"Shape": shape, **numbers},
        make,
        verb="Generate",
        note=" ",
        body=preview,
    )
    shape.currentIndexChanged.connect(refresh)
    for box in numbers.values():
        box.valueChanged.connect(refresh)
    refresh()


def name_class(parent: QWidget, store: Store, label: int | None) -> None:
    """Rename a class or, with none, add one."""
    box = line("" if label is None else store.document.classes[label])

    def apply() -> None:
        if label is None:
            store.commit("Add class", data_edits.add_class(store.document, box.text()))
        else:
            store.commit("Rename class", data_edits.rename_class(store.document, label, box.text()))
        if store.tool:
            store.use_tool(
                Tool(store.tool.kind, store.document.classes.index(class_name(box.text())))
            )

    Form(parent, "Add a class" if label is None else "Rename the class", {"Name": box}, apply)


class _Counts(QTableWidget):
    """The first column names the classes and the rest is the matrix. Cells can be pasted."""

    def __init__(self, classes: list[str], cells: list[list[int]]) -> None:
        super().__init__()
        self.setAccessibleName("Counts, with actual classes as rows")
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setMinimumSectionSize(110)
        self.setMinimumSize(520, 190)
        self.set_size(len(classes))
        self.put(0, 0, [[name, *map(str, row)] for name, row in zip(classes, cells, strict=True)])
        self.itemChanged.connect(lambda item: None if item.column() else self._name_columns())
        self._name_columns()
        self.setCurrentCell(0, 1)

    def text(self, row: int, column: int) -> str:
        item = self.item(row, column)
        return item.text().strip() if item else ""

    def put(self, top: int, left: int, block: list[list[str]]) -> None:
        for row, texts in enumerate(block[: self.rowCount() - top], top):
            for column, text in enumerate(texts[: self.columnCount() - left], left):
                self.setItem(row, column, QTableWidgetItem(text))

    def set_size(self, count: int) -> None:
        self.setRowCount(count)
        self.setColumnCount(count + 1)
        for row in range(count):
            self.put(row, 0, [[self.text(row, 0) or f"class {row + 1}"]])
        self._name_columns()

    def classes(self) -> list[str]:
        return [self.text(row, 0) for row in range(self.rowCount())]

    def counts(self) -> list[list[int]]:
        span = range(self.rowCount())
        return [[self._count(row, column) for column in span] for row in span]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            lines = QGuiApplication.clipboard().text().strip("\r\n").splitlines()
            self.put(
                self.currentRow(),
                self.currentColumn(),
                [text.split("\t" if "\t" in text else None) for text in lines],
            )
        else:
            super().keyPressEvent(event)

    def moveCursor(
        self, action: QTableWidget.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Tab goes from count to count, so that none is typed over a class's name."""
        index, size = super().moveCursor(action, modifiers), self.rowCount()
        step = {self.CursorAction.MoveNext: 1, self.CursorAction.MovePrevious: -1}.get(action)
        if step is None or self.currentColumn() == 0:
            return index
        place = self.currentRow() * size + self.currentColumn() - 1 + step
        return self.model().index(place // size, place % size + 1)  # invalid past either end

    def _count(self, row: int, column: int) -> int:
        text = self.text(row, column + 1) or "0"
        if not re.fullmatch(r"\d{1,12}|[1-9]\d{0,2}([, ]\d{3}){1,3}", text):
            raise InputError(
                f"“{text}”, in the row of {self.text(row, 0)}, is not a whole number of rows."
            )
        return int(re.sub("[, ]", "", text))

    def _name_columns(self) -> None:
        self.setHorizontalHeaderLabels(
            ["actual class", *(f"called {name}" for name in self.classes())]
        )


def type_matrix(parent: QWidget, store: Store, show: Callable[[Document], None]) -> None:
    """Where typed matrices are open, this edits the current one or, under a new name, adds one."""
    document = store.document
    editing = document.sample is None and not document.source.total_rows
    classes, cells, title = ["yes", "no"], [[0, 0], [0, 0]], "My classifier"
    if editing:
        result = store.analysis.but(threshold=None).full_evaluation
        classes, cells, title = (
            list(result.classes),
            result.matrix.tolist(),
            store.analysis.model_name,
        )
    name, size, counts = line(title), whole(len(classes), 2, MAX_CLASSES), _Counts(classes, cells)
    size.valueChanged.connect(counts.set_size)

    def apply() -> None:
        counts.setCurrentCell(-1, -1)  # ends any edit in progress
        typed = opening.typed_matrix(name.text().strip(), counts.classes(), counts.counts())
        if editing and typed.outputs[0].classes == document.classes:
            changed = comparing.put_classifier(document, typed)
            added = len(changed.classifiers) > len(document.classifiers)
            store.commit("Type a matrix", changed, View(detail="compare") if added else None)
        else:
            show(opening.from_classifiers([typed], Source("Typed matrix")))

    note = (
        "Rows are actual classes and columns predicted ones. "
        + "Give it a new name to add it beside the others." * editing
    )
    Form(parent, "Type a matrix", {"Name": name, "Classes": size}, apply, note=note, body=counts)
