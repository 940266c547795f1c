"""The arguments that settle what a file leaves ambiguous."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True)
class Options:
    """None means "work it out from the file". Row numbers are the file's own, from 1."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    skip_rows: Collection[int] = ()
    decimal: str | None = None
    day_first: bool | None = None
    blanks: Collection[str] = ()
    merge_spellings: bool = True
    keep_totals: bool = False

    @classmethod
    def checked(cls, given: dict[str, Any]) -> "Options":
        known = [field.name for field in fields(cls)]
        if unknown := [name for name in given if name not in known]:
            raise ValueError(f"There is no option {unknown[0]!r}. Use: {', '.join(known)}.")
        options = cls(**given)
        if options.decimal not in (None, ".", ","):
            raise ValueError(f"decimal is {options.decimal!r}. Use '.' or ','.")
        if options.separator is not None and len(options.separator.encode()) != 1:
            raise ValueError("separator has to be one plain character, such as ';' or '\\t'.")
        if isinstance(options.blanks, str) or isinstance(options.skip_rows, int):
            raise ValueError("Give a list, as in blanks=['unknown'] or skip_rows=[2].")
        return options
