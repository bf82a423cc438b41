"""Chunks, processes and clusters give the very same bits as one fit."""

import csv
import pickle
import random
from itertools import pairwise
from unittest.mock import Mock

import pytest
from hypothesis import given, settings, strategies as st

import pyreg
from pyreg import Accumulator, PyregError
from pyreg.tables import csv_rows as blocks

FORMULA = "log(y) ~ x*region + x^2"


def rows(count):
    draw = random.Random(3)
    return [
        {
            "y": draw.lognormvariate(0, 1),
            "x": None if i % 17 == 5 else round(draw.gauss(0, 10 ** (i % 3)), i % 7),
            "region": "alps" if i > 0.85 * count else draw.choice(["north", "south"]),
            "firm": i % 9,
            "w": draw.uniform(0.5, 2),
        }
        for i in range(count)
    ]


ROWS = rows(40)


@settings(max_examples=20)
@given(st.permutations(ROWS), st.sets(st.integers(0, 40)))
@pytest.mark.parametrize("options", [{}, {"weights": "w", "absorb": "firm"}])
def test_any_split_in_any_order_gives_the_same_bits(options, shuffled, cuts):
    edges = sorted({0, 40, *cuts})
    parts = [Accumulator(FORMULA, **options).add(shuffled[a:b]) for a, b in pairwise(edges)]
    total = sum(pickle.loads(pickle.dumps(part)) for part in parts)
    assert total.fit().to_dict() == pyreg.ols(FORMULA, ROWS, **options).to_dict()


def test_a_fit_and_a_summand_are_left_as_they_were():
    first = Accumulator(FORMULA).add(ROWS[:20])
    early = first.fit()
    total = first + Accumulator(FORMULA).add(ROWS[20:])
    assert first.fit().to_dict() == early.to_dict()
    first.add(ROWS[20:])
    assert early.to_dict() == pyreg.ols(FORMULA, ROWS[:20]).to_dict()
    assert first.fit().to_dict() == total.fit().to_dict()
    assert first.fit().dropped == (5, 22, 39)


def test_a_refused_chunk_loses_nothing():
    accumulator = Accumulator(FORMULA).add(ROWS)
    with pytest.raises(PyregError, match="oops"):
        accumulator.add([{**ROWS[0], "x": "oops"}])
    assert accumulator.fit().to_dict() == pyreg.ols(FORMULA, ROWS).to_dict()


@pytest.mark.parametrize(
    ("work", "words"),
    [
        (lambda: Accumulator("y ~ lag(x)"), "neighbouring rows"),
        (lambda: Accumulator("y ~ x", cov="HC1"), "only sums"),
        (lambda: Accumulator("y ~ x").fit(), "no rows"),
        (lambda: Accumulator("y ~ x") + Accumulator("y ~ w"), "one model"),
        (lambda: Accumulator("y ~ x").add(ROWS).fit().residuals, "needs the rows"),
    ],
)
def test_an_accumulator_refuses_what_sums_cannot_give(work, words):
    with pytest.raises(PyregError, match=words):
        work()


@pytest.fixture(scope="module")
def long_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("scale") / "long.csv"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(ROWS[0]))
        writer.writeheader()
        writer.writerows(rows(3000))
    return path


@pytest.mark.parametrize(
    "options", [{"cov": "HC1"}, {"cluster": "firm", "absorb": "firm", "weights": "w"}]
)
def test_workers_and_streaming_give_the_same_bits(long_file, options, monkeypatch):
    monkeypatch.setattr(blocks, "CHARACTERS_IN_A_BLOCK", 20_000)
    streamed = pyreg.ols(FORMULA, long_file, **options)
    spread = pyreg.ols(FORMULA, long_file, workers=2, **options)
    assert len(list(streamed.model.passes.source.pieces())) > 1
    assert spread.to_dict() == streamed.to_dict()
    assert spread.dropped == streamed.dropped == tuple(range(5, 3000, 17))
    assert streamed.residuals == tuple(streamed.per_row.residuals.floats())


@pytest.mark.parametrize("error", [NotImplementedError, OSError])
def test_workers_change_nothing_where_there_are_no_processes(error, monkeypatch):
    """The first is what Pyodide raises, and the second a system with no shared memory."""
    pool = Mock(side_effect=error)
    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", pool)
    data = {"x": range(25_000), "y": [i % 7 for i in range(25_000)]}
    assert pyreg.ols("y ~ x", data, workers=2).to_dict() == pyreg.ols("y ~ x", data).to_dict()
    assert pool.called


def test_a_fold_on_a_dask_cluster():
    """The fold of docs/embedding.md."""
    distributed = pytest.importorskip("dask.distributed")
    import dask.bag

    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster),
    ):
        bag = dask.bag.from_sequence(ROWS, npartitions=5)
        total = bag.reduction(lambda part: Accumulator(FORMULA).add(list(part)), sum).compute()
    assert total.fit().to_dict() == pyreg.ols(FORMULA, ROWS).to_dict()
