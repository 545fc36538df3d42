"""Runs the CUDA backends' own logic against the doubles of the driver, NVML and the runtime."""

from pathlib import Path

import pytest

from support import BUILD, plugin


def needs_double(name):
    return pytest.mark.skipif(not Path(plugin(name)).exists(), reason="its backend is not built")


def fake(**settings):
    variables = {f"FAKE_{name.upper()}": str(value) for name, value in settings.items()}
    return {"LD_LIBRARY_PATH": str(BUILD / "tests/doubles"), "FAKE_LOG": "calls.log", **variables}


def calls(*kinds):
    return [line for line in Path("calls.log").read_text().splitlines() if line.startswith(kinds)]
