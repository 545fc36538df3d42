"""Alternates vbench with likwid-bench's best kernel for the same op, size and cores."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from contests import Contest, Setup

# For each op: likwid's family of f64 kernels, and the arrays that it holds.
FAMILIES = {
    "triad": ("stream", 3),
    "copy": ("copy", 2),
    "axpy": ("daxpy", 2),
    "dot": ("ddot", 2),
    "sum": ("sum", 1),
}


def kernels_of(family: str) -> list[str]:
    """Those for the widest vectors that this CPU has, with and without streaming stores."""
    listing = subprocess.run(["likwid-bench", "-a"], capture_output=True, text=True, check=False)
    flags = Path("/proc/cpuinfo").read_text(encoding="utf-8").split()
    width = "_avx512" if "avx512f" in flags else "_avx" if "avx" in flags else ""
    found = re.findall(rf"^({family}(?:_mem)?{width}(?:_fma)?) ", listing.stdout, re.MULTILINE)
    return [name for name in found if f"{name}_fma" not in found]


def likwid_rate(kernel: str, held_bytes: int, threads: int) -> float:
    iterations = max(3, int(4e9 * threads * (1 if held_bytes > 1e7 else 5) / held_bytes))
    group = f"N:{held_bytes // 1000}kB:{threads}"
    command = ["likwid-bench", "-t", kernel, "-W", group, "-i", str(iterations)]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    output = finished.stdout + finished.stderr
    found = re.search(r"MByte/s:\s+([\d.]+)", output)
    if not found:
        raise SystemExit(f"{' '.join(command)} gave no rate:\n{output}")
    return float(found[1]) / 1000


def vbench_rate(setup: Setup, op: str, n: int, threads: int) -> float:
    backend = "serial" if threads == 1 else f"openmp --threads {threads}"
    return float(
        setup.results(f"--backend {backend} --op {op} --n {n} --max-time 0.3")[0]["bandwidth_gbs"]
    )


def contests(setup: Setup) -> Iterator[Contest]:
    if not shutil.which("likwid-bench"):
        print("skipped: likwid-bench is not installed", file=sys.stderr)
        return
    system = next(iter(setup.report("--backend serial --n 1 --samples 1")["systems"].values()))
    works = [("memory", op, setup.n, threads) for threads in setup.threads for op in FAMILIES]
    for cache in system["cpu"]["caches"][:2]:
        for op in ("triad", "dot"):
            # Half the cache, in whole unrolled iterations and whole kB for likwid.
            n = max(1, cache["bytes"] // 2 // (8 * FAMILIES[op][1]) // 128) * 128
            works.append((f"L{cache['level']}", op, n, 1))
    for level, op, n, threads in works:
        name = f"likwid/{op}/f64/{level}/threads={threads}"
        if not setup.wants(name):
            continue
        family, arrays = FAMILIES[op]
        kernels = [k for k in kernels_of(family) if level == "memory" or "_mem" not in k]
        rivals = {k: partial(likwid_rate, k, 8 * arrays * n + 999, threads) for k in kernels}
        yield setup.alternate(
            name, {"vbench": partial(vbench_rate, setup, op, n, threads), **rivals}
        )
