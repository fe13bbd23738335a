"""Builds a lesson's scenes from its file in resources/lessons."""

import tomllib
from dataclasses import replace

from explorer import examples
from explorer.examples import Recipe
from model.workspace import comparing, scenes
from model.workspace.analysis import Analysis
from model.workspace.document import Document, Scene
from model.workspace.view import View
from resources import FOLDER

LESSONS = {
    "splits": "Splits",
    "gini": "Gini Impurity",
    "overfitting": "Overfitting",
    "forest": "Random Forests",
    "confusion": "The Confusion Matrix",
    "roc": "ROC Curves",
}


def lesson(name: str) -> tuple[Document, View]:
    """A lesson at its first scene."""
    script = tomllib.loads((FOLDER / "lessons" / f"{name}.toml").read_text(encoding="utf-8"))
    recipes = examples.recipes() | script.get("data", {})
    data = {
        key: examples.from_recipe(recipes[key])
        for key in {scene["data"] for scene in script["scene"]}
    }
    built = tuple(_scene(scene, data[scene["data"]]) for scene in script["scene"])
    return scenes.enter(replace(built[0].document, scenes=built), 0)


def _scene(scene: Recipe, start: Document) -> Scene:
    import msgspec  # only lessons and workspaces need it

    document = _changed(start, scene)
    for name, recipe in scene.get("pins", {}).items():
        pinned = comparing.pin(Analysis(_changed(start, recipe)), name)
        document = comparing.put_classifier(document, pinned.classifiers[-1])
    return Scene(
        " ".join(scene["caption"].split()), document, msgspec.convert(scene.get("view", {}), View)
    )


def _changed(document: Document, recipe: Recipe) -> Document:
    """`splits` are placed by hand; `grow` and `forest` give settings, and `set` other fields."""
    document = examples.with_splits(document, recipe.get("splits", []))
    if "grow" in recipe:
        document = replace(document, splits=None, growth=replace(document.growth, **recipe["grow"]))
    if "forest" in recipe:
        document = replace(
            document, model="forest", forest=replace(document.forest, **recipe["forest"])
        )
    return replace(document, **recipe.get("set", {}))
