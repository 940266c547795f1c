"""Run an engine in short turns, so that Ctrl-C is heard and an exploding run is stopped."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from course_utils.training.optimizers import OPTIMIZERS

ENGINES = ("python", "tensorflow")
CELLS_A_TURN = {"python": 2**23, "tensorflow": 2**21}
IN_ORDER = np.empty((0, 0), dtype=np.int64)


@dataclass(frozen=True)
class Plan:
    """Everything that decides a descent's steps, but for the data and the start."""

    learning_rate: float
    epochs: int
    optimizer: str
    batch_size: int
    shuffle: bool
    decay: bool
    seed: int
    engine: str


def follow(plan: Plan, X: np.ndarray, y: np.ndarray, start: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the parameters after each epoch, in blocks of shape (some epochs, p + 1)."""
    train: Callable = import_module(f"course_utils.training.{plan.engine}_engine").train
    optimizer, batch_size = OPTIMIZERS.index(plan.optimizer), plan.batch_size
    state = np.array([start, np.zeros_like(start), np.zeros_like(start)])
    rng = np.random.default_rng(plan.seed)
    n_rows = len(y)
    rows_a_turn = max(1, CELLS_A_TURN[plan.engine] // len(start) // batch_size) * batch_size
    epochs_a_turn = max(1, rows_a_turn // n_rows)
    steps = 0
    for first in range(0, plan.epochs, epochs_a_turn):
        epochs = np.arange(first, min(first + epochs_a_turn, plan.epochs))
        rates = plan.learning_rate * (1 - plan.decay * epochs / plan.epochs)
        shuffled = plan.shuffle and batch_size < n_rows
        orders = np.array([rng.permutation(n_rows) for _ in epochs]) if shuffled else IN_ORDER
        for top in range(0, n_rows, rows_a_turn):
            part = slice(top, top + rows_a_turn)
            rows = (X, y, orders[:, part]) if shuffled else (X[part], y[part], orders)
            path = train(*rows, state, optimizer, batch_size, rates, steps)
            steps += len(epochs) * -(-len(y[part]) // batch_size)
        yield path
