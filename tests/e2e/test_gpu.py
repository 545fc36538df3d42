"""What only a real GPU can show. `cuda-unified` runs only if VBENCH_TEST_MANAGED is set."""

import os
import re
import shlex

import pytest

from loops import AWKWARD, EXAMPLES, flags_of, random_loops
from support import has_gpu, is_built, needs_backend, needs_tool, shell, strict_json

pytestmark = pytest.mark.skipif(not has_gpu(), reason="needs a GPU")
MANAGED = (
    ["cuda-unified"] if is_built("cuda-unified") and os.environ.get("VBENCH_TEST_MANAGED") else []
)
ON_ENGINE = [
    pytest.param(name, marks=pytest.mark.skipif(not has_gpu(name), reason=f"{name} sees no GPU"))
    for name in ("opencl", "openmp-target", "hip", "sycl")
]
THROUGH_CUDA = ("openmp-target", "hip")  # compute-sanitizer does not see OpenCL's kernels
BACKENDS = ["cuda", "thrust", "openacc", *MANAGED, *ON_ENGINE]
needs_ranks = needs_backend("mpi-cuda")

LOOPS = shlex.join(["--type", "f32", "--op", "scatter", *flags_of(EXAMPLES | AWKWARD)])
SMALL_GRID = "--variant grid2d --block 7x5 --grid 4x4"


@pytest.mark.parametrize("backend", BACKENDS)
def test_conformance(vbench, backend):
    results = strict_json(vbench(f"check --backend {backend} --json").stdout)["results"]
    assert all(r["verified"] and r["ran_on"] == "gpu" for r in results)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("loops", "flags"),
    [
        ({}, "--op gather,scatter,stride,stencil,nstream,max --type all"),
        (EXAMPLES, "--type f32,f64"),
        (AWKWARD, "--type f32,i64"),
        (random_loops(1, 3), "--type f32 --math fast,strict"),  # strict must not get fast code
    ],
    ids=["shipped", "examples", "awkward", "random"],
)
def test_loops(vbench, backend, loops, flags):
    for ways in ("--variant all --transfer all --n 1,7,4099", "--transfer all --n 1100003"):
        results = vbench.results(
            f"--backend {backend} {ways} {flags} --samples 1", *flags_of(loops)
        )
        assert all(r["verified"] and r["ran_on"] == "gpu" for r in results)


@pytest.mark.parametrize("backend", ["cuda", *ON_ENGINE])
def test_any_block_shape(vbench, backend):
    blocks = "32,96,256" if backend == "openmp-target" else "1,33,7x5,1000"
    flags = f"--backend {backend} --op triad,dot --type f32,i64 --variant all --block {blocks} --n 1,70001 --samples 1"
    assert all(r["verified"] for r in vbench.results(flags))


def test_any_2d_grid(vbench):
    flags = "--variant grid2d --block 7x5,16x16 --grid 4x4,1x3,300x20 --n 1,70001 --samples 1"
    results = vbench.results(f"--backend cuda --op triad,dot,stencil,max {flags}")
    assert len(results) == 48 and all(r["verified"] for r in results)


@pytest.mark.parametrize("backend", ["cuda", "openacc", *ON_ENGINE])
def test_a_reports_choices_are_taken(vbench, backend):
    flags = f"--backend {backend} --op add,dot --transfer all --n 3000001 --samples 1"
    vbench(f"{flags} -o r.json")
    runs = [vbench.load("r.json")["results"], vbench.results(f"{flags} --tuning r.json")]
    calibrated, replayed = ([r["details"].get("tuning") for r in results] for results in runs)
    assert any(calibrated) and replayed == calibrated
    assert not [text for r in runs[1] for text in r["warnings"] if "--tuning" in text]


def test_overlap_with_several_chunks(vbench):
    results = vbench.results(
        "--backend cuda --transfer overlap --op all --variant tuned,grid2d --n 3000001 --samples 2"
    )
    assert all(r["details"]["chunks"] > 1 and r["seconds"]["compute"] is None for r in results)


@pytest.mark.parametrize("backend", BACKENDS)
def test_steps(vbench, backend):
    flags = f"--backend {backend} --transfer all --launch stream,graph --steps 3,601 --n 1100003"
    results = vbench.results(f"{flags} --op axpy,dot,stencil --type f32 --samples 1")
    assert all(r["verified"] and r["ran_on"] == "gpu" for r in results)


