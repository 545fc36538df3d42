"""The gate on real samples of 16 threads, where a build and one with a quarter more work took turns."""

import json
import statistics

import pytest

from generated import sampled, write
from support import SOURCE

SAMPLES = SOURCE / "results/reference/h100-team-samples.jsonl"


def reports_of(host):
    recordings = [json.loads(line) for line in SAMPLES.read_text().splitlines()]
    paths = []
    for recording in (each for each in recordings if each["host"] == host):
        entry = sampled(
            "openmp/triad/f64/n=100000000/threads=16",
            recording["seconds"],
            yardstick="core",
            yardstick_seconds=recording["yardstick_seconds"],
        )
        paths.append(write(f"{len(paths)}.json", [entry]))
    return paths


def share_failed(vbench, pairs):
    gates = [vbench.json("compare --format json", *pair, code=None) for pair in pairs]
    return statistics.mean(not gate["passed"] for gate in gates)


def test_a_quarter_is_caught_where_rounds_scatter_by_seven_percent(vbench):
    reports = reports_of("Sapphire Rapids")
    assert share_failed(vbench, zip(reports[::2], reports[1::2])) >= 0.8


@pytest.mark.parametrize("host", ["Sapphire Rapids", "Emerald Rapids"])
def test_a_build_passes_against_its_own_turn_before(vbench, host):
    reports = reports_of(host)
    assert share_failed(vbench, zip(reports, reports[2:])) <= 0.02
