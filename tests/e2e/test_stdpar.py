"""stdpar gets the vectors that the native backends get, or flags would pass for the model's cost."""

import re
from pathlib import Path

import pytest

from support import BUILD, has_x86_flag, needs_backend, shell

pytestmark = [
    needs_backend("stdpar"),
    pytest.mark.skipif(not has_x86_flag("avx2"), reason="this CPU lacks avx2"),
]
SINE = ("--loop", "y[i] = sin(x[i])")
VECTOR_SINE = b"_ZGVdN4v_sin"


@pytest.mark.parametrize(("chosen", "used"), [("AVX2", "AVX2"), ("SSE4", "baseline")])
def test_only_naive_ignores_the_instruction_set(vbench, chosen, used):
    flags = "--backend stdpar --variant all --op poly --n 1031 --samples 1"
    results = vbench.results(flags, env={"VBENCH_SIMD": chosen})
    assert all(r["verified"] for r in results)
    sets = {r["variant"]: r["details"].get("instruction_set") for r in results}
    assert sets == {"tuned": used, "simd": used, "naive": None}


def test_a_chain_is_vectorised():
    code = shell("objdump", "--disassemble", BUILD / "lib/vbench/loops/stdpar-AVX2.so")
    functions = [each for each in code.split("\n\n") if "OpLoopIL" in each.partition("\n")[0]]
    # Only poly's four links a turn put fused multiply-adds of whole vectors in a row.
    in_a_row = re.compile(r"(?:.*vfmadd\d+pd +%ymm.*\n(?:.*\t(?:add|sub|lea|inc) .*\n)?){4}")
    assert any(in_a_row.search(each) for each in functions)


def test_a_loop_calls_the_vector_functions(vbench, tmp_path):
    variables = {"VBENCH_CACHE": str(tmp_path / "cache"), "VBENCH_SIMD": "AVX2"}
    flags = "--backend stdpar --variant simd --n 1031 --samples 1"
    assert vbench.result(flags, *SINE, env=variables)["verified"]
    (module,) = Path("cache").glob("*/*.so")
    assert VECTOR_SINE in module.read_bytes()


def test_the_emitted_program_calls_them_too(vbench):
    vbench("emit --backend stdpar --n 1031 -o port", *SINE)
    assert "the result is right" in shell("sh", "port/run.sh")
    assert re.search(rb"_ZGV[de]N\dv_sin", Path("port/build/job").read_bytes())
