"""Budget decisions from a Fit: which channel gets the next dollar, and how to split a total."""
