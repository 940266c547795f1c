"""Numbers as people write them: $1,000 and 1.000,50 and (300) and 12%."""

import polars as pl

# What stands for "no value" among numbers or dates, in lower case.
BLANKS = ["", "-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "nan", "null", "none", "missing"]
BLANKS += ["#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "<na>", r"\n"]

_CURRENCY = r"[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł|Kč"
_WRITTEN = (
    rf"^(?P<open>\()?\s*(?P<sign>[-+])?\s*(?P<before>{_CURRENCY})?\s*(?P<inner>[-(])?\s*"
    r"(?P<digits>[.,]?\d(?:[\d.,'’\s]*\d)?[.,]?(?:[eE][-+]?\d+)?)(?P<trailing>-)?\)?"
    rf"(?:\s*(?P<after>%|{_CURRENCY})|\s(?P<unit>[\p{{L}}°²³/]{{1,6}}))?\s*\)?$"
)


def _digits_pattern(decimal: str) -> str:
    group = r"[,'’\s]" if decimal == "." else r"[.'’\s]"
    whole = rf"[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}}|\d*"
    return rf"^({whole})([{decimal}]\d*)?([eE][-+]?\d+)?$"


def is_blank(text: pl.Series) -> pl.Series:
    return text.fill_null("").str.strip_chars().str.to_lowercase().is_in(BLANKS)


def _parts(text: pl.Series) -> pl.DataFrame:
    plain = text.str.strip_chars().str.replace_all("[−–]", "-")
    # Spreadsheets' accounting format writes a zero as a currency sign and a dash.
    plain = plain.str.replace(rf"^({_CURRENCY})\s*-$", "${1}0")
    return plain.str.extract_groups(_WRITTEN).struct.unnest()


def _readable(text: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Say which cells make sense with a decimal point, and which with a decimal comma."""
    digits = _parts(text)["digits"]
    point, comma = (digits.str.contains(_digits_pattern(mark)).fill_null(False) for mark in ".,")
    return point, comma


def looks_like_number(text: pl.Series) -> pl.Series:
    point, comma = _readable(text)
    return point | comma


def decimal_shown(text: pl.Series) -> str | None:
    """Return the decimal mark that most cells prove: 2.5 and 1,000,000 do, but 1.000 doesn't."""
    point, comma = _readable(text)
    lead = int((point & ~comma).sum()) - int((comma & ~point).sum())
    if lead == 0 and text.str.contains(r"^[\s(-]*[$£].*\d,\d{3}").any():
        return "."
    return "." if lead > 0 else "," if lead < 0 else None


def parse_numbers(text: pl.Series, decimal: str) -> tuple[pl.Series, set[str]]:
    """Return the values, null where a cell is no number, and the units written beside them.

    A number other than zero that has no unit adds "" to the set.

    >>> values, units = parse_numbers(pl.Series(["$1,000", "($2.50)", "soon"]), ".")
    >>> values.to_list(), units
    ([1000.0, -2.5, None], {'$'})
    """
    simple = text if decimal == "." else text.str.replace_many([".", ","], ["_", "."])
    values = simple.cast(pl.Float64, strict=False).fill_nan(None)
    units = {""} if (values != 0).any() else set()
    rest = (values.is_null() & text.is_not_null()).arg_true()
    if rest.is_empty():
        return values, units
    digits = pl.col("digits")
    bare = digits.str.replace_all(rf"[^\d{decimal}eE+-]", "").str.replace(",", ".")
    negative = pl.any_horizontal(pl.col("open", "inner", "trailing").is_not_null())
    sign = pl.when(negative | pl.col("sign").eq_missing("-")).then(-1).otherwise(1)
    size = pl.when(digits.str.contains(_digits_pattern(decimal))).then(bare)
    found = _parts(text.gather(rest)).select(
        value=size.cast(pl.Float64, strict=False) * sign,
        unit=pl.concat_str("before", "after", "unit", ignore_nulls=True),
    )
    units.update(found.filter(pl.col("value") != 0)["unit"].unique())
    return values.scatter(rest, found["value"]), units
