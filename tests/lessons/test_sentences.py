"""Each number in a sentence is held to `predict`, at the conditions that the sentence names.

The sentences are read as text, as a student reads them. A variable that one does not name takes a
random value, so a condition that is left unsaid fails too.
"""

import math
import random
import re

import pytest
from hypothesis import given, reject, settings, strategies as st

import pyreg

_random = random.Random(3)
N = 90
RAW = {
    **{name: [_random.randint(10, 90) / 10 for _ in range(N)] for name in "abw"},
    **{name: [_random.randint(0, 1) for _ in range(N)] for name in ("d", "e", "won")},
    "g": [_random.choice("pqr") for _ in range(N)],
    "h": [_random.choice("uv") for _ in range(N)],
    "y": [_random.randint(1, 9) for _ in range(N)],
}
MADE = {
    "asq": lambda row: row["a"] ** 2,
    "bsq": lambda row: row["b"] ** 2,
    "ad": lambda row: row["a"] * row["d"],
    "de": lambda row: row["d"] * row["e"],
    "lw": lambda row: math.log(row["w"]),
}
ROWS = [dict(zip(RAW, values)) for values in zip(*RAW.values())]
DATA = RAW | {name: list(map(make, ROWS)) for name, make in MADE.items()}
DATA["ly"] = list(map(math.log, RAW["y"]))

PIECES = (
    *("a", "b", "log(w)", "d", "e", "g", "h", "a + a^2", "b + I(b^2/10)", "b + b^2 + b^3"),
    *("a*b", "a*d", "d*e", "a:e", "a*g", "g + g:b", "g:h", "g*h", "d*g", "b:g:h", "a*d*e"),
    *("log(w)*d", "log(w) + log(w)^2", "a*log(w)", "b + log(b)", "a^2:d", "I(a*b)"),
    *("I(2*a*b)", "d*b + d*log(b)", "e:g:h"),
    *("a + asq", "b + bsq", "a + d + ad", "d + e + de", "lw", "lw*e"),
)
RESPONSES = [
    *[(pyreg.ols, response) for response in ("y", "y", "log(y)", "ly", "won")],
    *[(pyreg.logit, "won"), (pyreg.probit, "won"), (pyreg.poisson, "y")],
]
NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"
STEP = (
    r"a rise of (?:one unit|1%) in \w+|\w+ = \w+ rather than \w+(?! base)"
    r"|\w+ = \w+ and \w+ = \w+ rather than the base group \(.*?\)"
)


