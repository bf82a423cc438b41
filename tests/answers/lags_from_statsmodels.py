"""statsmodels' answers on lags and cointegration. From the project's root:

python -m tests.answers.lags_from_statsmodels > tests/answers/lags_from_statsmodels.json
"""

import json

import pyreg

SERIES = ["realcons", "realdpi", "realinv", "realgovt", "m1", "cpi"]
TRENDS = {"n": "0", "c": "1", "ct": "trend()", "ctt": "trend() + trend()^2"}


def answers():
    import numpy as np
    from statsmodels.tsa.ar_model import ar_select_order
    from statsmodels.tsa.ardl import ARDL
    from statsmodels.tsa.stattools import coint, grangercausalitytests

    macro = {name: np.array(list(x)) for name, x in pyreg.example("macrodata").items()}
    logs = np.log([macro[name] for name in SERIES]).T
    cointegration = []
    for trend, terms in TRENDS.items():
        for count in range(2, 7):
            lags = (count + len(trend) - 1) % 4
            tau, p, critical = coint(logs[:, 0], logs[:, 1:count], trend, maxlag=lags, autolag=None)
            right = " + ".join([terms, *(f"log({name})" for name in SERIES[1:count])])
            case = {"formula": f"log(realcons) ~ {right}", "lags": lags, "statistic": tau, "p": p}
            cointegration.append(case | {"critical": [] if trend == "n" else list(critical)})

    infl, unemp = macro["infl"], macro["unemp"]
    f, p, *_ = grangercausalitytests(np.c_[infl, unemp], [4])[4][0]["ssr_ftest"]
    fits = [ARDL(infl, k, unemp[:, None], k, causal=True, hold_back=8).fit() for k in range(1, 9)]
    best = {ic: max(ar_select_order(unemp, 12, ic).ar_lags) for ic in ("aic", "bic")}
    return {
        "cointegration": cointegration,
        "granger": [f, p],
        "ardl": {"aic": [fit.aic for fit in fits], "bic": [fit.bic for fit in fits]},
        "best_ar": {ic: int(lags) for ic, lags in best.items()},
    }


if __name__ == "__main__":
    import contextlib
    import io

    with contextlib.redirect_stdout(io.StringIO()):  # Granger's test prints as it goes
        found = answers()
    print(json.dumps(found, indent=1))
