"""Measures how often the gate is wrong, on real runs. See docs/ci.md."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from histories import Histories

# In L1, in L2, and in memory. Only the last is slowed.
CACHED_SIZES = "1000,16000"
# As in `ab` and in the preset `ci`.
ROUND_SECONDS = "0.1"
# These need a GPU or many cores, so they run only when they are named.
GPU_SWEEP = "--backend cuda"
THREADS_SWEEP = f"--backend openmp --op triad --rounds 5 --max-time {ROUND_SECONDS}"
LARGE_N = 100_000_000


@dataclass
class Trials:
    build: Path
    folder: Path
    count: int
    n: int
    budget: float

    def plugin(self, percent: int) -> str:
        return str(self.build / "bench" / f"libvbench_slowed_{percent}.so")

    def vbench(self, *words: str) -> str:
        command = [str(self.build / "bin" / "vbench"), *words]
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
        if finished.returncode not in (0, 1):
            raise SystemExit(finished.stderr)
        return finished.stdout

    def sweep(self) -> list[str]:
        sizes = f"{CACHED_SIZES},{self.n}"
        return [
            "--backend",
            "serial",
            "--op",
            "triad",
            "--n",
            sizes,
            "--max-time",
            ROUND_SECONDS,
            "--force",
            "--quiet",
        ]

    def gate(self, *words: str) -> dict[str, Any]:
        start = time.perf_counter()
        outcome = json.loads(self.vbench(*words, "--format", "json"))
        verdicts = {
            v["id"].split("=")[1].split("/")[0]: {
                "verdict": v["verdict"],
                "note": v["note"],
                "times": round(v["new_seconds"] / v["base_seconds"], 4),
                "yardstick": round(v.get("yardstick_ratio") or 1, 4),
                "rounds": v["new_rounds"],
            }
            for v in outcome["verdicts"]
            if v["metric"] == "compute"
        }
        return {
            "passed": outcome["passed"],
            "verdicts": verdicts,
            "seconds": round(time.perf_counter() - start, 2),
            "load": round(os.getloadavg()[0], 2),
        }

    def ab(self, percent: int) -> Iterator[dict[str, Any]]:
        # Identical builds are the shipped backend itself, calibration and all.
        sides = [str(self.build)] * 2 if percent == 0 else [self.plugin(0), self.plugin(percent)]
        budget = self.budget if percent == 0 else 55
        for _ in range(self.count):
            yield self.gate(
                "ab",
                "--baseline",
                sides[0],
                "--candidate",
                sides[1],
                "--budget",
                str(budget),
                "--fail-fast",
                "-o",
                str(self.folder),
                *self.sweep(),
            )

    def compare_recordings(
        self, record: Callable[[str, int], str], percent: int
    ) -> Iterator[dict[str, Any]]:
        # Identical builds form a chain, each recording the base of the next.
        new = "" if percent else record("0", 0)
        for trial in range(1, self.count + 1):
            base = record("base", 0) if percent else new
            new = record(str(trial % 2), percent)
            yield self.gate("compare", base, new)

    def compare(self, rounds: int, percent: int) -> Iterator[dict[str, Any]]:
        def record(name: str, slowed: int) -> str:
            path = str(self.folder / f"{name}.json")
            plugin = ["--plugin", self.plugin(slowed)] if percent else []
            self.vbench("--rounds", str(rounds), "-o", path, *plugin, *self.sweep())
            return path

        return self.compare_recordings(record, percent)

    def record_large(self, sweep: str, name: str, percent: int) -> str:
        """A slower build is played by a run over so many more elements, under the usual id."""
        path = self.folder / f"{name}.json"
        n = str(LARGE_N * (100 + percent) // 100)
        report = self.vbench(*sweep.split(), "--n", n, "--quiet", "-o", "-")
        path.write_text(report.replace(n, str(LARGE_N)))
        return str(path)

    def compare_on_gpu(self, percent: int) -> Iterator[dict[str, Any]]:
        return self.compare_recordings(partial(self.record_large, GPU_SWEEP), percent)

    def compare_threads(self) -> Iterator[dict[str, Any]]:
        """Two builds take turns. Each is also gated against its own recording of the turn before."""
        before: list[str] = []
        for trial in range(self.count):
            builds = [
                self.record_large(THREADS_SWEEP, f"{percent}-{trial % 2}", percent)
                for percent in (0, 25)
            ]
            yield {"experiment": "threads-slower-25", **self.gate("compare", *builds)}
            for base, new in zip(before, builds):
                yield {"experiment": "threads-identical", **self.gate("compare", base, new)}
            before = builds


def summary(name: str, trials: list[dict[str, Any]]) -> str:
    in_memory = [trial["verdicts"][max(trial["verdicts"], key=int)] for trial in trials]
    cases = [list(trial["verdicts"].values()) for trial in trials]
    verdicts = Counter(case["verdict"] for each in cases for case in each)
    failed = sum(not trial["passed"] for trial in trials)
    cells = [
        name,
        f"{failed} of {len(trials)}",
        str(sum(case["verdict"] == "slower" for case in in_memory)),
        f"{statistics.median(case['times'] for case in in_memory):.3f}",
        f"{100 * verdicts['inconclusive'] / sum(verdicts.values()):.0f}%",
        f"{max(trial['seconds'] for trial in trials):.1f} s",
    ]
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiments", nargs="*", help="by default, all for a small machine")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--n", type=int, default=6_000_000, help="must not fit in the caches")
    parser.add_argument("--budget", type=float, default=30, help="for ab on identical builds")
    parser.add_argument("--output", default=os.devnull, help="append each trial here")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        open(arguments.output, "a", encoding="utf-8") as raw,
    ):
        trials = Trials(
            arguments.build.resolve(), Path(folder), arguments.trials, arguments.n, arguments.budget
        )
        experiments = {
            "compare-1-identical": trials.compare(1, 0),
            "compare-5-identical": trials.compare(5, 0),
            "compare-5-slower-25": trials.compare(5, 25),
            "ab-slower-10": trials.ab(10),
            "ab-identical": trials.ab(0),
        }
        histories = Histories(trials.vbench, Path(folder))
        simulations = {
            "history-step": histories.step_is_placed,
            "history-creep": histories.creep_fails_in_time,
            "history-flat": histories.flat_shows_a_change,
            "history-flat-gate": histories.flat_fails_the_gate,
        }
        usual = [*experiments, *simulations]
        experiments |= {
            "gpu-identical": trials.compare_on_gpu(0),
            "gpu-slower-10": trials.compare_on_gpu(10),
            "threads": trials.compare_threads(),
        }
        known = [*experiments, *simulations]
        if unknown := set(arguments.experiments) - set(known):
            parser.error(f"{', '.join(unknown)}: choose from {', '.join(known)}")
        print(
            "| experiment | gate failed | slower in memory | its median ratio | inconclusive | longest |"
        )
        print("| --- " * 6 + "|")
        for name in arguments.experiments or usual:
            if trial := simulations.get(name):
                count = sum(trial() for _ in range(trials.count))
                outcome = trial.__name__.replace("_", " ")
                print(f"| {name} | {outcome} in {count} of {trials.count} | | | | |", flush=True)
                continue
            done = defaultdict(list)
            for gated in experiments[name]:
                line = {"experiment": name, **gated}
                done[line["experiment"]].append(line)
                print(json.dumps(line), file=raw, flush=True)
            for experiment, lines in done.items():
                print(summary(experiment, lines), flush=True)


if __name__ == "__main__":
    main()
