"""What can be read off GCC's code for GPUs, without one."""

import re
import shutil
from pathlib import Path

import pytest

from loops import AWKWARD, flags_of, random_loops
from support import BUILD, needs_backend, shell

SHIPPED = BUILD / "lib/vbench/loops/openmp-target.so"
SHIPPED_PLAIN = SHIPPED.with_name("openmp-target-plain.so")
pytestmark = [
    needs_backend("openmp-target"),
    pytest.mark.skipif(
        SHIPPED.exists() and b"__nvptx_stacks" not in SHIPPED.read_bytes(),
        reason="GCC's offload did not build it",
    ),
]
MANY_TOTALS = "; ".join(f"s{k} += x[i+{k}]" for k in range(12))


def assert_lanes_stay_in_their_stacks(module):
    """A simd loop takes its variables from a lane's stack, and so does the function that it calls."""
    code = module.read_bytes().decode("latin-1")
    loops = re.findall(r"%simtstack_ar \+ (\d+);\s*sub.u64 \S+,(\d+);", code)
    called = re.findall(r"DEF: \w+(?:process_lane|iterate_apart)(?s:.*?)%sspprev,(\d+);", code)
    assert loops and (called or module == SHIPPED_PLAIN)
    deepest_library_call = 400
    for room, taken in loops:
        assert int(taken) + max(map(int, called), default=0) + deepest_library_call < int(room), (
            module
        )


def assert_lanes_share_no_variable(module):
    """A region's frame is the whole warp's, so from its simd loop on nothing may use it."""
    functions = module.read_bytes().decode("latin-1").split("// BEGIN")
    loops = [text.partition("%simtstack_ar +")[2] for text in functions]
    assert any(loops) and not [text for text in loops if "%frame" in text], module


def test_each_lane_has_its_own_stack_and_keeps_within_it(vbench, tmp_path):
    loops = flags_of({"wide": AWKWARD["wide"], "totals": MANY_TOTALS, **random_loops(1, 1)})
    variables = {"VBENCH_CACHE": str(tmp_path / "cache")}
    vbench("slurm --dir sweep --backend openmp-target --type f32", *loops, env=variables)
    modules = list(Path("cache").glob("*/*.so"))
    assert len(modules) == 3
    for module in (SHIPPED, SHIPPED_PLAIN, *modules):
        assert_lanes_stay_in_their_stacks(module)
        assert_lanes_share_no_variable(module)


def registers_of_regions(binary):
    """Links its device code for an H100, as libgomp has the driver do."""
    texts = re.findall(rb"\.version [^\0]+", binary.read_bytes())
    for number, text in enumerate(texts):
        # GCC's own libraries name an architecture that new toolkits have dropped.
        header = rb"\.version \S+\s+\.target\s+\S+"
        Path("part.ptx").write_bytes(re.sub(header, b".version 7.0\n.target sm_75", text))
        shell("ptxas", "-c", "-arch=sm_90", "part.ptx", "-o", f"{number}.cubin")
    parts = " ".join(f"{number}.cubin" for number in range(len(texts)))
    log = shell("sh", "-c", f"nvlink -v -arch=sm_90 {parts} -o whole.cubin 2>&1")
    (registers,) = set(re.findall(r"used (\d+) registers", log))
    return int(registers)


@pytest.mark.skipif(not shutil.which("nvlink"), reason="needs the tools of CUDA")
@pytest.mark.parametrize("work", [["--op", "axpy"], ["--loop", "y[i] += a*sqrt(x[i])"]])
def test_naive_takes_the_registers_of_a_program_of_its_own(vbench, tmp_path, work):
    """They decide how many teams GCC starts, and so the loop's speed."""
    variables = {
        "VBENCH_CACHE": str(tmp_path / "cache"),
        "LD_DEBUG": "files",
        "LD_DEBUG_OUTPUT": str(tmp_path / "loaded"),
    }
    vbench("--backend openmp-target --variant naive --n 1000 --samples 1", *work, env=variables)
    log = "".join(path.read_text() for path in tmp_path.glob("loaded.*"))
    opened = set(re.findall(r"file=(/\S+) .*dynamically loaded by \S+openmp-target.so", log))
    (module,) = [Path(path) for path in opened if not path.endswith("-runtime.so")]
    vbench("emit --backend openmp-target --n 1000 -o job", *work)
    shell("cmake", "-S", "job", "-B", "job/build")
    shell("cmake", "--build", "job/build")
    assert registers_of_regions(module) == registers_of_regions(Path("job/build/job"))
