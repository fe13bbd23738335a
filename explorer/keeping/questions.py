"""The dialogs that saving and recovery need. None of them blocks."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QDateTime, QLocale, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QGridLayout,
    QLabel,
    QListWidget,
    QMessageBox,
    QVBoxLayout,
    QWidget,
)

from explorer.keeping.slots import Slot
from explorer.qt import NAME

Answer = tuple[str, Callable[[], object]]
"""A button's text, and what it does."""


def ask(parent: QWidget, text: str, accept: Answer, destroy: Answer | None = None) -> None:
    """A question that can also be cancelled. Enter never gives the answer that destroys."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, NAME, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(box.addButton(accept[0], QMessageBox.ButtonRole.AcceptRole))
    if destroy:
        box.addButton(destroy[0], QMessageBox.ButtonRole.DestructiveRole)
    box.setEscapeButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    answers = dict(filter(None, (accept, destroy)))

    def answer() -> None:
        if (button := box.clickedButton()) and button.text() in answers:
            answers[button.text()]()

    box.finished.connect(answer)
    _open(box)


def ask_where(
    parent: QWidget, start: Path, all_columns: bool | None, chosen: Callable[[Path, bool], None]
) -> None:
    """A name as typed, which may exist or lack its suffix. None: there are no other columns."""
    dialog = QFileDialog(parent, "Save Workspace")
    # A native dialog has no place for the choice of columns.
    dialog.setOptions(
        QFileDialog.Option.DontUseNativeDialog | QFileDialog.Option.DontConfirmOverwrite
    )
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"Workspaces (*{start.suffix})")
    dialog.setDirectory(str(start.parent))
    dialog.selectFile(start.name)
    columns = QCheckBox("&Include the columns not in use", dialog)
    columns.setChecked(bool(all_columns))
    columns.setEnabled(all_columns is not None)
    columns.setToolTip(
        "There are no other columns."
        if all_columns is None
        else "Whoever opens the file can then see and choose every column of the table."
    )
    grid = dialog.layout()
    assert isinstance(grid, QGridLayout)
    grid.addWidget(columns, grid.rowCount(), 1, 1, -1)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0]), columns.isChecked()))
    _open(dialog)


def ask_to_recover(parent: QWidget, slots: list[Slot], recover: Callable[[Slot], None]) -> None:
    """Offer claimed autosaves, and release those that are left when the dialog closes."""
    dialog = QDialog(parent)
    dialog.setWindowTitle("Recover Unsaved Work")
    text = QLabel(
        f"{NAME} closed before this work was saved. "
        "Whatever you do not recover or discard is offered again next time."
    )
    text.setWordWrap(True)
    listed = QListWidget()
    listed.setAccessibleName("Unsaved work")
    listed.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    listed.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    for slot in slots:
        moment = QDateTime.fromSecsSinceEpoch(int(slot.saved_at))
        listed.addItem(f"{slot.origin.name} · {QLocale().toString(moment, 'd MMM yyyy, HH:mm')}")
    listed.setCurrentRow(0)
    buttons = QDialogButtonBox()
    buttons.addButton("Recover", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
    discard = buttons.addButton("Discard", QDialogButtonBox.ButtonRole.DestructiveRole)
    buttons.addButton("Not now", QDialogButtonBox.ButtonRole.RejectRole)
    layout = QVBoxLayout(dialog)
    for widget in text, listed, buttons:
        layout.addWidget(widget)
    line = dialog.fontMetrics().height()
    dialog.resize(28 * line, 13 * line)

    def discard_one() -> None:
        slots.pop(listed.currentRow()).remove()
        listed.takeItem(listed.currentRow())
        if not slots:
            dialog.reject()

    def finish(accepted: int) -> None:
        for slot in slots:
            slot.release()
        if accepted:
            recover(slots[listed.currentRow()])

    discard.clicked.connect(discard_one)
    listed.itemDoubleClicked.connect(dialog.accept)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.finished.connect(finish)
    _open(dialog)


def _open(dialog: QDialog) -> None:
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
