"""Offload is really compiled, and a fallback to the host is never silent."""

import os

import pytest

from support import BUILD, needs_backend

pytestmark = needs_backend("openacc")


def test_the_plugin_holds_gpu_code_that_new_drivers_take():
    library = (BUILD / "lib/vbench/libvbench_openacc.so").read_bytes()
    if b"-foffload=disable" in library and not os.environ.get("CI"):
        pytest.skip("no offload compiler was found")
    assert b".entry _ZN6vbench3acc" in library and b"-misa=sm_35" not in library


def test_the_host_fallback_is_in_the_table_and_the_report(vbench):
    out = vbench(
        "--backend openacc --n 1000 --samples 1 -o r.json", env={"CUDA_VISIBLE_DEVICES": ""}
    ).stdout
    (result,) = vbench.load("r.json")["results"]
    assert result["ran_on"] == "cpu" and "ran on the host" in result["warnings"][0]
    assert "openacc (host)" in out


def test_a_vector_length_that_is_not_compiled_in_is_refused(vbench):
    assert "32, 64, 128" in vbench.result("--backend openacc --n 10 --block 96", code=3)["reason"]
