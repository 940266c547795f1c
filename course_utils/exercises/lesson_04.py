"""Lesson 04's exercises: sanity checks, the price of a pass, and sums that merge."""

from collections.abc import Callable

import numpy as np
from scipy.stats import linregress

import course_utils as cu
from course_utils.exercises.exercise import exercise

Numbers = tuple[float, ...]
Chunks = list[tuple[np.ndarray, np.ndarray]]

# Three restaurants' bills and tips. No two have as many rows, or the same means.
SMALL = np.array([10.0, 20.0]), np.array([2.0, 3.0])
MEDIUM = np.array([12.0, 30.0, 48.0]), np.array([1.0, 5.0, 4.5])
LARGE = np.array([8.0, 15.0, 25.0, 40.0, 62.0]), np.array([1.5, 2.0, 4.0, 3.5, 9.0])
PAIRS = [(SMALL, MEDIUM), (LARGE, SMALL), (MEDIUM, LARGE)]


# The lesson's own three functions, for the solutions below to call.
def summarise(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.array([len(x), np.sum(x), np.sum(y), np.sum(x * x), np.sum(x * y)])


def merge(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first + second


def best_line(sums: np.ndarray) -> tuple[float, float]:
    mean_x, mean_y, mean_xx, mean_xy = sums[1:] / sums[0]
    weight = (mean_xy - mean_x * mean_y) / (mean_xx - mean_x**2)
    return weight, mean_y - weight * mean_x


@exercise(
    "4.1",
    atol=0.01,
    hint="Give `linregress` the feature first and the target second. Its result has a `.slope` "
    "and an `.intercept`, which are all that a prediction needs.",
    why="The line is 1.17 + 0.71 × size: each extra diner goes with about 71 cents more, and a "
    "party of four with $4.02. That passes a sanity check, since the average party has between "
    "two and three people and leaves about $3.",
)
def party_tip() -> float:
    tips = cu.load("tips")
    by_size = linregress(tips["size"], tips["tip"])
    return by_size.slope * 4 + by_size.intercept


party_tip.mistake(
    "The columns are swapped, so that predicts a party's size from a $4 tip. The feature goes "
    "first.",
    lambda: 2.906,
).mistake("The intercept is missing from your prediction.", lambda: 2.847).mistake(
    "That is the tip for a $4 bill. Fit a new line, with the size column as its feature.",
    lambda: 1.340,
).mistake("That is the slope. Now use the line to predict for four.", lambda: 0.712).mistake(
    "That is the mean tip of the parties of four. We want what the line through all the parties "
    "predicts.",
    lambda: 4.135,
)


@exercise(
    "4.2",
    cases=[
        (np.array([10.0, -15.0, 20.0, 30.0, 40.0]), np.array([1.0, 0.0, 3.0, 0.0, 6.0])),
        (np.array([-8.0, 12.0, 25.0, -30.0, 50.0, 18.0]), np.array([0.0, 2.0, 4.0, 0.0, 7.0, 0.0])),
    ],
    hint="Take bills of 10, −15 and 20, with tips of 1, 0 and 3. Write down `kept_bills` and "
    "`kept_tips`. Which tip does the $20 bill end up with?",
    why="Trimming the end made the lengths match, but after the first refund every bill was "
    "paired with someone else's tip. Whatever you do to one column's rows, do to the other's. "
    "Filtering a whole DataFrame does that for you.",
)
def slope_without_refunds(bills: np.ndarray, tips: np.ndarray) -> float:
    keep = bills > 0
    return linregress(bills[keep], tips[keep]).slope


slope_without_refunds.starts_with_bug(
    "With a single refund near the top of a long table, the slope is close to zero.",
    lambda x, y: linregress(x[x > 0], y[: np.sum(x > 0)]).slope,
).mistake(
    "The rows are paired again, but the refunds are back in. Leave them out of both columns.",
    lambda x, y: linregress(x, y).slope,
).mistake(
    "That also drops the diners who paid and left no tip. They are real rows: choose by the bill.",
    lambda x, y: linregress(x[y > 0], y[y > 0]).slope,
).mistake(
    "Trimming the other end still pairs some bills with the wrong tips. Drop the same rows from "
    "both columns.",
    lambda x, y: linregress(x[x > 0], y[-np.sum(x > 0) :]).slope,
)


@exercise(
    "4.3",
    rtol=0.005,
    hint="Every step reads every row. How many times as many rows are there, and how many times "
    "as many steps?",
    why="There are 50 times the rows and 30 times the steps, so 1,500 times the work: 6,000 "
    "seconds, or 100 minutes. Timing a small run and scaling it up tells you whether to wait "
    "or to find another method.",
)
def minutes_needed() -> float:
    times_the_work = (100_000_000 / 2_000_000) * (600 / 20)
    return 4 * times_the_work / 60


minutes_needed.mistake("That is in seconds. The question asks for minutes.", lambda: 6000).mistake(
    "That allows for the extra rows, but there are more steps too.", lambda: 4 * 50 / 60
).mistake(
    "That allows for the extra steps, but each step now has more rows to read.", lambda: 2
).mistake(
    "The two factors multiply: every one of the extra steps reads all of the extra rows.",
    lambda: 4 * 80 / 60,
).mistake("The 4 seconds were for 20 steps, and not for one.", lambda: 2000)


@exercise(
    "4.4",
    cases=[
        (summarise(*SMALL), 0.5, 1.0),
        (summarise(*MEDIUM), 0.2, -2.0),
        (summarise(*LARGE), -0.1, 3.0),
    ],
    hint="Divide the four sums by the count to get the four means. The two formulas at the start "
    "of this section do the rest.",
    why="These are exactly lesson 01's slopes, with no row in sight. Once the sums are known, a "
    "step of descent takes the same time for a hundred rows as for a hundred million.",
)
def gradient_from_sums(sums: np.ndarray, weight: float, bias: float) -> tuple[float, float]:
    mean_x, mean_y, mean_xx, mean_xy = sums[1:] / sums[0]
    weight_slope = weight * mean_xx + bias * mean_x - mean_xy
    bias_slope = weight * mean_x + bias - mean_y
    return weight_slope, bias_slope


gradient_from_sums.mistake(
    "Those are the slopes added up over the rows. Divide by the count.",
    lambda s, w, b: tuple(s[0] * slope for slope in gradient_from_sums.solve(s, w, b)),
).mistake(
    "The formulas need means, and those are sums. Divide each sum by the count first.",
    lambda s, w, b: (w * s[3] + b * s[1] - s[4], w * s[1] + b - s[2]),
).mistake(
    "The mean of x² is not the square of the mean of x. It has a sum of its own.",
    lambda s, w, b: (
        w * (s[1] / s[0]) ** 2 + (b * s[1] - s[4]) / s[0],
        gradient_from_sums.solve(s, w, b)[1],
    ),
).mistake(
    "The two are swapped: give the weight's slope first.",
    lambda s, w, b: gradient_from_sums.solve(s, w, b)[::-1],
).mistake(
    "That is the best line. We want the slopes of the cost at the weight and bias passed in.",
    lambda s, w, b: best_line(s),
)


def _report(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.append(len(x), summarise(x, y)[1:] / len(x))


@exercise(
    "4.5",
    cases=[(_report(*first), _report(*second)) for first, second in PAIRS],
    hint="Means don't add, but sums do. If 2 bills have a mean of $15, what is their sum?",
    why="Count times mean recovers each sum, the sums add, and dividing by the new count makes "
    "them means again. So each restaurant has a say in proportion to its rows. The result is a "
    "report like any other, and can be merged with a third.",
)
def merge_reports(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    count = first[0] + second[0]
    sums = first[0] * first[1:] + second[0] * second[1:]
    return np.array([count, *(sums / count)])


merge_reports.mistake(
    "The counts add, but the means don't: two restaurants with a mean bill of $20 don't make "
    "one with a mean of $40.",
    merge,
).mistake(
    "A plain average of two means gives a small restaurant as much say as a large one. Use the "
    "counts.",
    lambda a, b: np.append(a[0] + b[0], (a[1:] + b[1:]) / 2),
).mistake(
    "The counts should add, and a plain average of two means gives a small restaurant as much "
    "say as a large one.",
    lambda a, b: (a + b) / 2,
).mistake(
    "Those are the merged sums. A report holds means, so divide by the new count.",
    lambda a, b: np.append(a[0] + b[0], a[0] * a[1:] + b[0] * b[1:]),
).mistake(
    "The four means are right, but the count has been averaged too. Counts simply add.",
    lambda a, b: (a[0] * a + b[0] * b) / (a[0] + b[0]),
).mistake(
    "The four means are right. Put the new count in front of them, to make a whole report.",
    lambda a, b: merge_reports.solve(a, b)[1:],
)


@exercise(
    "4.6",
    cases=[([MEDIUM, LARGE], 15), ([LARGE, SMALL, MEDIUM], 25), ([SMALL, MEDIUM, LARGE], 12)],
    hint="Start from five zeros. For each chunk, keep the same rows of both arrays, summarise "
    "them, and merge. Ask for the line only once, after the loop.",
    why="Anything that needs only one row at a time, such as a filter, can be done chunk by "
    "chunk. A chunk with no large bills has no line of its own, but it does no harm: its five "
    "sums are all zero.",
)
def large_bill_line(chunks: Chunks, lowest: float) -> tuple[float, float]:
    total = np.zeros(5)
    for x, y in chunks:
        keep = x >= lowest
        total = merge(total, summarise(x[keep], y[keep]))
    return best_line(total)


def _line_of(chunks: Chunks, keeps: Callable[[np.ndarray], np.ndarray]) -> tuple[float, float]:
    x, y = np.concatenate(chunks, axis=1)
    return best_line(summarise(x[keeps(x)], y[keeps(x)]))


large_bill_line.mistake(
    "That is the line for every bill. Keep only the large ones before you summarise a chunk.",
    lambda chunks, lowest: _line_of(chunks, np.isfinite),
).mistake(
    "Nearly: a bill of exactly `lowest` counts too.",
    lambda chunks, lowest: _line_of(chunks, lambda x: x > lowest),
).mistake(
    "That is the last chunk's line. Merge each chunk's sums into a running total.",
    lambda chunks, lowest: large_bill_line.solve(chunks[-1:], lowest),
).mistake(
    "That is the first chunk's line. Is your `return` inside the loop?",
    lambda chunks, lowest: large_bill_line.solve(chunks[:1], lowest),
).mistake(
    "You averaged the chunks' lines. Merge their sums, and find one line at the end.",
    lambda chunks, lowest: tuple(np.mean([large_bill_line.solve([c], lowest) for c in chunks], 0)),
)


def _centred(x: np.ndarray, y: np.ndarray) -> Numbers:
    return len(x), x.mean(), y.mean(), np.sum((x - x.mean()) * (y - y.mean()))


@exercise(
    "4.7",
    cases=[(_centred(*first), _centred(*second)) for first, second in PAIRS]
    + [((2, 1e9 + 2, 1e9 + 2, 2.0), (3, 1e9 + 11, 1e9 + 11, 8.0))],
    otherwise="Work from the gaps between the means: multiplying two huge means loses digits.",
    hint="There are now two gaps, one for each column. A square is a product of a column with "
    "itself, so where did `merge_spread` use its one gap twice?",
    why="Moving a chunk to the joint means changes both factors of each product, so gap × gap "
    "becomes gap_x × gap_y. Unlike a square, it can be negative: it is when the chunk with the "
    "larger bills has the smaller tips.",
)
def merge_products(first: Numbers, second: Numbers) -> Numbers:
    n1, x1, y1, products1 = first
    n2, x2, y2, products2 = second
    n = n1 + n2
    gap_x, gap_y = x2 - x1, y2 - y1
    between = gap_x * gap_y * n1 * n2 / n
    return n, x1 + gap_x * n2 / n, y1 + gap_y * n2 / n, products1 + products2 + between


def _with_between(between: Callable[[float, float, float], float]) -> Callable[..., Numbers]:
    """Return a merge whose extra term is `between(gap_x, gap_y, n1 × n2 / n)`."""

    def wrong(a: Numbers, b: Numbers) -> Numbers:
        extra = between(b[1] - a[1], b[2] - a[2], a[0] * b[0] / (a[0] + b[0]))
        return *merge_products.solve(a, b)[:3], a[3] + b[3] + extra

    return wrong


merge_products.mistake(
    "Each chunk's products were measured from its own means, so adding them leaves out the part "
    "that lies between the chunks.",
    _with_between(lambda x, y, scale: 0),
).mistake(
    "That extra term belongs to x's squares. A product of x and y needs y's gap too.",
    _with_between(lambda x, y, scale: x * x * scale),
).mistake(
    "The two gaps are right, but every row is moved by them: the extra term needs the counts.",
    _with_between(lambda x, y, scale: x * y),
).mistake(
    "The extra term has the wrong sign. Take both gaps the same way round, and add it.",
    _with_between(lambda x, y, scale: -x * y * scale),
)
