"""Time pieces of code, and print the times in one format."""

import timeit
from collections.abc import Callable, Mapping


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """Return the fewest seconds that `work()` took. The slower tries had something in their way."""
    return min(timeit.repeat(work, number=1, repeat=repeats))


def duration(seconds: float) -> str:
    """Write a time in a unit that suits it.

    >>> duration(0.0123), duration(75)
    ('12.30 ms', '75.00 s')
    """
    return f"{seconds:,.2f} s" if seconds >= 1 else f"{seconds * 1000:.2f} ms"


def print_times(times: Mapping[str, float]) -> None:
    """Print named times, in the order given, each beside its ratio to the fastest."""
    width, fastest = max(map(len, times)), min(times.values())
    for name, seconds in times.items():
        print(f"{name:<{width}} {duration(seconds):>10} {seconds / fastest:>9,.1f}× as long")
