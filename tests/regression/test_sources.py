"""Chunks, files and Dask all give the whole table's fit."""

from itertools import pairwise

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import course_utils as cu

# Sorted by species, so two of them first appear late, and `late` is constant at first.
PENGUINS = cu.load("penguins").assign(late=lambda table: (table.index > 300) * 1.0)
FORMULAS = [
    "body_mass_g ~ flipper_length_mm + late",
    "log(body_mass_g) ~ sqrt(bill_depth_mm) * late",
    "body_mass_g ~ species * bill_depth_mm + sex + C(year)",
    "body_mass_g ~ .",
]


def chunks_of(table, size):
    return [table[start : start + size] for start in range(0, len(table), size)]


def as_parquet(table, folder):
    table.to_parquet(folder / "rows.parquet", row_group_size=50)
    return folder / "rows.parquet"


def as_dask(table, _):
    return dd.from_pandas(table, npartitions=11)


def assert_same_fit(fit, expected):
    assert_frame_equal(fit.summary(), expected.summary(), rtol=1e-8)
    assert (fit.n_rows, fit.n_dropped) == (expected.n_rows, expected.n_dropped)


@pytest.mark.parametrize("errors", ["classical", "robust"])
@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("store", [lambda table, _: chunks_of(table, 60), as_parquet, as_dask])
def test_any_source_gives_the_whole_tables_fit(store, formula, errors, tmp_path):
    fit = cu.regress(formula, store(PENGUINS, tmp_path), errors=errors)
    assert_same_fit(fit, cu.regress(formula, PENGUINS, errors=errors))


@given(st.lists(st.integers(0, len(PENGUINS)), max_size=6))
def test_a_generator_may_be_cut_anywhere(cuts):
    edges = [0, *sorted(cuts), len(PENGUINS)]
    chunks = (PENGUINS[start:end] for start, end in pairwise(edges))
    assert_same_fit(cu.regress(FORMULAS[1], chunks), cu.regress(FORMULAS[1], PENGUINS))


@pytest.mark.parametrize(
    ("formula", "errors", "cause"),
    [
        ("body_mass_g ~ species", "classical", "read only once"),
        ("body_mass_g ~ year", "robust", "read only once"),
        ("body_mass_g ~ scale(year)", "classical", "learns from the whole column"),
    ],
)
def test_what_a_generator_cannot_give_is_refused(formula, errors, cause):
    with pytest.raises(ValueError, match=cause):
        cu.regress(formula, iter(chunks_of(PENGUINS, 100)), errors=errors)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (iter([]), "no rows"),
        (np.ones((4, 2)), "use least_squares"),
        ([PENGUINS, PENGUINS.drop(columns="year")], "no column 'year'"),
        ([PENGUINS, PENGUINS.assign(year="soon")], "'year' should hold numbers"),
        (pd.concat([PENGUINS, PENGUINS["year"]], axis=1), "both named 'year'"),
    ],
)
def test_bad_chunks_are_refused(data, cause):
    with pytest.raises(ValueError, match=cause):
        cu.regress("body_mass_g ~ year", data)


def test_a_reader_that_cannot_start_again_is_refused():
    class Once:
        rest = iter(chunks_of(PENGUINS, 100))

        def __iter__(self):
            yield from self.rest

    with pytest.raises(ValueError, match="only once|no rows"):
        cu.regress("body_mass_g ~ species", Once())


@pytest.mark.parametrize("store", [lambda table, _: chunks_of(table, 2), as_parquet, as_dask])
@pytest.mark.parametrize("last", [40, 99])
def test_row_numbers_are_judged_on_the_whole_column(store, last, tmp_path):
    table = cu.load("advertising")[:40].reset_index().replace({"Market": {40: last}})
    fit = cu.regress("Sales ~ .", store(table, tmp_path))
    assert ("Market" in fit.coefficients) == (last != 40)


def test_a_column_that_is_blank_in_the_first_chunk_is_judged_later():
    first = PENGUINS[:5].assign(sex=np.nan, year=None)
    fit = cu.regress("body_mass_g ~ sex + year", [first, PENGUINS])
    assert_frame_equal(fit.summary(), cu.regress("body_mass_g ~ sex + year", PENGUINS).summary())


@pytest.fixture
def cluster():
    from distributed import Client

    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    scheduler = {"dashboard_address": "127.0.0.1:0"}
    with Client(n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **options) as client:
        yield client


def test_only_summaries_travel_and_a_lost_worker_changes_nothing(cluster, tmp_path):
    def partition(seed):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame({"x": rng.normal(size=200_000), "g": "ab"[seed > 8]})
        return table.assign(y=2 * table["x"] + rng.normal(size=len(table)))

    def partition_or_die(seed):
        import os

        if seed == 7 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return partition(seed)

    expected = cu.regress("y ~ x + g", pd.concat(map(partition, range(12))))
    meta = partition(0)[:0]
    assert_same_fit(cu.regress("y ~ x + g", dd.from_map(partition, range(12), meta=meta)), expected)
    sent = cluster.run(lambda dask_worker: dask_worker.transfer_outgoing_bytes_total)
    assert sum(sent.values()) < partition(0).memory_usage().sum() / 10

    rows = dd.from_map(partition_or_die, range(12), meta=meta)
    assert_same_fit(cu.regress("y ~ x + g", rows), expected)
    assert (tmp_path / "died").exists()
