"""The first half of `explain`: from the rows to b, by a worksheet or by elimination."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ..elimination import Step, diagonal_pivot, eliminate
from ..errors import counted, listing
from ..exact import Number
from ..matrix import Matrix
from ..models.linear_fit import LinearFit
from ..numeric.products import ONE, RESPONSE, Key
from ..output.document import Block, Heading, Lines, Paragraph, Table
from ..regression.absorbed import Effect
from ..regression.fitted import FittedSample
from .working import Pen, decimal, subscript

MOST_IN_FRACTIONS = 8  # coefficients; past this, Fractions grow slow and are never short
MOST_IN_FULL, WHEN_WIDE = 5, 4  # coefficients shown
MOST_ROWS, WHEN_LONG = 20, 6


def lines(*steps: str) -> Lines:
    return Lines("\n".join(steps).split("\n"))


class Work:
    """One fit's numbers, exact where that is cheap, and the notation to write them in."""

    def __init__(self, fit: LinearFit) -> None:
        self.fit = fit
        self.in_fractions = len(fit.regression.all_keys) <= MOST_IN_FRACTIONS
        regression = fit.regression.in_fractions() if self.in_fractions else fit.regression
        self.sums, self.keys = fit.regression.products, regression.all_keys
        self.variation = (fit.regression if fit.is_exact else regression).variation
        self.b = regression.fitted_combination
        inverse = regression.estimate.XtX_inverse
        self.c = dict(zip(regression.keys, map(Fraction, inverse.diagonal)))
        self.names = {column.key: column.name for column in fit.regressors}
        self.dummies = [key for key in self.keys if isinstance(key, Effect)]
        self.names |= {key: f"{key.factor}[{key.level}]" for key in self.dummies}
        self.index = {key: j for j, key in enumerate(self.names, ONE not in self.names)}
        self.shown = list(self.names)[: WHEN_WIDE if len(self.keys) > MOST_IN_FULL else None]
        slopes = [key for key in self.keys if key != ONE]
        self.only_slope = slopes[0] if len(slopes) == 1 else None
        self.S = "Σw" if fit.design.weights else "Σ"
        self.count = "Σw" if fit.design.weights else "n"
        self.XtX, self.Xty = ("X'WX", "X'Wy") if fit.design.weights else ("X'X", "X'y")
        raw = self.sums.raw
        self.pen = Pen(all(raw[key, key].denominator == 1 for key in (*self.keys, RESPONSE)))
        self.per_row = FittedSample(regression, fit.first_rows(MOST_ROWS)) if fit.has_rows else None

    def symbol(self, key: Key) -> str:
        return subscript("b", self.index[key])

    def mean(self, key: Key) -> Fraction:
        """What a column is measured from: its mean, if the model has an intercept."""
        return self.sums[ONE, key] / self.sums[ONE, ONE] if ONE in self.b else Fraction(0)

    def centred(self, a: Key, b: Key) -> Fraction:
        return self.sums[a, b] - self.mean(a) * self.sums[ONE, b]

    @property
    def rows(self) -> range:
        most = MOST_ROWS if self.fit.n <= MOST_ROWS else WHEN_LONG
        return range(min(most, self.per_row.sample.n if self.per_row else 0))

    def weight(self, row: int) -> Fraction:
        weights = self.per_row.sample.weights if self.per_row else None
        return Fraction(weights[row] if weights else 1)

    def sheet(self, header: list[str], rows: list[list[Number]], totals: list[Number]) -> Table:
        """A table of the first rows. Its sums are over all of them."""
        cells = [[str(i + 1), *map(self.pen, row)] for i, row in enumerate(rows)]
        last = ["Sum", *("" if total is None else self.pen(total) for total in totals)]
        header = ["Row", *header]
        if self.fit.design.weights:
            header.insert(1, "w")
            last.insert(1, self.pen(self.sums.raw[ONE, ONE]))
            for i, row in enumerate(cells):
                row.insert(1, decimal(self.weight(i)))
        if len(rows) < self.fit.n:
            cells.append(["…"] * len(header))
        return Table(header, [*cells, last], rules=[len(cells)])


