"""Dates as people write them, and whether 01/02/2024 puts the day first."""

import pandas as pd
import polars as pl

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY, _YEAR = r"\d{1,2}(st|nd|rd|th)?", r"(\d{4}|\d{2})"
_TIME = r"(,?[ T]+\d{1,2}:\d\d[\d:.]*\s*([ap]m)?\s*(z|utc|[-+]\d\d:?\d\d)?)?"
_YEAR_LAST = rf"(?i)^(?P<first>\d{{1,2}})[-/.](?P<second>\d{{1,2}})[-/.]{_YEAR}{_TIME}$"
_SPELLINGS = [
    r"\d{4}[-/.]\d{1,2}[-/.]\d{1,2}",
    r"\d{4}[-/](0[1-9]|1[0-2])|\d{1,2}/\d{4}",
    rf"\d{{1,2}}[-/.]\d{{1,2}}[-/.]{_YEAR}",
    rf"{_DAY}\.?[- /]?{_MONTH},?[- /]?{_YEAR}",
    rf"{_MONTH}[- ]{_DAY},?[- ]{_YEAR}|{_MONTH}[- ]\d{{4}}",
]
_DATE = rf"(?i)^((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?({'|'.join(_SPELLINGS)}){_TIME}$"


def looks_like_date(text: pl.Series) -> pl.Series:
    return text.str.strip_chars().str.contains(_DATE).fill_null(False)


def _day_and_month(text: pl.Series) -> tuple[pl.Series, pl.Series]:
    parts = text.str.strip_chars().str.extract_groups(_YEAR_LAST).struct
    return parts.field("first").cast(pl.Int8), parts.field("second").cast(pl.Int8)


def day_first_shown(text: pl.Series) -> bool | None:
    """Return whether the day comes first, if a cell such as 25/01/2024 settles it."""
    first, second = _day_and_month(text)
    lead = int((first > 12).sum()) - int((second > 12).sum())
    return lead > 0 if lead else None


def depends_on_order(text: pl.Series) -> pl.Series:
    first, second = _day_and_month(text)
    return (first != second).fill_null(False)


def parse_dates(text: pl.Series, day_first: bool) -> pl.Series:
    """Return the moments, in UTC where a zone is given, and null where a cell is no date."""
    spellings = text.drop_nulls().unique()
    spellings = spellings.filter(looks_like_date(spellings))
    first, second = _day_and_month(spellings)
    # The parser would quietly swap a month of 25 with its day. Here that is a mistake to report.
    month = second if day_first else first
    found = []
    for chosen, order in (((month <= 12).fill_null(False), day_first), (month.is_null(), False)):
        group = spellings.filter(chosen)
        cells = group.str.strip_chars().to_pandas()
        moments = pd.to_datetime(cells, format="mixed", dayfirst=order, utc=True, errors="coerce")
        moments = pl.from_pandas(moments.dt.tz_localize(None).dt.as_unit("us"))
        found.append(pl.DataFrame({"text": group, "moment": moments}))
    known = pl.concat(found)
    return text.to_frame("text").join(known, "text", "left", maintain_order="left")["moment"]
