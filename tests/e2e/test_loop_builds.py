"""The cache of builds, and loops in the other commands."""

import csv
import json
import shlex
from pathlib import Path

import pytest

from loops import AWKWARD, EXAMPLES, MAP, flags_of
from support import needs_backend, rounds_of

SMALL = "--backend serial --n 100 --samples 2"
LOOP = f"{SMALL} --loop 'mine: {MAP}'"
NO_COMPILER = {"VBENCH_CXX": "no-such-compiler"}


@pytest.fixture
def vbench(vbench, tmp_path):
    vbench.env["VBENCH_CACHE"] = str(tmp_path / "a cache")
    return vbench


def counting_compiler():
    """One that leaves a line for each compilation."""
    script = Path("compiler").resolve()
    script.write_text(f'#!/bin/sh\n[ "$1" = --version ] || echo >>"{script}.log"\nexec c++ "$@"\n')
    script.chmod(0o755)
    return {"VBENCH_CXX": str(script)}


def test_a_build_is_recorded_and_cached(vbench):
    first, second = vbench.result(LOOP), vbench.result(f"{LOOP} --let a=7")
    assert (first["build"]["cached"], second["build"]["cached"]) == (False, True)
    assert "-O3" in first["build"]["flags"] and any(map(str.isdigit, first["build"]["compiler"]))
    assert first["setup_seconds"]["build"] > 0
    assert not vbench.result(f"{LOOP} --math fast")["build"]["cached"]
    assert not vbench.result(LOOP, env=counting_compiler())["build"]["cached"]


def test_no_text_of_the_users_reaches_the_compiler(vbench):
    vbench.result(f"{SMALL} --loop", 'secret: hidden[i] = private_x[i] * asm /* "quoted" */ // \\')
    (source,) = Path("a cache").glob("*/loop.cpp")
    assert not [
        word for word in ("secret", "hidden", "private_x", "quoted") if word in source.read_text()
    ]


def test_jobs_at_once_build_once(vbench):
    variables = counting_compiler()
    jobs = [vbench.start(f"{LOOP} -o -", env=variables) for _ in range(6)]
    assert all(json.loads(job.communicate()[0])["results"][0]["verified"] for job in jobs)
    assert Path("compiler.log").read_text() == "\n"
    assert not list(Path("a cache").glob("*/draft*"))


def test_a_damaged_module_is_built_again(vbench):
    vbench.result(LOOP)
    (module,) = Path("a cache").glob("*/*.so")
    module.write_bytes(module.read_bytes()[:5000])
    assert not vbench.result(LOOP)["build"]["cached"]


def test_a_missing_compiler_skips_but_a_cached_build_needs_none(vbench):
    skipped = vbench.result(LOOP, env=NO_COMPILER, code=3)
    assert skipped["status"] == "skipped" and "install g++" in skipped["reason"]
    assert "install g++" in vbench.result(LOOP, env={"VBENCH_CXX": "false"}, code=3)["reason"]
    vbench.result(LOOP)
    assert vbench.result(LOOP, env=NO_COMPILER)["verified"]


def test_a_cache_that_cannot_be_written(vbench):
    assert (
        "VBENCH_CACHE"
        in vbench.result(LOOP, env={"VBENCH_CACHE": "/dev/null/cache"}, code=3)["reason"]
    )


def test_slurm_builds_first_and_its_tasks_hold_the_loop(vbench):
    vbench(f"slurm --dir d {LOOP} --let a=2 --variant all")
    (task,) = Path("d/tasks").iterdir()
    results = vbench.results("--config", task, env=NO_COMPILER)
    assert [(r["let"], r["build"]["cached"]) for r in results] == [({"a": "2"}, True)] * 3
    assert (
        "install g++" in vbench(f"slurm --dir e {LOOP} --type f32", env=NO_COMPILER, code=3).stderr
    )


@pytest.mark.parametrize(
    ("backend", "loops", "suffix"),
    [
        pytest.param("cuda", EXAMPLES | AWKWARD, "cubin", marks=needs_backend("cuda")),
        pytest.param(
            "thrust",
            {name: AWKWARD[name] for name in ("wide", "anywhere")},
            "so",
            marks=needs_backend("thrust"),
        ),
    ],
)
def test_gpu_kernels_compile_without_a_gpu(vbench, backend, loops, suffix):
    vbench(f"slurm --dir d --backend {backend} --type f32 --n 100", *flags_of(loops))
    assert len(list(Path("a cache").glob(f"*/*.{suffix}"))) >= len(loops)


def test_resume_and_case(vbench):
    vbench(f"{LOOP} --let a=2 -o r.json")
    vbench("--resume -o r.json --rounds 2")
    (result,) = vbench.load("r.json")["results"]
    assert len(rounds_of(result)) == 2
    again = f"--case {result['id']} --samples 2"
    assert (
        vbench.result(f"{again} --loop 'other: y[i] = 1' --loop 'mine: {MAP}'")["id"]
        == result["id"]
    )
    assert "define it with --loop" in vbench.error(again)


def test_other_bodies_and_values_under_one_name_stay_apart(vbench):
    vbench(f"{LOOP} -o a.json")
    vbench(f"{SMALL} --loop 'mine: {MAP.replace(' ', '')};' -o same.json")
    vbench(f"{LOOP} --let x=3..4 -o b.json")
    vbench(f"{SMALL} --loop 'mine: y[i] = x[i]' -o c.json")
    assert [len(rounds_of(r)) for r in vbench.results("merge a.json same.json b.json c.json")] == [
        2,
        1,
        1,
    ]


def test_the_gate_repeats_a_loop(vbench):
    vbench(f"{LOOP} --let a=2 -o base.json")
    report = vbench.load("base.json")
    report["results"][0] |= {"status": "crashed", "reason": "a test", "seconds": None}
    Path("new.json").write_text(json.dumps(report))
    (verdict,) = vbench.json("compare base.json new.json --format json", code=1)["verdicts"]
    repeated = vbench.result(shlex.join(shlex.split(verdict["repeat"])[1:]))
    assert (repeated["id"], repeated["let"]) == (verdict["id"], {"a": "2"})


def test_ab_takes_two_loops(vbench):
    flags = "ab --backend serial --n 1e4 --budget 30 --max-time 0.02 --let k=3.1 --format json -o ab --force"
    quick, slow = "y[i] = x[i]*x[i]*x[i]", "y[i] = pow(x[i], k) + sin(x[i])"
    (verdict,) = vbench.json(f"{flags} --baseline", quick, "--candidate", slow, code=1)["verdicts"]
    assert verdict["verdict"] == "slower"
    assert [
        vbench.load(f"ab/{side}.json")["results"][0]["loop"] for side in ("baseline", "candidate")
    ] == [quick, slow]
    assert "give two loops" in vbench.error(
        f"{flags} --baseline", quick, "--candidate", vbench.executable
    )


def test_views_show_the_body_as_text(vbench):
    body = "y[i] = x[i] /* </script><b> | \x1b[2J */"
    vbench(f"{SMALL} --variant all -o r.json --loop", f"mine: {body}")
    assert "mine: y[i] = x[i] /* </script><b> |  [2J */" in vbench("show r.json").stdout
    assert "mine f64" in vbench("analyze r.json").stdout
    assert next(csv.DictReader(vbench("show r.json --format csv").stdout.splitlines()))[
        "loop"
    ].startswith("y[i] = x[i]")
    page = vbench("report r.json -o -").stdout
    assert "mine: y[i] = x[i]" in page and "</script><b>" not in page
