"""The exercises that end the chapters of Part I.

Questions and worked answers are written as docstrings are, and ⟦1 2; 3 4⟧ is a matrix. Hints are
plain text. tests/site/test_exercises.py derives each answer from the chapters' own functions.
"""

from typing import NamedTuple


class Blank(NamedTuple):
    """One number to type. `slips` maps a likely wrong number to the hint that names its cause."""

    label: str
    answer: str
    slips: dict[str, str]
    decimals: int | None = None  # only where the answer is irrational


class Pencil(NamedTuple):
    title: str
    question: str
    blanks: list[Blank]
    worked: str


class Code(NamedTuple):
    """A function to complete. `body` and each of the `slips` are what may follow `opening`."""

    title: str
    question: str
    opening: str
    body: str
    calls: list[str]
    slips: dict[str, str]
    worked: str

    def source(self, body: str) -> str:
        return "\n    ".join([self.opening, *body.splitlines()]) + "\n"


EXERCISES: dict[str, list[Pencil | Code]] = {}

EXERCISES["exact"] = [
    Pencil(
        "A small computer",
        "A float is a whole number over a power of two. Imagine a computer so small that it stores "
        "every number as the nearest multiple of 1/64. You type 0.1, and have it add up ten "
        "copies of what it stored.",
        [
            Blank(
                "It stores",
                "3/32",
                {
                    "1/10": "That is what you typed, but it is no multiple of 1/64.",
                    "7/64": "That is the next multiple up. The one below is nearer.",
                    "6": "That counts the sixty-fourths. What number do they make?",
                },
            ),
            Blank(
                "The sum falls short of 1 by",
                "1/16",
                {
                    "15/16": "That is the sum itself. How far is it from 1?",
                    "1/160": "That is the error of one copy, and there are ten.",
                },
            ),
        ],
        """
0.1 is 6.4 sixty-fourths, so the computer stores 6/64 = 3/32. Ten copies make

    10 × 3/32 = 15/16,

which is 1/16 short. Every addition was exact: the whole error came in when 0.1 was stored, and the
sum multiplied it by ten. That is why `exact` reads the text `"0.1"` as 1/10.
""",
    ),
    Pencil(
        "Round once",
        "Find 1 / (a − b) for a = 5/7 and b = 2/3. Then find it again as a hasty person would, who "
        "first rounds a and b to two decimals.",
        [
            Blank("Exactly", "21", {"1/21": "That is a − b. Now divide 1 by it."}),
            Blank(
                "After rounding a and b",
                "25",
                {
                    "20": "You cut 2/3 off at 0.66. The nearest is 0.67.",
                    "1/25": "That is the rounded a − b. Now divide 1 by it.",
                },
            ),
        ],
        """
Over a common denominator, a − b = 15/21 − 14/21 = 1/21. So

    exactly:  1 / (1/21) = 21,
    rounded:  1 / (0.71 − 0.67) = 25.

Neither a nor b moved by as much as 1%, and the result moved by 19%. Subtracting two numbers that
are nearly equal cancels the digits that were right, and leaves the errors. Regression is full of
such differences, so the book rounds only at the end.
""",
    ),
    Code(
        "Growth, exactly",
        "A price goes from `old` to `new`. By how many percent of the old price has it changed? "
        'Either may be a whole number, or text such as `"0.1"`, and nothing may be rounded.',
        "from pyreg.exact import exact, ratio\n\n\ndef percent_change(old, new):",
        "old, new = exact([old, new])\nreturn ratio(100 * (new - old), old)",
        ["percent_change(8, 6)", "percent_change(3, 4)", 'percent_change("0.1", "0.3")'],
        {
            "old, new = exact([old, new])\nreturn ratio(new - old, old)": (
                "That is the change as a share of the old price. In percent it is 100 times that."
            ),
            "old, new = exact([old, new])\nreturn ratio(100 * (new - old), new)": (
                "You divided by the new price. A change is measured against where it started."
            ),
            "old, new = exact([old, new])\nreturn ratio(100 * new, old)": (
                "That is the new price in percent of the old. The change is 100 less."
            ),
        },
        "`exact` turns text into the fraction that it spells. It leaves whole numbers as they are, "
        "so the division needs `ratio`: Python's own `100 / 3` is a float, and a little too large.",
    ),
]

