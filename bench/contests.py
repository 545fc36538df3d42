"""What the benchmark scripts share: contests, their table, and running vbench."""

from __future__ import annotations

import json
import os
import re
import shlex
import statistics
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Result = dict[str, Any]


@dataclass
class Contest:
    """Figures of rivals for the same work, in the order they were taken."""

    name: str
    rates: dict[str, list[float]]
    unit: str = "GB/s"


@dataclass
class Setup:
    vbench: Path
    n: int
    turns: int
    threads: list[int]
    only: str

    def wants(self, name: str) -> bool:
        return re.search(self.only, name) is not None

    def report(self, flags: str, variables: Mapping[str, str] | None = None) -> dict[str, Any]:
        """Runs vbench. Anything but verified and skipped cases ends the benchmark."""
        command = [
            str(self.vbench),
            *shlex.split(flags),
            "--skip-unavailable",
            "--quiet",
            "-o",
            "-",
        ]
        output = subprocess.run(
            command, stdout=subprocess.PIPE, check=True, env={**os.environ, **(variables or {})}
        ).stdout
        return dict(json.loads(output))

    def results(self, flags: str) -> list[Result]:
        return [result for result in self.report(flags)["results"] if result["status"] == "ok"]

    def alternate(
        self, name: str, rivals: Mapping[str, Callable[[], float]], turns: int = 0
    ) -> Contest:
        contest = Contest(name, {rival: [] for rival in rivals})
        for _ in range(turns or self.turns):
            for rival, measure in rivals.items():
                contest.rates[rival].append(round(measure(), 3))
        return contest


def format_row(contest: Contest) -> str:
    """vbench over its best rival; where all rivals are vbench's own, the worst over the best."""
    medians = {name: statistics.median(rates) for name, rates in contest.rates.items()}
    ours = "vbench" if "vbench" in medians else min(medians, key=medians.__getitem__)
    rivals = sorted((name for name in medians if name != ours), key=lambda name: -medians[name])
    ratios = [a / b for a, b in zip(contest.rates[ours], contest.rates[rivals[0]])]
    low, _, high = statistics.quantiles(ratios * (2 if len(ratios) == 1 else 1), method="inclusive")
    others = ", ".join(f"{name} {medians[ours] / medians[name]:.2f}" for name in rivals[1:4])
    cells = [
        contest.name,
        f"{'' if ours == 'vbench' else ours + ': '}{medians[ours]:.5g} {contest.unit}",
        f"{rivals[0]}: {medians[rivals[0]]:.5g}",
        f"{medians[ours] / medians[rivals[0]]:.3f}",
        f"{low:.3f} to {high:.3f}",
        others if ours == "vbench" else "",
    ]
    return "| " + " | ".join(cells) + " |"


def format_table(contests: list[Contest]) -> str:
    header = "| work | vbench | best peer | ratio | quartiles | over the others |\n" + "| --- " * 6
    return "\n".join([header + "|", *map(format_row, contests)])
