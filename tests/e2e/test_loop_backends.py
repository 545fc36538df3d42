"""Loops on every backend that runs without a GPU, and on the doubles of those that need one."""

import pytest

from doubles import fake, needs_double
from loops import AWKWARD, EXAMPLES, flags_of, random_loops
from support import LITTLE_SPINNING, ON_A_CPU, has_x86_flag, needs_backend, plugin

SHIPPED = "--op gather,scatter,stride,stencil,nstream,max"
EVERY_WAY = "--variant all --transfer all --threads 3 --ranks 3 --oversubscribe --samples 1"
REACHING = {"gather", "scatter", "choice", "anywhere"}
BACKENDS = [
    *(pytest.param(f"--backend {name}", marks=needs_backend(name), id=name) for name in ON_A_CPU),
    *(
        pytest.param(
            f"--plugin '{plugin(double)}' --backend {name}", marks=needs_double(double), id=name
        )
        for name, double in (("cuda", "fake-cuda"), ("cuda-unified", "fake-unified"))
    ),
]


def run(vbench, backend, flags, loops=None):
    variables = fake(log="/dev/null", faults=1) if "fake" in backend else LITTLE_SPINNING
    return vbench.json(
        f"{backend} {EVERY_WAY} {flags} -o -", *flags_of(loops or {}), env=variables
    )["results"]


def assert_verified(results, reaching=REACHING):
    for result in results:
        if result["transfer"] == "local" and result["op"] in reaching:
            assert result["status"] == "skipped" and "use --transfer gather" in result["reason"]
        else:
            assert result["verified"], result


@pytest.mark.parametrize("backend", BACKENDS)
def test_shipped_ops_need_no_compiler(vbench, backend):
    compilers = [f"VBENCH_{name}_COMPILER" for name in ("OPENACC", "OPENMP_TARGET", "SYCL")]
    vbench.env |= dict.fromkeys(["VBENCH_CXX", "VBENCH_CACHE", *compilers], "/dev/null/none")
    assert_verified(run(vbench, backend, f"{SHIPPED} --type all --n 2,1031"))


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_examples(vbench, backend):
    assert_verified(run(vbench, backend, "--type f32 --n 1,4099", EXAMPLES))


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("kind", ["f32", "i64"])
def test_awkward_loops(vbench, backend, kind):
    assert_verified(run(vbench, backend, f"--type {kind} --n 2,41,1031", AWKWARD))


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("flags", "count"), [("--type f32 --math all", 2), ("--type f64", 2), ("--type i32", 2)]
)
def test_random_loops(vbench, backend, flags, count):
    loops = random_loops(1, count, "i32" not in flags)
    reaching = {
        name
        for name, body in loops.items()
        if "[p[i]]" in body or "[q[i]]" in body or "z[2*i" in body
    }
    results = run(vbench, backend, f"{flags} --n 2053", loops)
    assert_verified([r for r in results if r["transfer"] != "local" or r["op"] not in reaching])


@pytest.mark.parametrize(
    "backend", [each for each in BACKENDS if each.id in ("openmp", "hybrid", "cuda")]
)
def test_long_arrays_in_parts_and_chunks(vbench, backend):
    loops = {name: AWKWARD[name] for name in ("wide", "anywhere")}
    assert_verified(
        run(vbench, backend, "--type f32 --n 1100003 --variant tuned --sync none", loops)
    )


def test_every_pattern(vbench):
    flags = "--op gather,scatter --pattern random,sequential,stride:7,window:100 --n 1031"
    assert len({r["pattern"] for r in run(vbench, "--backend serial", flags) if r["verified"]}) == 4


@pytest.mark.parametrize("walk", ["streaming,8,2048", "cached,2,2048"])
@pytest.mark.parametrize(
    ("path", "flag"), [("AVX3", "avx512dq"), ("AVX2", "avx2"), ("SSE4", "sse4_2"), ("scalar", "")]
)
def test_instruction_sets_and_walks(vbench, path, flag, walk):
    if flag and not has_x86_flag(flag):
        pytest.skip(f"this CPU lacks {flag}")
    vbench.env |= {"VBENCH_SIMD": path, "VBENCH_WALK": walk}
    loops = {"choice": EXAMPLES["choice"], "wide": AWKWARD["wide"]}
    assert all(
        r["verified"]
        for r in vbench.results(
            f"--backend serial {SHIPPED} --type f32 --n 40009 --samples 1", *flags_of(loops)
        )
    )


@needs_backend("mpi")
def test_with_local_a_rank_holds_only_its_part_and_its_halo(vbench):
    result = vbench.result(
        "--backend mpi --ranks 4 --oversubscribe --transfer local --op stencil --n 4000 --samples 1"
    )
    assert [rank["array_bytes"] for rank in result["per_rank"]] == [8 * (1002 + 1000)] * 4
