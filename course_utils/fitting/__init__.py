"""Exact least squares: rows become a small mergeable Summary, and the Summary becomes a Fit."""
