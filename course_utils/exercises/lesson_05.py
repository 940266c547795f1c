"""Lesson 05's exercises: the gradient tape, batches, and Keras.

Some computers have no TensorFlow, so only the solutions that need it import it.
"""

from typing import Any

import numpy as np

import course_utils as cu
from course_utils.exercises.exercise import exercise

# Each case is x, y, weight, bias. No residual is zero, where a miss's size has no one slope.
LINES = [
    (np.array([1.0, 2.0, 3.0]), np.array([4.0, 3.0, 9.0]), 2.0, 1.0),
    (np.array([10.0, 20.0, 35.0, 40.0]), np.array([9.0, 10.0, 12.0, 21.0]), 0.5, 2.0),
    (np.array([1.0, 4.0]), np.array([3.0, -1.0]), -0.25, 1.5),
]


def _slopes(x: np.ndarray, pulls: np.ndarray) -> tuple[Any, float]:
    """Return the gradient, given the cost's slope for each row's prediction."""
    return pulls @ x, pulls.sum()


@exercise(
    "5.1",
    cases=LINES,
    hint="Drop each residual's sign, then average, with TensorFlow's functions and not NumPy's.",
    why="You changed the cost and did no algebra. The tape found that each market now pulls with "
    "only the sign of its residual, +1 or −1, so one wild market can't drag this line far.",
)
def miss_slopes(x: np.ndarray, y: np.ndarray, weight: float, bias: float) -> tuple[Any, ...]:
    tf = cu.import_tensorflow()
    w, b = tf.Variable(weight, dtype=tf.float64), tf.Variable(bias, dtype=tf.float64)
    with tf.GradientTape() as tape:
        mean_miss = tf.reduce_mean(tf.abs(w * x + b - y))
    return tape.gradient(mean_miss, (w, b))


miss_slopes.mistake(
    "The tape saw no variable. Use `w` and `b`, not `weight` and `bias`, and only `tf.` functions.",
    lambda x, y, w, b: (None, None),
).mistake(
    "Those are the slopes of the total miss. Average the misses with `tf.reduce_mean`.",
    lambda x, y, w, b: _slopes(x, np.sign(w * x + b - y)),
).mistake(
    "The misses still have their signs, so they cancel. Use `tf.abs` on them.",
    lambda x, y, w, b: (np.mean(x), 1.0),
).mistake(
    "You dropped the sign after averaging, when the misses had already cancelled. Drop it first.",
    lambda x, y, w, b: tuple(np.sign(np.mean(w * x + b - y)) * np.array([np.mean(x), 1])),
).mistake(
    "Those are the slopes of J, which squares each miss. Here we want each miss's plain size.",
    lambda x, y, w, b: _slopes(x, (w * x + b - y) / len(y)),
).mistake(
    "Those are the slopes of half the mean miss. The ½ belongs to J alone.",
    lambda x, y, w, b: _slopes(x, np.sign(w * x + b - y) / (2 * len(y))),
)


@exercise(
    "5.2",
    cases=[
        (np.array([[1.0, 2], [3, 1], [0, 4]]), np.array([4.0, 3, 9]), np.array([2.0, 0.5]), 1.0),
        (np.array([[1.0, 0, 2], [5, 3, 1]]), np.array([2.0, 7]), np.array([0.5, -1, 3]), -2.0),
    ],
    hint="A cost is one number. What shape does `j` have?",
    why="`j` held a cost for every row. Given many numbers, the tape silently finds the slopes of "
    "their sum, which are n times the slopes of their mean. That is like multiplying the learning "
    "rate by the number of rows, so the bigger the table, the surer the explosion.",
)
def colleague_slopes(
    X: np.ndarray, y: np.ndarray, weights: np.ndarray, bias: float
) -> tuple[Any, ...]:
    tf = cu.import_tensorflow()
    w, b = tf.Variable(weights, dtype=tf.float64), tf.Variable(bias, dtype=tf.float64)
    with tf.GradientTape() as tape:
        residuals = tf.linalg.matvec(X, w) + b - y
        j = tf.reduce_mean(residuals**2) / 2
    return tape.gradient(j, (w, b))


