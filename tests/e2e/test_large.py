"""Sizes at which 32-bit counts overflow and f32 sums drift."""

import pytest

from support import needs_backend, plugin


def verified_or_refused(vbench, flags, least_bytes):
    finished = vbench(f"{flags} --samples 1 --warmup 0 -o r.json --quiet", code=None)
    (result,) = vbench.load("r.json")["results"]
    if result["status"] == "refused":
        assert finished.returncode == 3
        assert int(result["reason"].split("needs ")[1].split()[0]) >= least_bytes
        pytest.skip("too little memory; the refusal was right")
    assert result["verified"] and result["bytes"]["compute"] == least_bytes


def test_past_two_to_the_31(vbench):
    verified_or_refused(vbench, "--backend serial --n 2147483649 --type i32 --op sum", 8589934596)


@needs_backend("mpi")
def test_ranks_past_two_to_the_31(vbench):
    verified_or_refused(
        vbench,
        "--backend mpi --ranks 2 --oversubscribe --n 2147483649 --type i32 --op sum",
        8589934596,
    )


def test_a_long_f32_dot_passes_and_one_dropped_element_fails(vbench):
    flags = (
        f"--plugin '{plugin('faulty')}' --backend faulty --op dot --type f32 --n 2^28 --samples 1"
    )
    right, dropped = vbench.results(f"{flags} --variant tuned,drop-element", code=4)
    assert right["verified"] and dropped["status"] == "wrong"
