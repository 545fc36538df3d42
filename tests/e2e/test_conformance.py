"""One suite, `vbench check`, on every backend that runs on a CPU."""

import pytest

from support import LITTLE_SPINNING, has_x86_flag, needs_backend, strict_json


def conforming(vbench, backend, **options):
    results = strict_json(vbench(f"check --backend {backend} --json", **options).stdout)["results"]
    assert all(r["verified"] for r in results)
    assert len({(r["op"], r["type"]) for r in results}) == 32
    return results


@pytest.mark.parametrize(
    ("backend", "variants", "transfers"),
    [
        pytest.param(
            name, variants.split(), transfers.split() or [None], marks=needs_backend(name), id=name
        )
        for name, variants, transfers in [
            ("serial", "tuned naive simd", ""),
            ("openmp", "tuned naive simd atomic critical", ""),
            ("mpi", "tuned naive simd", "gather allgather local shared"),
            ("hybrid", "tuned naive simd", "gather allgather local shared"),
            ("openacc", "tuned naive kernels", "explicit implicit pinned"),
            ("opencl", "tuned naive", "pinned pageable"),
            ("openmp-target", "tuned naive", "explicit pinned"),
            ("stdpar", "tuned naive simd", ""),
            ("sycl", "tuned naive", "pinned pageable"),
        ]
    ],
)
def test_backend(vbench, backend, variants, transfers):
    results = conforming(vbench, backend, env=LITTLE_SPINNING)
    assert {(r["variant"], r["transfer"]) for r in results} == {
        (v, t) for v in variants for t in transfers
    }


@pytest.mark.parametrize(
    ("path", "flag"), [("AVX3", "avx512dq"), ("AVX2", "avx2"), ("SSE4", "sse4_2"), ("scalar", "")]
)
def test_instruction_set(vbench, path, flag):
    if flag and not has_x86_flag(flag):
        pytest.skip(f"this CPU lacks {flag}")
    (used,) = {
        r["details"]["instruction_set"].lower()
        for r in conforming(vbench, "serial", env={"VBENCH_SIMD": path})
        if r["variant"] == "tuned"
    }
    assert used in ([path.lower()] if flag else ["scalar", "emu128"])


def test_an_absent_instruction_set_is_explained(vbench):
    assert (
        "choose from"
        in vbench.result("--backend serial --n 1", env={"VBENCH_SIMD": "mmx"}, code=3)["reason"]
    )
