"""The learners. Written by scripts/generate.py from the registry; change that instead."""

from typing import Literal

from ._algorithm import Learner

__all__ = [
    "SVM",
    "Logistic",
    "LinearSVM",
    "NaiveBayes",
    "KNN",
]


class SVM(Learner, name="svm"):
    """A support vector machine with a kernel.

    Parameters
    ----------
    c : default=1
        The cost of a training error; less gives a smoother model. Allowed: a number from 1e-09 to
        1000000000.
    gamma : default="auto"
        The kernel's sharpness; auto is 2 over the mean squared distance between rows. Allowed: a
        number from 1e-30 to 1e+30 or auto.
    kernel : default="rbf"
        exp(-gamma distance), the dot product, or (gamma product + coef0)^degree. Allowed: rbf,
        linear or poly.
    degree : default=3
        Of the polynomial kernel. Allowed: a whole number from 1 to 20.
    coef0 : default=0
        The polynomial kernel's constant. Allowed: a number from 0 to 1000000.
    balanced : default=False
        Weigh each class by the inverse of its frequency.
    calibration : default="grouped"
        Platt scaling on five folds that keep related rows together, or ignore them. Allowed:
        grouped, ungrouped or none.
    scale : default="sd"
        What numeric columns are divided by. Allowed: range, sd or none.

    References
    ----------
    Fan, Chen and Lin (2005), Working set selection using second order information for training
    support vector machines.
    """

    def __init__(
        self,
        c: float = 1,
        *,
        gamma: float | Literal["auto"] = "auto",
        kernel: Literal["rbf", "linear", "poly"] = "rbf",
        degree: int = 3,
        coef0: float = 0,
        balanced: bool = False,
        calibration: Literal["grouped", "ungrouped", "none"] = "grouped",
        scale: Literal["range", "sd", "none"] = "sd",
    ) -> None:
        self.c = c
        self.gamma = gamma
        self.kernel = kernel
        self.degree = degree
        self.coef0 = coef0
        self.balanced = balanced
        self.calibration = calibration
        self.scale = scale


class Logistic(Learner, name="logistic"):
    """L2-regularised logistic regression, for large or sparse data.

    Parameters
    ----------
    c : default=1
        The cost of a training error; less gives a smoother model. Allowed: a number from 1e-09 to
        1000000000.
    balanced : default=False
        Weigh each class by the inverse of its frequency.
    scale : default="range"
        What numeric columns are divided by. Allowed: range, sd or none.

    References
    ----------
    Lin, Weng and Keerthi (2008), Trust region Newton method for large-scale logistic regression.
    """

    def __init__(
        self,
        c: float = 1,
        *,
        balanced: bool = False,
        scale: Literal["range", "sd", "none"] = "range",
    ) -> None:
        self.c = c
        self.balanced = balanced
        self.scale = scale


class LinearSVM(Learner, name="linear_svm"):
    """An L2-regularised linear SVM, for large or sparse data.

    Parameters
    ----------
    c : default=1
        The cost of a training error; less gives a smoother model. Allowed: a number from 1e-09 to
        1000000000.
    balanced : default=False
        Weigh each class by the inverse of its frequency.
    calibration : default="grouped"
        Platt scaling on five folds that keep related rows together, or ignore them. Allowed:
        grouped, ungrouped or none.
    scale : default="range"
        What numeric columns are divided by. Allowed: range, sd or none.

    References
    ----------
    Keerthi and DeCoste (2005), A modified finite Newton method for fast solution of large scale
    linear SVMs.
    """

    def __init__(
        self,
        c: float = 1,
        *,
        balanced: bool = False,
        calibration: Literal["grouped", "ungrouped", "none"] = "grouped",
        scale: Literal["range", "sd", "none"] = "range",
    ) -> None:
        self.c = c
        self.balanced = balanced
        self.calibration = calibration
        self.scale = scale


class NaiveBayes(Learner, name="naive_bayes"):
    """Naive Bayes: normal for numbers, smoothed counts for categories.

    Parameters
    ----------
    s : default=1
        Laplace smoothing. Allowed: a number from 1e-09 to 1000000000.
    balanced : default=False
        Weigh each class by the inverse of its frequency.

    References
    ----------
    John and Langley (1995), Estimating continuous distributions in Bayesian classifiers.
    """

    def __init__(
        self,
        s: float = 1,
        *,
        balanced: bool = False,
    ) -> None:
        self.s = s
        self.balanced = balanced


class KNN(Learner, name="knn"):
    """Each class's share of the nearest neighbours.

    Parameters
    ----------
    k : default=10
        Neighbours. Allowed: a whole number from 1 to 1000000.
    balanced : default=False
        Weigh each class by the inverse of its frequency.
    scale : default="range"
        What numeric columns are divided by. Allowed: range, sd or none.

    References
    ----------
    Cover and Hart (1967), Nearest neighbor pattern classification.
    """

    def __init__(
        self,
        k: int = 10,
        *,
        balanced: bool = False,
        scale: Literal["range", "sd", "none"] = "range",
    ) -> None:
        self.k = k
        self.balanced = balanced
        self.scale = scale