EXERCISES["descriptive"] = [
    Pencil(
        "Four students",
        "Four students study for x = 1, 2, 3 and 6 hours, and score y = 2, 1, 5 and 4 points.",
        [
            Blank(
                "Cov(x, y)",
                "7/3",
                {
                    "7": "That is Sxy. The covariance divides it by n − 1.",
                    "7/4": "You divided by n. Only n − 1 of the deviations are free.",
                    "43/3": "You multiplied x by y as they stand. Subtract their means first.",
                },
            ),
            Blank(
                "r²",
                "7/20",
                {
                    "1/20": "The top of r² is the square of Sxy.",
                    "1/2": "That is Sxy / Sxx. r² treats x and y alike, so it needs Syy too.",
                },
            ),
        ],
        """
Both means are 3. The deviations of x are −2, −1, 0, 3, and those of y are −1, −2, 2, 1. So

    Sxx = 14 and Syy = 10,
    Sxy = 2 + 2 + 0 + 3 = 7,
    Cov(x, y) = 7 / (4 − 1) = 7/3,
    r² = 7² / (14 × 10) = 7/20.
""",
    ),
    Pencil(
        "A change of units",
        "The temperature in degrees Celsius has a variance of 25. Its covariance with sales of ice "
        "cream is 10, and its correlation with them is 1/2. An American converts it to Fahrenheit, "
        "which is 32 + (9/5) × Celsius. What does she find?",
        [
            Blank(
                "The variance",
                "81",
                {
                    "45": "Each deviation grows by 9/5, and a variance squares the deviations.",
                    "77": "You converted 25 as if it were a temperature. Convert the deviations.",
                    "113": "The 32 is added to the mean too, so it drops out of each deviation.",
                },
            ),
            Blank(
                "The covariance",
                "18",
                {
                    "162/5": "You used 9/5 twice. Only one of the two variables was converted.",
                    "50": "The 32 is added to the mean too, so it drops out of each deviation.",
                },
            ),
            Blank(
                "The correlation",
                "1/2",
                {"9/10": "The covariance grew by 9/5, but so did a standard deviation under it."},
            ),
        ],
        """
The 32 moves every value and the mean alike, so no deviation changes. The 9/5 multiplies each
deviation of the temperature. A variance holds two of those, and a covariance one:

    variance = (9/5)² × 25 = 81,
    covariance = (9/5) × 10 = 18.

The correlation divides the covariance by a standard deviation that also grew by 9/5, so it stays
1/2. It is the one measure here that has no units.
""",
    ),
    Code(
        "The spread of a difference",
        "Profit is revenue x less costs y. You have lost the data, but still know Var(x), Var(y) "
        "and Cov(x, y). Find the variance of the profit.",
        "def variance_of_difference(var_x, var_y, cov_xy):",
        "return var_x + var_y - 2 * cov_xy",
        [
            "variance_of_difference(9, 4, 0)",
            "variance_of_difference(9, 4, 5)",
            "variance_of_difference(4, 4, 4)",
            "variance_of_difference(1, 16, -3)",
        ],
        {
            "return var_x - var_y": "Variances do not subtract. Square a deviation of x − y.",
            "return var_x + var_y": "That holds only if the covariance is zero.",
            "return var_x + var_y - cov_xy": "The cross term of a square comes twice.",
            "return var_x + var_y + 2 * cov_xy": "That is the variance of the sum, x + y.",
        },
        """
A deviation of x − y is (x − x̄) − (y − ȳ). Square it, add over the rows and divide by n − 1:

    Var(x − y) = Var(x) + Var(y) − 2 Cov(x, y).

Uncertain costs add to the risk, unless they rise and fall with the revenue.
""",
    ),
]

EXERCISES["simple"] = [
    Pencil(
        "A line by hand",
        "Fit a line to the four students of the last chapter, who studied for x = 1, 2, 3 and 6 "
        "hours and scored y = 2, 1, 5 and 4 points.",
        [
            Blank(
                "The slope b₁",
                "1/2",
                {
                    "7/10": "You divided by the spread of y. That is the slope of x on y.",
                    "43/50": "That is Σxy / Σx². Subtract the means first.",
                    "1/6": "You divided the covariance by Sxx. Both or neither must have n − 1.",
                },
            ),
            Blank("The intercept b₀", "3/2", {"9/2": "You added b₁x̄ to ȳ. It is subtracted."}),
            Blank(
                "The last student's residual",
                "-1/2",
                {
                    "1/2": "That is ŷ − y. A point below the line has a negative residual.",
                    "9/2": "That is the fitted value ŷ. The residual is y − ŷ.",
                },
            ),
        ],
        """
Both means are 3, Sxx = 14 and Sxy = 7. The n − 1 cancels in Cov(x, y) / Var(x), so

    b₁ = 7/14 = 1/2,
    b₀ = 3 − (1/2) × 3 = 3/2.

At x = 6 the line is at 3/2 + 3 = 9/2. The student scored 4, so the residual is −1/2.
""",
    ),
    Pencil(
        "Two lost residuals",
        "A least-squares line was fitted to four points, at x = 1, 2, 3 and 5. The first two "
        "residuals are 2 and −1. Coffee has blotted out the other two, and all the values of y.",
        [
            Blank(
                "The residual at x = 3",
                "-5/2",
                {"-1/2": "Equal shares make Σe zero, but Σxe must be zero as well."},
            ),
            Blank(
                "The residual at x = 5",
                "3/2",
                {"-1/2": "Equal shares make Σe zero, but Σxe must be zero as well."},
            ),
        ],
        """
The residuals obey the chapter's two equations, whatever y was:

    Σe = 0:   2 − 1 + e₃ + e₄ = 0,
    Σxe = 0:  2 − 2 + 3e₃ + 5e₄ = 0.

The first gives e₃ = −1 − e₄. Then the second reads −3 + 2e₄ = 0, so e₄ = 3/2 and e₃ = −5/2.
Only n − 2 residuals are ever free. Later chapters call that number the degrees of freedom.
""",
    ),
    Code(
        "A line through the origin",
        "Sometimes y must be zero when x is, and the line is just ŷ = bx. Set the derivative of "
        "Σ(y − bx)² to zero, and return the b that you find.",
        "from pyreg.exact import ratio\n\n\ndef slope_through_origin(x, y):",
        "sum_xy = sum(x_i * y_i for x_i, y_i in zip(x, y))\n"
        "sum_xx = sum(x_i * x_i for x_i in x)\n"
        "return ratio(sum_xy, sum_xx)",
        [
            "slope_through_origin([1, 2], [3, 6])",
            "slope_through_origin([1, 2, 3], [2, 1, 5])",
            "slope_through_origin([-1, 0, 4], [3, 1, -2])",
        ],
        {
            "return ratio(sum(y), sum(x))": (
                "That line passes through the means. Without an intercept, the best one need not."
            ),
            "from pyreg.simple import simple_regression\nreturn simple_regression(x, y).slope": (
                "That is the slope of a line with an intercept. Without one, no mean is subtracted."
            ),
        },
        """
The derivative is −2Σx(y − bx). It vanishes when Σxy = bΣx², so

    b = Σxy / Σx².

With no intercept there is no equation Σe = 0, and the residuals need not add up to zero.
""",
    ),
]

