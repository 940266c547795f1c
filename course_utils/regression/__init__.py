"""`regress`: a formula, fitted to rows from a DataFrame, a file, chunks or Dask."""
