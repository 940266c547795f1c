"""The TensorFlow engine: lesson 05's loop, with a GradientTape, compiled whole by XLA."""

from functools import cache
from typing import Any

import numpy as np

from course_utils.training.optimizers import direction, warm_up
from course_utils.training.tensorflow_import import import_tensorflow

tf = import_tensorflow()

# XLA compiles for fixed shapes, so epochs are run in groups of one size: another count is free.
GROUP = 1024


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
    """Do exactly what `python_engine.train` does, with the same arguments."""
    n_rows = orders.shape[1] if orders.size else len(y)
    if orders.size and n_rows < len(y):  # Part of one long epoch: send only its rows.
        X, y, orders = X[orders[0]], y[orders[0]], orders[:0]
    group = max(1, min(GROUP, 2**20 // n_rows)) if orders.size else GROUP
    run = _compiled(optimizer, min(batch_size, n_rows), bool(orders.size))
    features, targets = tf.constant(X), tf.constant(y)
    paths = []
    for first in range(0, len(rates), group):
        count = min(group, len(rates) - first)
        steps = np.float64(steps_taken + first * -(-n_rows // batch_size))
        group_rates = np.resize(rates[first : first + count], group)
        visits = np.resize(orders[first : first + count], (group, n_rows if orders.size else 0))
        path, after = run(features, targets, visits, state, group_rates, np.int32(count), steps)
        state[:] = after.numpy()
        paths.append(path.numpy()[:count])
    return np.concatenate(paths)


@cache
def _compiled(optimizer: int, batch_size: int, shuffled: bool) -> Any:
    def step(X: Any, y: Any, rate: Any, state: Any, steps: Any) -> tuple[Any, Any]:
        parameters, velocity, square = tf.unstack(state)
        with tf.GradientTape() as tape:
            tape.watch(parameters)
            predictions = tf.reduce_sum(X * parameters[:-1], axis=1) + parameters[-1]
            cost = tf.reduce_mean(tf.square(predictions - y)) / 2
        gradient = tape.gradient(cost, parameters)
        shares = warm_up(optimizer, steps + 1)
        downhill, velocity, square = direction(optimizer, gradient, velocity, square, shares)
        return tf.stack([parameters - rate * downhill, velocity, square]), steps + 1

    def epoch(X: Any, y: Any, rate: Any, state: Any, steps: Any) -> tuple[Any, Any]:
        n_batches, spare = divmod(y.shape[0], batch_size)

        def batch(i: Any, state: Any, steps: Any) -> tuple[Any, ...]:
            rows = tf.slice(X, [i * batch_size, 0], [batch_size, X.shape[1]])
            return i + 1, *step(
                rows, tf.slice(y, [i * batch_size], [batch_size]), rate, state, steps
            )

        if n_batches == 1:
            state, steps = step(X[:batch_size], y[:batch_size], rate, state, steps)
        else:
            _, state, steps = tf.while_loop(lambda i, *_: i < n_batches, batch, (0, state, steps))
        return step(X[-spare:], y[-spare:], rate, state, steps) if spare else (state, steps)

    @tf.function(jit_compile=True, autograph=False)
    def run(X: Any, y: Any, orders: Any, state: Any, rates: Any, count: Any, steps: Any) -> Any:
        def next_epoch(i: Any, path: Any, state: Any, steps: Any) -> tuple[Any, ...]:
            rows = [tf.gather(side, orders[i]) if shuffled else side for side in (X, y)]
            state, steps = epoch(rows[0], rows[1], rates[i], state, steps)
            return i + 1, path.write(i, state[0]), state, steps

        path = tf.TensorArray(tf.float64, rates.shape[0], element_shape=state.shape[1:])
        _, path, state, _ = tf.while_loop(
            lambda i, *_: i < count, next_epoch, (0, path, state, steps)
        )
        return path.stack(), state

    return run
