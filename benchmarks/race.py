"""Time our code beside its peers, after checking that they all give the same answer."""

import time
from collections.abc import Callable, Mapping

import numpy as np

from course_utils.timing import best_time, duration

Work = Callable[[], object]
HEADER = """| Work | Ours | Floor | Fastest peer | Its time ÷ ours | Other peers |
|---|--:|--:|---|--:|---|"""


def seconds(work: Work) -> float:
    """Return the best of as many runs as fit in about a second, and of two at the least."""
    time.sleep(0.3)  # A BLAS's idle threads spin for a while, and would slow the next runner.
    first = best_time(work, 1)
    return min(first, best_time(work, int(np.clip(1 / first, 1, 2000))))


def race(
    name: str, ours: Work, peers: Mapping[str, Work], floor: Work | None = None, atol: float = 1e-7
) -> None:
    """Print one row of a table. Each runner returns its weights. The floor only reads the data."""
    answer = np.ravel(ours())
    for peer, work in peers.items():
        np.testing.assert_allclose(np.ravel(work()), answer, rtol=0, atol=atol, err_msg=peer)
    our_time = seconds(ours)
    times = sorted((seconds(work), peer) for peer, work in peers.items())
    fastest, *others = (f"{peer} {duration(taken)}" for taken, peer in times)
    least = duration(seconds(floor)) if floor else ""
    cells = [name, duration(our_time), least, fastest, f"{times[0][0] / our_time:,.1f}"]
    print("|", " | ".join([*cells, ", ".join(others)]), "|", flush=True)


def weights_and_errors(fit: object) -> np.ndarray:
    """Ask one of our fits for its standard errors too, so that their cost is counted."""
    assert fit.std_errors.size
    return fit.coefficients.to_numpy()[1:]


def simulate(n_rows: int, n_features: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return X, shape (n, p), and y, shape (n,), with means away from zero and plenty of noise."""
    rng = np.random.default_rng(seed)
    X = rng.random((n_rows, n_features))
    X *= 100
    return X, X @ rng.normal(size=n_features) + 20 * rng.standard_normal(n_rows) + 5
