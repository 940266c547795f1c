"""A learner's file in; a DataFrame or chunks out, with a receipt of what was done to it."""
