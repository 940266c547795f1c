"""Fit a linear model by gradient descent."""

from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from course_utils.fitting.estimate import unique_solution
from course_utils.fitting.inputs import listing, observations
from course_utils.fitting.solve import solve
from course_utils.training.bowl import Bowl
from course_utils.training.optimizers import OPTIMIZERS
from course_utils.training.rates import Scaling, choose, rate_limit, safe_rate
from course_utils.training.run import Run, Status
from course_utils.training.schedule import ENGINES, Plan, follow

DEFAULT_EPOCHS = 1000
MAX_HISTORY_CELLS = 100_000_000
EXPLOSION = 1e12  # A run is stopped once its cost has grown this many times over.


def descend(
    X: Any,
    y: Any,
    learning_rate: float | None = None,
    epochs: int | None = None,
    *,
    optimizer: Literal["gd", "momentum", "adam"] = "gd",
    batch_size: int | None = None,
    shuffle: bool = False,
    start: tuple[Any, float] | None = None,
    decay: bool = False,
    seed: int = 0,
    engine: Literal["python", "tensorflow"] = "python",
) -> Run:
    """Walk downhill on the cost J = Σ (prediction − y)² / 2n, for X of shape (n,) or (n, p).

    With a `learning_rate`, this does exactly what is asked, for exactly `epochs` passes over the
    rows (1,000 by default), unless the cost explodes. Without one, it scales the features, picks a
    rate and enough epochs, and gives the answer in the original units.

    Each step uses the mean gradient of `batch_size` rows: all of them by default. `shuffle` takes
    them in a new order each epoch, drawn from `seed`. `start` is (weights, bias), zeros by default.
    `decay` lowers the rate in a straight line towards 0, epoch by epoch.

    >>> run = descend([100, 200, 300, 400], [350, 650, 950, 1250])
    >>> run.status, run.weights.round(6).tolist(), round(run.bias, 6)
    ('converged', [3.0], 50.0)
    """
    _check_settings(learning_rate, epochs, batch_size, optimizer, engine)
    rows = observations(X, y)
    sums = rows.summarise()
    origin = _start(start, len(rows.names) - 1)
    features = np.ascontiguousarray(np.reshape(np.asarray(X, float), (sums.n_rows, -1)))
    targets = np.ascontiguousarray(rows.columns[-1], dtype=float)
    plan = Plan(
        float(learning_rate or 0),
        DEFAULT_EPOCHS if epochs is None else int(epochs),
        optimizer,
        int(min(batch_size or sums.n_rows, sums.n_rows)),
        bool(shuffle),
        bool(decay),
        seed,
        engine,
    )

    if learning_rate is None:
        bowl = Bowl(sums, unique_solution(sums, rows.names, intercept=True))
        scaling = Scaling.of(
            bowl, must_be_round=optimizer != "gd" or plan.batch_size < len(targets)
        )
        features, targets = scaling.rows(features, targets)
        plan = choose(plan, epochs, features, scaling)
        first = np.zeros_like(origin) if start is None else scaling.scaled(origin)
        origin = scaling.original(first[None])[0]
        blocks: Iterable[np.ndarray] = map(scaling.original, follow(plan, features, targets, first))
    else:
        bowl = Bowl(sums, solve(sums))
        blocks = follow(plan, features, targets, origin)
    if plan.epochs * len(origin) > MAX_HISTORY_CELLS:
        raise ValueError(
            f"The history of {plan.epochs:,} epochs would not fit in memory. Use at most "
            f"{MAX_HISTORY_CELLS // len(origin):,}, or scale the features so that fewer will do."
        )

    path, costs, exploded = _record(blocks, origin, bowl)
    limit = None if learning_rate is None or decay else rate_limit(plan, bowl)
    status = _judge(plan, costs, bowl, exploded, limit)
    stable, remark = None, ""
    if status == "diverged":
        size = (2 * bowl.cost(np.zeros_like(path[:1]))[0]) ** 0.5 or 1.0
        stable = safe_rate(plan, features, bowl.steepest_curve(), size)
        remark = f"A learning rate of {plan.learning_rate:g} is too large here"
        remark += f": the limit is {limit:.3g}.\n" if limit else ".\n"
        remark += f"Try {stable:g}, or leave the rate out to have the features scaled for you."
    elif status == "unfinished":
        remark = f"The lowest possible cost is {bowl.lowest:,.6g}, so this is not the best fit yet."
    elif learning_rate is None:
        remark = f"The features were scaled, and the learning rate was {plan.learning_rate:g}."
    if bowl.best.redundant and status != "diverged":
        spare = listing([rows.names[j] for j in bowl.best.redundant])
        remark += f"\nOther weights fit just as well, because {spare} adds nothing to the rest."
    names = rows.names[:-1]
    return Run(names, path, costs, status, bowl.lowest, plan.learning_rate, stable, remark.strip())


def _record(
    blocks: Iterable[np.ndarray], origin: np.ndarray, bowl: Bowl
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Collect the path and its costs, up to the epoch at which the cost explodes, if it does."""
    paths, costs = [origin[None]], [bowl.cost(origin[None])]
    ceiling = EXPLOSION * (max(costs[0][0], bowl.variances[-1]) or 1.0)
    exploded = False
    for block in blocks:
        block_costs = np.nan_to_num(bowl.cost(block), nan=np.inf, posinf=np.inf)
        too_high = block_costs > ceiling
        exploded = bool(too_high.any())
        keep = too_high.argmax() + 1 if exploded else len(block)
        paths.append(block[:keep])
        costs.append(block_costs[:keep])
        if exploded:
            break
    return np.concatenate(paths), np.concatenate(costs), exploded


def _judge(
    plan: Plan, costs: np.ndarray, bowl: Bowl, exploded: bool, limit: float | None
) -> Status:
    if bowl.is_lowest(costs[-1]):
        return "converged"
    if limit is not None:  # Below its limit, a run may overshoot but always comes back.
        return (
            "diverged" if exploded or (plan.learning_rate > limit and plan.epochs) else "unfinished"
        )
    far_uphill = costs[-1] > 100 * max(costs[0], bowl.variances[-1])
    return "diverged" if exploded or far_uphill else "unfinished"


def _check_settings(rate: Any, epochs: Any, batch_size: Any, optimizer: str, engine: str) -> None:
    if rate is not None and not (isinstance(rate, Real) and 0 < float(rate) < np.inf):
        raise ValueError(f"learning_rate is {rate!r}. Give a number above 0, or leave it out.")
    for name, value, least in (("epochs", epochs, 0), ("batch_size", batch_size, 1)):
        if value is not None and not (isinstance(value, Integral) and int(value) >= least):
            raise ValueError(f"{name} is {value!r}. Give a whole number, {least} or more.")
    for name, value, known in (("optimizer", optimizer, OPTIMIZERS), ("engine", engine, ENGINES)):
        if value not in known:
            raise ValueError(f"{name} is {value!r}. Use one of {listing(known)}.")


def _start(start: Any, n_features: int) -> np.ndarray:
    if start is None:
        return np.zeros(n_features + 1)
    try:
        weights, bias = start
        origin = np.append(np.broadcast_to(np.ravel(weights), n_features), bias).astype(float)
        if len(origin) == n_features + 1 and np.isfinite(origin).all():
            return origin
    except (TypeError, ValueError):
        pass
    raise ValueError(f"start is {start!r}. Give (weights, bias), with {n_features} finite weights.")
