"""The three ways to turn a gradient into a step (lessons 01 and 02). Both engines use these."""

from typing import Any

OPTIMIZERS = ("gd", "momentum", "adam")
PLAIN, MOMENTUM, ADAM = range(3)

MEMORY = 0.9  # The share of the velocity that survives a step.
SQUARE_MEMORY = 0.999
EPSILON = 1e-8


def direction(
    optimizer: int, gradient: Any, velocity: Any, square: Any, step: Any
) -> tuple[Any, Any, Any]:
    """Return what to multiply the learning rate by, then the new velocity and mean square.

    `step` counts from 1. The other values are single numbers, or tensors of one shape.
    """
    if optimizer == PLAIN:
        return gradient, velocity, square
    if optimizer == MOMENTUM:
        velocity = MEMORY * velocity + gradient
        return velocity, velocity, square
    velocity = MEMORY * velocity + (1 - MEMORY) * gradient
    square = SQUARE_MEMORY * square + (1 - SQUARE_MEMORY) * gradient * gradient
    # Both averages start at 0, so early on they are too small by these known factors.
    fair_velocity = velocity / (1 - MEMORY**step)
    fair_square = square / (1 - SQUARE_MEMORY**step)
    return fair_velocity / (fair_square**0.5 + EPSILON), velocity, square
