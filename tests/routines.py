"""Least-squares routines to audit: honest ones in floats, and ones with a plausible mistake."""

import math
from array import array
from operator import mul

import pyreg


def dot(v, w):
    return sum(map(mul, v, w))


def by_elimination(A):
    """The inverse by Gauss–Jordan elimination, with no search for a pivot."""
    size = len(A)
    rows = [[*row, *(float(i == j) for j in range(size))] for i, row in enumerate(A)]
    for j in range(size):
        rows[j] = [value / rows[j][j] for value in rows[j]]
        for i in range(size):
            if i != j:
                rows[i] = [a - rows[i][j] * b for a, b in zip(rows[i], rows[j])]
    return [row[size:] for row in rows]


def minor(A, i, j):
    return [row[:j] + row[j + 1 :] for row in A[:i] + A[i + 1 :]]


def determinant(A):
    if len(A) == 1:
        return A[0][0]
    return sum((-1) ** j * a * determinant(minor(A, 0, j)) for j, a in enumerate(A[0]))


def by_cofactors(A):
    whole, places = determinant(A), range(len(A))
    return [[(-1) ** (i + j) * determinant(minor(A, j, i)) / whole for j in places] for i in places]


def normal_equations(X, y, invert=by_elimination, ridge=0.0):
    """Everything from the inverse of X'X, with the one-pass formulas for the sums of squares."""
    columns = list(zip(*X))
    n, k = len(y), len(columns) - 1
    XtX = [[dot(u, v) + (ridge if u is v else 0) for v in columns] for u in columns]
    Xty = [dot(u, y) for u in columns]
    inverse = invert(XtX)
    b = [dot(row, Xty) for row in inverse]
    residual_ss, total_ss = dot(y, y) - dot(b, Xty), dot(y, y) - sum(y) ** 2 / n
    df = n - k - 1
    se = [math.sqrt(residual_ss / df * inverse[j][j]) for j in range(k + 1)]
    t = [estimate / error for estimate, error in zip(b, se)]
    r2 = 1 - residual_ss / total_ss
    fitted = [dot(row, b) for row in X]
    return {
        "coef": b,
        "se": se,
        "t": t,
        "p": [2 * (1 - pyreg.StudentT(df).cdf(abs(value))) for value in t],
        "r2": r2,
        "adj_r2": 1 - (1 - r2) * (n - 1) / df,
        "f": (r2 / k) / ((1 - r2) / df),
        "sigma": math.sqrt(residual_ss / df),
        "fitted": fitted,
        "residuals": [actual - value for actual, value in zip(y, fitted)],
    }


def solved(X, y):
    columns = list(zip(*X))
    inverse = by_elimination([[dot(u, v) for v in columns] for u in columns])
    Xty = [dot(u, y) for u in columns]
    return [dot(row, Xty) for row in inverse]


def gram_schmidt_in_place(X, y):
    """QR that overwrites its arguments, and talks while it works."""
    size, R, Qty = len(X[0]), {}, []
    for j in range(size):
        print("column", j)
        R[j, j] = math.hypot(*(row[j] for row in X))
        q = [row[j] / R[j, j] for row in X]
        for later in range(j + 1, size):
            R[j, later] = dot(q, [row[later] for row in X])
            for row, share in zip(X, q):
                row[later] -= R[j, later] * share
        Qty.append(dot(q, y))
        y[:] = [value - Qty[j] * share for value, share in zip(y, q)]
    b = [0.0] * size
    for j in reversed(range(size)):
        b[j] = (Qty[j] - sum(R[j, later] * b[later] for later in range(j + 1, size))) / R[j, j]
    return b


def numpy_lstsq(X, y):
    import numpy

    return numpy.linalg.lstsq(X, y, rcond=None)[0]


def numpy_pseudo_inverse(X, y):
    import numpy

    return normal_equations(X, y, numpy.linalg.pinv)


def scipy_qr(X, y):
    from scipy import linalg

    Q, R = linalg.qr(X, mode="economic")
    return linalg.solve_triangular(R, Q.T @ y)


def with_statsmodels(X, y):
    from statsmodels.regression.linear_model import OLS

    fit = OLS(y, X).fit()
    return {
        "coef": fit.params,
        "se": fit.bse,
        "t": fit.tvalues,
        "p": fit.pvalues,
        "r2": fit.rsquared,
        "adj_r2": fit.rsquared_adj,
        "f": fit.fvalue,
        "sigma": fit.scale**0.5,
        "fitted": fit.fittedvalues,
        "residuals": fit.resid,
    }


def with_pyreg(X, y):
    regressors = {f"x{j}": x for j, x in enumerate(zip(*X)) if j}
    return pyreg.ols("y ~ .", {"y": y, **regressors})


