"""A quick, seeded sample of the rates that benchmarks/diagnostics.py measures."""

import pytest

from benchmarks.diagnostics import FAULTS, SOUND, alarm_rate, hit_rate, run


@pytest.mark.parametrize("n_rows", [12, 50, 200])
def test_a_sound_model_usually_gets_no_finding(n_rows):
    results = [result for scenario in SOUND.values() for result in run(scenario, n_rows, 20)]
    assert alarm_rate(results) <= 0.08


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_found_and_named(fault):
    scenario, kinds = FAULTS[fault]
    results = run(scenario, 200, 30)
    assert hit_rate(results, kinds) >= 0.9
    assert alarm_rate(results, other_than=kinds) <= 0.2