def worksheet(work: Work, x: Key) -> Iterator[Block]:
    """One regressor: deviations, their squares and products, and the two formulas."""
    step, sums, S, y = work.pen.step, work.sums, work.S, RESPONSE
    has_intercept, w = ONE in work.b, S[1:]
    dx, dy = ("(x − x̄)", "(y − ȳ)") if has_intercept else "xy"
    x_bar, y_bar, Sxx, Sxy = work.mean(x), work.mean(y), work.centred(x, x), work.centred(x, y)
    yield Heading("The worksheet", 2)
    if has_intercept:
        yield lines(
            step(f"x̄ = {S}x / {work.count}", "{} / {}", sums[ONE, x], sums[ONE, ONE], x_bar),
            step(f"ȳ = {S}y / {work.count}", "{} / {}", sums[ONE, y], sums[ONE, ONE], y_bar),
        )
    if work.per_row:
        xs, ys, rows = work.per_row.within(x), work.per_row.within(y), []
        for i in work.rows:
            u, v, weight = xs[i] - x_bar, ys[i] - y_bar, work.weight(i)
            rows.append([xs[i], ys[i], *[u, v] * has_intercept, weight * u * u, weight * u * v])
        header = ["x", "y", *["x − x̄", "y − ȳ"] * has_intercept, f"{w}{dx}²", w + dx + dy]
        plain = [sums[ONE, x], sums[ONE, y], *[0, 0] * has_intercept]
        yield work.sheet(header, rows, [*(None if w else total for total in plain), Sxx, Sxy])
    yield Heading("The coefficients", 2)
    steps = [step(f"Sxx = {S}{dx}²", "", Sxx), step(f"Sxy = {S}{dx}{dy}", "", Sxy)]
    steps.append(step("b₁ = Sxy / Sxx", "{} / {}", Sxy, Sxx, work.b[x]))
    if has_intercept:
        steps.append(step("b₀ = ȳ − b₁x̄", "{} − {} × {}", y_bar, work.b[x], x_bar, work.b[ONE]))
    yield lines(*steps)


def normal_equations(work: Work) -> Iterator[Block]:
    """Several regressors: the sums, and the core's elimination as it runs.

    The first steps change the top corner of a wide system just as they would that corner alone.
    """
    shown, pen, hidden = work.shown, work.pen, len(work.keys) - len(work.shown)
    gap = ["…"] * bool(hidden)

    def tableau(A: Matrix, labels: Sequence[str]) -> Table:
        rows = [[name, *map(pen, row[:-1]), *gap, pen(row[-1])] for name, row in zip(labels, A)]
        header = ["", *map(work.symbol, shown), *gap, "Right side"]
        return Table(header, rows + [gap * len(header)] * len(gap))

    start = Matrix([work.sums[a, b] for b in (*shown, RESPONSE)] for a in shown)
    labels = [f"R{i + 1}" for i in range(len(shown))]
    yield Heading("The normal equations", 2)
    yield Paragraph(
        f"b solves {work.XtX} b = {work.Xty}. Each entry is a sum, over the rows, of the product "
        f"of two columns. Here is {work.XtX}, with {work.Xty} as the right side."
    )
    yield tableau(start, labels)
    yield Heading("Elimination", 2)
    stages: list[tuple[Step, Matrix]] = []
    eliminate(start, 2 if hidden else len(shown), diagonal_pivot, lambda *seen: stages.append(seen))
    before = start
    for (column, top, _, pivot), after in stages:
        moves = [f"Divide {labels[top]} by its pivot, {pen(pivot)}."] + [
            f"{'Add' if row[column] < 0 else 'Take'} {pen(abs(row[column]))} × {labels[top]} "
            f"{'to' if row[column] < 0 else 'from'} {label}."
            for label, row in zip(labels, before)
            if row[column] and label != labels[top]
        ]
        yield Paragraph(f"Step {top + 1}. {' '.join(moves)}")
        yield tableau(after, labels)
        before = after
    more = (
        f"After {counted(len(work.keys) - 2, 'more step')} like these, each" if hidden else "Each"
    )
    yield Paragraph(f"{more} equation holds one unknown, and the right side is b.")
    named = work.fit.regressors[:MOST_ROWS]
    yield lines(*(pen.step(f"{work.symbol(c.key)} ({c.name})", "", work.b[c.key]) for c in named))
    if rest := list(work.fit.coef)[len(shown) :]:
        yield Paragraph(f"The work below leaves out {listing(rest, 4)}: it goes the same way.")
