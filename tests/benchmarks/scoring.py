"""The matrix, the metrics and the ROC curve of a million rows, against scikit-learn."""

import numpy as np
from sklearn import metrics

import model
from model.scoring.metrics import METRICS
from tests.benchmarks.timing import HEADER, print_row, side_by_side

ROWS = 1_000_000


def time_scoring(name, classes, digits):
    random = np.random.default_rng(0)
    actual = random.integers(0, classes, ROWS)
    scores = (random.random((ROWS, classes)) + 0.3 * np.eye(classes)[actual]).round(digits)
    predicted, own = scores.argmax(axis=1), scores[:, 1].copy()

    def ours():
        result = model.evaluate(actual, predicted, own, positive=1)
        return [result.metric(key) for key in METRICS], result.curve.roc

    def theirs():
        metrics.confusion_matrix(actual, predicted)
        metrics.precision_recall_fscore_support(actual, predicted)
        return metrics.auc(*metrics.roc_curve(actual == 1, own)[:2])

    times = side_by_side({"ours": ours, "scikit-learn": theirs})
    print_row(f"Matrix, metrics and ROC, {ROWS:,} rows, {name}", times, 3)


def run():
    time_scoring("2 classes", 2, 15)
    time_scoring("2 classes, tied scores", 2, 2)
    time_scoring("10 classes", 10, 15)


if __name__ == "__main__":
    print(HEADER)
    run()
