"""Real multi-rank jobs, started by vbench and by the user."""

import os
from pathlib import Path

import pytest

from support import AS_ROOT, BUILT_IN, CPUS, needs_backend, plugin

pytestmark = needs_backend("hybrid")
two_cpus = pytest.mark.skipif(len(CPUS) < 2, reason="needs two CPUs")
QUICK = "--samples 2 --oversubscribe"
FAULTY = f"--plugin '{plugin('faulty-ranks')}' --backend faulty-ranks --n 1000 {QUICK}"


def under_mpirun(ranks, *flags):
    return {"before": ["mpirun", "--oversubscribe", *flags, "-n", ranks], "env": AS_ROOT}


def test_ranks_sweep_from_a_shell(vbench):
    report = vbench.report(f"--backend mpi --ranks 1,2,4 --n 1000003 {QUICK}")
    (system,) = report["systems"].values()
    assert system["root"] == (os.geteuid() == 0) and "MPI" in system["backends"]["mpi"]["mpi"]
    for result, ranks in zip(report["results"], [1, 2, 4]):
        assert result["ranks"] == ranks and [entry["rank"] for entry in result["per_rank"]] == list(
            range(ranks)
        )
        assert all(
            entry["compute_seconds"] <= result["seconds"]["compute"]["max"] + 1e-9
            for entry in result["per_rank"]
        )


def test_local_holds_only_slices_and_weak_scaling_grows_n(vbench):
    gather, local = vbench.results(
        f"--backend mpi --ranks 2 --n 4e6 --scaling weak --transfer gather,local {QUICK}"
    )
    assert local["n"] == 8_000_000 and local["id"].startswith("mpi/add/f64/n=4000000/")
    assert (
        gather["per_rank"][0]["array_bytes"] >= 192e6 and gather["seconds"]["upload"]["median"] > 0
    )
    assert all(
        entry["array_bytes"] < 97e6 and entry["resident_bytes"] < 160e6
        for entry in local["per_rank"]
    )
    assert local["seconds"]["transfer"]["median"] == 0 and local["bytes"]["upload"] == 0


@two_cpus
@pytest.mark.parametrize("env", [{}, {"OMP_PROC_BIND": "true"}])
def test_each_rank_has_its_own_cpus(vbench, env):
    first, second = vbench.result(f"--backend hybrid --ranks 2 --n 1000 {QUICK}", env=env)[
        "per_rank"
    ]
    assert first["cpus"] != second["cpus"] and not set(first["thread_cpus"]) & set(
        second["thread_cpus"]
    )


@two_cpus
def test_threads_get_room_or_a_warning(vbench):
    flags = f"--backend hybrid --threads 2 --n 1000 {QUICK}"
    assert len(set(vbench.result(f"{flags} --ranks 1")["details"]["thread_cpus"])) == 2
    crowded = vbench.result(
        flags, **under_mpirun(2, "--bind-to", "hwthread", "--map-by", "hwthread")
    )
    assert "4 threads share 2 CPUs" in crowded["warnings"][0]


def test_too_many_ranks_names_the_flag(vbench):
    assert (
        "--oversubscribe"
        in vbench.result(f"--backend mpi --ranks {len(CPUS) + 1} --n 10", code=3)["reason"]
    )


def test_memory_is_summed_over_the_local_ranks(vbench):
    result = vbench.result(
        f"--backend mpi --ranks 2 --transfer local --op sum --n 2^44 {QUICK}", code=3
    )
    assert f"needs {8 * 2**44} bytes" in result["reason"]


def test_a_failing_rank_ends_its_case(vbench):
    results = vbench.results(
        f"{FAULTY} --ranks 3 --transfer local --variant crash,throw,refuse,idle,tuned", code=4
    )
    assert [r["status"] for r in results] == ["crashed", "crashed", "refused", "wrong", "ok"]
    assert (
        "rank 2" in results[0]["reason"]
        and results[1]["reason"] == "rank 2: the test rank fell over"
    )
    assert "index 667" in results[3]["reason"]
    assert (
        vbench.result(f"{FAULTY} --ranks 2 --variant hang --timeout 2", code=3)["status"]
        == "timeout"
    )


