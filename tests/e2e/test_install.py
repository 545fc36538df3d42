"""The installed tree, the packages, and an outside backend built against them."""

import shutil
from pathlib import Path

import pytest

from support import BUILD, SOURCE, Vbench, is_built, needs_tool, shell

MAIN_JOB = "--preset quick --n 1000 --samples 2"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    shell("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def using(vbench, tree):
    vbench.executable = Path(tree).resolve() / "bin/vbench"
    vbench.env.pop("LD_LIBRARY_PATH", None)
    return vbench


def measured(vbench):
    return {r["backend"] for r in vbench.results(MAIN_JOB) if r["verified"]}


def test_a_moved_tree_runs_the_main_job(vbench, prefix):
    assert measured(using(vbench, prefix)) == measured(Vbench()) >= {"serial"}
    assert (prefix / "share/vbench/report.schema.json").exists()
    libraries = shell("ldd", vbench.executable)
    assert not any(runtime in libraries for runtime in ("libmpi", "libcuda", "libgomp", "libomp"))


@needs_tool("man", "shellcheck")
def test_man_page_and_completion(prefix):
    assert "--target-ci" in shell("man", "--warnings", "-l", prefix / "share/man/man1/vbench.1")
    script = prefix / "share/bash-completion/completions/vbench"
    shell("shellcheck", script)
    complete = (
        'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _vbench; echo "${COMPREPLY[@]}"'
    )
    for words, expected in [
        ("fl", "fleet"),
        ("compare --str", "--strict"),
        ("--backend serial,thr", "serial,thrust"),
        ("--preset pay", "payoff"),
    ]:
        assert (
            shell("bash", "-c", complete, script, prefix / "bin/vbench", *words.split()).strip()
            == expected
        )


def test_an_outside_backend_builds_loads_and_is_gated(vbench, prefix):
    source = shutil.copytree(prefix / "share/doc/vbench/examples/backend", "mine")
    assert len((SOURCE / "examples/backend/example.cpp").read_text().splitlines()) < 80
    shell("cmake", "-S", source, "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}")
    shell("cmake", "--build", "out")
    using(vbench, prefix)("check --plugin out/libvbench_example.so")
    assert vbench.result(
        "--plugin out/libvbench_example.so --backend example --n 1000 --samples 2"
    )["verified"]
    gate = vbench.json(
        "ab --baseline out/libvbench_example.so --candidate out/libvbench_example.so --n 1000 --samples 3 --budget 0.01 --format json"
    )
    assert [v["id"] for v in gate["verdicts"]] == ["example/add/f64/n=1000"]


@needs_tool("cpack", "dpkg-shlibdeps")
def test_packages(vbench):
    shell("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", Path.cwd())
    (tarball,) = Path().glob("*.tar.gz")
    shell("tar", "-xf", tarball)
    assert measured(using(vbench, tarball.name.removesuffix(".tar.gz"))) == measured(Vbench())
    (core,) = Path().glob("vbench_*.deb")
    depends = shell("dpkg-deb", "--field", core, "Depends")
    assert "libhwloc" in depends and "mpi" not in depends and "cuda" not in depends
    for backend, runtime in (("opencl", "opencl"), ("openmp-target", "omp"), ("stdpar", "tbb")):
        if is_built(backend):
            (package,) = Path().glob(f"vbench-{backend}_*.deb")
            needs = shell("dpkg-deb", "--field", package, "Depends")
            assert "vbench (= " in needs and runtime in needs
    shell("dpkg-deb", "--extract", core, "root")
    assert "serial" in measured(using(vbench, "root/usr"))
    if is_built("mpi"):
        assert "package vbench-mpi" in vbench.result("--backend mpi", code=3)["reason"]
        shell("dpkg-deb", "--extract", next(Path().glob("vbench-mpi_*.deb")), "root")
        assert "mpi" in measured(vbench)
