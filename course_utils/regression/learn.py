"""Look at the data once, to settle what a formula's terms are: above all, its categories."""

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from formulaic import ModelSpec
from formulaic.errors import FormulaicError
from formulaic.parser.types import Factor

from course_utils.fitting.inputs import MAX_TERMS, check_term_count, listing
from course_utils.regression.columns import Kind, complete_part, kind_of
from course_utils.regression.design import FormulaDesign, category_values, evaluate
from course_utils.regression.formula import FUNCTIONS, Model, is_column
from course_utils.regression.sources import Source

MAX_LEVELS_OF_ANY_TABLE = 20


def learn_design(model: Model, source: Source) -> FormulaDesign:
    """Decide each column's kind and each category's levels, from all the rows where it matters."""
    samples = source.samples(model.columns)
    kinds = {name: kind_of(sample) for name, sample in samples.items()}
    for factor in [*model.factors, model.target]:
        for name in model.reads[factor.expr]:
            if kinds[name] == "category" and not factor.expr.startswith("C("):
                _refuse_doubtful_text(samples[name], source)
    if model.learning and source.whole is None:
        raise ValueError(
            f"{model.learning[0]} learns from the whole column, and these rows arrive in chunks. "
            "Write the numbers into the formula, as in I((x - 50) / 10), or pass one DataFrame."
        )
    categorical = [f for f in [*model.factors, model.target] if _is_categorical(f, kinds)]
    if model.target in categorical:
        example = samples[model.reads[model.target.expr][0]].dropna().head(1).tolist()
        raise ValueError(
            f"The target {model.target.expr!r} must hold numbers, but holds values like "
            f"{listing(example) or 'blanks'}. Convert it with pd.to_numeric, or choose another."
        )
    state: dict[str, Any] = {}
    if not categorical and not model.learning:
        terms = [":".join(f.expr for f in term.factors) for term in model.right_side if term.degree]
        return FormulaDesign(model, kinds, terms, {}, state, None)

    if model.learning:
        rows, _ = complete_part(source.whole, kinds)
        for factor in [*model.factors, model.target]:
            if factor.expr in model.learning and len(rows):
                evaluate(factor, rows, state)
    source.require_rereadable("Finding the categories")
    survey = source.reduce(_Surveyor(categorical, kinds, state), model.columns, "Categories")
    if not survey.n_rows:
        raise ValueError(no_complete_rows(model.columns))
    examples = survey.examples
    for name in (name for name, kind in kinds.items() if kind == "category"):
        examples[name] = _in_order(examples[name], samples[name])
    levels = {f.expr: _levels(f, examples, survey.n_rows, state) for f in categorical}
    widths = {name: len(found) - 1 for name, found in levels.items()}
    check_term_count(sum(prod(widths.get(f.expr, 1) for f in t.factors) for t in model.right_side))

    recipe = ModelSpec(model.right_side, output="numpy", na_action="ignore", transform_state=state)
    try:
        with np.errstate(all="ignore"):
            spec = recipe.get_model_matrix(examples, context=FUNCTIONS).model_spec
    except (FormulaicError, ValueError) as error:
        raise ValueError(f"Can't build the formula's terms: {error}") from None
    terms = list(spec.column_names)[model.intercept :]
    check_term_count(len(terms))
    return FormulaDesign(model, kinds, terms, levels, state, spec)


def no_complete_rows(columns: list[str]) -> str:
    return (
        f"There are no rows with a value in every one of {listing(columns)}. "
        "Check that the table has rows, and leave out any column that is mostly blank."
    )


def _refuse_doubtful_text(column: pd.Series, source: Source) -> None:
    """Numbers or dates that are stored as text would each be fitted as a category."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return
    values = column.head(100_000).dropna().head(500).astype(str)
    if not values.str.contains(r"\d").any():
        return
    import polars as pl

    from course_utils.tables.column import kind_of_text

    if (kind := kind_of_text(pl.Series(values.tolist()))) in ("number", "date"):
        raise ValueError(
            source.attrs.get("doubts", {}).get(column.name)
            or f"{column.name!r} is text, but its values look like {kind}s, such as "
            f"{values.iloc[0]!r}. Convert it (read_table does), or write C({column.name}) if "
            "they are categories."
        )


def _is_categorical(factor: Factor, kinds: dict[str, Kind]) -> bool:
    return kinds[factor.expr] == "category" if is_column(factor) else factor.expr.startswith("C(")


@dataclass(frozen=True)
class _Survey:
    """How many complete rows there are, and one example row for each level of each category."""

    n_rows: int
    examples: pd.DataFrame
    surveyor: "_Surveyor"

    def merge(self, other: "_Survey") -> "_Survey":
        both = self.surveyor.examples(pd.concat([self.examples, other.examples]))
        return _Survey(self.n_rows + other.n_rows, both, self.surveyor)


@dataclass(frozen=True)
class _Surveyor:
    categorical: list[Factor]
    kinds: dict[str, Kind]
    state: dict[str, Any]

    def __call__(self, chunk: pd.DataFrame) -> _Survey:
        complete, _ = complete_part(chunk, self.kinds)
        return _Survey(len(complete), self.examples(complete), self)

    def examples(self, frame: pd.DataFrame) -> pd.DataFrame:
        keep = np.arange(len(frame)) == 0
        for factor in self.categorical:
            first = ~category_values(factor, frame, self.state).duplicated().to_numpy()
            if first.sum() > MAX_TERMS:
                raise ValueError(_too_many_levels(factor, f"over {MAX_TERMS:,}"))
            keep |= first
        text = {name: object for name, kind in self.kinds.items() if kind == "category"}
        return frame[keep].astype(text)


def _in_order(values: pd.Series, original: pd.Series) -> pd.Categorical:
    """Keep the order of a pandas categorical, whose first level is the baseline. Sort the rest."""
    present = set(values)
    stated = original.cat.categories if isinstance(original.dtype, pd.CategoricalDtype) else []
    order = [level for level in stated if level in present]
    return pd.Categorical(values, order + sorted(present - set(order), key=str))


def _levels(factor: Factor, examples: pd.DataFrame, n_rows: int, state: dict[str, Any]) -> list:
    levels = pd.Categorical(category_values(factor, examples, state)).categories.tolist()
    if len(levels) > max(MAX_LEVELS_OF_ANY_TABLE, n_rows / 2):
        raise ValueError(_too_many_levels(factor, f"{len(levels):,}"))
    if len(levels) == 1:
        raise ValueError(f"{factor.expr!r} never varies: it is always {levels[0]!r}. Leave it out.")
    return levels


def _too_many_levels(factor: Factor, count: str) -> str:
    return (
        f"{factor.expr!r} has {count} different values, like an id or a name, and each would need "
        f"its own coefficient. Leave it out (after a dot, write . - `{factor.expr}`), or group its "
        "values into a few categories."
    )
