"""The three ways to turn a gradient into a step (lessons 01 and 02). Both engines use these."""

from typing import Any

OPTIMIZERS = ("gd", "momentum", "adam")
PLAIN, MOMENTUM, ADAM = range(3)

MEMORY = 0.9  # The share of the velocity that survives a step.
SQUARE_MEMORY = 0.999
EPSILON = 1e-8


def warm_up(optimizer: int, step: Any) -> tuple[Any, Any]:
    """Adam's two averages start at 0, so at `step`, counted from 1, they have only these shares."""
    if optimizer == ADAM:
        return 1 - MEMORY**step, 1 - SQUARE_MEMORY**step
    return 1.0, 1.0


def direction(
    optimizer: int, gradient: Any, velocity: Any, square: Any, shares: tuple[Any, Any]
) -> tuple[Any, Any, Any]:
    """Return what to multiply the learning rate by, then the new velocity and mean square.

    `shares` comes from `warm_up`. The other values are single numbers, or tensors of one shape.
    """
    if optimizer == PLAIN:
        return gradient, velocity, square
    if optimizer == MOMENTUM:
        velocity = MEMORY * velocity + gradient
        return velocity, velocity, square
    velocity = MEMORY * velocity + (1 - MEMORY) * gradient
    square = SQUARE_MEMORY * square + (1 - SQUARE_MEMORY) * gradient * gradient
    fair_velocity, fair_square = velocity / shares[0], square / shares[1]
    return fair_velocity / (fair_square**0.5 + EPSILON), velocity, square
