"""Decide whether ordinary 16-digit arithmetic is enough for a table of sums of products."""

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

# Plain arithmetic loses about as many digits as these have zeros. A column's inflation is
# 1 / (1 − R²) when the other columns predict it: lesson 07's VIF.
MAX_FEATURE_INFLATION = 1e3
MAX_TARGET_INFLATION = 1e5


def plain_factor(
    products: np.ndarray, max_target_inflation: float = MAX_TARGET_INFLATION
) -> tuple[np.ndarray, np.ndarray] | None:
    """Return the triangle R with RᵀR = products, and its inverse; or None if they'd lose digits.

    `products` has shape (k, k), with the target last.
    """
    root, failed = dpotrf(products)
    if failed:
        return None
    inverse, _ = dtrtri(root)
    squares = products.diagonal()
    feature_inflation = np.square(inverse[:-1, :-1]).sum(axis=1) * squares[:-1]
    target_inflation = np.square(inverse[:, -1]) @ squares
    safe = (feature_inflation <= MAX_FEATURE_INFLATION).all()
    return (root, inverse) if safe and target_inflation <= 2 * max_target_inflation else None
