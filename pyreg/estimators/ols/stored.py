"""What an Accumulator holds, and its stored form: JSON with a format number and a checksum.

Every number is exact, written as "numerator/denominator". A column is named by the factors that it
is the product of, as they stand in the formula, so nothing stored depends on pyreg's insides.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple
from zlib import crc32

from ...errors import DataError, PyregError
from ...fitting.on_sums import SampleSums
from ...fitting.options import Options
from ...fitting.passes import Census
from ...formula.design import Design, column_key
from ...matrix import Matrix
from ...moments import Sums
from ...numeric.column import Column
from ...numeric.groups import GroupTotals
from ...numeric.products import RESPONSE, Key, Products
from ...numeric.tolerances import RoundedInput, Rounding
from ...tables.options import ReadOptions, checked_options
from ...tables.source import Names
from ...tables.spelling import Spelling

FORMAT = 2  # format 1 was a pickle, which tools/upgrade_accumulator.py converts
OPTIONS = ("weights", "absorb", "labels")
_KIND = "pyreg accumulator"
_FRACTION = re.compile(r"(-?\d{1,100000})(?:/(\d{1,100000}))?")


class Kept(NamedTuple):
    """What is kept of the rows. `header` is that of the first chunk, which gives `.` its terms."""

    header: Sequence[str]
    design: Design
    census: Census
    sums: SampleSums

    def copy(self) -> Kept:
        census = Census()
        census.include(self.census, self.design)
        return self._replace(census=census, sums=self.sums.copy())


class State(NamedTuple):
    formula: str
    options: Options
    reading: ReadOptions
    kept: Kept | None = None  # until there are rows


def to_json(state: State) -> str:
    reading = {name: getattr(state.reading, name) for name in state.reading.given()}
    content = {
        "formula": state.formula,
        "options": {name: getattr(state.options, name) for name in OPTIONS},
        "reading": {k: sorted(v) if isinstance(v, frozenset) else v for k, v in reading.items()},
        "kept": None if state.kept is None else _kept_to_json(state.kept),
    }
    return json.dumps(
        {"kind": _KIND, "format": FORMAT, "checksum": _checksum(content), "content": content}
    )


def from_json(data: str | bytes, source: str) -> State:
    """`source` names the file, for a refusal."""
    damaged = f"{source} is damaged, or is not a saved Accumulator. Restore it from a copy."
    if isinstance(data, bytes) and b"pyreg.models.accumulator" in data[:100]:
        raise DataError(
            f"{source} is an Accumulator pickled by pyreg 0.1.0. Convert it with "
            "python tools/upgrade_accumulator.py OLD NEW, in a clone of pyreg."
        )
    try:
        stored = json.loads(data)
        is_ours, version = stored["kind"] == _KIND, int(stored["format"])
        if is_ours and version == FORMAT and stored["checksum"] == _checksum(stored["content"]):
            return _state_from_json(stored["content"])
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        raise DataError(damaged) from None
    if is_ours and version > FORMAT:
        raise DataError(
            f"{source} was saved by a newer pyreg, in format {version}, and this one reads format "
            f"{FORMAT}. Upgrade pyreg."
        )
    raise DataError(damaged)


def _checksum(content: Any) -> int:
    return crc32(json.dumps(content, sort_keys=True).encode())


def _state_from_json(content: Mapping[str, Any]) -> State:
    formula, options = content["formula"], Options(**content["options"]).checked()
    state = State(formula, options, checked_options(content["reading"]))
    if (kept := content["kept"]) is None:
        return state
    design = options.design(formula, Names(kept["header"]))
    factors = {factor.typed: factor.key for factor in design.formula.factors}
    census, sums = _census_from_json(kept, factors), _sums_from_json(kept, factors, design)
    return state._replace(kept=Kept(kept["header"], design, census, sums))


def _kept_to_json(kept: Kept) -> dict[str, Any]:
    header, design, census, sums = kept
    typed = {factor.key: factor.typed for factor in design.formula.factors}
    products = sums.products
    keys = [*products.keys, RESPONSE]
    roundings, groups = [products.rounding[key] for key in keys], None
    if sums.totals is not None:
        totals = [list(map(_text, sums.totals.columns[key])) for key in keys]
        groups = {"labels": list(sums.totals.index), "totals": totals}
    return {
        "header": list(header),
        "rows": census.rows,
        "dropped": list(census.dropped),
        "reasons": dict(census.reasons),
        "levels": {typed[key]: sorted(levels) for key, levels in census.levels.items()},
        "spelling": census.spelling.to_json(),
        "autoregression": None,  # unused, but other readers of this format expect the key
        "n": products.n,
        "columns": [_column_to_json(key, typed) for key in products.keys],
        # These three run over the columns, and last the response.
        "lower triangle of the sums": [
            list(map(_text, row[:count])) for count, row in enumerate(products.matrix(keys), 1)
        ],
        "input rounding": [
            {"sources": dict(r.sources), "absolute": _text(r.absolute)} for r in roundings
        ],
        "groups": groups,
        "half the sum of log weights": _text(sums.likelihood_of_weights),
    }


def _census_from_json(kept: Mapping[str, Any], factors: Mapping[str, str]) -> Census:
    census = Census()
    census.rows, census.spelling = kept["rows"], Spelling.from_json(kept["spelling"])
    census.dropped.extend(kept["dropped"])
    census.reasons.update(kept["reasons"])
    census.levels = {factors[typed]: set(levels) for typed, levels in kept["levels"].items()}
    return census


def _sums_from_json(
    kept: Mapping[str, Any], factors: Mapping[str, str], design: Design
) -> SampleSums:
    xs = [_column_from_json(column, factors) for column in kept["columns"]]
    keys = [*xs, RESPONSE]
    *lower, y_row = [list(map(_number, row)) for row in kept["lower triangle of the sums"]]
    XtX = Matrix(row + [later[i] for later in lower[i + 1 :]] for i, row in enumerate(lower))
    rounding = {}
    for key, stored in zip(keys, kept["input rounding"], strict=True):
        sources = {name: RoundedInput(*source) for name, source in stored["sources"].items()}
        rounding[key] = Rounding(sources, _number(stored["absolute"]))
    products = Products(xs, Sums(kept["n"], XtX, y_row[:-1], y_row[-1]), rounding)
    totals = None
    if groups := kept["groups"]:
        columns = (Column.from_fractions(list(map(_number, row))) for row in groups["totals"])
        totals = GroupTotals(groups["labels"], dict(zip(keys, columns, strict=True)))
    of_weights = Fraction(_number(kept["half the sum of log weights"]))
    return SampleSums(products, of_weights, design.absorb, totals)


def _column_to_json(key: Any, typed: Mapping[str, str]) -> dict[str, Any]:
    numbers, levels = key
    return {
        "numbers": [typed[factor] for factor in numbers],
        "levels": {typed[factor]: level for factor, level in levels},
    }


def _column_from_json(column: Mapping[str, Any], factors: Mapping[str, str]) -> Key:
    numbers = [factors[typed] for typed in column["numbers"]]
    return column_key(numbers, [(factors[typed], x) for typed, x in column["levels"].items()])


def _text(value: Fraction | int) -> str:
    """By way of Decimal, since Python will not write or read an int of over 4,300 digits."""
    top, bottom = Decimal(value.numerator), Decimal(value.denominator)
    return f"{top:f}" if bottom == 1 else f"{top:f}/{bottom:f}"


def _number(text: str) -> Fraction | int:
    match = _FRACTION.fullmatch(text)
    if not match:
        raise PyregError("This is not a fraction.")
    top = int(Decimal(match[1]))
    return Fraction(top, int(Decimal(match[2]))) if match[2] else top
