"""The portable models beside the native one on the same device, in one run of vbench."""

from __future__ import annotations

import sys
from collections.abc import Iterator

from contests import Contest, Result, Setup
from programs import compute_rates, job_rates

Cases = dict[tuple[str, str, str], Result]


def label_of(backend: str, notes: Result) -> str:
    if "offload_compiler" not in notes:
        return backend
    return f"{backend} by {'Clang' if 'Clang' in notes['offload_compiler'] else 'GCC'}"


def measured(setup: Setup, device: str, backends: str) -> Cases:
    """By backend, op and variant."""
    flags = f"--backend {backends} --device-kind {device} --op add,dot --variant tuned,naive"
    pinned = "--transfer pinned" if device == "gpu" else ""
    report = setup.report(f"{flags} {pinned} --n {setup.n} --rounds {setup.turns} --samples 5")
    (system,) = report["systems"].values()
    return {
        (label_of(r["backend"], system["backends"][r["backend"]]), r["op"], r["variant"]): r
        for r in report["results"]
        if r["ran_on"] == device
    }


def beside(native: str, cases: Cases) -> Iterator[Contest]:
    for (backend, op, variant), result in cases.items():
        if backend == native or variant != "tuned":
            continue
        rates = {
            "vbench": compute_rates(result),
            native: compute_rates(cases[native, op, "tuned"]),
            f"{native} naive": compute_rates(cases[native, op, "naive"]),
            "its own naive": compute_rates(cases[backend, op, "naive"]),
        }
        name = f"{result['ran_on']}/{backend}/{op}/f64"
        yield Contest(name, rates)
        if result["ran_on"] == "gpu" and op == "add":
            peer = job_rates(cases[native, op, "tuned"])
            yield Contest(f"{name}/whole job", {"vbench": job_rates(result), native: peer})


def on_gpu(setup: Setup) -> Iterator[Contest]:
    if not setup.wants("gpu/models"):
        return
    cases = measured(setup, "gpu", "cuda,hip,opencl,openmp-target,sycl")
    natives = [name for name in ("cuda", "hip") if (name, "add", "tuned") in cases]
    if not natives:
        print("skipped: neither cuda nor hip sees a GPU", file=sys.stderr)
        return
    yield from beside(natives[0], cases)


def on_cpu(setup: Setup) -> Iterator[Contest]:
    if setup.wants("cpu/models"):
        backends = "openmp,stdpar,sycl,opencl,openmp-target"
        yield from beside("openmp", measured(setup, "cpu", backends))
