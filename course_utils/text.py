"""Numbers and lists for sentences, and HTML in which a user's text stays text."""

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np


def amount(value: float, digits: int = 3) -> str:
    """Write a number to so many significant digits, or whole if it has more.

    >>> amount(0.03841), amount(147.04), amount(25000.4), amount(2.5e-9)
    ('0.0384', '147', '25,000', '2.5e-09')
    """
    is_long = 10 ** (digits - 1) <= abs(value) < 1e15
    return f"{value:,.0f}" if is_long else f"{value + 0.0:.{digits}g}"


def in_full(value: object) -> str:
    """Write one of a table's own values, without rounding it to fewer digits than it has.

    >>> in_full(2019.0), in_full(12500.25), in_full("West")
    ('2019', '12,500.25', 'West')
    """
    if isinstance(value, bool) or not isinstance(value, int | float | np.number):
        return str(value).removesuffix(" 00:00:00")
    return f"{value:,.10g}" if abs(float(value)) >= 10_000 else f"{value:.7g}"


def in_words(items: Sequence[object], most: int = 5) -> str:
    """List the first few items as a sentence would.

    >>> in_words(["TV", "Radio", "Web"]), in_words([4, 8, 15, 16], most=2)
    ('TV, Radio and Web', '4, 8 and 2 more')
    """
    words = [str(item).removesuffix(" 00:00:00") for item in items[:most]]
    words += [f"{len(items) - most:,} more"] if len(items) > most else []
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def tagged(tag: str, texts: Iterable[str]) -> str:
    """Put each text, escaped, in an HTML element of its own.

    >>> tagged("p", ["a < b", "c"])
    '<p>a &lt; b</p><p>c</p>'
    """
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def without_maths(html: str) -> str:
    """Stop a notebook from reading money, or a column named $a$, as a formula."""
    split_up = html.replace("$", "<span>$</span>")
    return f'<div class="tex2jax_ignore mathjax_ignore">{split_up}</div>'
