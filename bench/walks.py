"""Calibration beside the best fixed walks, each over many processes."""

from __future__ import annotations

import functools
import math
import statistics
from collections.abc import Iterator

from contests import Contest, Setup

WALKS = [
    f"{stores},{streams},{reading}"
    for stores in ("cached", "streaming")
    for streams in (1, 2, 4, 8)
    for reading in ("0", "2048", "2048,long")
    if streams > 1 or not reading.endswith("long")
]
FINALISTS = 2
PROCESSES_A_TURN = 4


def size_in_l3(setup: Setup, threads: int) -> int | None:
    """Midway, on a log scale, between what fills these threads' L2 and what fills the L3."""
    (system,) = setup.report("--backend serial --n 1 --samples 1")["systems"].values()
    sizes = {cache["level"]: cache["bytes"] for cache in system["cpu"]["caches"]}
    if sizes.get(3, 0) <= threads * sizes.get(2, math.inf):
        return None
    return int(math.sqrt(threads * sizes[2] * sizes[3]) / 24)


def rate(setup: Setup, flags: str, walk: str) -> float:
    (result,) = setup.report(flags, {"VBENCH_WALK": walk})["results"]
    return float(result["bandwidth_gbs"])


def contest(setup: Setup, name: str, flags: str) -> Contest:
    """The finalists are measured afresh, or the luck that picked them would count too."""
    heats = {walk: statistics.mean(rate(setup, flags, walk) for _ in range(2)) for walk in WALKS}
    finalists = sorted(WALKS, key=lambda walk: -heats[walk])[:FINALISTS]
    rivals = {
        walk or "vbench": functools.partial(rate, setup, flags, walk) for walk in ["", *finalists]
    }
    return setup.alternate(name, rivals, PROCESSES_A_TURN * setup.turns)


def contests(setup: Setup) -> Iterator[Contest]:
    for threads in setup.threads:
        for level, n in (("L3", size_in_l3(setup, threads)), ("memory", setup.n)):
            name = f"walks/triad/{level}/threads={threads}"
            if n and setup.wants(name):
                flags = f"--backend openmp --op triad --threads {threads} --n {n} --max-time 0.1"
                yield contest(setup, name, flags)