EXERCISES["matrix"] = [
    Pencil(
        "A matrix that counts",
        "Of ten workers, four are in a union and earn 15 on average. The other six earn 10 on "
        "average. X has a column of ones, and then a column that is 1 for a member and 0 for "
        "anyone else. y holds the wages.",
        [
            Blank(
                "The lower right entry of X'X",
                "4",
                {
                    "16": "You squared the column's sum. Square each entry, and then add.",
                    "10": "That is the upper left entry: the column of ones times itself.",
                },
            ),
            Blank(
                "The first entry of X'y",
                "120",
                {
                    "12": "That is the mean wage. A product with a column of ones is a sum.",
                    "60": "The column of ones takes in everyone, members too.",
                },
            ),
            Blank(
                "The second entry of X'y",
                "60",
                {"15": "That is the members' mean wage. The product adds their wages up."},
            ),
        ],
        """
The rows of X' are the columns of X, so each entry is the dot product of two columns. Call the
second column d. Since 0² = 0 and 1² = 1, d'd counts the members, and is 4.

The ones add up all the wages, and d picks out the members':

    Σy = 4 × 15 + 6 × 10 = 120,
    d'y = 4 × 15 = 60.
""",
    ),
    Pencil(
        "The safest mixture",
        "The returns z₁ and z₂ of two stocks have variances of 4 and 9, and a covariance of −1. So "
        "their matrix is A = ⟦4 −1; −1 9⟧. Find the variance of 2z₁ + z₂. Then "
        "find the fraction c of your money to put in the first stock, so that cz₁ + (1 − c)z₂ "
        "varies least.",
        [
            Blank(
                "The variance of 2z₁ + z₂",
                "21",
                {
                    "25": "You left out the covariance, which stands off the diagonal.",
                    "23": "The covariance stands in A twice, and you counted it once.",
                    "13": "In v'Av, the 2 multiplies the first variance twice.",
                },
            ),
            Blank(
                "The safest c",
                "2/3",
                {
                    "9/13": "That would be right if the covariance were zero.",
                    "1/3": "That is the fraction in the second stock.",
                    "1": "The first is the safer alone, but some of the second offsets it.",
                },
            ),
        ],
        """
With v = (2, 1), Av = (7, 7) and v'Av = 21. With v = (c, 1 − c),

    v'Av = 4c² − 2c(1 − c) + 9(1 − c)² = 15c² − 20c + 9.

Its derivative 30c − 20 vanishes at c = 2/3. The variance is then 7/3, less than either stock's.
""",
    ),
    Code(
        "A matrix that subtracts the mean",
        "Build the n × n matrix M for which `M @ y` holds the deviations y − ȳ, whatever y is.",
        "from pyreg.exact import ratio\nfrom pyreg.matrix import Matrix\n\n\ndef centring(n):",
        "ones = Matrix([[1]] * n)\nreturn Matrix.identity(n) - ratio(1, n) * (ones @ ones.T)",
        ["centring(2)", "centring(3) @ [1, 2, 4]", "centring(4) @ [1, 2, 3, 6]"],
        {
            "return Matrix([[ratio(1, n)] * n] * n)": (
                "That matrix puts ȳ in every row. Take it away from one that leaves y as it is."
            ),
            "return Matrix.identity(n) - Matrix([[1] * n] * n)": (
                "That subtracts the sum of y. The mean is 1/n of it."
            ),
            "return (1 - ratio(1, n)) * Matrix.identity(n)": (
                "The diagonal is right. But ȳ holds 1/n of every other y too."
            ),
        },
        "A row whose entries are all 1/n, times y, is ȳ. So a square of them puts ȳ in every row, "
        "and M is I less that square. `M @ M == M`, as deviations have no mean left to subtract.",
    ),
]