# Each honest routine, and the package that it needs.
HONEST = {
    normal_equations: "math",
    gram_schmidt_in_place: "math",
    with_pyreg: "math",
    numpy_lstsq: "numpy",
    numpy_pseudo_inverse: "numpy",
    scipy_qr: "scipy",
    with_statsmodels: "statsmodels",
}


def wrong(name, formula):
    """The normal equations, with one quantity from `formula(answer, y, n, k)`."""

    def routine(X, y):
        answer = normal_equations(X, y)
        return {"coef": answer["coef"], name: formula(answer, y, len(y), len(X[0]) - 1)}

    return routine


def on_rows(choose):
    """The right method on the wrong rows, if those still have a solution."""

    def routine(X, y):
        kept_X, kept_y = zip(*choose([(tuple(x), value) for x, value in zip(X, y)]))
        try:
            return solved(kept_X, kept_y)
        except ZeroDivisionError:
            return solved(X, y)

    return routine


def two_tails(law, answer):
    return [2 * law.sf(abs(t)) for t in answer["t"]]


def gradient_descent(X, y):
    b, step = [0.0] * len(X[0]), 1 / sum(dot(row, row) for row in X)
    for _ in range(50):
        e = [value - dot(row, b) for row, value in zip(X, y)]
        b = [old + step * dot(x, e) for old, x in zip(b, zip(*X))]
    return b


def shifts_a_far_origin(X, y):
    """It moves a large x nearer to zero, and forgets to correct the intercept."""
    origin = 1000 if min(row[1] for row in X) > 1000 else 0
    return solved([[one, x - origin, *others] for one, x, *others in X], y)


def one_regressor_at_a_time(X, y):
    xs = list(zip(*X))[1:]
    slopes = [solved([(1.0, value) for value in x], y)[1] for x in xs]
    return [(sum(y) - dot(slopes, map(sum, xs))) / len(y), *slopes]


# For each mistake: the routine, the first check to fail, and words of the slip if it is a classic.
FAULTY = {
    "n for n - k - 1": (
        wrong("se", lambda a, y, n, k: [se * math.sqrt((n - k - 1) / n) for se in a["se"]]),
        "se",
        "divided by n,",
    ),
    "n - 2 for any k": (
        wrong("sigma", lambda a, y, n, k: a["sigma"] * math.sqrt((n - k - 1) / (n - 2))),
        "sigma",
        "divided by n − 2,",
    ),
    "variances": (wrong("se", lambda a, *_: [se**2 for se in a["se"]]), "se", "square root"),
    "the normal": (wrong("p", lambda a, *_: two_tails(pyreg.Normal(), a)), "p", "normal"),
    "the normal past 30 rows": (
        wrong("p", lambda a, y, n, k: two_tails(pyreg.Normal(), a) if n > 30 else a["p"]),
        "p",
        "normal",
    ),
    "one tail": (wrong("p", lambda a, *_: [p / 2 for p in a["p"]]), "p", "one tail"),
    "n - 1 degrees of freedom": (
        wrong("p", lambda a, y, n, k: two_tails(pyreg.StudentT(n - 1), a)),
        "p",
        "n − 1 degrees",
    ),
    "uncentred": (
        wrong("r2", lambda a, y, *_: 1 - dot(a["residuals"], a["residuals"]) / dot(y, y)),
        "r2",
        "uncentred",
    ),
    "k + 1 slopes": (wrong("f", lambda a, y, n, k: a["f"] * k / (k + 1)), "f", "intercept"),
    "never negative": (wrong("adj_r2", lambda a, *_: max(a["adj_r2"], 0)), "adj_r2", "negative"),
    "fitted less actual": (
        wrong("residuals", lambda a, *_: [-e for e in a["residuals"]]),
        "residuals",
        "sign",
    ),
    "rounded": (lambda X, y: [round(b, 8) for b in solved(X, y)], "coef", "8 decimal places"),
    "float32": (lambda X, y: array("f", solved(X, y)), "coef", "float32"),
    "ridge": (lambda X, y: normal_equations(X, y, ridge=1e-8)["coef"], "coef", "ridge"),
    "stopped early": (gradient_descent, "coef", None),
    "simple slopes": (one_regressor_at_a_time, "coef", "simple regression"),
    "repeated rows": (on_rows(dict.fromkeys), "coef", "repeated rows"),
    "the first 100 rows": (on_rows(lambda rows: rows[:100]), "coef", None),
    "no negative y": (lambda X, y: solved(X, [abs(value) for value in y]), "coef", None),
    "a far origin": (shifts_a_far_origin, "coef", None),
    "five columns at most": (lambda X, y: solved([row[:5] for row in X], y), "shape", None),
    "an exception": (lambda X, y: [b / min(y) * min(y) for b in solved(X, y)], "runs", None),
}
