"""Read a formula, and check that it uses only the table's columns and a fixed set of functions."""

import ast
from dataclasses import dataclass
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from formulaic import Formula, SimpleFormula
from formulaic.errors import FormulaicError
from formulaic.parser.algos import tokenize
from formulaic.parser.types import Factor
from formulaic.transforms import C
from formulaic.utils.code import sanitize_variable_names

from course_utils.fitting.inputs import check_term_count, listing, require_columns


def _as_category(values: Any, *args: Any, **options: Any) -> Any:
    """formulaic's C, but a code of 4 is named 4, not 4.0."""
    if values.dtype.kind == "f" and (values % 1 == 0).all() and (abs(values) < 2**53).all():
        values = values.astype("int64")
    return C(values, *args, **options)


_MATHS = ["sqrt", "log", "log2", "log10", "log1p", "exp", "abs", "sin", "cos"]
_MATHS += ["minimum", "maximum", "where"]
FUNCTIONS: dict[str, Any] = {name: getattr(np, name) for name in _MATHS}
FUNCTIONS["np"] = SimpleNamespace(**FUNCTIONS, pi=np.pi)
FUNCTIONS["C"] = _as_category
# These need the whole column (its mean, say) before they can transform any one row.
LEARNING = {"center", "scale", "standardize", "poly", "bs"}
CALLABLE = {*_MATHS, *LEARNING, "I", "C", "Treatment"}
_NUMPY_NAMES = {f"np.{name}" for name in [*_MATHS, "pi"]}
_SYNTAX = (
    *(ast.Expression, ast.Constant, ast.BinOp, ast.UnaryOp, ast.Compare, ast.List, ast.keyword),
    *(ast.operator, ast.unaryop, ast.cmpop, ast.expr_context),
)


@dataclass(frozen=True)
class Model:
    """A checked formula. `reads` maps each factor, such as `sqrt(TV)`, to the columns in it."""

    target: Factor
    right_side: SimpleFormula
    reads: dict[str, list[str]]
    factors: list[Factor]
    learning: list[str]
    has_dot: bool

    @property
    def intercept(self) -> bool:
        return any(term.degree == 0 for term in self.right_side)

    @property
    def variables(self) -> list[str]:
        """The columns that the right side uses."""
        return list(dict.fromkeys(name for f in self.factors for name in self.reads[f.expr]))

    @property
    def columns(self) -> list[str]:
        """The columns that either side uses."""
        return list(dict.fromkeys([*self.variables, *self.reads[self.target.expr]]))


def is_column(factor: Factor) -> bool:
    return factor.eval_method is Factor.EvalMethod.LOOKUP


@lru_cache(maxsize=128)
def parse(text: str, columns: tuple[str, ...], not_in_dot: tuple[str, ...] = ()) -> Model:
    """Check `text` against a table's columns. A dot stands for the others, less `not_in_dot`."""
    available = [name for name in columns if name not in not_in_dot]
    try:
        tokens = list(tokenize(text))
        _refuse_bare_arithmetic(tokens)
        has_dot = any(token.token == "." for token in tokens)
        check_term_count(len(available) - 1 if has_dot else 0)
        parsed: Any = Formula.from_spec(
            text, context={"__formulaic_variables_available__": available}
        )
    except (FormulaicError, SyntaxError) as error:
        raise ValueError(
            f"Can't read the formula {text!r}: {str(error).splitlines()[0]} Write it like "
            "'Sales ~ TV + Radio', with backticks round a name that has spaces: `Ad spend`."
        ) from None
    sides = [getattr(parsed, side, None) for side in ("lhs", "rhs")]
    if not all(isinstance(side, SimpleFormula) and len(side) for side in sides):
        raise ValueError(f"{text!r} needs a target, a ~, then features: 'Sales ~ TV + Radio'.")
    if len(parsed.lhs) != 1 or parsed.lhs[0].degree != 1 or len(parsed.lhs[0].factors) != 1:
        raise ValueError("A formula has one target before the ~. For arithmetic, use I(a + b).")
    check_term_count(len(parsed.rhs) - 1)

    # A column that is subtracted leaves no term behind, but its spelling still matters.
    names = [token.token for token in tokens if token.kind and token.kind.value == "name"]
    require_columns([name for name in names if name != "."], columns)
    target = parsed.lhs[0].factors[0]
    factors = list(dict.fromkeys(f for term in parsed.rhs if term.degree for f in term.factors))
    reads, learning = {}, []
    for factor in [*factors, target]:
        reads[factor.expr], called = _inspect(factor)
        require_columns(reads[factor.expr], columns)
        learning += [factor.expr] if called & LEARNING else []
    if target in factors:
        raise ValueError(f"{target.expr!r} is on both sides of the ~. Take it off the right.")
    if has_dot and (lost := set(available) - {*names, *(n for r in reads.values() for n in r)}):
        raise ValueError(f"A formula can't use the column name {listing(sorted(lost))}. Rename it.")
    return Model(target, parsed.rhs, reads, factors, learning, has_dot)


def _refuse_bare_arithmetic(tokens: list[Any]) -> None:
    """In a formula, x**2 means x, and a / b means a + a:b: rarely what their writer meant."""
    for position, token in enumerate(tokens[1:-1], start=1):
        if token.kind.value == "operator" and token.token == "/":
            ratio = " / ".join(tokens[position + side].token for side in (-1, 1))
            raise ValueError(f"In a formula, / does not divide. Write it like I({ratio}).")
        if token.kind.value != "operator" or token.token.rstrip("+-") not in ("**", "^"):
            continue
        before = [earlier.token for earlier in tokens[:position]]
        base = before[-1]
        if base == ")" and before[-3:-2] == ["("]:
            base = before[-2]
        if base not in (")", "."):
            power = tokens[position + 1].token
            raise ValueError(
                f"In a formula, {base}{token.token}{power} does not raise {base} to a power. "
                f"Write I({base}**{power})."
            )


def _inspect(factor: Factor) -> tuple[list[str], set[str]]:
    """Return the columns that a factor reads and the functions it calls. Refuse anything else."""
    if is_column(factor):
        return [factor.expr], set()
    aliases: dict[str, str] = {}
    tree = ast.parse(sanitize_variable_names(factor.expr, {}, aliases), mode="eval")
    names, called = [], set()
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop(0)
        if isinstance(node, ast.Name):
            names.append(aliases.get(node.id, node.id))
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in CALLABLE | _NUMPY_NAMES:
            called.add(ast.unparse(node.func))
            pending += [*node.args, *node.keywords]
        elif isinstance(node, ast.BitXor):
            raise ValueError(f"In {factor.expr}, ^ is not a power. Write **, as in I(x**2).")
        elif isinstance(node, _SYNTAX) and not isinstance(node, ast.MatMult):
            pending += ast.iter_child_nodes(node)
        elif ast.unparse(node) != "np.pi":
            raise ValueError(
                f"A formula can't use {ast.unparse(node) or factor.expr}. It knows columns, "
                f"arithmetic inside I(), and these functions: {', '.join(sorted(CALLABLE))}. "
                "Put backticks round an unusual column name, or compute a new column first."
            )
    if not names:
        raise ValueError(f"{factor.expr} uses no column. For arithmetic, write it like I(2 * x).")
    return list(dict.fromkeys(names)), called
