"""Whole jobs: several steps, cold starts, and ranks in a shared window."""

import pytest

from loops import AWKWARD, EXAMPLES, flags_of
from support import AS_ROOT, BUILD, needs_backend, plugin

PACED = f"--plugin '{plugin('paced')}' --backend paced --n 100"
RANKS = "--oversubscribe --ranks 3 --threads 2 --samples 1"


def median(result, phase):
    return result["seconds"][phase]["median"]


def test_the_total_holds_every_step_and_compute_holds_one(vbench):
    one, many = vbench.results(f"{PACED} --steps 1,40 --samples 5")
    assert (one["id"], many["id"]) == ("paced/add/f64/n=100", "paced/add/f64/n=100/steps=40")
    assert (one["steps"], many["steps"]) == (1, 40)
    assert median(many, "compute") == pytest.approx(median(one, "compute"), rel=0.02)
    assert median(many, "total") >= 40 * median(many, "compute")


@pytest.mark.parametrize("steps", ["0", "1.5", "1e8", "many"])
def test_a_bad_count_of_steps_is_named(vbench, steps):
    assert "--steps" in vbench.error(f"--backend serial --steps {steps}")


@pytest.mark.parametrize("start", ["warm", "cold"])
def test_an_output_in_place_has_taken_every_step(vbench, start):
    flags = f"--backend serial --type i64 --n 4 --steps 7 --start {start} --samples 1 --peek 4"
    result = vbench.result(flags, "--loop", "y[i] += x[i]", "--let", "x=3..3", "--let", "y=0..0")
    assert result["verified"] and result["steps"] == 7


def test_a_plugin_of_the_first_release_takes_steps_and_cold_starts(vbench):
    frozen = BUILD / "tests/plugins/libfrozen_1.so"
    flags = "--backend example --n 1000 --steps 3 --start warm,cold --samples 2 --plugin"
    assert [r["verified"] for r in vbench.results(flags, frozen)] == [True, True]


def test_a_cold_total_holds_the_start_and_every_sample_pays_it(vbench):
    result = vbench.result("--backend serial --n 1e6 --start cold --samples 4")
    (totals,), (computes,) = (result["seconds"][phase]["samples"] for phase in ("total", "compute"))
    (starts,) = result["series"]["start"]["samples"]
    assert len(totals) == 4 and result["batch"] == 1
    for total, start, compute in zip(totals, starts, computes):
        assert start > 0 and total >= start + compute - 1e-9


def test_the_table_shows_steps_and_the_start_only_when_asked(vbench):
    flags = "--backend serial --n 1000 --samples 2 --force -o r.json"
    plain, asked = vbench(flags).stdout, vbench(f"{flags} --steps 1,5 --start warm,cold").stdout
    assert "start" not in plain and "steps" not in plain
    assert "start-up" in asked and "steps" in asked


@needs_backend("mpi")
def test_a_cold_start_is_skipped_under_a_launcher(vbench):
    launch = {"before": ["mpirun", "--oversubscribe", "-n", "2"], "env": AS_ROOT}
    vbench("--backend mpi --n 100 --start cold -o r.json", code=3, **launch)
    assert "fresh processes" in vbench.load("r.json")["results"][0]["reason"]


@needs_backend("hybrid")
def test_loops_work_in_a_shared_window(vbench):
    flags = f"--backend mpi,hybrid --transfer shared --n 2,4099 --steps 1,3 {RANKS}"
    results = vbench.results(f"{flags} --op scatter,stencil", *flags_of(EXAMPLES | AWKWARD))
    assert len(results) == 88 and all(r["verified"] for r in results)


@needs_backend("mpi")
def test_a_shared_window_holds_the_arrays_once(vbench):
    gather, shared = vbench.results(f"--backend mpi --transfer gather,shared --n 3e6 {RANKS}")
    held = [sum(rank["array_bytes"] for rank in r["per_rank"]) for r in (gather, shared)]
    assert held[1] == pytest.approx(72e6, rel=0.01) and held[0] > 1.6 * held[1]
