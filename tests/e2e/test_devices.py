"""The device engine, on OpenCL's CPU device and on a double that passes it off as a GPU."""

from pathlib import Path

import pytest

from doubles import fake_opencl
from loops import AWKWARD, flags_of
from support import BUILD, has_gpu, is_built, needs_backend, needs_tool

pytestmark = [
    needs_backend("opencl"),
    pytest.mark.skipif(has_gpu(), reason="needs a machine without a GPU"),
]
SMALL = "--n 1000 --samples 1"
EITHER_KIND = [
    pytest.param(name, marks=needs_backend(name)) for name in ("opencl", "openmp-target", "sycl")
]


@pytest.mark.parametrize("backend", EITHER_KIND)
def test_a_fallback_is_said_unless_the_cpu_was_asked_for(vbench, backend):
    auto, gpu, cpu = vbench.results(
        f"--backend {backend} --device-kind auto,gpu,cpu {SMALL}", code=3
    )
    assert auto["ran_on"] == cpu["ran_on"] == "cpu" and cpu["id"].endswith("/device-kind=cpu")
    assert any("sees no GPU" in warning for warning in auto["warnings"])
    assert not any("GPU" in warning for warning in cpu["warnings"])
    assert gpu["status"] == "skipped" and "sees no GPU" in gpu["reason"]


@pytest.mark.parametrize("backend", EITHER_KIND)
def test_devices_are_listed_and_chosen(vbench, backend):
    assert f"{backend}: --device-kind cpu --device 0 is " in vbench("list").stdout
    assert vbench.result(f"--backend {backend} --device all {SMALL}")["device"] == 0
    past = vbench.result(f"--backend {backend} --device 7 {SMALL}", code=3)
    assert past["status"] == "refused" and "from 0 to 0" in past["reason"]


def test_a_gpu_of_any_vendor_is_described_by_its_backend(vbench):
    report = vbench.report(f"--backend opencl {SMALL}", env=fake_opencl(gpu=1))
    ((result,), (system,)) = report["results"], report["systems"].values()
    (gpu,) = system["gpus"]
    assert result["ran_on"] == "gpu" and result["percent_of_peak"] is None
    assert gpu["name"] == result["device_name"] and gpu["memory_bytes"] > 0
    doctor = vbench("doctor --backend opencl", env=fake_opencl(gpu=1)).stdout
    assert f"GPU 0: {gpu['name']}" in " ".join(doctor.split()) and "capability" not in doctor


@pytest.mark.parametrize(("tick", "clock"), [(1, "device"), (10**6, "host")])
def test_only_a_fine_event_clock_is_used(vbench, tick, clock):
    variables = fake_opencl(gpu=1, tick_nanoseconds=tick)
    assert vbench.result(f"--backend opencl {SMALL}", env=variables)["clock"] == clock


def test_the_kernels_for_gpus_in_odd_blocks(vbench):
    flags = "--backend opencl --op triad,dot --type f32 --block 33 --n 1,70001 --samples 1"
    loops = flags_of({"wide": AWKWARD["wide"]})
    results = vbench.results(flags, *loops, env=fake_opencl(gpu=1))
    assert len(results) == 6 and all(r["verified"] for r in results)


@needs_tool("oclgrind")
def test_opencl_kernels_have_no_race_and_stay_in_their_buffers(vbench):
    flags = (
        "--backend opencl --op add,dot --type f32 --variant all --block 33 --n 7,1031 --samples 1"
    )
    loops = flags_of({name: AWKWARD[name] for name in ("wide", "many")})
    simulator = ["oclgrind", "--data-races", "--log", "faults.log"]
    simulator += ["--build-options", "-Drestrict="]  # it lacks what LLVM makes of that word
    results = vbench.results(flags, *loops, before=simulator)
    assert all(r["verified"] and r["details"]["platform"] == "Oclgrind" for r in results)
    assert Path("faults.log").read_text() == ""


def test_a_device_without_f64_skips_only_that(vbench):
    wide, narrow = vbench.results(
        f"--backend opencl --type f64,f32 {SMALL} --skip-unavailable", env=fake_opencl(f64=0)
    )
    assert wide["status"] == "skipped" and "--type f32" in wide["reason"] and narrow["verified"]


def test_an_array_past_the_limit_of_an_allocation_is_refused_with_it(vbench):
    past, within = vbench.results(
        "--backend opencl --n 20000,1000 --samples 1",
        env=fake_opencl(largest_allocation=100_000),
        code=3,
    )
    assert past["status"] == "refused" and "past the 100000 " in past["reason"]
    assert within["verified"]


def test_small_work_groups_are_obeyed(vbench):
    flags = f"--backend opencl --op dot --variant naive --block auto,256 {SMALL} --skip-unavailable"
    chosen, asked = vbench.results(flags, env=fake_opencl(gpu=1, largest_group=64))
    assert chosen["verified"] and "at most 64" in asked["reason"]


@pytest.mark.parametrize(
    ("trouble", "status"), [({"crash": 1}, "crashed"), ({"seconds_to_start": 600}, "timeout")]
)
def test_a_broken_runtime_costs_only_its_own_cases(vbench, trouble, status):
    broken, sound = vbench.results(
        f"--backend opencl,serial {SMALL} --timeout 3", env=fake_opencl(**trouble), code=3
    )
    assert broken["status"] == status and sound["verified"]


def test_no_platform_is_a_skip_with_the_remedy(vbench, tmp_path):
    variables = {"OCL_ICD_VENDORS": str(tmp_path)}
    result = vbench.result(f"--backend opencl {SMALL}", env=variables, code=3)
    assert result["status"] == "skipped" and "pocl-opencl-icd" in result["reason"]


@needs_tool("hipcc")
def test_hip_holds_code_for_amd_and_says_what_it_lacks(vbench):
    assert is_built("hip") and b"amdhsa--gfx" in (BUILD / "lib/vbench/loops/hip.so").read_bytes()
    result = vbench.result(f"--backend hip {SMALL}", code=3)
    assert result["status"] == "skipped" and "rocminfo" in result["reason"]


@needs_backend("hip")
def test_a_loop_is_compiled_for_amd(vbench, tmp_path):
    variables = {"VBENCH_CACHE": str(tmp_path / "cache")}
    vbench("slurm --dir sweep --backend hip --loop", AWKWARD["many"], env=variables)
    (module,) = Path("cache").glob("*/*.so")
    assert b"amdhsa--gfx" in module.read_bytes()


@needs_backend("sycl")
def test_sycl_starts_from_a_shape_that_suits_a_cpu(vbench):
    """A cold start does not calibrate, so it shows the default."""
    flags = "--backend sycl --device-kind cpu --op add,dot --n 1e6 --start cold --samples 1"
    assert {r["op"]: r["block"] for r in vbench.results(flags)} == {"add": None, "dot": "1"}
