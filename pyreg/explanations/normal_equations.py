"""The work behind several regressors: the sums, and the chapter's elimination as it runs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..elimination import Step, diagonal_pivot, eliminate
from ..errors import counted, listing
from ..matrix import Matrix
from ..numeric.products import RESPONSE
from ..output.document import Block, Heading, Paragraph, Table
from .solution import MOST_ROWS, Solution
from .steps import lines

_STEPS_IF_WIDE = 2


def normal_equations(solution: Solution) -> Iterator[Block]:
    """Of a wide system, just the top corner is shown.

    Its first steps change that corner just as they would if it stood alone.
    """
    shown, symbols = solution.keys_shown, solution.symbols
    system = Matrix([solution.sums[a, b] for b in (*shown, RESPONSE)] for a in shown)
    yield Heading("The normal equations", 2)
    yield Paragraph(
        f"b solves {symbols.XtX} b = {symbols.Xty}. Each entry is a sum, over the rows, of the "
        f"product of two columns. Here is {symbols.XtX}, with {symbols.Xty} as the right side."
    )
    yield _tableau(solution, system)
    yield from _elimination(solution, system)
    results = [
        solution.step(f"{solution.symbol(x.key)} ({x.name})", "", solution.b[x.key])
        for x in solution.fit.regressors[:MOST_ROWS]
    ]
    yield lines(*results)
    if rest := list(solution.fit.coef)[len(shown) :]:
        yield Paragraph(f"The work below leaves out {listing(rest, 4)}: it goes the same way.")


def _elimination(solution: Solution, system: Matrix) -> Iterator[Block]:
    unknowns = len(solution.b)
    step_count = unknowns if len(system) == unknowns else _STEPS_IF_WIDE
    history: list[tuple[Step, Matrix]] = []
    eliminate(system, step_count, diagonal_pivot, lambda step, after: history.append((step, after)))
    yield Heading("Elimination", 2)
    before = system
    for step, after in history:
        yield Paragraph(f"Step {step.row + 1}. {' '.join(_moves(solution, step, before))}")
        yield _tableau(solution, after)
        before = after
    ending = "equation holds one unknown, and the right side is b."
    if step_count == unknowns:
        yield Paragraph(f"Each {ending}")
    else:
        more = counted(unknowns - step_count, "more step")
        yield Paragraph(f"After {more} like these, each {ending}")


def _moves(solution: Solution, step: Step, before: Matrix) -> Iterator[str]:
    pivot_row = _label(step.row)
    yield f"Divide {pivot_row} by its pivot, {solution.number(step.pivot)}."
    for i, row in enumerate(before):
        factor = row[step.column]
        if i == step.row or not factor:
            continue
        multiple = f"{solution.number(abs(factor))} × {pivot_row}"
        if factor < 0:
            yield f"Add {multiple} to {_label(i)}."
        else:
            yield f"Take {multiple} from {_label(i)}."


def _tableau(solution: Solution, system: Matrix) -> Table:
    is_a_corner = len(system) < len(solution.b)
    gap: Sequence[str] = ["…"] if is_a_corner else []
    header = ["", *map(solution.symbol, solution.keys_shown), *gap, "Right side"]
    rows = [
        [_label(i), *map(solution.number, left_side), *gap, solution.number(right_side)]
        for i, (*left_side, right_side) in enumerate(system)
    ]
    if is_a_corner:
        rows.append(["…"] * len(header))
    return Table(header, rows)


def _label(row: int) -> str:
    return f"R{row + 1}"
