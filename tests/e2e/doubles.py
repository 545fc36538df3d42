"""Runs the GPU backends' own logic against doubles of NVIDIA's libraries and of OpenCL."""

from pathlib import Path

import pytest

from support import BUILD, plugin


def needs_double(name):
    return pytest.mark.skipif(not Path(plugin(name)).exists(), reason="its backend is not built")


def variables_of(settings):
    return {f"FAKE_{name.upper()}": str(value) for name, value in settings.items()}


def fake(**settings):
    libraries = {"LD_LIBRARY_PATH": str(BUILD / "tests/doubles")}
    return libraries | variables_of({"log": "calls.log"} | settings)


def fake_opencl(**settings):
    return {"LD_PRELOAD": str(BUILD / "tests/libfake_opencl.so")} | variables_of(settings)


def calls(*kinds):
    return [line for line in Path("calls.log").read_text().splitlines() if line.startswith(kinds)]
