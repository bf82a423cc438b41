"""The subcommands that examine one fit. Each imports what only it needs, to start quickly."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from importlib import import_module

from ..errors import PyregError
from ..output.document import Printable
from .arguments import add_model, fit_of, reading

_TESTS = [
    "reset",
    "breusch-pagan",
    "white",
    "durbin-watson",
    "breusch-godfrey",
    "jarque-bera",
    "shapiro-wilk",
]
_TABLES = ("vif", "influence")


def run_explain(args: Namespace) -> Printable:
    from ..lessons.explain import explain

    return explain(fit_of(args))


def run_interpret(args: Namespace) -> Printable:
    from ..lessons.interpret import interpret

    return interpret(fit_of(args))


def configure_check(parser: ArgumentParser) -> None:
    add_model(parser)
    add = parser.add_argument_group("the checks").add_argument
    names = [*_TESTS, *_TABLES]
    add("--only", metavar="NAME", choices=names, help=f"one in full: {', '.join(names)}")
    add("--order", metavar="N", type=int, help="of --only breusch-godfrey; 1 by default")
    add("--alpha", type=float, default=0.05, help="of the tests; 0.05 by default")


def run_check(args: Namespace) -> Printable:
    from ..diagnostics.assumptions import Check
    from ..diagnostics.commands import Shell

    if args.order is not None and args.only != "breusch-godfrey":
        raise PyregError("--order is the number of lags to test. Add --only breusch-godfrey.")
    fit = fit_of(args)
    if not args.only:
        return Check(fit, args.alpha, Shell(fit, args.file, reading(args)))
    options = {} if args.only in _TABLES else {"alpha": args.alpha}
    if args.order is not None:
        options["order"] = args.order
    diagnostic = getattr(import_module("..", __package__), args.only.replace("-", "_"))
    result: Printable = diagnostic(fit, **options)
    return result


def configure_bias(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--omit", metavar="TERM", action="append", required=True, help="repeatable")


def run_bias(args: Namespace) -> Printable:
    from ..lessons.omitted import omitted_variable_bias

    return omitted_variable_bias(fit_of(args), args.omit)


def configure_simulate(parser: ArgumentParser) -> None:
    from ..lessons.population import VIOLATIONS

    add_model(parser)
    add = parser.add_argument_group("the simulation").add_argument
    add("--samples", type=int, default=1000, help="1000 by default")
    add("--seed", type=int, default=1, help="1 by default")
    add("--violation", choices=tuple(VIOLATIONS), help="an assumption to break")
    add("--omit", metavar="TERM", help="fit each sample without this regressor")


def run_simulate(args: Namespace) -> Printable:
    from ..lessons.simulate import simulate

    if args.cluster:
        raise PyregError("A simulation has no clustered errors. Leave out cluster=.")
    names = ("samples", "seed", "violation", "omit", "cov", "lags")
    return simulate(fit_of(args), **{name: getattr(args, name) for name in names})


def configure_plot(parser: ArgumentParser) -> None:
    from ..plots.of_fits import KINDS

    add_model(parser)
    add = parser.add_argument_group("the plot").add_argument
    add("--kind", choices=KINDS, help="fit by default")
    add("--x", metavar="VARIABLE", help="what to draw the fit against; the first by default")
    add("--level", type=float, default=0.95, help="of the bands; 0.95 by default")
    add("--test", metavar="H0", help='draw the test of a hypothesis, such as "educ = 0.1"')


def run_plot(args: Namespace) -> Printable:
    from ..output.picture import require_svg_name
    from ..plots.of_fits import plot

    require_svg_name(args.output)
    fit = fit_of(args)
    return plot(fit.test(args.test) if args.test else fit, args.kind, x=args.x, level=args.level)


def configure_report(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.set_defaults(format="html")


def run_report(args: Namespace) -> Printable:
    from ..lessons.report import report

    return report(fit_of(args))
