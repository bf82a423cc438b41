"""The table of commands: each one's name, its purpose and its module in this folder.

A module is imported only when its command runs. It defines `configure(parser)`, which adds its
arguments, and `run(args)`, which returns a printable result. It may also define `FORMATS`, whose
first is the default, and `exit_status(result)`.
"""

from ..estimators import ESTIMATORS

COMMANDS = {
    "fit": ("fit a linear model and print its table", "fit"),
    **{name: (purpose, "fit") for name, (purpose, _) in ESTIMATORS.items() if name != "ols"},
    "describe": ("summarise the columns of a file", "describe"),
    "correlations": ("give the correlation of each pair of columns", "correlations"),
    "derive": ("write the table with new columns made from the others", "derive"),
    "augment": ("write the table with a fit's fitted values and residuals", "augment"),
    "predict": ("fit a model and predict new rows, with intervals", "predict"),
    "explain": ("show the work behind a fit, step by step", "explain"),
    "interpret": ("say what each coefficient means", "interpret"),
    "change": ("give the predicted change when some variables move", "change"),
    "check": ("check the assumptions of a fit", "check"),
    "dickey-fuller": ("test a series for a unit root", "dickey_fuller"),
    "compare": ("set several models side by side", "compare"),
    "bias": ("show what leaving a term out does to the others", "bias"),
    "simulate": ("draw many samples from a fit, and see bias and coverage", "simulate"),
    "plot": ("draw the data, a fit or a test", "plot"),
    "report": ("write one page with estimates, meaning, checks, plots and work", "report"),
    "audit": ("check a least-squares routine against the theorems", "audit"),
}
