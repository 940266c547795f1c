"""Gradient descent: one update rule, run by a hand-written engine or by TensorFlow."""
