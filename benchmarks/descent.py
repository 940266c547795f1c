"""Gradient descent, in both engines."""

import time
from typing import Any

import numpy as np
from sklearn.linear_model import SGDRegressor

import course_utils as cu
from benchmarks.race import HEADER, race, simulate
from course_utils.timing import duration

STEPS, RATE = 10_000, 0.01


def row_by_row(n_rows: int, n_features: int) -> None:
    X, y = simulate(n_rows, n_features)
    X = (X - 50) / 29
    settings = {"learning_rate": "constant", "eta0": 1e-4, "penalty": None, "tol": None}
    race(
        f"One row-by-row pass, {n_rows:,} × {n_features}",
        lambda: cu.descend(X, y, 1e-4, epochs=1, batch_size=1).weights,
        {
            "SGDRegressor": lambda: (
                SGDRegressor(max_iter=1, shuffle=False, **settings).fit(X, y).coef_
            )
        },
        lambda: (X.max(), y.max()),
    )


def by_session(tf: Any, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    old = tf.compat.v1
    with tf.Graph().as_default(), old.Session() as session:
        features, targets = old.placeholder(tf.float64), old.placeholder(tf.float64)
        weights, bias = old.Variable(np.zeros(X.shape[1])), old.Variable(np.float64(0))
        cost = tf.reduce_mean((tf.reduce_sum(features * weights, axis=1) + bias - targets) ** 2) / 2
        step = old.train.AdamOptimizer(RATE).minimize(cost)
        session.run(old.global_variables_initializer())
        for _ in range(STEPS):
            session.run(step, {features: X, targets: y})
        return session.run(weights)


def by_keras(tf: Any, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    line = tf.keras.layers.Dense(1, kernel_initializer="zeros", dtype="float64")
    model = tf.keras.Sequential([tf.keras.Input((X.shape[1],), dtype="float64"), line])
    model.compile(tf.keras.optimizers.Adam(RATE), "mse", steps_per_execution=1000)
    model.fit(tf.data.Dataset.from_tensors((X, y)).repeat(STEPS), shuffle=False, verbose=0)
    return model.get_weights()[0]


def adam() -> None:
    tf, ads = cu.import_tensorflow(), cu.load("advertising")
    tf.get_logger().setLevel("ERROR")
    X, y = ads[["Radio"]].to_numpy(), ads["Sales"].to_numpy()

    def ours() -> np.ndarray:
        return cu.descend(X, y, RATE, STEPS, optimizer="adam", engine="tensorflow").weights

    started = time.perf_counter()
    ours()
    first = time.perf_counter() - started
    peers = {"Session loop": lambda: by_session(tf, X, y), "Keras": lambda: by_keras(tf, X, y)}
    # At a fixed rate Adam keeps jumping a little, at moments that depend on rounding.
    race(f"{STEPS:,} Adam steps, TensorFlow engine", ours, peers, atol=1e-3)
    print(f"| The same, first call, with compilation | {duration(first)} | | | | |")


if __name__ == "__main__":
    print(HEADER)
    row_by_row(10_000_000, 1)
    row_by_row(2_000_000, 10)
    adam()
