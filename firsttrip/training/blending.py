"""Which rows each epoch trains on, for the strategies of the paper's section 5.2."""

from dataclasses import dataclass

import numpy as np

from firsttrip.errors import InputError


@dataclass(frozen=True)
class Blend:
    """`m` epochs on the new rows and a share of the old that starts whole and shrinks by `alpha`, then `n` on the new.

    After Shnarch et al. (2018), epoch k has alpha ** (k - 1) of the old rows.
    """

    alpha: float = 0.5
    m: int = 3
    n: int = 1

    def __post_init__(self) -> None:
        if not 0 <= self.alpha <= 1 or self.m < 1 or self.n < 0:
            raise InputError("Blending needs alpha from 0 to 1, m of at least 1, and n of at least 0.")

    def epochs(self, old: np.ndarray, new: np.ndarray, seed: int = 0) -> list[np.ndarray]:
        random = np.random.default_rng(seed)
        shares = [random.permutation(old)[: round(len(old) * self.alpha**epoch)] for epoch in range(self.m)]
        return [np.concatenate([share, new]) for share in shares] + [new] * self.n
