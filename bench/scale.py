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
from pathlib import Path

from harness import cost_of

CASES_A_NODE = 20
SAMPLES = 30


class Generator:
    """Reports with every field of a real one, and made-up times."""

    def __init__(self, vbench: str) -> None:
        flags = ["--backend", "serial", "--n", "1000", "--samples", "1", "-o", "-"]
        self.real = json.loads(
            subprocess.run([vbench, *flags], capture_output=True, check=True).stdout
        )
        rng = random.Random(1)
        self.timings = [
            self.timing([round(rng.gauss(1e-3, 1e-5), 12) for _ in range(SAMPLES)])
            for _ in range(997)
        ]
        self.yardstick = [[round(rng.gauss(2e-6, 1e-7), 9) for _ in range(SAMPLES)]]
        self.used = 0

    @staticmethod
    def timing(samples: list[float]) -> str:
        ranked = sorted(samples)
        ranks = {"min": 0, "ci_low": 9, "median": 15, "ci_high": 20, "max": -1}
        return json.dumps(
            {**{name: ranked[rank] for name, rank in ranks.items()}, "samples": [samples]}
        )

    def write(self, path: Path, node: str, cases: int) -> str:
        (system,), (result,) = self.real["systems"].values(), self.real["results"]
        seconds = dict.fromkeys(result["seconds"], "TIMING")
        results = [
            {
                **result,
                "id": f"serial/add/f64/n={n}",
                "n": n,
                "system": node,
                "seconds": seconds,
                "yardstick_seconds": self.yardstick,
            }
            for n in range(1, cases + 1)
        ]
        first, *rest = json.dumps(
            {**self.real, "systems": {node: {**system, "node": node}}, "results": results}
        ).split('"TIMING"')
        path.write_text(
            first
            + "".join(self.timings[(self.used + i) % 997] + text for i, text in enumerate(rest))
        )
        self.used += len(rest)
        return str(path)


def show(work: str, command: list[str]) -> None:
    milliseconds, megabytes = cost_of(command)
    print(f"| {work} | {milliseconds / 1e3:.2f} s | {megabytes:.0f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vbench", default="build/bin/vbench")
    parser.add_argument("--nodes", type=int, default=10_000)
    arguments = parser.parse_args()
    vbench, most = arguments.vbench, arguments.nodes
    generator = Generator(vbench)
    print("| work | time | memory |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "nodes").mkdir()
        for first, count in ((0, most // 10), (most // 10, most)):
            for node in range(first, count):
                generator.write(folder / f"nodes/{node}.json", f"node{node}", CASES_A_NODE)
            show(
                f"`merge`, {count} nodes",
                [vbench, "merge", f"{name}/nodes", "--force", "-o", f"{name}/all.json"],
            )
            show(f"`fleet`, {count} nodes", [vbench, "fleet", f"{name}/nodes"])
        base, new = (
            generator.write(folder / f"{side}.json", "node", most) for side in ("base", "new")
        )
        show(f"`compare`, {most} cases", [vbench, "compare", base, new])
        show(f"`report`, {most} cases", [vbench, "report", new, "-o", f"{name}/page.html"])
        if shutil.which("chromium"):
            print(f"| opening that page | {seconds_to_open(folder / 'page.html'):.2f} s | |")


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
