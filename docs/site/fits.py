"""For each chapter, a result on real data that runs it. A changed chapter is tried on this."""

ENGEL = 'fit = pyreg.ols("foodexp ~ income", "example:engel")\n'
FIRMS = 'model = "invest ~ value + capital"\nfirms = pyreg.example("grunfeld")\n'
MACRO = 'macro = pyreg.example("macrodata")\n'
LOGIT = 'fit = pyreg.logit("vote ~ selfLR + age", "example:anes96")\n'
COLUMNS = 'engel = pyreg.example("engel")\nx, y = engel["income"], engel["foodexp"]\n'

USUAL = ENGEL + "print(fit)"
FITS = {
    "descriptive": COLUMNS
    + 'print(pyreg.describe(engel))\nprint("correlation:", pyreg.correlation(x, y))',
    "simple": COLUMNS
    + "line = pyreg.simple_regression(x, y)\n"
    + 'print(f"foodexp = {float(line.intercept):.2f} + {float(line.slope):.4f} income")\n'
    + 'print(f"At an income of 1000 it is {float(line.at(1000)):.2f}")',
    "variation": ENGEL + "print(fit)\nprint(fit.anova())",
    "regression": ENGEL + "print(pyreg.reset(fit))",
    "regressors": FIRMS
    + "fit = pyreg.ols(model, firms)\n"
    + 'print(pyreg.omitted_variable_bias(fit, "value"))\nprint(pyreg.vif(fit))',
    "weights": 'fit = pyreg.ols("foodexp ~ income", "example:engel", weights="1/income^2")\n'
    + 'print(fit)\nprint("log-likelihood:", round(fit.log_likelihood, 2))',
    "influence": ENGEL + "print(pyreg.influence(fit))",
    "sandwich": FIRMS
    + 'panel = {"entity": "firm", "time": "year"}\n'
    + 'kinds = ["HC1", "HC2", "HC3", "HAC"]\n'
    + "fits = [pyreg.ols(model, firms, cov=kind, **panel) for kind in kinds]\n"
    + 'print(pyreg.compare(*fits, pyreg.ols(model, firms, cluster="firm")))',
    "specification": ENGEL
    + "print(pyreg.reset(fit))\nprint(pyreg.breusch_pagan(fit))\nprint(pyreg.white(fit))",
    "normality": ENGEL + "print(pyreg.jarque_bera(fit))\nprint(pyreg.shapiro_wilk(fit))",
    "serial_correlation": MACRO
    + 'fit = pyreg.ols("infl ~ diff(unemp)", macro, time="date")\n'
    + "print(pyreg.durbin_watson(fit))\nprint(pyreg.breusch_godfrey(fit))\n"
    + 'print(pyreg.prais_winsten("infl ~ diff(unemp)", macro, time="date"))',
    "unit_roots": MACRO + 'print(pyreg.dickey_fuller("log(realgdp)", macro, lags=2, trend=True))',
    "forecasting": MACRO
    + 'fit = pyreg.ols("unemp ~ lag(unemp, 1:2)", macro, time="date")\n'
    + "print(pyreg.forecast(fit, 4))\n"
    + 'print("RMSE:", round(pyreg.backtest(fit, "year >= 1997").rmse, 4))',
    "panels": FIRMS + 'print(pyreg.ols(model, firms, absorb="firm"))',
    "random_effects": FIRMS + 'print(pyreg.random_effects(model, firms, entity="firm"))',
    "instruments": MACRO
    + 'growth = pyreg.derive(macro, c="diff(log(realcons))", y="diff(log(realdpi))")\n'
    + 'print(pyreg.iv("c ~ [y ~ lag(c) + lag(y)]", growth))',
    "derivatives": ENGEL + 'print(pyreg.estimate(fit, "Intercept / (1 - income)"))',
    "gauss_newton": 'print(pyreg.nls("foodexp ~ a * income^b", "example:engel", {"a": 1, "b": 1}))',
    "families": LOGIT + "print(fit)",
    "likelihood": LOGIT + "print(fit)",
    "marginal_effects": LOGIT + "print(pyreg.marginal_effects(fit))",
    "tobit": 'print(pyreg.tobit("TVnews ~ age + educ", "example:anes96", left=0, right=7))',
}


def fit_for(chapter):
    """One statement to a line."""
    return "import pyreg\n" + FITS.get(chapter, USUAL)
