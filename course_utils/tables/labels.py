"""Text columns: which spellings are one category, and when "NA" means a blank."""

import re
import unicodedata
from collections import Counter

# A column with more different values than this is names or notes, and is left as it is.
MAX_SPELLINGS = 10_000


def tidy(text: str) -> str:
    """Remove the differences that can't be seen: spacing, and how an accent is stored."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def _gist(spelling: str) -> str:
    """Return what two spellings of one category have in common: "West", " WEST" and "west."."""
    return tidy(unicodedata.normalize("NFKC", spelling)).casefold().removesuffix(".")


def settle_labels(
    counts: Counter[str], blanks_in_numbers: set[str], merge: bool
) -> tuple[dict[str, str | None], list[str]]:
    """Return what to replace in a column whose spellings have these counts, and notes on it.

    `blanks_in_numbers` are the marks, such as NA, that stand for blanks in the file's numbers.
    """
    groups: dict[str, list[str]] = {}
    for spelling, _ in counts.most_common():
        groups.setdefault(_gist(spelling) if merge else spelling, []).append(spelling)
    others = [tidy(group[0]) for group in groups.values() if tidy(group[0]) not in ("", "NA")]
    are_codes = all(re.fullmatch(r"[A-Z]{2,5}", other) for other in others) and bool(others)

    changes: dict[str, str | None] = {}
    notes, merges = [], []
    for spellings in groups.values():
        label = tidy(spellings[0])
        is_level = label.casefold() == "none" or (label == "NA" and are_codes)
        if not label or (label in blanks_in_numbers and not is_level):
            changes |= dict.fromkeys(spellings)
            notes += [f"read {label!r} as a blank, as it is in a number column"] if label else []
            continue
        if label.upper() in ("NA", "N/A"):
            notes.append(f"kept {label!r} as a category (blanks=[{label!r}] makes it a blank)")
        if merge:
            changes |= {spelling: label for spelling in spellings if spelling != label}
        if len(spellings) > 1:
            merged = ", ".join(repr(other) for other in spellings if other != label)
            merges.append(f"{merged} into {label!r}")
    if merges:
        more = f" and {len(merges) - 5} more" * (len(merges) > 5)
        notes.append(f"merged {', and '.join(merges[:5])}{more} (merge_spellings=False undoes it)")
    return changes, notes
