"""Points of the four distributions, by mpmath. From the project's root:

    python tests/answers/from_mpmath.py > tests/answers/from_mpmath.csv

Each row has the density at x and the areas below and above it.
"""

DIGITS = 360  # enough that 1 minus an area still gives the smallest tail in full
SYMMETRIC_POINTS = [-37, -6, -1.96, -0.3, 0.001, 1, 2.5, 12]
MULTIPLES_OF_THE_CENTRE = [1e-8, 0.05, 0.7, 1, 1.3, 4, 30]
SMALLEST_AREA = 1e-300


def points():
    for x in SYMMETRIC_POINTS:
        yield normal, (), x
    for df in (1, 2, 3.5, 10, 233, 10**5, 10**7):
        for x in SYMMETRIC_POINTS:
            yield student_t, (df,), x
    for df in (1, 4, 30):
        yield student_t, (df,), 1e9
    for df in (1, 2, 3, 7.5, 40, 1000):
        for multiple in MULTIPLES_OF_THE_CENTRE:
            yield chi_squared, (df,), df * multiple
    for x in (98_000, 100_100, 105_000):
        yield chi_squared, (10**5,), x
    for df in ((1, 1), (1, 20), (2, 9), (5, 2), (10, 207), (60, 80), (3, 10**6), (400, 30_000)):
        for x in MULTIPLES_OF_THE_CENTRE:
            yield fisher_f, df, x


def normal(mp, x):
    return mp.npdf(x), mp.ncdf(x), mp.ncdf(-x)


def student_t(mp, x, df):
    density = (1 + x * x / df) ** (-(df + 1) / 2) / (mp.sqrt(df) * mp.beta(df / 2, 0.5))
    tail = beta_area(mp, df / 2, mp.mpf(0.5), df / (df + x * x)) / 2
    return (density, tail, 1 - tail) if x < 0 else (density, 1 - tail, tail)


def chi_squared(mp, x, df):
    density = x ** (df / 2 - 1) * mp.exp(-x / 2) / (2 ** (df / 2) * mp.gamma(df / 2))
    above = mp.gammainc(df / 2, x / 2, mp.inf, regularized=True)
    return density, 1 - above, above


def fisher_f(mp, x, df1, df2):
    a, b, share = df1 / 2, df2 / 2, df1 * x / (df1 * x + df2)
    below = beta_area(mp, a, b, share)
    return share**a * (1 - share) ** b / (x * mp.beta(a, b)), below, 1 - below


def beta_area(mp, a, b, x):
    """The area below x, from a series of positive terms on whichever side converges quickly."""
    if x > 0.5:
        return 1 - beta_area(mp, b, a, 1 - x)
    series = mp.hyper([a + b, 1], [a + 1], x, maxterms=10**6)
    return x**a * (1 - x) ** b / (a * mp.beta(a, b)) * series


def main():
    from mpmath import mp

    mp.dps = DIGITS
    print("distribution,df,x,pdf,cdf,sf")
    for distribution, df, x in points():
        values = distribution(mp, mp.mpf(x), *map(mp.mpf, df))
        if min(values) > SMALLEST_AREA:
            cells = [distribution.__name__, " ".join(map(str, df)), repr(x)]
            print(*cells, *(mp.nstr(value, 17) for value in values), sep=",")


if __name__ == "__main__":
    main()