@needs_tool("compute-sanitizer")
@pytest.mark.parametrize(
    "flags", ["--backend cuda", "--backend cuda --launch graph", "--backend thrust"]
)
def test_an_emitted_program_is_right_and_clean(vbench, flags):
    vbench(f"emit {flags} --n 70001 --steps 7 --sync-every 3 -o port --loop", AWKWARD["drifting"])
    assert "the result is right" in shell("sh", "port/run.sh")
    for tool in ("memcheck", "racecheck"):
        assert "SUMMARY: 0 " in shell("compute-sanitizer", "--tool", tool, "port/build/job")


@needs_ranks
@pytest.mark.parametrize("ranks", [1, 2])
def test_conformance_of_a_gpu_a_rank(vbench, ranks):
    report = strict_json(vbench(f"check --backend mpi-cuda --ranks {ranks} --json").stdout)
    assert all(r["verified"] and r["ran_on"] == "gpu" for r in report["results"])


@needs_ranks
def test_loops_over_ranks(vbench):
    flags = f"{LOOPS} --backend mpi-cuda --ranks 3 --oversubscribe --transfer gather --samples 1"
    assert all(r["verified"] for r in vbench.results(f"{flags} --n 2,4099,1100003"))


def test_energy_and_a_soak(vbench):
    result = vbench.result("--backend cuda --op axpy --n 2e7 --energy --soak 2")
    assert result["energy"]["source"].startswith("nvml") and result["energy"]["joules"] > 0
    assert result["series"].keys() >= {"soak_step", "soak_power", "soak_clock", "soak_temperature"}


def test_limits_are_refusals(vbench):
    assert "limit of 1024" in vbench.result("--backend cuda --block 2048 --n 10", code=3)["reason"]
    assert (
        "choose a --device" in vbench.result("--backend cuda --device 99 --n 10", code=3)["reason"]
    )


@needs_tool("compute-sanitizer")
@pytest.mark.parametrize(
    ("tool", "cases"),
    [
        (
            "memcheck",
            "--backend cuda --op all --type f32,i64 --variant all --n 1,7,4099 --block 33",
        ),
        (
            "memcheck",
            "--backend cuda,thrust --op add,axpy,dot --type f32,f64 --transfer all --n 1100003",
        ),
        ("memcheck", "--backend openacc --op add,axpy,dot --variant all --transfer all --n 7,4099"),
        *[
            ("memcheck", f"{LOOPS} --backend {backend} --variant all --transfer all --n 7,4099")
            for backend in ("cuda,thrust", "openacc")
        ],
        ("memcheck", f"{LOOPS} --backend cuda --transfer overlap --n 1100003"),
        *[
            (tool, f"{LOOPS} --op add,dot --backend cuda {SMALL_GRID} --n 7,4099")
            for tool in ("memcheck", "racecheck")
        ],
        ("memcheck", "--backend cuda --op latency --type f32 --n 67,4099"),
        pytest.param(
            "memcheck",
            f"{LOOPS} --op add,dot --backend mpi-cuda --ranks 2 --oversubscribe --transfer gather --n 1,4099",
            marks=needs_ranks,
        ),
        (
            "memcheck",
            "--backend cuda --op axpy,dot --transfer all --launch graph --steps 5 --n 1100003",
        ),
        *[
            (tool, f"{LOOPS} --backend cuda --variant all --n 4099 --block 33,256")
            for tool in ("racecheck", "synccheck")
        ],
        *[
            (tool, "--backend cuda --op dot --variant all --n 4099 --block 33,256")
            for tool in ("racecheck", "synccheck", "initcheck")
        ],
    ],
)
def test_sanitizer_is_clean_on_odd_sizes(vbench, tool, cases):
    assert_clean(vbench, tool, f"{cases} --cache cold")


@needs_tool("compute-sanitizer")
@pytest.mark.parametrize("backend", [each for each in ON_ENGINE if each.values[0] in THROUGH_CUDA])
@pytest.mark.parametrize("tool", ["memcheck", "racecheck"])
def test_sanitizer_is_clean_on_the_device_engine(vbench, backend, tool):
    cases = f"{LOOPS} --op add,dot --backend {backend} --variant all --n 7,4099 --block 32,96"
    assert_clean(vbench, tool, cases)


def assert_clean(vbench, tool, cases):
    sanitizer = ["compute-sanitizer", "--tool", tool, "--target-processes", "all"]
    # libgomp looks up symbols that may be absent, and handles that.
    if "openacc" in cases or "openmp" in cases:
        sanitizer += ["--report-api-errors", "no"]
    out = vbench(f"{cases} --samples 1 --quiet -o r.json", before=sanitizer).stdout
    # GCC lets all lanes of a warp store the same value, of which racecheck only warns.
    assert re.search(r"SUMMARY: .*\b0 errors" if "openmp" in cases else "SUMMARY: 0 ", out)
    assert all(r["ran_on"] == "gpu" for r in vbench.load("r.json")["results"])
