"""Recognise rows of totals by their arithmetic. A name alone is not enough: a firm may be Total."""

import numpy as np

SUM_LABEL = r"(?i)\b((sub-?)?totals?|totale|totaal|sum|summe|somme|suma|gesamt\w*)\b"
MEAN_LABEL = r"(?i)\b(average|avg|mean|mittelwert|durchschnitt|moyenne|promedio)\b"
NO_LABEL, SAYS_SUM, SAYS_MEAN = range(3)
# With no such label, a last row needs this many rows above it to rule out a coincidence.
ROWS_WITHOUT_LABEL = 4


class Totals:
    """Running sums of the number columns, for checking rows as the blocks of a file go by."""

    def __init__(self, width: int) -> None:
        # Each holds the sums, and then the counts of values.
        self.above, self.section = np.zeros((2, width)), np.zeros((2, width))

    def find(self, columns: list[np.ndarray], labels: np.ndarray, is_last: bool) -> list[int]:
        """Return the positions of a block's total rows. `labels` says what each claims to be."""
        n_rows = len(labels)
        suspects = {*np.flatnonzero(labels).tolist(), *([n_rows - 1] if is_last else [])} - {-1}
        found, start = [], 0
        for position in sorted(suspects):
            self.add([column[start:position] for column in columns])
            row = np.array([column[position] for column in columns])
            if self.explains(row, labels[position]):
                found.append(position)
                self.section[:] = 0
            start = position + (position in found[-1:])
        self.add([column[start:] for column in columns])
        return found

    def add(self, columns: list[np.ndarray]) -> None:
        for j, column in enumerate(columns):
            values = column if np.isfinite(column.sum()) else column[np.isfinite(column)]
            for running in (self.above, self.section):
                running[:, j] += values.sum(), len(values)

    def explains(self, row: np.ndarray, label: int) -> bool:
        """Say whether a row holds the sums, or the means that it claims, of the rows so far."""
        given = np.isfinite(row) & (row != 0)
        for sums, counts in (self.above, self.section):
            # A printed total may be rounded, or be the sum of numbers that were rounded later.
            is_sum = given & np.isclose(row, sums, rtol=5e-3 if label else 1e-3)
            is_mean = given & (counts > 1) & np.isclose(row * counts, sums, rtol=5e-3)
            # The more rows a sum covers, the less likely it is to match by chance.
            telling = is_sum & (counts >= ROWS_WITHOUT_LABEL)
            if label == SAYS_SUM:
                most_match = 2 * (is_sum & (counts > 1)).sum() >= given.sum()
                found = telling.any() or most_match or (is_sum == given).all()
            elif label == SAYS_MEAN:
                found = 2 * is_mean.sum() >= given.sum()
            else:
                found = 1 < given.sum() == telling.sum()
            if found and given.any():
                return True
        return False
