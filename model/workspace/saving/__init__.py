"""The workspace file. docs/workspace-format.md describes it."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from textwrap import shorten

from msgspec import MsgspecError

from model.errors import InputError
from model.files import atomic
from model.progress import Progress, part_of, unwatched
from model.workspace.document import Document, Source
from model.workspace.saving import archive, checks, packing
from model.workspace.saving.views import sound_view
from model.workspace.view import View


def save(
    path: Path | str,
    document: Document,
    view: View,
    *,
    all_columns: bool = False,
    progress: Progress = unwatched,
) -> None:
    """Write a workspace, or else leave an earlier file of that name as it was."""
    try:
        contents, arrays = packing.pack(document if all_columns else _in_use(document), view)
        # A file that could not be opened again must not replace one that can.
        checks.check(packing.unpack(contents, arrays)[0], part_of(progress, 0, 2))
        members = archive.members(contents, arrays)
    except (ValueError, MsgspecError) as error:
        raise InputError(f"Cannot save {Path(path).name}: {_cause(error)}.") from error
    with atomic(path) as file:
        archive.write(file, members, part_of(progress, 1, 2))


def load(path: Path | str, progress: Progress = unwatched) -> tuple[Document, View]:
    path = Path(path)
    try:
        document, view = packing.unpack(*archive.read(path, part_of(progress, 0, 3)))
        samples = checks.check(document, part_of(progress, 1, 3))
    except archive.Unsupported as error:
        raise InputError(f"Cannot open {path.name}: {error}.") from error
    except OSError as error:
        raise InputError(f"Cannot open {path.name}: {_cause(error.strerror or error)}.") from error
    except (ValueError, MsgspecError, OverflowError, RecursionError) as error:
        raise InputError(f"{path.name} is damaged: {_cause(error)}.") from error
    for done, sample in enumerate(samples):
        progress((2 + done / len(samples)) / 3)
        sample.prepare()
    count = len(document.scenes)
    scenes = tuple(replace(scene, view=sound_view(scene.view, count)) for scene in document.scenes)
    return replace(document, scenes=scenes), sound_view(view, count)


def _in_use(document: Document) -> Document:
    """The document without the rest of the table, in its scenes too."""

    @cache  # so that scenes that shared a source still do
    def bare(source: Source) -> Source:
        return replace(source, table=None, choice=None, roles=None)

    scenes = tuple(
        replace(scene, document=replace(scene.document, source=bare(scene.document.source)))
        for scene in document.scenes
    )
    return replace(document, source=bare(document.source), scenes=scenes)


def _cause(error: object) -> str:
    """An error as the end of a one-line sentence."""
    text = shorten(str(error)[:1000], 160, placeholder="…").rstrip(".")
    return text if text[:2].isupper() else text[:1].lower() + text[1:]
