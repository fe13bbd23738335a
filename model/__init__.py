"""Everything Forest Explorer computes. Imports no Qt."""

from model.data.dataset import Dataset
from model.data.load import load
from model.errors import InputError
from model.scoring.comparison import compare_auc, mcnemar
from model.scoring.evaluation import Evaluation, evaluate
from model.trees.forest import Forest, grow_forest
from model.trees.growing import grow_tree
from model.trees.tree import Tree

__all__ = [
    "Dataset",
    "Evaluation",
    "Forest",
    "InputError",
    "Tree",
    "compare_auc",
    "evaluate",
    "grow_forest",
    "grow_tree",
    "load",
    "mcnemar",
]