EXERCISES["elimination"] = [
    Pencil(
        "Two equations",
        "Solve 2z₁ + 4z₂ = 3 and 4z₁ + 11z₂ = 8 by elimination. From your pivots, read off the "
        "determinant of the matrix on the left.",
        [
            Blank("z₁", "1/6", {"1/3": "That is 2z₁. Divide by the pivot."}),
            Blank(
                "z₂",
                "2/3",
                {
                    "8/3": "What you subtract on the left, subtract on the right too.",
                    "2": "That is 3z₂. Divide by the pivot.",
                },
            ),
            Blank(
                "The determinant",
                "6",
                {"22": "The second pivot is not 11, but what is left once column one is clear."},
            ),
        ],
        """
The first pivot is 2. Subtract twice the first equation from the second:

    3z₂ = 2, so z₂ = 2/3,
    2z₁ = 3 − 8/3, so z₁ = 1/6.

The pivots are 2 and 3, and no rows were swapped, so the determinant is 6. `eliminate` would swap
them to start from the 4. Its pivots are 4 and −3/2, and the swap changes the sign: 6 again.
""",
    ),
    Pencil(
        "A column that adds nothing",
        "For just one value of c, the matrix ⟦1 1 5; 1 2 8; 1 4 c⟧ has no inverse.",
        [
            Blank(
                "That c",
                "14",
                {
                    "11": "You carried on 5, 8 in equal steps. Those of 1, 2, 4 are not equal.",
                    "12": "Three times the second column is only a part. Add some of the first.",
                },
            ),
            Blank(
                "The rank, with that c",
                "2",
                {
                    "3": "With three pivots it would have an inverse.",
                    "1": "That counts the columns with no pivot. The rank counts those with one.",
                },
            ),
        ],
        """
Subtract the first row from the others. They become (0, 1, 3) and (0, 3, c − 5). Subtract three
times the one from the other, and the last row is

    (0, 0, c − 14).

With c = 14 there is no third pivot, so the rank is 2. The third column is then twice the first plus
three times the second. Temperature in both Celsius and Fahrenheit would do this to a regression.
""",
    ),
    Code(
        "A parabola through three points",
        "Three points fix a curve y = z₀ + z₁x + z₂x². It is not straight, but its equations are "
        "linear in z. Return z₀, z₁ and z₂, in that order.",
        "from pyreg.elimination import solve\nfrom pyreg.matrix import Matrix\n\n\n"
        "def parabola(x, y):",
        "A = Matrix([1, x_i, x_i**2] for x_i in x)\nreturn solve(A, y)",
        ["parabola([0, 1, 2], [1, 2, 4])", "parabola([-1, 1, 4], [6, 0, 7])"],
        {
            "return solve(Matrix([1, x_i, x_i**2] for x_i in x).T, y)": (
                "Your matrix is transposed. Each point gives one equation, and so one row."
            ),
            "return solve(Matrix([x_i**2, x_i, 1] for x_i in x), y)": (
                "The numbers are right, but backwards. The constant z₀ comes first."
            ),
        },
        "Each point gives one equation, whose coefficients are 1, x and x². The same idea lets a "
        "linear regression fit curves: x² is just one more column.",
    ),
]

