"""Workspaces for the tests of saving, and a way to look inside and alter a saved one."""

import json
from dataclasses import fields, is_dataclass, replace
from zipfile import ZIP_STORED, ZipFile

import numpy as np

from explorer.examples import example
from model.data.reading import read_text
from model.trees.forest import ForestSettings
from model.trees.growing import Growth
from model.workspace import comparing, data_edits, opening
from model.workspace.analysis import Analysis
from model.workspace.document import Challenge, Scene
from model.workspace.saving.archive import CONTENTS
from model.workspace.view import View

PREDICTIONS = """actual,predicted,score,remark
yes,yes,0.9,a
yes,no,0.4,b
no,no,0.2,c
no,yes,0.7,d
yes,yes,0.8,e
no,no,0.1,f
"""


def rich():
    """A document and a view with one of everything."""
    tree = example("penguins")
    tree = comparing.pin(Analysis(tree), "Two splits")
    challenge = Challenge(3, (tree.splits, tree.splits.pruned(1)), revealed=True)
    painted = data_edits.add_points(example("cats-and-dogs"), np.array([[0.1, 1e-300]]), 1)
    predictions = opening.from_table(read_text(PREDICTIONS, "answers.csv"))
    scenes = (
        Scene("Two splits get {accuracy}", tree, View(panels=("scatter", "tree"), sweep=2)),
        Scene("Beat it", replace(tree, challenge=challenge), View(covered=frozenset({"best"}))),
        Scene("Painted 猫", replace(painted, splits=None, scored="train"), View(enlarged="tree")),
        Scene("Typed", replace(example("screening"), current=1), View(detail="compare")),
        Scene("Read", replace(predictions, lower_is_positive=True, threshold=-0.5), View()),
    )
    document = replace(
        tree,
        model="forest",
        forest=ForestSettings(7, 1, True, 2**60 + 1, Growth("entropy", 4, 2)),
        growth=Growth("gini", 3, 2),
        combine="vote",
        scored="oob",
        folds=4,
        threshold=0.1 + 0.2,
        tuned_on="train",
        scenes=scenes,
    )
    view = View(
        selected=5,
        collapsed=frozenset({3, 2**3000 + 1}),
        zoom=(170.5, 231.0, 30.0, 60.25),
        tree_zoom=(0.0, 0.5, 0.25, 1.0),
        probe=(200.0, 45.0),
        detail="metric",
        metric="mcc",
        prevalence=0.01,
        member=3,
        trees_shown=6,
        shading="disagreement",
        cell=(1, 0),
        shares="actual",
        transposed=True,
        curve="precision",
    )
    return document, view


def plain(value):
    """Any part of a document as values that compare exactly."""
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple | frozenset):
        return [plain(item) for item in (value if isinstance(value, tuple) else sorted(value))]
    return value


class Opened:
    """A saved file read as docs/workspace-format.md says, with none of our own code."""

    def __init__(self, path):
        with ZipFile(path) as zipped:
            self.contents = json.loads(zipped.read(CONTENTS))
            self.arrays = [
                np.frombuffer(zipped.read(f"arrays/{number}"), layout["dtype"])
                .reshape(layout["shape"])
                .copy()
                for number, layout in enumerate(self.contents["arrays"])
            ]

    def first(self, kind):
        return next(part["fields"] for part in self.contents["shared"] if part["kind"] == kind)

    def plain(self, value):
        match value:
            case {"$array": number}:
                return plain(self.arrays[number])
            case {"$shared": number}:
                return self.plain(self.contents["shared"][number]["fields"])
            case {"$int": digits}:
                return int(digits, 16)
            case dict():
                return {key: self.plain(item) for key, item in value.items()}
            case list():
                return [self.plain(item) for item in value]
        return value

    def set_array(self, number, array):
        self.arrays[number] = array
        self.contents["arrays"][number] = {"dtype": array.dtype.str, "shape": array.shape}

    def write(self, path, compression=ZIP_STORED):
        with ZipFile(path, "w", compression) as zipped:
            zipped.writestr(CONTENTS, json.dumps(self.contents))
            for number, array in enumerate(self.arrays):
                zipped.writestr(f"arrays/{number}", array.tobytes())
        return path