colleague_slopes.starts_with_bug(
    "The slopes grow with the number of rows.", lambda X, y, w, b: _slopes(X, X @ w + b - y)
).mistake(
    "That is twice the expected gradient: J has a ½.",
    lambda X, y, w, b: _slopes(X, 2 * (X @ w + b - y) / len(y)),
).mistake(
    "You averaged the residuals and then squared, so they cancel. Square them first.",
    lambda X, y, w, b: _slopes(X, np.full(len(y), np.mean(X @ w + b - y) / len(y))),
)


@exercise(
    "5.3",
    cases=[
        (np.array([0.5, 1.0, 2.0, 3.0]), np.array([1.5, 2.0, 2.8, 3.4]), 0.05, 5),
        (np.array([1.0, 2.0, 4.0]), np.array([0.5, 2.0, 7.0]), 0.01, 12),
    ],
    rtol=1e-5,
    hint="Make two variables that start at 1.0. In each step, work out the curve's J on a new "
    "tape, ask for both slopes, and move each variable with `assign_sub`.",
    why="Only the prediction changed. The slope for the power involves a logarithm, and you never "
    "needed to know that. This curve has no closed form, so here descent is more than practice.",
)
def train_curve(x: np.ndarray, y: np.ndarray, learning_rate: float, steps: int) -> tuple[Any, Any]:
    tf = cu.import_tensorflow()
    scale, power = tf.Variable(1.0, dtype=tf.float64), tf.Variable(1.0, dtype=tf.float64)
    for _ in range(steps):
        with tf.GradientTape() as tape:
            j = tf.reduce_mean((scale * x**power - y) ** 2) / 2
        scale_slope, power_slope = tape.gradient(j, (scale, power))
        scale.assign_sub(learning_rate * scale_slope)
        power.assign_sub(learning_rate * power_slope)
    return scale.numpy(), power.numpy()


def _curve_by_hand(x: np.ndarray, y: np.ndarray, rate: float, steps: int) -> tuple[float, float]:
    scale = power = 1.0
    for _ in range(steps):
        pulls = rate * (scale * x**power - y) * x**power
        scale, power = scale - np.mean(pulls), power - np.mean(pulls * scale * np.log(x))
    return scale, power


train_curve.mistake(
    "Your steps are twice as long as they should be: J has a ½.",
    lambda x, y, rate, steps: _curve_by_hand(x, y, 2 * rate, steps),
).mistake(
    "You added up the rows' costs. J is their mean: use `tf.reduce_mean`.",
    lambda x, y, rate, steps: _curve_by_hand(x, y, len(y) * rate, steps),
).mistake(
    "That is the result of one step. Is the `return`, or the making of the variables, inside the "
    "loop?",
    lambda x, y, rate, steps: _curve_by_hand(x, y, rate, 1),
).mistake(
    "The two are swapped: give the scale first.",
    lambda x, y, rate, steps: _curve_by_hand(x, y, rate, steps)[::-1],
).mistake(
    "Neither variable has moved. `assign_sub` is what changes a variable.", lambda *_: (1.0, 1.0)
)


@exercise(
    "5.4",
    hint="How many full batches fit into one epoch? What becomes of the rows that are left over?",
    why="31 full batches use 992 rows, and the last 8 rows make a short batch with a step of its "
    "own. That is 32 steps an epoch, where a full batch would take one. So a count of epochs means "
    "little until you know the batch size.",
)
def steps_taken() -> int:
    batches = len(range(0, 1000, 32))
    return 15 * batches


steps_taken.mistake(
    "The rows left over after the last full batch get a step too.", lambda: 465
).mistake(
    "There are no part steps: in each epoch, a short last batch takes a whole one.", lambda: 468.75
).mistake(
    "Batches don't run on from one epoch into the next. Count one epoch's steps first.", lambda: 469
).mistake("That is one epoch. There are 15.", lambda: 32).mistake(
    "That is a step for every row. Here there is a step for every batch.", lambda: 15_000
)


def new_model(n_features: int, bias: float = 0.0) -> Any:
    """The lesson's `new_model`, for the solution below to call."""
    keras = cu.import_tensorflow().keras
    start = keras.initializers.Constant(bias)
    line = keras.layers.Dense(1, kernel_initializer="zeros", bias_initializer=start)
    return keras.Sequential([keras.Input(shape=(n_features,)), line])


