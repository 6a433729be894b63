"""Linear regression with a random effect to each group, through linearmodels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from linearmodels.panel import PooledOLS, RandomEffects

from firsttrip.errors import InputError


@dataclass(frozen=True)
class Term:
    term: str
    coefficient: float
    std_error: float
    p: float


def regress(outcome: np.ndarray, terms: pd.DataFrame, groups: np.ndarray, clustered: bool = True) -> list[Term]:
    """The intercept and every term that is not a sum of earlier ones.

    Where the outcome never varies within a group a random effect is degenerate, and the regression is pooled.
    """
    design = _independent(terms.assign(intercept=1.0)[["intercept", *terms.columns]])
    count = len(np.unique(groups))
    if count <= design.shape[1] + 1:
        raise InputError(f"{count} drivers are too few for {design.shape[1]} terms, which need {design.shape[1] + 2}")
    by_group = pd.Series(outcome, dtype=float).groupby(groups)
    design.index = pd.MultiIndex.from_arrays([groups, by_group.cumcount()], names=["group", "place"])
    varies = (by_group.max() > by_group.min()).any() and len(design) > count + design.shape[1]
    model = (RandomEffects if varies else PooledOLS)(
        pd.Series(outcome, design.index, float, "outcome"), design, check_rank=False
    )
    fit = model.fit(cov_type="clustered", cluster_entity=True, group_debias=True) if clustered else model.fit()
    return [
        Term(name, float(fit.params[name]), float(fit.std_errors[name]), float(fit.pvalues[name])) for name in design
    ]


def standardise(values: pd.Series) -> pd.Series:
    """Mean 0 and standard deviation 1. A missing value gets the mean, and a constant becomes 0."""
    if values.nunique() < 2:
        return pd.Series(0.0, values.index)
    return ((values - values.mean()) / values.std()).fillna(0.0)


def _independent(design: pd.DataFrame) -> pd.DataFrame:
    products = design.to_numpy(float).T @ design.to_numpy(float)
    lengths = np.sqrt(np.maximum(np.diag(products), 1e-12))
    cosines, kept = products / np.outer(lengths, lengths), list[int]()
    for at in range(design.shape[1]):
        if np.linalg.matrix_rank(cosines[np.ix_([*kept, at], [*kept, at])], tol=1e-9) > len(kept):
            kept.append(at)
    return design.iloc[:, kept].astype(float)
