"""Pure edits of a lesson's scenes."""

from dataclasses import replace

from model.workspace.document import Document, Scene
from model.workspace.view import View


def capture(document: Document, view: View, caption: str) -> Scene:
    return Scene(caption, replace(document, scenes=()), replace(view, scene=None))


def spliced(document: Document, start: int, end: int, *scenes: Scene) -> Document:
    """Put these scenes in place of those from `start` up to `end`."""
    return replace(document, scenes=(*document.scenes[:start], *scenes, *document.scenes[end:]))


def enter(document: Document, index: int) -> tuple[Document, View]:
    """A scene as it was stored, still holding the whole lesson."""
    scene = document.scenes[index]
    return replace(scene.document, scenes=document.scenes), replace(scene.view, scene=index)