def fit_with_adam(model: Any, X: np.ndarray, y: np.ndarray, epochs: int) -> tuple[Any, float]:
    """The lesson's `fit_with_adam`, for the solution below to call."""
    tf = cu.import_tensorflow()
    model.compile(tf.keras.optimizers.Adam(0.01), loss="mse", steps_per_execution=1000)
    model.fit(tf.data.Dataset.from_tensors((X, y)).repeat(epochs), shuffle=False, verbose=0)
    kernel, bias = model.get_weights()
    return kernel[:, 0], bias[0]


@exercise(
    "5.5",
    rtol=0.035,  # A long run of Adam can end in one of its kicks.
    otherwise="Has the training finished? Double the epochs, and see whether the answer moves.",
    hint="Make `X` from the two columns, with a row for each party, and a new model with two "
    "features. Train it, and then train another for twice as long to see if the answer moves.",
    why="Each dollar on the bill goes with about 9 cents more tip, holding the party's size fixed, "
    "and each extra diner with about 19 cents more, holding the bill fixed. Only the number of "
    "features changed: Keras worked out the rest.",
)
def tip_weights() -> np.ndarray:
    tips = cu.load("tips")
    features = tips[["total_bill", "size"]].to_numpy(dtype=float)
    found, _ = fit_with_adam(new_model(2), features, tips["tip"].to_numpy(), epochs=3000)
    return found


tip_weights.mistake(
    "The two are swapped: give the bill's weight first.", lambda: [0.1926, 0.09271]
).mistake(
    "Those come from a model with no bias. Keep the layer's bias, and just don't report it.",
    lambda: [0.1007, 0.3621],
).mistake(
    "Those are the weights of two separate lines. Fit both features in one model.",
    lambda: [0.1050, 0.7118],
)


def old_tutorial() -> tuple[np.ndarray, np.ndarray, tuple[float, float]]:
    """The lesson's `old_tutorial`, for the solution below to call."""
    stream = np.random.RandomState(101)
    x = np.linspace(0, 50, 50) + stream.uniform(-4, 4, 50)
    y = np.linspace(0, 50, 50) + stream.uniform(-4, 4, 50)
    return x, y, (stream.randn(), stream.randn())


@exercise(
    "5.6",
    rtol=0,
    atol=0.0006,
    hint="Reverse both arrays, so that each x keeps its y. Leave every setting as it was.",
    why="The same rows, start and rate give a different line, because other rows now have the "
    "last word. The best line does not depend on the order of the rows, so an answer that does "
    "can't be trusted to be it.",
)
def backwards_line() -> tuple[float, float]:
    xs, ys, first = old_tutorial()
    backwards = cu.descend(xs[::-1], ys[::-1], 0.01 / 50, 1000, batch_size=1, start=first)
    return backwards.weights[0], backwards.bias


backwards_line.mistake(
    "That is the forward run. Reverse the rows.", lambda: (1.019921, 0.025617)
).mistake(
    "That is the best line, which this run does not reach. Keep `batch_size=1` and the same rate.",
    lambda: (0.987802, -0.037946),
).mistake(
    "The two are swapped: give the weight first.",
    lambda: backwards_line.solve()[::-1],
)


@exercise(
    "5.7",
    hint="Write the old cost as a multiple of J, for a batch of 20 rows. Its slopes are that many "
    "times larger, so our rate has to make up the difference.",
    why="A sum over 20 rows is 20 times their mean, and with no ½ it is 40 times J. So each step "
    "is 40 times as long as the same rate would make it on J. A learning rate means nothing "
    "without the cost that it was chosen for.",
)
def matching_rate() -> float:
    times_j = 2 * 20
    return 0.003 * times_j


matching_rate.mistake(
    "That allows for the missing ½. The old cost is also a sum, and J is a mean.", lambda: 0.006
).mistake("That allows for the sum. The old cost also has no ½.", lambda: 0.06).mistake(
    "The other way round: J's slopes are smaller, so its rate must be larger.", lambda: 0.003 / 40
).mistake("Each step's sum is over one batch, and not over the whole table.", lambda: 3.0).mistake(
    "The old cost is not J, so the same rate takes steps of another length.", lambda: 0.003
)