EXERCISES["moments"] = [
    Pencil(
        "Without the data",
        "For an intercept and one regressor, X'X = ⟦5 10; 10 30⟧ and X'y = ⟦15; 38⟧. You are "
        "told nothing else.",
        [
            Blank(
                "x̄",
                "2",
                {
                    "10": "That is Σx. The upper left entry tells you how many rows there are.",
                    "3": "That is ȳ. The sum of x stands in X'X.",
                },
            ),
            Blank(
                "Sxx",
                "10",
                {
                    "30": "That is Σx². Sxx is the sum of squares about the mean.",
                    "26": "You subtracted x̄² once. It comes off for each of the n rows.",
                },
            ),
            Blank(
                "The slope of the least-squares line",
                "4/5",
                {
                    "19/15": "That is Σxy / Σx². Centre both sums first.",
                    "19/5": "You centred Σx², but not Σxy.",
                },
            ),
        ],
        """
The column of ones makes plain sums: n = 5, Σx = 10 and Σy = 15. The other entries are Σx² = 30 and
Σxy = 38. So x̄ = 2, and

    Sxx = 30 − 10²/5 = 10,
    Sxy = 38 − 10 × 15/5 = 8,
    b₁ = 8/10 = 4/5.
""",
    ),
    Pencil(
        "Mending a typo",
        "The same data have X'y = ⟦15; 38⟧ and y'y = 55. Then you learn that the row with x = 4 "
        "was typed with y = 5, and should have had y = 3. Mend the sums, without the other rows.",
        [
            Blank(
                "Σxy",
                "30",
                {
                    "36": "y fell by 2, but in this sum it is multiplied by x.",
                    "50": "You put the right row in, and left the wrong one in too.",
                },
            ),
            Blank(
                "y'y",
                "39",
                {
                    "51": "You took off (5 − 3)². The change is 5² − 3².",
                    "64": "You put the right row in, and left the wrong one in too.",
                },
            ),
        ],
        """
Each row adds its own part to each sum. Take out the wrong row's, and put in the right one's:

    Σxy = 38 − 4 × 5 + 4 × 3 = 30,
    y'y = 55 − 5² + 3² = 39.

Σy falls to 13, and X'X stays as it was. The slope falls from 4/5 to 2/5: one typo had doubled it.
""",
    ),
    Code(
        "A raise for everyone",
        "Every y rises by the same amount c. Return the new `Sums`, from the old ones alone. The "
        "first column of X is the column of ones.",
        "from pyreg.moments import Sums, sums_of_products, with_intercept\n\n\n"
        "def raised(sums, c):\n    n, XtX, Xty, yty = sums",
        "new_Xty = [old + c * total for old, total in zip(Xty, XtX[0])]\n"
        "return Sums(n, XtX, new_Xty, yty + 2 * c * Xty[0] + n * c**2)",
        [
            "raised(sums_of_products(with_intercept([0, 1, 3]), [1, 2, 4]), 10)",
            "raised(sums_of_products(with_intercept([1, 2, 3], [0, 1, 1]), [2, 1, 5]), -1)",
        ],
        {
            "return Sums(n, XtX, [s + c * t for s, t in zip(Xty, XtX[0])], yty + n * c**2)": (
                "X'y is right. But (y + c)² has a cross term too."
            ),
            "return Sums(n, XtX, [s + n * c for s in Xty], yty + 2 * c * Xty[0] + n * c**2)": (
                "y'y is right, and so is Σy. But Σxy rises by c times Σx."
            ),
        },
        """
Multiply out, for each column x of X:

    Σx(y + c) = Σxy + cΣx,
    Σ(y + c)² = Σy² + 2cΣy + nc².

Thanks to the column of ones, every Σx stands in the first row of X'X, and Σy is first in X'y.
""",
    ),
]

EXERCISES["least_squares"] = [
    Pencil(
        "Two regressors",
        "For an intercept, x₁ and x₂, the sums are X'X = ⟦6 0 0; 0 4 2; 0 2 2⟧, X'y = ⟦12; 8; 3⟧ "
        "and y'y = 44. Solve the normal equations.",
        [
            Blank("b₁", "5/2", {"2": "That is the slope on x₁ alone. But x₂ moves with x₁."}),
            Blank("b₂", "-1", {"3/2": "That is the slope on x₂ alone. But x₁ moves with x₂."}),
            Blank(
                "e'e",
                "3",
                {
                    "41": "That is b'X'y. Take it away from y'y.",
                    "27": "You left the intercept out of b'X'y.",
                },
            ),
        ],
        """
The first equation is 6b₀ = 12, so b₀ = 2. The others are

    4b₁ + 2b₂ = 8,
    2b₁ + 2b₂ = 3.

Their difference gives b₁ = 5/2, and then b₂ = −1. So e'e = 44 − (24 + 20 − 3) = 3.

Alone, x₂ would have the slope +3/2. It rises with x₁, and would take the credit for what x₁ does.
""",
    ),
    Pencil(
        "Three regions",
        "Two workers in the north earn 10 on average, three in the south 14, and five in the west "
        "9. Regress their wages on an intercept and two columns of 0 and 1, which mark the south "
        "and the west. You need no matrix: ask what X'e = 0 says about each region.",
        [
            Blank(
                "The intercept",
                "10",
                {"107/10": "That is everyone's mean. For whom are both the other columns 0?"},
            ),
            Blank(
                "The coefficient of south",
                "4",
                {
                    "14": "That is the fitted wage in the south, of which the intercept is a part.",
                    "33/10": "You compared the south with everyone. Whom does the intercept fit?",
                },
            ),
            Blank(
                "The same, if north has a column and west none",
                "5",
                {"4": "It changes. The intercept now fits another region."},
            ),
        ],
        """
X'e = 0 says that the residuals add up to zero in the south, in the west, and over everyone: and so
in the north too. Each region's fitted wage is therefore its own mean.

    north:  b₀ = 10,
    south:  b₀ + b₁ = 14, so b₁ = 4.

Each coefficient is a gap from the region that has no column. If that is the west, the gap is
14 − 9 = 5. With columns for all three, they would add up to the ones, and b would not be unique.
""",
    ),
    Code(
        "The cost of missing the minimum",
        "Someone uses the coefficients b + d in place of the least-squares b. By how much does the "
        "sum of squared residuals rise? You need neither b nor y to tell.",
        "from pyreg.matrix import Matrix, dot, quadratic_form\n\n\ndef extra_ss(XtX, d):",
        "return quadratic_form(XtX, d)",
        [
            "extra_ss(Matrix([[3, 3], [3, 5]]), [1, 0])",
            "extra_ss(Matrix([[3, 3], [3, 5]]), [-1, 2])",
            "extra_ss(Matrix([[6, 0, 0], [0, 4, 2], [0, 2, 2]]), [1, 1, -3])",
        ],
        {
            "return dot(d, d)": "That is how far the coefficients move. The residuals move by Xd.",
            "return dot(XtX @ d, XtX @ d)": "The residuals move by Xd, and you used X'Xd.",
            "return dot(XtX.diagonal, [d_j**2 for d_j in d])": (
                "You used only the diagonal. One coefficient's miss can offset another's."
            ),
        },
        """
The new residuals are e − Xd. Their sum of squares is

    e'e − 2d'X'e + d'X'Xd,

and the middle term vanishes, since X'e = 0. What is added is the sum of the squares of Xd, which
cannot be negative. That proves that the normal equations give a minimum.
""",
    ),
]

