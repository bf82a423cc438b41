"""A little of everything, for a copy of pyreg to run wherever it has been put."""

import contextlib
import importlib
import io
import pickle
from pathlib import Path
from tempfile import TemporaryDirectory


def results(pyreg):
    firms, economy, voters = map(pyreg.example, ("grunfeld", "macrodata", "anes96"))
    engel = pyreg.ols("foodexp ~ income", "example:engel")
    yield from (pyreg.report(engel).to_html(), pyreg.simulate(engel, samples=5))
    fixed = pyreg.ols("invest ~ value + capital", firms, absorb="firm", cov="HC1")
    yield dict(fixed.coef), dict(fixed.se)  # to the last bit
    yield pyreg.random_effects("invest ~ value + capital", firms, entity="firm")
    yield pyreg.iv("invest ~ [value ~ capital]", firms, cluster="firm")
    yield pyreg.prais_winsten("infl ~ unemp", economy)
    yield pyreg.dickey_fuller("log(realgdp)", economy, lags=1)
    yield pyreg.marginal_effects(pyreg.logit("vote ~ age", voters))
    yield from (pyreg.probit("vote ~ age", voters), pyreg.poisson("TVnews ~ age", voters))
    yield pyreg.nls("foodexp ~ a * income^b", "example:engel", {"a": 1, "b": 1})

    sums = pyreg.Accumulator("invest ~ value").add(firms)
    yield pickle.loads(pickle.dumps(sums)).fit()
    yield pickle.loads(pickle.dumps(fixed))
    with TemporaryDirectory() as folder:
        sums.save(Path(folder, "sums.json"))
        yield pyreg.Accumulator.load(Path(folder, "sums.json")).fit()


def tour(package):
    """All that is printed by the package of this name, from Python and from its command line."""
    pyreg = importlib.import_module(package)
    main = importlib.import_module(f"{package}.cli.main").main
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        print(*results(pyreg), sep="\n")
        assert main(["iv", "example:grunfeld", "invest ~ [value ~ capital]"]) == 0
        assert main(["check", "example:engel", "foodexp ~ income", "--only", "white"]) == 0
    return printed.getvalue()
