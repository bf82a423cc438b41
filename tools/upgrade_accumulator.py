"""Convert an Accumulator that pyreg 0.1.0 pickled into the JSON that Accumulator.load reads.

python tools/upgrade_accumulator.py OLD NEW

Nothing that the pickle names is imported or run: each known name is replaced by a plain record or
function of this file, and any other is refused. A pickled list of accumulators gives one file for
each, numbered after NEW.
"""

import argparse
import pickle
import struct
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from pyreg.errors import PyregError
from pyreg.estimators.ols.stored import Kept, State, to_json
from pyreg.fitting.on_sums import SampleSums
from pyreg.fitting.options import Options
from pyreg.fitting.passes import Census
from pyreg.formula.design import column_key, columns_in
from pyreg.formula.expression import Parser
from pyreg.formula.terms import parse_sides
from pyreg.matrix import Matrix
from pyreg.moments import Sums
from pyreg.numeric.column import Column
from pyreg.numeric.groups import GroupTotals
from pyreg.numeric.products import RESPONSE, Products
from pyreg.numeric.tolerances import RoundedInput, Rounding
from pyreg.output.files import write_whole
from pyreg.tables.cells import MISSING_MARKS, Style
from pyreg.tables.options import checked_options
from pyreg.tables.source import Names


class Record:
    """Stands for any of the old classes: a named tuple has `fields`, and the others attributes."""

    def __new__(cls, *fields):
        record = super().__new__(cls)
        record.fields = fields
        return record


def _fraction(top, bottom=1):
    """Python 3.10 pickles a Fraction as text, and later versions as two integers."""
    return Fraction(*map(int, top.split("/"))) if isinstance(top, str) else Fraction(top, bottom)


def _packed_array(_, typecode, machine_format, data):
    is_big_endian = machine_format % 2
    return struct.unpack(f"{'>' if is_big_endian else '<'}{len(data) // 8}q", data)


STAND_INS = {
    "fractions.Fraction": _fraction,
    "collections.Counter": lambda counts=None: Counter(dict(counts or {})),
    "array.array": lambda typecode, values=(): list(values),
    "array._array_reconstructor": _packed_array,
    "decimal.Decimal": str,  # it can only be a mark for missing values
    "copy_reg._reconstructor": lambda kind, base, fields: Record(*(fields or ())),
    "__builtin__.object": None,
    "__builtin__.tuple": None,
    "__builtin__.set": set,
    "__builtin__.frozenset": frozenset,
    "builtins.set": set,
    "builtins.frozenset": frozenset,
}


class InertUnpickler(pickle.Unpickler):
    def find_class(self, module, name):
        if "pyreg" in module.split("."):
            return Record
        if f"{module}.{name}" not in STAND_INS:
            raise pickle.UnpicklingError(f"it names {module}.{name}, which an Accumulator does not")
        return STAND_INS[f"{module}.{name}"]


def upgraded(old):
    weights, _, _, _, absorb, _, _, labels, *_ = old._options.fields
    options = Options(weights=weights, absorb=absorb, labels=labels)
    reading = checked_options(old._reading)
    if reading.missing is not None:  # these marks used to replace the usual ones
        reading = reading._replace(not_missing=MISSING_MARKS - reading.missing - {""})
    state = State(old.formula, options, reading)
    return state if old._tally is None else _with_rows(state, old._tally)


def _with_rows(state, tally):
    old_formula, *roles = tally.design.fields
    _, response, terms, _ = old_formula.fields
    factors = [factor for term in terms for factor in term.fields[0]]
    weights, _, absorb, *_ = roles
    header = _columns([response, *factors]) + list(filter(None, [weights, *absorb]))
    # The formula may also name a column only to remove it, as in y ~ . - id.
    for side in parse_sides(Parser(state.formula)):
        header += [name for name in columns_in(side.walk()) if name not in Names(header)]
    header = [name for name in dict.fromkeys(header) if name != "pi" or name in tally.first_number]
    design = state.options.design(state.formula, Names(header))
    typed = {factor.fields[4]: factor.fields[3] for factor in factors}
    if "rownames" in typed.values() and "rownames" not in design.columns:  # `.` used to include it
        state = state._replace(formula=f"{state.formula} + rownames")
        design = state.options.design(state.formula, Names(header))
    new_keys = {factor.typed: factor.key for factor in design.formula.factors}
    factor_keys = {old_key: new_keys[text] for old_key, text in typed.items()}
    census = _census(tally, factor_keys, design, state.reading)
    return state._replace(kept=Kept(header, design, census, _sums(tally, factor_keys, design)))


def _columns(nodes):
    names = []
    for node in nodes:
        op, args, value, *_ = node.fields
        names += [value] if op == "name" else _columns(args)
    return names


def _census(tally, factor_keys, design, reading):
    census = Census()
    census.rows, census.reasons = tally.rows, tally.reasons
    census.dropped.extend(tally.dropped)
    census.levels = {factor_keys[key]: levels for key, levels in tally.levels.items()}
    spelling = census.spelling
    spelling.words, spelling.has_na = tally.words, tally.has_na
    spelling.first_word, spelling.first_number = tally.first_word, tally.first_number
    style = Style(
        decimal=reading.decimal or ".",
        thousands=reading.thousands or "",
        missing=reading.missing_marks(),
        dates=reading.dates or "",
        guesses_na=reading.missing is None,
    )
    spelling.styles = dict.fromkeys(design.columns, style)
    return census


def _sums(tally, factor_keys, design):
    def new_key(key):
        if key == RESPONSE:
            return key
        numbers, levels = key
        return column_key(map(factor_keys.get, numbers), [(factor_keys[f], x) for f, x in levels])

    table = tally.products.table
    xs = [key for key in table if key != RESPONSE]
    XtX = Matrix([table[a].get(b, 0) for b in xs] for a in xs)
    *Xty, yty = [table[RESPONSE].get(key, 0) for key in (*xs, RESPONSE)]
    rounding = {}
    for key, old in tally.products.rounding.items():
        sources, absolute = old.fields
        sources = {name: RoundedInput(*source.fields) for name, source in sources.items()}
        rounding[new_key(key)] = Rounding(sources, absolute)
    products = Products(list(map(new_key, xs)), Sums(tally.products.n, XtX, Xty, yty), rounding)
    totals = None
    if tally.groups:
        columns = tally.groups.columns.items()
        by_key = {new_key(key): Column(old.numerators, old.denominator) for key, old in columns}
        totals = GroupTotals(list(tally.groups.index), by_key)
    return SampleSums(products, tally.log_weights / 2, design.absorb, totals)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("old", type=Path, help="the pickle, which is left as it is")
    parser.add_argument("new", type=Path, help="the JSON file to make")
    args = parser.parse_args()
    try:
        with args.old.open("rb") as file:
            loaded = InertUnpickler(file).load()
        if isinstance(loaded, list | tuple):
            stem = args.new.stem
            olds = {args.new.with_stem(f"{stem}-{i}"): old for i, old in enumerate(loaded, 1)}
        else:
            olds = {args.new: loaded}
        texts = {path: to_json(upgraded(old)) for path, old in olds.items()}
    except Exception as problem:  # a damaged pickle can fail in any way
        parser.exit(2, f"Cannot read {args.old} as an Accumulator of pyreg 0.1.0: {problem}.\n")
    if taken := [path for path in texts if path.exists()]:
        parser.exit(2, f"{taken[0]} exists already. Choose another name.\n")
    for path, text in texts.items():
        try:
            write_whole(path, text)
        except PyregError as problem:
            parser.exit(2, f"{problem}\n")
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
