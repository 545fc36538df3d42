"""The programs of `vbench emit` are built as a user would, and those for CPUs are run."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from loops import AWKWARD, EXAMPLES, random_loops
from support import AS_ROOT, ON_A_CPU, has_gpu, needs_backend, shell

ODD = "--n 4099 --steps 5 --sync-every 2"
TWO_RESULTS = "y[i] += a*sqrt(x[i+1]); s += y[i]; m = max(m, x[i])"


def emit(vbench, flags, *words):
    shutil.rmtree("port", ignore_errors=True)
    return vbench(f"emit {flags} -o port", *words)


def run(vbench, code=0):
    finished = subprocess.run(
        ["sh", "port/run.sh"], env=vbench.env | AS_ROOT, capture_output=True, text=True, check=False
    )
    assert finished.returncode == code, finished.stdout + finished.stderr
    assert "warning" not in finished.stderr
    return finished.stdout


def times_of(output):
    assert "the result is right" in output
    return {part: float(value) for part, value in re.findall(r"(?m)^(\w+) +([\d.]+) s$", output)}


@pytest.mark.parametrize(
    "backend", [pytest.param(name, marks=needs_backend(name)) for name in ON_A_CPU]
)
def test_a_program_checks_its_result_and_prints_its_time(vbench, backend):
    emit(vbench, f"--backend {backend} {ODD}", "--loop", TWO_RESULTS)
    assert not any("vbench" in path.read_text() for path in Path("port").iterdir())
    times = times_of(run(vbench))
    parts = times["start"] + times["transfer"] + times["compute"]
    assert times["total"] == pytest.approx(parts, abs=2e-6) and times["compute"] > 0


@pytest.mark.parametrize(
    ("backend", "flags"),
    [
        pytest.param(name, flags, marks=needs_backend(name))
        for name, flags in [
            ("cuda", "--op dot --launch graph"),
            ("cuda-unified", f"--loop '{EXAMPLES['choice']}'"),
            ("thrust", f"--loop '{TWO_RESULTS}' --type f32"),
        ]
    ],
)
def test_a_program_for_a_gpu_builds(vbench, backend, flags):
    emit(vbench, f"--backend {backend} {flags} {ODD}")
    shell("cmake", "-S", "port", "-B", "port/build", "-DCMAKE_CUDA_FLAGS=--Werror=all-warnings")
    shell("cmake", "--build", "port/build", "--target", "job")
    if not has_gpu():
        failed = subprocess.run("port/build/job", capture_output=True, text=True, check=False)
        assert failed.returncode == 2 and "CUDA failed" in failed.stderr


@needs_backend("hip")
@pytest.mark.parametrize("job", ["--op triad", f"--loop '{TWO_RESULTS}'"])
def test_a_program_for_hip_builds(vbench, job):
    emit(vbench, f"--backend hip {job} {ODD}")
    variables = vbench.env | {"HCC_AMDGPU_TARGET": "gfx90a"}
    shell("cmake", "-S", "port", "-B", "port/build", env=variables)
    shell("cmake", "--build", "port/build", env=variables)
    assert b"amdhsa--gfx90a" in Path("port/build/job").read_bytes()


@needs_backend("opencl")
@pytest.mark.parametrize(
    ("flags", "body"),
    [
        ("--type i32", "kernel[p[i]] = abs(half[i]) * local; constant = min(constant, half[i])"),
        ("--type f32 --math fast --transfer pageable", "step[i] = x[i] < .5 ? abs(-x[i]) : i"),
    ],
)
def test_a_loop_is_spelled_in_opencl_c(vbench, flags, body):
    emit(vbench, f"--backend opencl {flags} {ODD}", "--loop", body)
    assert "the result is right" in run(vbench)


@pytest.mark.parametrize(
    ("flags", "body"),
    [
        *(("--type i64", body) for body in AWKWARD.values()),
        *(("--type f32 --pattern window:64", body) for body in random_loops(5, 3).values()),
        ("--math fast", EXAMPLES["choice"]),
        ("--type i32", "data[i] = steps*step[i] + clock; T += Totals[i]; int[i] = std[i]"),
        ("--op poly --intensity 9 --type f32", None),
        ("--op axpy --type i32", None),
    ],
)
def test_any_job_gives_a_right_program(vbench, flags, body):
    emit(vbench, f"--backend openmp {flags} {ODD}", *(["--loop", body] if body else []))
    assert "the result is right" in run(vbench)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("i < end", "i < end - 1"), ("done < count", "done < 1"), ("{s, m}", "{s, 2 * m}")],
)
def test_a_mistake_in_the_port_fails_its_check(vbench, right, wrong):
    emit(vbench, f"--backend serial {ODD}", "--loop", TWO_RESULTS)
    source = Path("port/job.cpp")
    assert right in source.read_text()
    source.write_text(source.read_text().replace(right, wrong))
    assert "WRONG" in run(vbench, code=1)


def test_an_edited_program_is_kept(vbench):
    flags = "emit --op add --backend serial -o port"
    vbench(flags)
    vbench(flags)
    Path("port/job.cpp").write_text("mine")
    Path("port/run.sh").unlink()
    assert "--force" in vbench.error(flags)
    assert Path("port/job.cpp").read_text() == "mine" and not Path("port/run.sh").exists()
    assert "job.cpp" in vbench.json(f"{flags} --force --json")["files"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--backend serial -o port", "--loop"),
        ("--op add -o port", "choose one of serial"),
        ("--op add --backend serial", "-o DIR"),
        ("--op add,dot --backend serial -o port", "one value"),
        ("--op add --n 1,2 --backend serial -o port", "one value"),
        ("--op add --sync-every 0 --backend serial -o port", "--sync-every"),
        ("--op add --backend cuda --transfer overlap -o port", "choose from pinned, pageable"),
        ("--op add --backend serial --launch graph -o port", "leave the flag out"),
        ("--loop 'y[i] = log(-x[i])' --backend serial -o port", "--let"),
    ],
)
def test_a_bad_job_writes_nothing(vbench, flags, words):
    assert words in vbench.error(f"emit {flags}") and not Path("port").exists()
