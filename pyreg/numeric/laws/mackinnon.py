"""The curves that MacKinnon fitted to his simulations of Dickey and Fuller's τ.

Those for its areas are of 1994 (Journal of Business and Economic Statistics 12), and those for its
critical values of 2010 (Queen's Economics Department Working Paper 1227).
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Curves(NamedTuple):
    """Each polynomial is given by its coefficients, from the constant up."""

    lowest: float  # the range of τ in which the two curves hold,
    joint: float  # and the point where one takes over from the other
    highest: float
    left: Sequence[float]  # polynomials in τ, whose value is the normal score of the area below τ
    right: Sequence[float]
    critical: dict[float, Sequence[float]]  # for each level, a polynomial in 1/n


MACKINNON = {
    "no constant": Curves(
        lowest=-19.04,
        joint=-1.04,
        highest=10.0,
        left=(0.6344, 1.2378, 0.032496),
        right=(0.4797, 0.93557, -0.06999, 0.033066),
        critical={
            0.01: (-2.56574, -2.2358, -3.627),
            0.05: (-1.94100, -0.2686, -3.365, 31.223),
            0.10: (-1.61682, 0.2656, -2.714, 25.364),
        },
    ),
    "a constant": Curves(
        lowest=-18.83,
        joint=-1.61,
        highest=2.74,
        left=(2.1659, 1.4412, 0.038269),
        right=(1.7339, 0.93202, -0.12745, -0.010368),
        critical={
            0.01: (-3.43035, -6.5393, -16.786, -79.433),
            0.05: (-2.86154, -2.8903, -4.234, -40.040),
            0.10: (-2.56677, -1.5384, -2.809),
        },
    ),
    "a constant and a trend": Curves(
        lowest=-16.18,
        joint=-2.89,
        highest=0.7,
        left=(3.2512, 1.6047, 0.049588),
        right=(2.5261, 0.61654, -0.37956, -0.060285),
        critical={
            0.01: (-3.95877, -9.0531, -28.428, -134.155),
            0.05: (-3.41049, -4.3904, -9.036, -45.374),
            0.10: (-3.12705, -2.5856, -3.925, -22.380),
        },
    ),
    "a constant and a quadratic trend": Curves(
        lowest=-17.17,
        joint=-3.21,
        highest=0.54,
        left=(4.0003, 1.658, 0.048288),
        right=(3.0778, 0.49529, -0.41477, -0.059359),
        critical={
            0.01: (-4.37113, -11.5882, -35.819, -334.047),
            0.05: (-3.83239, -5.9057, -12.490, -118.284),
            0.10: (-3.55326, -3.6596, -5.293, -63.559),
        },
    ),
}
