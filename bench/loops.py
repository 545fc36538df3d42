"""Contests of users' loops: beside other compilers' kernels, beside the built-in ops, and their builds."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial

import python_peers
from contests import Contest, Setup
from programs import compute_rates

# With the bytes that an element of each moves in f32.
LOOPS = {
    "map": ("y[i] = a*x[i]*x[i] + sqrt(z[i])", 12),
    "exp": ("y[i] = a*exp(-x[i])", 8),
    "smooth": ("y[i] = 0.25*(x[i-1] + 2*x[i] + x[i+1])", 8),
    "permute": ("y[i] = x[idx[i]]", 12),
}
MAP = f"--type f32 --loop '{LOOPS['map'][0]}'"


def own_rate(setup: Setup, flags: str) -> float:
    (result,) = setup.results(f"{flags} --n {setup.n} --max-time 0.5")
    return float(result["bandwidth_gbs"])


def seconds_of_program(setup: Setup, program: str, name: str, threads: int = 1) -> float:
    command = [str(setup.vbench.with_name(program)), name, str(setup.n)]
    variables = {**os.environ, "OMP_NUM_THREADS": str(threads), "OMP_PROC_BIND": "spread"}
    return float(subprocess.run(command, stdout=subprocess.PIPE, check=True, env=variables).stdout)


def rate_of(setup: Setup, size: int, seconds: Callable[[], float]) -> Callable[[], float]:
    return lambda: size * setup.n / seconds() / 1e9


def on_gpu(setup: Setup) -> Iterator[Contest]:
    if not setup.results("--backend cuda --n 1 --samples 1"):
        print("skipped: no GPU", file=sys.stderr)
        return
    name = "gpu/loop/map/f32"
    if setup.wants(name) and (peers := python_peers.installed(setup.n)):
        rivals = {name: rate_of(setup, 12, timer) for name, timer in peers.items()}
        ours = partial(own_rate, setup, f"--backend cuda {MAP}")
        yield setup.alternate(name, {"vbench": ours, **rivals})
    for op in ("gather", "scatter"):
        if setup.wants(name := f"gpu/{op}/f32"):
            ours = partial(own_rate, setup, f"--backend cuda --type f32 --op {op}")
            thrust = rate_of(setup, 12, partial(seconds_of_program, setup, "thrust_permute", op))
            yield setup.alternate(name, {"vbench": ours, "Thrust": thrust})


def on_cpu(setup: Setup) -> Iterator[Contest]:
    for threads in setup.threads:
        for loop, (body, size) in LOOPS.items():
            if setup.wants(name := f"cpu/loop/{loop}/f32/threads={threads}"):
                ours = partial(
                    own_rate,
                    setup,
                    f"--backend openmp --threads {threads} --type f32 --loop '{body}'",
                )
                rivals = {
                    rival: rate_of(
                        setup, size, partial(seconds_of_program, setup, program, loop, threads)
                    )
                    for rival, program in (
                        ("plain loop", "plain_loops"),
                        ("with -ffast-math", "relaxed_loops"),
                    )
                }
                yield setup.alternate(name, {"vbench": ours, **rivals})


def available(setup: Setup, section: str) -> list[str]:
    """`cuda-unified` has the kernels of `cuda`."""
    ran = setup.results("--exclude cuda-unified --n 1 --samples 1 --threads 1 --ranks 1")
    return [r["backend"] for r in ran if setup.wants(f"{section}/{r['backend']}")]


def beside_ops(setup: Setup) -> Iterator[Contest]:
    loops = "--loop 'own-add: c[i] = a[i] + b[i]' --loop 'own-dot: s += a[i]*b[i]'"
    for backend in available(setup, "as-loop"):
        local = "--transfer local" if backend in ("mpi", "hybrid") else ""
        flags = (
            f"--backend {backend} {local} --op add,dot {loops} --n {setup.n} --rounds {setup.turns}"
        )
        results = {r["op"]: r for r in setup.results(f"{flags} --samples 7")}
        for op in ("add", "dot"):
            if f"own-{op}" in results:
                rates = {
                    "vbench": compute_rates(results[f"own-{op}"]),
                    "the op": compute_rates(results[op]),
                }
                yield Contest(f"as-loop/{backend}/{op}/f64", rates)


def builds(setup: Setup) -> Iterator[Contest]:
    """The whole command's time, beside that of a built-in op."""

    def milliseconds(flags: str, cache: str) -> float:
        start = time.perf_counter()
        setup.report(f"{flags} --n 1000 --samples 1 --threads 1 --ranks 1", {"VBENCH_CACHE": cache})
        return round(1e3 * (time.perf_counter() - start), 1)

    for backend in available(setup, "build"):
        times: dict[str, list[float]] = {"first": [], "cached": [], "op": []}
        for _ in range(setup.turns):
            with tempfile.TemporaryDirectory() as cache:
                for kind, flags in (("first", MAP), ("cached", MAP), ("op", "--type f32")):
                    times[kind].append(milliseconds(f"--backend {backend} {flags}", cache))
        for kind in ("first", "cached"):
            yield Contest(
                f"build/{backend}/{kind}", {"vbench": times[kind], "an op": times["op"]}, "ms"
            )
