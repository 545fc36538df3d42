"""Times the commands that read reports, on generated ones of the stated sizes."""

from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import cost_of

MERGED = "all.json"
CASES_A_NODE = 20
CASES_A_RUN = 100
SAMPLES = 30
TIMINGS = 997  # a prime, so that so many runs of one case all differ


class Generator:
    """Reports with every field of a real one, and made-up times."""

    def __init__(self, vbench: str) -> None:
        flags = ["--backend", "serial", "--n", "1000", "--samples", "1", "-o", "-"]
        self.real = json.loads(
            subprocess.run([vbench, *flags], capture_output=True, check=True).stdout
        )
        rng = random.Random(1)
        self.rounds = [
            [round(rng.gauss(1e-3, 1e-5), 12) for _ in range(SAMPLES)] for _ in range(TIMINGS)
        ]
        self.yardstick = [round(rng.gauss(2e-6, 1e-7), 9) for _ in range(SAMPLES)]
        self.timings: dict[tuple[int, int], str] = {}
        self.used = 0

    def next_timing(self, count: int) -> str:
        self.used += 1
        first = self.used % TIMINGS
        if (first, count) not in self.timings:
            rounds = [self.rounds[(first + step) % TIMINGS] for step in range(count)]
            ranked = sorted(sample for samples in rounds for sample in samples)
            ranks = {
                "min": 0,
                "ci_low": 9 * count,
                "median": 15 * count,
                "ci_high": 20 * count,
                "max": -1,
            }
            self.timings[first, count] = json.dumps(
                {**{name: ranked[rank] for name, rank in ranks.items()}, "samples": rounds}
            )
        return self.timings[first, count]

    def write(self, path: Path, node: str, cases: int, rounds: int = 1) -> str:
        (system,), (result,) = self.real["systems"].values(), self.real["results"]
        seconds = dict.fromkeys(result["seconds"], "TIMING")
        results = (
            {
                **result,
                "id": f"serial/add/f64/n={n}",
                "n": n,
                "system": node,
                "seconds": seconds,
                "round_ids": list(range(10**9, 10**9 + rounds)),
                "yardstick_seconds": [self.yardstick] * rounds,
            }
            for n in range(1, cases + 1)
        )
        start, end = json.dumps(
            {**self.real, "systems": {node: {**system, "node": node}}, "results": "RESULTS"}
        ).split('"RESULTS"')
        path.parent.mkdir(exist_ok=True)
        # A result at a time, since a child's peak memory starts at that of this process.
        with path.open("w") as out:
            for index, each in enumerate(results):
                first, *rest = json.dumps(each).split('"TIMING"')
                out.write(", " if index else start + "[")
                out.write(first + "".join(self.next_timing(rounds) + text for text in rest))
            out.write("]" + end)
        return str(path)


def workloads(generator: Generator, folder: Path, most: int) -> Iterator[tuple[str, list[str]]]:
    """Writes the files of each just before its turn."""
    into_file = ["-o", f"{folder}/{MERGED}"]
    for first, count in ((0, most // 10), (most // 10, most)):
        for node in range(first, count):
            generator.write(folder / f"nodes/{node}.json", f"node{node}", CASES_A_NODE)
        yield f"`merge`, {count} nodes", ["merge", f"{folder}/nodes", *into_file]
        yield f"`fleet`, {count} nodes", ["fleet", f"{folder}/nodes"]
    for count in (min(most, 100), min(most, 800)):
        for run in range(count):
            generator.write(folder / f"rounds/{run}.json", "node", 1)
        yield f"`merge`, {count} rounds of one case", ["merge", f"{folder}/rounds", *into_file]
    runs = min(most, 1000)
    for run in range(runs):
        generator.write(folder / f"history/{run}.json", "node", CASES_A_RUN)
    yield f"`history`, {runs} runs of {CASES_A_RUN} cases", ["history", f"{folder}/history"]
    last = generator.write(folder / "last.json", "node", CASES_A_RUN)
    yield "`compare` against those", ["compare", f"{folder}/history", last]
    for rounds in (5, 1):
        base, new = (
            generator.write(folder / f"{side}.json", "node", most, rounds)
            for side in ("base", "new")
        )
        megabytes = Path(new).stat().st_size / 1e6
        yield f"`compare`, {most} cases, {megabytes:.0f} MB each", ["compare", base, new]
    yield f"`report`, {most} cases", ["report", new, "--force", "-o", f"{folder}/page.html"]


def cost_afresh(command: list[str], folder: Path) -> tuple[float, float]:
    """Without the removal of an earlier merge, which would fall on whichever build comes second."""
    (folder / MERGED).unlink(missing_ok=True)
    return cost_of(command)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vbench", default="build/bin/vbench")
    parser.add_argument("--peer", help="another build's executable, to run on the same files")
    parser.add_argument("--nodes", type=int, default=10_000)
    arguments = parser.parse_args()
    print("| work | time | memory | of the peer's time | of its memory |\n" + "| --- " * 5 + "|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for work, words in workloads(Generator(arguments.vbench), folder, arguments.nodes):
            peer = cost_afresh([arguments.peer, *words], folder) if arguments.peer else None
            milliseconds, megabytes = cost_afresh([arguments.vbench, *words], folder)
            shares = f"{milliseconds / peer[0]:.3f} | {megabytes / peer[1]:.2f}" if peer else "|"
            print(
                f"| {work} | {milliseconds / 1e3:.2f} s | {megabytes:.0f} MB | {shares} |",
                flush=True,
            )
        if shutil.which("chromium"):
            print(f"| opening that page | {seconds_to_open(folder / 'page.html'):.2f} s | | | |")


def seconds_to_open(page: Path) -> float:
    """From starting Chromium to a screenshot of the drawn page."""
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
    words = [f"--{flag}" for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0)]
    start = time.perf_counter()
    subprocess.run(
        [
            "chromium",
            *words,
            f"--user-data-dir={page}.profile",
            f"--screenshot={page}.png",
            page.as_uri(),
        ],
        capture_output=True,
        check=True,
    )
    return time.perf_counter() - start


if __name__ == "__main__":
    main()