EXERCISES["variation"] = [
    Pencil(
        "A table from two sums",
        "A fit has 13 rows, an intercept and two regressors. The total sum of squares is 120, and "
        "the residual sum of squares is 30.",
        [
            Blank("R²", "3/4", {"1/4": "That is the share left unexplained."}),
            Blank(
                "σ̂²",
                "3",
                {
                    "30/13": "You divided by n. Each coefficient uses up a degree of freedom.",
                    "30/11": "The intercept uses up a degree of freedom too.",
                },
            ),
            Blank(
                "Adjusted R²",
                "7/10",
                {"27/40": "The variance of y divides the total by n − 1, and you used n."},
            ),
            Blank(
                "F",
                "15",
                {
                    "3": "Divide each sum of squares by its degrees of freedom first.",
                    "10": "The top has a degree of freedom for each slope, and none for b₀.",
                    "30": "Divide the explained sum of squares by the number of slopes.",
                },
            ),
        ],
        """
The explained sum is 90, on 2 degrees of freedom. The residuals have 13 − 2 − 1 = 10, and the
total 12.

    R² = 90/120 = 3/4,
    σ̂² = 30/10 = 3,
    adjusted R² = 1 − 3 / (120/12) = 7/10,
    F = (90/2) / 3 = 15.
""",
    ),
    Pencil(
        "Earning a place",
        "A third regressor is added to that fit, and adjusted R² stays exactly as it was.",
        [
            Blank(
                "The new residual sum of squares",
                "27",
                {
                    "30": "With one degree of freedom fewer, the same sum would raise σ̂².",
                    "3": "That is how far the sum falls. What is left?",
                },
            ),
            Blank(
                "The new R²",
                "31/40",
                {
                    "3/4": "Only adjusted R² stays as it was. The residual sum has fallen.",
                    "9/40": "That is the share left unexplained.",
                },
            ),
        ],
        """
The variance of y is the same, so adjusted R² stays put just when σ̂² stays at 3. There are now 9
degrees of freedom, so

    e'e = 3 × 9 = 27,
    R² = 1 − 27/120 = 31/40.

A regressor earns its place, by this measure, if it lowers e'e by more than σ̂². That is a low bar:
a column of pure noise lowers it by about that much.
""",
    ),
    Code(
        "F from R²",
        "A paper reports only R², the number of rows n, and the number of regressors k beside the "
        "intercept. Recover its F.",
        "from fractions import Fraction\n\n\ndef f_from_r2(r2, n, k):",
        "return (r2 / k) / ((1 - r2) / (n - k - 1))",
        [
            "f_from_r2(Fraction(3, 4), n=13, k=2)",
            "f_from_r2(Fraction(27, 28), n=3, k=1)",
            "f_from_r2(Fraction(1, 100), n=10_000, k=4)",
        ],
        {
            "return r2 / (1 - r2)": "Divide each share by its degrees of freedom first.",
            "return (r2 / k) / ((1 - r2) / (n - k))": (
                "The intercept uses up a degree of freedom too."
            ),
        },
        """
Divide the top and the bottom of F by the total sum of squares, which leaves the two shares:

    F = (R² / k) / ((1 − R²) / (n − k − 1)).

With 10,000 rows and four regressors, an R² of 1% gives an F of 25. A fit can explain very little,
and still far more than chance would.
""",
    ),
]

