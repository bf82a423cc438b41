"""Random numbers that a seed fixes for good.

Python promises the same stream from `Random.random` in every version, but not from its other
methods. So every draw here is made from that one.
"""

from __future__ import annotations

from math import cos, log, sin, sqrt, tau
from random import Random


class Chance:
    def __init__(self, seed: int) -> None:
        self.uniform = Random(seed).random

    def normals(self, count: int) -> list[float]:
        """By Box and Muller's method: a random radius and angle give two independent draws."""
        uniform = self.uniform
        draws: list[float] = []
        for _ in range((count + 1) // 2):
            radius, angle = sqrt(-2 * log(1 - uniform())), tau * uniform()
            draws.append(radius * cos(angle))
            draws.append(radius * sin(angle))
        return draws[:count]

    def rows(self, count: int, among: int) -> list[int]:
        """With replacement."""
        return [int(self.uniform() * among) for _ in range(count)]
