"""The hand-written engine: the training loop of lessons 01 and 02, compiled by Numba."""

import numpy as np
from numba import njit
from numba.extending import register_jitable

from course_utils.training.optimizers import direction, warm_up

register_jitable(direction)
register_jitable(warm_up)


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})
def train(
    X: np.ndarray,
    y: np.ndarray,
    orders: np.ndarray,
    state: np.ndarray,
    optimizer: int,
    batch_size: int,
    rates: np.ndarray,
    steps_taken: int,
) -> np.ndarray:
    """Run one epoch for each learning rate in `rates`, and return the parameters after each.

    X has shape (n, p) and y (n,). `orders` lists the rows to visit in each epoch, or is empty to
    take them as they come. `state`, shape (3, p + 1), is updated in place: its rows are the
    parameters (weights, then bias), their velocities and their mean squared gradients.
    """
    n_features = X.shape[1]
    n_rows = orders.shape[1] if orders.size else len(y)
    parameters, velocity, square = state[0], state[1], state[2]
    gradient = np.zeros(n_features + 1)
    path = np.empty((len(rates), n_features + 1))
    for epoch, rate in enumerate(rates):
        for first in range(0, n_rows, batch_size):
            last = min(first + batch_size, n_rows)
            for position in range(first, last):
                row = orders[epoch, position] if orders.size else position
                prediction = parameters[n_features]
                for j in range(n_features):
                    prediction += parameters[j] * X[row, j]
                residual = prediction - y[row]
                for j in range(n_features):
                    gradient[j] += residual * X[row, j]
                gradient[n_features] += residual

            steps_taken += 1
            each, shares = 1 / (last - first), warm_up(optimizer, float(steps_taken))
            for j in range(n_features + 1):
                downhill, velocity[j], square[j] = direction(
                    optimizer, gradient[j] * each, velocity[j], square[j], shares
                )
                parameters[j] -= rate * downhill
                gradient[j] = 0.0
        for j in range(n_features + 1):
            path[epoch, j] = parameters[j]
    return path