class Marker:
    """Checks the sentences of one fit."""

    def __init__(self, fit, response):
        self.fit, self.name = fit, fit.function
        self.is_log = response in ("log(y)", "ly") or self.name in ("logit", "poisson")
        self.scale = 100 if self.is_log or (response == "won" and self.name != "probit") else 1

    def index(self, point):
        row = point | {name: make(point) for name, make in MADE.items()}
        [mean] = self.fit.predict(row)
        if self.name == "ols":
            return mean
        if not 1e-9 < mean < (1 - 1e-9 if self.name != "poisson" else 1e300):
            reject()  # so far out that the mean no longer tells the index
        return self.fit.family.index_for(mean)

    def point(self, text):
        point = dict(_random.choice(ROWS))
        found = re.match(r"Where (.*?), (?=a rise|the |\w+ = )", text)
        for phrase in re.split(", | and ", found[1]) if found else ():
            name, value = phrase.split(" is ")
            if name == "every other term":
                point |= {"a": 0, "b": 0, "w": 1, "d": 0, "e": 0}
            elif value.startswith("at its mean"):
                point |= self.at_mean(name, re.search(NUMBER, value)[0])
            else:
                point[name] = value if name in "gh" else float(value)
        return point | {"b": point["b"] or 1e-12}  # as good as 0, but log(b) has a value

    def at_mean(self, name, printed):
        mean = math.fsum(DATA["lw" if name == "log(w)" else name]) / N
        agree(printed, mean)
        return {"w": math.exp(mean)} if name == "log(w)" else {name: mean}

    def ends(self, step, point, exactly):
        """The start and the end of a step. By the shortcut, a rise of 1% adds 0.01 to the log."""
        if found := re.fullmatch(r"a rise of (one unit|1%) in (\w+)", step):
            x, factor = point[found[2]], 1.01 if exactly else math.exp(0.01)
            return {found[2]: x}, {found[2]: x + 1 if found[1] == "one unit" else x * factor}
        new, old = step.split(" rather than ")
        end = dict(re.findall(r"(\w+) = (\w+)", new))
        start = dict(re.findall(r"(\w+) = (\w+)", old)) or dict.fromkeys(end, old)
        return [{k: v if k in "gh" else int(v) for k, v in x.items()} for x in (start, end)]

    def gap(self, step, point, exactly):
        start, end = self.ends(step, point, exactly)
        return self.index(point | end) - self.index(point | start)

    def slope(self, name, point):
        """Per unit of a variable or of log(w), by a difference that is exact up to a quartic."""

        def at(h):
            moved = {"w": point["w"] * math.exp(h)} if "w" in name else {name: point[name] + h}
            return self.index(point | moved)

        return (8 * (at(0.1) - at(-0.1)) - (at(0.2) - at(-0.2))) / 1.2

    def size(self, text, change, exact):
        """Such as "about 8.27% higher (exactly 8.63%)"."""
        found = re.match(rf"(about )?({NUMBER})(?:%| percentage points)? (higher|lower)(.*)", text)
        if text.startswith("vastly"):
            assert exact > 16
            return
        assert (found[3] == "higher") == (change > 0)
        percent = abs(100 * math.expm1(exact))
        if ratio := re.match(rf" \(an odds ratio of ({NUMBER})", found[4]):
            agree(ratio[1], math.exp(exact))
        if self.is_log and not found[1]:
            agree(found[2], percent)
        else:
            agree(found[2], self.scale * abs(change if found[1] else exact))
        if exactly := re.match(rf" \(exactly ({NUMBER})", found[4]):
            agree(exactly[1], percent)

    def check(self, reading):
        text = reading.sentence
        if reading.kind == "none":
            if found := re.search(r"\. ((?:Where .*?, a|A) rise in .*)", text):
                self.whole(found[1])
            return
        point = self.point(text)
        if reading.kind == "intercept":
            self.intercept(text, point)
        elif reading.kind == "slope at zero":
            found = re.search(rf"slope of .*? is ({NUMBER})[% ].*?per (unit|1%) of (\w+)", text)
            step = 1 if found[2] == "unit" else 0.01
            agree(found[1], self.scale * step * self.slope(found[3], point))
        elif reading.kind == "quadratic":
            self.square(text, point)
        elif reading.kind in ("interaction", "difference in differences"):
            self.interaction(text, point)
        else:
            found = re.search(rf"({STEP}) goes with .*? that (?:is|are) (.*)", text, re.IGNORECASE)
            step = found[1].replace("A rise", "a rise")
            change, exact = (self.gap(step, point, exactly) for exactly in (False, True))
            self.size(found[2], change, exact)
            assert reading.effect == pytest.approx(change, abs=1e-6)
            if elasticity := re.search(rf"elasticity is ({NUMBER})", text):
                agree(elasticity[1], 100 * change)

    def intercept(self, text, point):
        if "may never be 0 together" in text:
            return
        found = re.search(
            rf"he predicted .*? is ({NUMBER})(%|, which is the log of (\S+)\.)?", text
        )
        [value] = self.fit.predict(point | {name: make(point) for name, make in MADE.items()})
        agree(found[1], 100 * value if found[2] == "%" else value)
        if found[3]:
            agree(found[3], math.exp(value))

    def square(self, text, point):
        found = re.search(rf"in (\S+) (rises|falls) by ({NUMBER}) with", text)
        x, is_log = found[1], found[1] == "log(w)"
        name = "w" if is_log else x
        further = {name: point[name] * math.e if is_log else point[name] + 1}
        slope = self.slope(x, point)
        bend = self.slope(x, point | further) - slope
        agree(found[3], bend if found[2] == "rises" else -bend)
        turn = re.search(rf"(lowest|highest) where {name} is ({NUMBER}|infinite)", text)
        assert (turn[1] == "lowest") == (bend > 0)
        if abs(slope / bend) < 100:
            where = point["w"] / math.exp(slope / bend) if is_log else point[name] - slope / bend
            agree(turn[2], where)
            inside = re.search(r"with (\d+) rows? above", text)
            assert bool(inside) == (min(RAW[name]) <= where <= max(RAW[name]))
            assert not inside or int(inside[1]) == sum(value > where for value in RAW[name])
        found = re.search(rf"At the mean of \S+ ({NUMBER}),.* the slope is ({NUMBER})", text)
        at_mean = self.slope(x, point | self.at_mean(x, found[1]))
        agree(found[2], self.scale * at_mean * (0.01 if is_log else 1))

    def interaction(self, text, point):
        text = text.replace("A rise", "a rise")
        if "together with" not in text:
            self.two_gaps(text, point)
            return
        pattern = rf"({STEP}), together with ({STEP}), goes with .*? that (?:is|are) (.*)"
        found = re.search(pattern, text)

        def double_difference(exactly):
            ends = self.ends(found[2], point, exactly)
            before, after = (self.gap(found[1], point | end, exactly) for end in ends)
            return after - before

        self.size(found[3], double_difference(False), double_difference(True))

    def two_gaps(self, text, point):
        cases = r"(.*?) where (.*?), and (.*?) where (.*?)\. So"
        pattern = rf"({STEP}) goes with .*? that (?:is|are) {cases} .* by ({NUMBER})"
        step, *found, printed = re.search(pattern, text).groups()
        gaps = []
        for size, place in found[:2], found[2:]:
            pairs = re.findall(r"(\w+) is (\w+)", place)
            there = point | {k: v if k in "gh" else int(v) for k, v in pairs}
            change, exact = (self.gap(step, there, exactly) for exactly in (False, True))
            self.size(size, change, exact)
            gaps.append(exact if self.is_log else change)
        double = gaps[1] - gaps[0]
        agree(printed, 100 * math.expm1(double) if self.is_log else self.scale * double)

    def whole(self, text):
        found = re.search(rf"rise in (\w+) from ({NUMBER}) to ({NUMBER}),.* that \w+ (.*)", text)
        low, high = (self.point(text) | {found[1]: float(x)} for x in found.group(2, 3))
        change = self.index(low | {found[1]: high[found[1]]}) - self.index(low)
        self.size(found[4], change, change)


def agree(printed, value):
    """To the three digits or more that a sentence prints."""
    assert float(printed) == pytest.approx(value, rel=0.0051, abs=1e-7)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.sampled_from(RESPONSES),
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=3, unique=True),
    st.sampled_from(["1", "1", "1", "0"]),
)
def test_every_number_in_a_sentence_is_what_predict_gives(model, pieces, intercept):
    estimator, response = model
    try:
        fit = estimator(f"{response} ~ {intercept} + {' + '.join(pieces)}", DATA)
    except (pyreg.CollinearityError, pyreg.DataError, pyreg.ConvergenceError):
        reject()
    marker, found = Marker(fit, response), pyreg.interpret(fit)
    for reading in found.readings.values():
        marker.check(reading)
        held = re.search(r"holding (.*) fixed", reading.sentence)
        assert not (held and MADE.keys() & set(re.findall(r"\w+", held[1])))
