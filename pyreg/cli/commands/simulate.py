"""`pyreg simulate`."""

from __future__ import annotations

from ...errors import PyregError
from ...lessons.simulate import simulate
from ...lessons.simulated_samples import VIOLATIONS
from ...output.document import Printable
from ...tables.options import READ_OPTIONS
from ...tables.read_csv import read_csv
from ..data_file import add_file, reading
from ..model import MODEL_FLAGS, add_estimator, fit_of
from ..parser import Arguments, Parser

_OPTIONS = (
    *("n", "sigma", "samples", "seed", "violation", "strength", "relevance", "omit"),
    *("cov", "lags", "level"),
)


def configure(parser: Parser) -> None:
    add_file(parser, is_optional=True)
    parser.add_argument(
        "formula",
        metavar="MODEL",
        help='a formula to fit to FILE, or an equation such as "y = 1 + 0.5*x"',
    )
    add_estimator(parser)
    add = parser.add_argument_group("the simulation").add_argument
    add("--n", type=int, help="rows, for an equation with no FILE; 50 by default")
    add("--sigma", type=float, help="of the errors; by default the fit's, or 1")
    add("--samples", type=int, help="1000 by default")
    add("--seed", type=int, help="1 by default")
    add("--violation", choices=VIOLATIONS, help="an assumption to break")
    add("--strength", type=float, help="of the violation, below 1; 0.7 by default")
    add("--relevance", type=float, help="of the instrument, for endogeneity; 0.7 by default")
    add("--omit", metavar="TERM", help="fit each sample without this regressor")
    add("--level", type=float, help="of the intervals; 0.95 by default")


def run(args: Arguments) -> Printable:
    args.refuse(["--cluster"], "does not apply: a simulation has no clustered errors")
    if args.violation is None:
        args.refuse(["--strength"], "needs --violation")
    options = {name: getattr(args, name) for name in _OPTIONS if getattr(args, name) is not None}
    if "~" in args.formula:
        if args.file is None:
            raise PyregError('A formula needs a FILE. Without one, give an equation: "y = 2*x".')
        population, data = fit_of(args), None
    else:
        population, data = args.formula, _data_for_equation(args)
    result: Printable = simulate(population, data, **options)
    return result


def _data_for_equation(args: Arguments) -> object:
    of_a_fit = [flag for flag in MODEL_FLAGS if flag not in ("--cov", "--lags")]
    args.refuse(of_a_fit, "needs a formula to fit, not an equation")
    if args.file is None:
        args.refuse([f"--{name}".replace("_", "-") for name in READ_OPTIONS], "needs a FILE")
        return None
    return read_csv(args.file, **reading(args))
