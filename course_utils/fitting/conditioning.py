"""Decide whether ordinary 16-digit arithmetic is enough for a table of sums of products."""

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

# Plain arithmetic loses about as many digits as these have zeros. A column's inflation is
# 1 / (1 − R²) when the other columns predict it: lesson 07's VIF.
MAX_FEATURE_INFLATION = 1e3
MAX_TARGET_INFLATION = 1e5


def plain_factor(
    products: np.ndarray, has_target: bool = True
) -> tuple[np.ndarray, np.ndarray] | None:
    """Return the triangle R with RᵀR = products, and its inverse; or None if they'd lose digits.

    `products` has shape (k, k): the features, and then the target if there is one.
    """
    root, failed = dpotrf(products)
    if failed:
        return None
    inverse, _ = dtrtri(root)
    squares, p = products.diagonal(), len(products) - has_target
    safe = (np.square(inverse[:p, :p]).sum(axis=1) * squares[:p] <= MAX_FEATURE_INFLATION).all()
    if has_target:
        safe &= np.square(inverse[:, -1]) @ squares <= 2 * MAX_TARGET_INFLATION
    return (root, inverse) if safe else None