EXERCISES["special"] = [
    Pencil(
        "Closing in on √2",
        "The continued fraction 1 + 1/(2 + 1/(2 + 1/(2 + …))) is √2. Cut it off after the third 2.",
        [
            Blank(
                "Its value",
                "17/12",
                {
                    "7/5": "That stops after the second 2. Go one level deeper.",
                    "5/12": "You left out the 1 in front.",
                },
            ),
            Blank(
                "Its square, less 2",
                "1/144",
                {"289/144": "That is the square. How far is it above 2?"},
            ),
        ],
        """
Work from the bottom up:

    2 + 1/2 = 5/2,
    2 + 2/5 = 12/5,
    1 + 5/12 = 17/12.

The square is 289/144, which is 1/144 above 2. Each level cuts that miss to about a sixth, so
some twenty levels give all the digits that a float can hold.
""",
    ),
    Pencil(
        "An area that you can draw",
        "With a = 2 and b = 1 the beta's density is 2x, for x from 0 to 1, and the area below a "
        "point is a triangle. Take the point whose odds are 3.",
        [
            Blank(
                "The point x",
                "3/4",
                {
                    "1/3": "Odds are not 1/x. Solve x / (1 − x) = 3.",
                    "1/4": "That is 1 − x, whose odds are 1/3.",
                },
            ),
            Blank(
                "The area above it",
                "7/16",
                {
                    "9/16": "That is the area below. The two add up to 1.",
                    "1/4": "That is the width of the region. Its height is not 1.",
                },
            ),
        ],
        """
x / (1 − x) = 3 gives x = 3/4. The triangle has that base and a height of 3/2, so

    below = (1/2) × (3/4) × (3/2) = 9/16,
    above = 1 − 9/16 = 7/16.

`incomplete_beta(2.0, 1.0, odds=3.0)` reaches the same areas with no picture to go by.
""",
    ),
    Code(
        "From the bottom up",
        "Lentz's method works downwards, because it cannot know how deep it must go. If the pairs "
        "(a, b) are a finite list, there is a plainer way. Return first + a₁/(b₁ + a₂/(b₂ + …)), "
        "exactly.",
        "from pyreg.exact import ratio\n\n\ndef finite_fraction(first, pairs):",
        "below = 0\nfor a, b in reversed(pairs):\n    below = ratio(a, b + below)\n"
        "return first + below",
        [
            "finite_fraction(1, [(1, 2), (1, 2), (1, 2)])",
            "finite_fraction(3, [(1, 7), (1, 16)])",
            "finite_fraction(0, [(4, 1), (1, 3), (4, 5), (9, 7)])",
        ],
        {
            "below = 0\nfor a, b in pairs:\n    below = ratio(a, b + below)\n"
            "return first + below": ("You put the first pair at the bottom. Start from the last."),
            "return first + sum(ratio(a, b) for a, b in pairs)": (
                "That is a series. Here each level stands inside the denominator of the one above."
            ),
        },
        "Start at the last pair, which has nothing below it, and wrap each earlier pair around the "
        "result. To go a level deeper you would have to start again, and Lentz's method need not.",
    ),
]

EXERCISES["distributions"] = [
    Pencil(
        "Two lines of a table",
        "A table says that Student's t with 10 degrees of freedom has an area of 0.1 above 1.372, "
        "and of 0.025 above 2.228. Take those figures as exact, and find two more areas.",
        [
            Blank(
                "t between −2.228 and 1.372",
                "0.875",
                {
                    "0.075": "That is the area between +1.372 and +2.228.",
                    "0.125": "That is the area outside the range.",
                },
            ),
            Blank(
                "F(1, 10) above 2.228²",
                "0.05",
                {
                    "0.025": "A square is also large when t is far below zero.",
                    "0.000625": "The statistic is squared, and its probability is not.",
                },
            ),
        ],
        """
t is its own mirror image, so 0.025 lies below −2.228. Take both tails from the whole:

    1 − 0.025 − 0.1 = 0.875.

F(1, 10) is the square of this t. It is above 2.228² when t is above 2.228 or below −2.228, so its
one tail holds both of t's: 0.05.
""",
    ),
    Pencil(
        "Tails that have a formula",
        "The area above x is 1/(1 + x) for F(2, 2), and exp(−x/2) for χ² with 2 degrees of "
        "freedom. Do the work of `isf` yourself. The second answer needs a calculator.",
        [
            Blank(
                "The x that F(2, 2) exceeds 5% of the time",
                "19",
                {
                    "20": "That is 1 + x.",
                    "1/19": "That has 5% below it. It is what ppf gives.",
                    "20/21": "That is the area above x = 0.05. You know the area, and want x.",
                },
            ),
            Blank(
                "The x that this χ² exceeds 1% of the time",
                "9.21",
                {
                    "4.61": "That is x/2.",
                    "4.00": "You took the logarithm to base 10. The natural one undoes exp.",
                    "0.02": "That has 1% below it. It is what ppf gives.",
                },
                decimals=2,
            ),
        ],
        """
Set each area to its target, and solve for x:

    1/(1 + x) = 0.05, so x = 19,
    exp(−x/2) = 0.01, so x = −2 log 0.01 = 9.2103….

Most tails cannot be undone by algebra, which is why the chapter searches by Newton's method.
""",
    ),
    Code(
        "Both tails",
        "Return the chance that Student's t lands at least as far from zero as `t` did, on either "
        "side. A float is fine here, if ten digits of it are right, however small it is.",
        "from pyreg.distributions import StudentT\n\n\ndef both_tails(t, df):",
        "return 2 * StudentT(df).sf(abs(t))",
        ["both_tails(1, df=1)", "both_tails(-2.5, df=10)", "both_tails(40, df=30)"],
        {
            "return StudentT(df).sf(abs(t))": "That is one tail, and there are two.",
            "return 2 * StudentT(df).sf(t)": "If t is negative, the area above it is no tail.",
            "return 2 * (1 - StudentT(df).cdf(abs(t)))": (
                "Right on paper. But far out, cdf rounds to 1 and the tail is lost. Use sf."
            ),
        },
        "The two tails are mirror images, so double the area above |t|. Take it from `sf`: at "
        "t = 40 it is near 10⁻²⁷, and no float can tell 1 less that from 1. The next chapter calls "
        "this chance the two-sided p-value.",
    ),
]

