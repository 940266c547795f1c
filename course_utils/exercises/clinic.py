"""Lesson 10's simulated tables and suspect routines. In a cell, they would give the cases away.

Each table takes a seed, so that the checker can try a fix on rows that the learner has not seen.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def ice_creams(seed: int = 0) -> pd.DataFrame:
    """Return 60 days at a stall that sells 12 more cones for each degree Celsius.

    >>> ice_creams().columns.tolist()
    ['temperature', 'cones']
    """
    rng = np.random.default_rng(seed)
    temperature = rng.uniform(14, 32, 60).round(1)
    cones = 12 * temperature - 100 + rng.normal(0, 20, 60)
    return pd.DataFrame({"temperature": temperature, "cones": cones.round()})


def taxi_trips(seed: int = 0) -> pd.DataFrame:
    """Return 120 trips that cost $5, plus $1.50 a kilometre and $0.30 a minute.

    >>> taxi_trips().columns.tolist()
    ['km', 'minutes', 'fare']
    """
    rng = np.random.default_rng(seed)
    km = rng.uniform(0.5, 20, 120).round(1)
    minutes = (km * rng.uniform(1.5, 3, 120)).round()
    fare = 5 + 1.5 * km + 0.3 * minutes + rng.normal(0, 0.6, 120)
    return pd.DataFrame({"km": km, "minutes": minutes, "fare": fare.round(2)})


def screenings(seed: int = 0) -> pd.DataFrame:
    """Return 90 screenings, at which an adult spends $7 on snacks, a student $4 and a child $2.

    >>> screenings().columns.tolist()
    ['adults', 'students', 'children', 'seats', 'snacks']
    """
    rng = np.random.default_rng(seed)
    people = rng.integers([20, 5, 0], [120, 60, 70], size=(90, 3))
    table = pd.DataFrame(people, columns=["adults", "students", "children"])
    snacks = people @ [7, 4, 2] + rng.normal(0, 25, 90)
    return table.assign(seats=people.sum(axis=1), snacks=snacks.round())


def used_cars(seed: int = 0, most_miles: int = 56_000) -> pd.DataFrame:
    """Return 90 cars whose price falls along a curve. Their miles are 32-bit whole numbers.

    >>> used_cars().dtypes.astype(str).to_dict()
    {'miles': 'int32', 'price': 'float64'}
    """
    rng = np.random.default_rng(seed)
    miles = np.sort(rng.uniform(2_000, most_miles, 90)).round()
    price = 26_000 - 0.48 * miles + 3e-6 * miles**2 + rng.normal(0, 400, 90)
    return pd.DataFrame({"miles": miles.astype(np.int32), "price": price.round(-1)})


# The routines that the learner's own test is tried on. The checker's replies show their names.


def sound_solver(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    weight, bias = np.polyfit(np.ravel(x), np.ravel(y), 1)
    return weight, bias


def sound_descent(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """Stand in for a descent that stops a hair from the bottom, whatever the scale of x."""
    weight, bias = sound_solver(x, y)
    return weight, bias - 0.0005


def has_no_bias(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    return np.ravel(x) @ np.ravel(y) / np.sum(np.square(x)), 0.0


def swaps_weight_and_bias(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    weight, bias = sound_solver(x, y)
    return bias, weight


def leaves_x_centred(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    return sound_solver(np.ravel(x) - np.ravel(x).mean(), y)


def leaves_weight_in_z_scores(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    return np.corrcoef(np.ravel(x), np.ravel(y))[0, 1], sound_solver(x, y)[1]


def guesses_the_mean(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    return 0.0, np.ravel(y).mean()


ROUTINES = [
    sound_solver,
    sound_descent,
    has_no_bias,
    swaps_weight_and_bias,
    leaves_x_centred,
    leaves_weight_in_z_scores,
    guesses_the_mean,
]
