"""The Arm kernels, cross-compiled and run under emulation."""

from support import SOURCE, needs_tool, shell


@needs_tool("aarch64-linux-gnu-g++", "qemu-aarch64")
def test_neon_kernels(tmp_path):
    (tmp_path / "hwy").symlink_to("/usr/include/hwy")
    includes = [f"-I{SOURCE / folder}" for folder in ("include", "src", "backends/common")]
    sources = [SOURCE / "tests/neon/kernels_check.cpp", SOURCE / "backends/common/cpu/kernels.cpp"]
    # Highway's NEON target wants the crypto extension.
    flags = [
        "-std=c++20",
        "-O2",
        "-static",
        "-march=armv8-a+crypto",
        "-ffp-contract=fast",
        "-DHWY_COMPILE_ONLY_STATIC",
    ]
    shell(
        "aarch64-linux-gnu-g++",
        *flags,
        *includes,
        "-isystem",
        tmp_path,
        *sources,
        "-o",
        tmp_path / "check",
    )
    assert shell("qemu-aarch64", tmp_path / "check").lower() == "neon: 640 right\n"
