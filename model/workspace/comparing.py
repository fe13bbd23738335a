"""Several classifiers side by side: pinned models, columns of predictions or typed matrices."""

from dataclasses import dataclass, replace

from model.errors import InputError
from model.formula import decimal
from model.scoring.comparison import Paired, pair
from model.scoring.evaluation import Evaluation
from model.scoring.metrics import METRICS
from model.scoring.outputs import Classifier, Scored
from model.scoring.ranking import Ranking
from model.trees.splits import Splits
from model.workspace import fitting
from model.workspace.analysis import Analysis, judged, rule_text
from model.workspace.cache import Job, work
from model.workspace.document import Document
from model.workspace.score_edits import rejudged

MOST_CLASSIFIERS = 6


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    ranking: Ranking
    threshold: float | None
    evaluation: Evaluation
    decision: str
    """How its scores become classes, in words."""


def pin(analysis: Analysis, name: str) -> Document:
    """Keep the answers of the model on show, at its threshold, under a name."""
    wanted: dict[Scored, None] = dict.fromkeys((analysis.scored, "test", "train"))
    views = [analysis.but(scored=rows) for rows in wanted if not analysis.why_not(rows)]
    threshold = analysis.document.threshold
    outputs = (replace(v.row_outputs, predicted=v.row_ranking.decisions(threshold)) for v in views)
    return put_classifier(analysis.document, Classifier(name, tuple(outputs)))


def check_name(document: Document, name: str) -> None:
    """Refuse a name under which no further classifier can be kept."""
    if not name:
        raise InputError("Give the classifier a name.")
    if any(other.name == name for other in document.classifiers):
        raise InputError(f"There is already a classifier called {name}.")
    if len(document.classifiers) >= MOST_CLASSIFIERS:
        raise InputError(f"Up to {MOST_CLASSIFIERS} classifiers can be kept. Remove one first.")


def put_classifier(document: Document, classifier: Classifier) -> Document:
    """Add a classifier, or replace the one of the same name."""
    kept = {other.name: other for other in document.classifiers}
    if classifier.name not in kept:
        check_name(document, classifier.name)
    kept[classifier.name] = classifier
    current = 0 if document.sample else list(kept).index(classifier.name)
    return replace(document, classifiers=tuple(kept.values()), current=current)


def remove_classifier(document: Document, index: int) -> Document:
    kept = document.classifiers[:index] + document.classifiers[index + 1 :]
    if not kept and document.sample is None:
        raise InputError("The only classifier cannot be removed.")
    if document.sample is None and index == document.current:
        return rejudged(document, classifiers=kept, current=0)
    return replace(
        document, classifiers=kept, current=document.current - (index < document.current)
    )


def entries(analysis: Analysis) -> list[Entry]:
    """The current classifier first, then the others that know its positive class."""
    document, cache = analysis.document, analysis.cache
    positive = document.classes[document.positive]
    name = f"Current {document.model}" if document.sample else analysis.model_name
    found = [
        Entry(
            name,
            analysis.row_ranking,
            document.threshold,
            analysis.evaluation,
            analysis.decision_text,
        )
    ]
    for index, other in enumerate(document.classifiers):
        outputs = other.on(analysis.scored)
        if positive in outputs.classes and (document.sample or index != document.current):
            if reversed_ := document.reverses(outputs):
                outputs = cache.get(fitting.reversed_scores, outputs)
            ranking = cache.get(fitting.ranking, outputs, outputs.classes.index(positive))
            result = cache.get(judged, ranking, None)
            shown = result.against_rest() if analysis.view.against_rest else result
            decision = "as pinned" if document.sample else rule_text(ranking, None, reversed_)
            found.append(Entry(other.name, ranking, None, shown, decision))
    return found


def chosen_pair(analysis: Analysis) -> tuple[Entry, Entry]:
    """The current classifier and the one that it is tested against."""
    first, *others = entries(analysis)
    if not others:
        raise InputError(
            "There is nothing to compare with yet. "
            "Choose Score › Pin This Model, then change the model."
            if analysis.document.sample
            else "There is only one classifier here. Choose Data › Type a Matrix to add another."
        )
    return first, others[analysis.view.rival % len(others)]


def winners(found: list[Entry], key: str) -> list[bool]:
    """Which entries have the best value of a metric, as printed; none where all are equal."""
    values = [entry.evaluation.metric(key) for entry in found]
    signed = [
        None if value is None else float(decimal(value).replace("−", "-")) * METRICS[key].better
        for value in values
    ]
    known = {value for value in signed if value is not None}
    return [len(known) > 1 and value == max(known) for value in signed]


def paired(analysis: Analysis, a: Entry, b: Entry) -> Paired | None:
    return analysis.cache.get(_paired, a.ranking, b.ranking, (a.threshold, b.threshold))


def conclusions(analysis: Analysis, a: Entry, b: Entry) -> list[str]:
    """The paired tests in plain words, or why there are none."""
    if tests := paired(analysis, a, b):
        return tests.sentences(a.name, b.name)
    if a.ranking.outputs.rows is None or b.ranking.outputs.rows is None:
        return ["No paired test applies: a matrix does not say which rows each one got right."]
    return [f"No paired test applies: {a.name} and {b.name} were scored on different rows."]


@work("Testing the difference")
def _paired(
    job: Job, a: Ranking, b: Ranking, thresholds: tuple[float | None, float | None]
) -> Paired | None:
    return pair(a, b, thresholds)


@dataclass(frozen=True, eq=False)
class Contender:
    """A tree in the challenge."""

    name: str
    splits: Splits
    train: float | None
    test: float | None
    """None until the challenge is revealed."""


def contenders(analysis: Analysis) -> list[Contender]:
    """The user's tree and kept attempts, then, once revealed, the grown tree of the same size."""
    document = analysis.document
    assert document.challenge is not None
    trees = [("Your tree", analysis.splits)]
    trees += [(f"Attempt {i}", splits) for i, splits in enumerate(document.challenge.attempts, 1)]
    if not document.blind:
        inputs = (analysis.sample, len(analysis.splits) // 2, document.growth)
        trees.append(("The algorithm", analysis.cache.get(fitting.grown_to_size, *inputs)))

    def accuracy(splits: Splits, scored: Scored) -> float | None:
        other = analysis.but(model="tree", splits=splits, scored=scored, threshold=None)
        return other.full_evaluation.metric("accuracy") if other.scored == scored else None

    return [Contender(n, s, accuracy(s, "train"), accuracy(s, "test")) for n, s in trees]