def test_a_step_lasts_from_the_first_start_to_the_last_end(vbench):
    result = vbench.result(f"{FAULTY} --ranks 3 --variant in-turn")
    assert [rank["compute_seconds"] for rank in result["per_rank"]] == [0.02] * 3
    assert result["seconds"]["compute"]["median"] > 0.05


def test_ranks_are_a_layer_over_any_engine(vbench):
    flags = f"--plugin '{plugin('remote-ranks')}' --backend remote-ranks --ranks 2 --n 1001 {QUICK}"
    results = vbench.results(f"{flags} --op add,axpy,dot --transfer all --sync all")
    assert [r["verified"] and r["bytes"]["upload"] > 0 for r in results] == [True] * 24


def test_only_several_ranks_have_a_new_method(vbench):
    results = vbench.results(f"--backend mpi --ranks 1,2 --n 1000 {QUICK}")
    assert [(r["method"], r["sync"]) for r in results] == [(1, "step"), (2, "step")]


@pytest.mark.parametrize("command", ["--n 1000 --samples 2 --json -o r.json", "doctor --json"])
def test_one_rank_of_the_users_mpirun_is_measured(vbench, command):
    out = vbench.json(f"{command} --backend serial,mpi,hybrid", **under_mpirun(1))
    assert [r["verified"] for r in out.get("results") or out["backends"]] == [True] * 3
    assert [r["ranks"] for r in out.get("results", [])] in ([None, 1, 1], [])


def test_under_the_users_mpirun(vbench):
    vbench("--n 1001 --samples 2 --rounds 2 -o r.json", **under_mpirun(4))
    report = vbench.load("r.json")
    assert {r["backend"]: r["ranks"] for r in report["results"] if r["status"] == "ok"} == {
        "mpi": 4,
        "hybrid": 4,
    }
    assert len(report["results"]) == len(BUILT_IN) and "shared a process" in report["warnings"][0]
    (system,) = report["systems"].values()
    assert ["openmp_version" in system["backends"][name] for name in ("mpi", "hybrid")] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--backend serial,mpi", "spoil"),
        ("--ranks 3", "does not match"),
        ("--op no", "--op"),
        ("-o taken.json", "--force"),
    ],
)
def test_rank_0_alone_reports_bad_usage(vbench, flags, words):
    Path("taken.json").write_text("precious")
    message = vbench.error(f"--n 10 {flags}", **under_mpirun(2))
    assert message.count("vbench: ") == 1 and words in message
    assert Path("taken.json").read_text() == "precious"


def test_under_mpirun_a_crash_leaves_the_rest_for_resume(vbench):
    assert (
        vbench(
            f"{FAULTY} --variant tuned,crash,refuse -o r.json", code=None, **under_mpirun(2)
        ).returncode
        != 0
    )
    report = vbench.load("r.json")
    assert not report["complete"] and report["results"][0]["status"] == "ok"


def test_processes_that_are_each_rank_0_are_an_error(vbench):
    step = {"SLURM_JOB_ID": "1", "SLURM_PROCID": "0", "SLURM_STEP_NUM_TASKS": "4"}
    assert "--mpi=pmix" in vbench("--backend mpi --n 10 -o r.json", env=step, code=3).stderr
    assert not os.listdir()


def test_a_launcher_of_ones_own(vbench):
    flags = "--backend mpi --ranks 2 --n 10 --samples 1 --launcher"
    assert vbench.json(f"-o - {flags}", "mpirun --oversubscribe -np {ranks} --tag-output")[
        "results"
    ][0]["verified"]
    assert "not installed" in vbench(flags, "no-such-mpirun", code=3).stdout


@pytest.mark.parametrize("backend", ["openmp", "mpi --ranks 1"])
def test_a_runtime_starts_and_ends_a_hundred_times(vbench, backend):
    result = vbench.result(f"--backend {backend} --n 10 --samples 1 --rounds 100")
    assert len(result["seconds"]["total"]["samples"]) == 100
