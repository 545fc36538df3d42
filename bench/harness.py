"""What vbench itself costs. The peer is the allowance, so a ratio under 1 is within it."""

from __future__ import annotations

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator

from contests import Contest, Setup


def cost_of(command: list[str]) -> tuple[float, float]:
    """Milliseconds, and the peak megabytes of the largest process."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"{' '.join(command)} failed")
    return round(1e3 * (time.perf_counter() - start), 2), round(usage.ru_maxrss * 1024 / 1e6, 1)


def growth(
    name: str, small: list[tuple[float, float]], large: list[tuple[float, float]]
) -> Iterator[Contest]:
    for index, (what, unit) in enumerate([("time", "ms"), ("memory", "MB")]):
        allowed = [round(11 * cost[index], 2) for cost in small]
        rates = {"vbench": [cost[index] for cost in large], "11 times a tenth": allowed}
        yield Contest(f"harness/{name}/{what}", rates, unit)


def contests(setup: Setup) -> Iterator[Contest]:
    with tempfile.TemporaryDirectory() as folder:

        def costs(flags: str) -> list[tuple[float, float]]:
            saving = [] if flags == "--version" else ["--force", "-o", f"{folder}/report.json"]
            return [
                cost_of([str(setup.vbench), *flags.split(), *saving]) for _ in range(setup.turns)
            ]

        def within(name: str, values: list[float], allowed: float, unit: str) -> Contest:
            return Contest(
                f"harness/{name}", {"vbench": values, "allowed": [allowed] * len(values)}, unit
            )

        serial = "--backend serial --samples 10"
        yield within("version", [ms for ms, _ in costs("--version")], 20, "ms")
        yield within("small case", [ms for ms, _ in costs(f"{serial} --n 1000")], 100, "ms")
        cases = max(2, setup.n // 1_000_000)
        few, many = costs(f"{serial} --n 1..{cases}:+1"), costs(f"{serial} --n 1..{10 * cases}:+1")
        yield from growth(f"{10 * cases} cases", few, many)
        few, many = costs(f"{serial} --n {setup.n // 10}"), costs(f"{serial} --n {setup.n}")
        yield from growth(f"{setup.n} elements", few, many)
        if setup.results("--backend cuda --n 1 --samples 1"):
            whole = costs(f"--backend cuda --n {setup.n}")
            yield within("cuda command/time", [ms for ms, _ in whole], 3000, "ms")
            arrays = 24 * setup.n / 1e6
            yield within("cuda command/memory", [mb for _, mb in whole], 1.05 * arrays + 500, "MB")
