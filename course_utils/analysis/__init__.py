"""Diagnostics and budget decisions, on top of a Fit."""
