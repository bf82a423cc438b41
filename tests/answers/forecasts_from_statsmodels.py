"""statsmodels' forecasts on the bundled data. From the project's root:

    python -m tests.answers.forecasts_from_statsmodels \\
        > tests/answers/forecasts_from_statsmodels.json

statsmodels divides the residual sum of squares by n, so its standard errors are rescaled here.
"""

import json


def answer(formula, fit, new=None):
    start = len(fit.model.endog)
    ahead = fit.get_prediction(start, start + 5, exog_oos=new and list(zip(new["unemp"])))
    scale = (fit.nobs / (fit.nobs - len(fit.params))) ** 0.5
    expected = {"predicted": list(ahead.predicted_mean), "se": list(scale * ahead.se_mean)}
    return {"formula": formula, "new": new, "expected": expected}


def main():
    import numpy as np
    from statsmodels.tsa.api import ARDL, AutoReg

    import pyreg

    data = pyreg.example("macrodata")
    unemp, infl, gdp = (np.array(data[name], float) for name in ("unemp", "infl", "realgdp"))
    cases = [
        answer("unemp ~ lag(unemp, 1:2)", AutoReg(unemp, 2).fit()),
        answer("infl ~ lag(infl) + lag(infl, 4)", AutoReg(infl, [1, 4]).fit()),
        answer(
            "log(realgdp) ~ lag(log(realgdp), 1:3) + trend() + C(quarter(date))",
            AutoReg(np.log(gdp), 3, trend="ct", seasonal=True, period=4).fit(),
        ),
        answer(
            "infl ~ lag(infl, 1:2) + lag(unemp, 0:2)",
            ARDL(infl, 2, unemp[:, None], 2).fit(),
            {"unemp": [9.9, 9.8, 9.6, 9.5, 9.5, 9.0]},
        ),
    ]
    print(json.dumps(cases, indent=1))


if __name__ == "__main__":
    main()
