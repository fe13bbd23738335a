import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from model.data.generators import SHAPES, generate
from model.errors import InputError


def learnability(data):
    half = len(data) // 2
    learner = KNeighborsClassifier(1).fit(data.points[:half], data.labels[:half])
    return learner.score(data.points[half:], data.labels[half:])


@pytest.mark.parametrize("classes", [2, 3, 10])
@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape != "rare disease"])
def test_classes_are_apart_until_noise_mixes_them(shape, classes):
    size = 1000 * classes
    clean, noisy = (generate(shape, size, noise, classes) for noise in (0, 1))
    assert clean.counts.tolist() == [1000] * classes
    assert clean.classes[:2] == ("A", "B")
    assert learnability(clean) > max(0.8, learnability(noisy) + 0.1)


def test_the_seed_decides():
    first, again, other = (generate("moons", seed=seed).points for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_imbalance_leaves_every_class_a_row():
    assert generate("blobs", 510, imbalance=1).counts.tolist() == [500, 10]
    assert generate("blobs", 10, classes=10, imbalance=1).counts.tolist() == [1] * 10


def test_rare_disease():
    data = generate("rare disease", 400)
    assert (data.classes, data.counts.tolist()) == (("healthy", "sick"), [380, 20])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"shape": "cubes"}, "no shape"),
        ({"shape": "rare disease", "classes": 3}, "healthy and sick"),
        ({"classes": 11}, "2 to 10"),
        ({"size": 5_000_001}, "5,000,000"),
        ({"noise": float("nan")}, "Noise"),
        ({"imbalance": 2}, "Imbalance"),
        ({"seed": -1}, "seed"),
    ],
)
def test_limits(arguments, cause):
    with pytest.raises(InputError, match=cause):
        generate(**{"shape": "blobs", **arguments})