EXERCISES["inference"] = [
    Pencil(
        "A test and an interval",
        "A line fitted to 12 points has the slope b₁ = 2.2, and e'e = 50. The slope's entry on the "
        "diagonal of (X'X)⁻¹ is 1/20. Theory says that β₁ = 1. Student's t with 10 degrees of "
        "freedom has 2.5% of its area above 2.228.",
        [
            Blank(
                "The slope's standard error",
                "1/2",
                {
                    "1/4": "That is the slope's variance. Take its root.",
                    "5": "That is σ̂². The slope's variance is a multiple of it.",
                },
            ),
            Blank(
                "t, for the theory's null hypothesis",
                "2.4",
                {
                    "4.4": "That tests β₁ = 0. Subtract the value that the theory gives.",
                    "4.8": "You divided by the variance, and t divides by the standard error.",
                },
            ),
            Blank(
                "The lower end of the 95% interval",
                "1.09",
                {
                    "1.22": "You used the normal's 1.96. With σ estimated, the law is Student's.",
                    "1.64": "You went 2.228 variances from b₁. Go that many standard errors.",
                    "3.31": "That is the upper end.",
                },
                decimals=2,
            ),
        ],
        """
Two coefficients leave 10 degrees of freedom, so σ̂² = 50/10 = 5.

    standard error = √(5 × 1/20) = 1/2,
    t = (2.2 − 1) / (1/2) = 2.4,
    interval = 2.2 ± 2.228 × 1/2, from 1.09 to 3.31.

t is beyond 2.228, so the test rejects the theory at 5%. The interval agrees: it leaves out 1.
""",
    ),
    Pencil(
        "Are two slopes equal?",
        "Two slopes are estimated as b₁ = 5 and b₂ = 2. In V their variances are 4 and 3, and "
        "their covariance is 3/2. Test the one restriction β₁ = β₂.",
        [
            Blank(
                "The variance of b₁ − b₂",
                "4",
                {
                    "7": "You left out the covariance. The two estimates err together.",
                    "10": "That is the variance of b₁ + b₂.",
                    "11/2": "The covariance stands in V twice, and you counted it once.",
                    "1": "Variances do not subtract. Work out RVR'.",
                },
            ),
            Blank(
                "F",
                "9/4",
                {
                    "3/2": "That is t. With one restriction, F is its square.",
                    "9/8": "You divided by q = 2. There are two slopes, but one restriction.",
                    "9/7": "You left the covariance out of the variance.",
                },
            ),
        ],
        """
R has one row, with 1 for b₁ and −1 for b₂, and r = 0. So d = 5 − 2 = 3, and

    RVR' = 4 + 3 − 2 × 3/2 = 4,
    F = 3² / 4 = 9/4.

At 5%, F with one restriction must exceed 1.96² = 3.84 even in the largest sample. One slope is
more than twice the other, and yet the data cannot tell them apart.
""",
    ),
    Code(
        "Where the line is surest",
        "V is the covariance matrix of a line's intercept and slope. The variance of the height "
        "b₀ + b₁x depends on x. Return the x at which it is least.",
        "from pyreg.exact import ratio\nfrom pyreg.matrix import Matrix\n\n\ndef surest_x(V):",
        "return ratio(-V[0, 1], V[1, 1])",
        [
            "surest_x(Matrix([[5, -3], [-3, 3]]))",
            "surest_x(Matrix([[21, -7], [-7, 3]]))",
            "surest_x(Matrix([[3, 2], [2, 4]]))",
        ],
        {
            "return ratio(V[0, 1], V[1, 1])": "The sign was lost as you solved for x.",
            "return ratio(-V[0, 1], V[0, 0])": "x² goes with the slope's variance, V[1, 1].",
            "return ratio(-V[0, 1], 2 * V[1, 1])": (
                "The covariance stands in V twice, and you counted it once."
            ),
        },
        """
The row of X is (1, x), so the height has the variance

    V₀₀ + 2xV₀₁ + x²V₁₁,

whose derivative vanishes at x = −V₀₁ / V₁₁. Since V = σ̂²(X'X)⁻¹, that comes to Σx / n. A line is
surest at the mean of its data, and its confidence band widens to either side.
""",
    ),
]
