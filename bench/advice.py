"""Holds `vbench advise` against the programs of `vbench emit`. See docs/performance.md."""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

Record = dict[str, Any]

JOBS = {
    "tiny-add": "--op add --n 1e6",
    "small-axpy": "--op axpy --n 1e6 --steps 300",
    "small-poly": "--op poly --intensity 64 --n 1e5 --steps 1000",
    "large-triad": "--op triad --n 1e8",
    "trips": "--loop 'y[i] += a*sqrt(x[i])' --n 2e7 --steps 500 --sync-every 10",
    "large-dot": "--op dot --n 4e7 --steps 200",
    "wave": "--loop 'y[i] = exp(-x[i]*x[i]) * sin(a*x[i])' --type f32 --n 1e7 --steps 1000",
}
MOST_RUNS = 10
AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


def output_of(command: list[str], folder: Path | None = None) -> str:
    finished = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, **AS_ROOT},
        capture_output=True,
        text=True,
        check=False,
    )
    if finished.returncode != 0:
        raise SystemExit(f"{shlex.join(command)} failed:\n{finished.stdout}{finished.stderr}")
    return finished.stdout


def build(vbench: Path, option: Record, folder: Path) -> None:
    """A program that is already built is kept, so it may come from another machine's compiler."""
    output_of([str(vbench), *option["emit"][1:], "--force", "-o", str(folder)])
    if not (folder / "build/job").exists():
        output_of(["sh", "-c", "cmake -S . -B build && cmake --build build"], folder)


def run(folder: Path) -> dict[str, float]:
    """The program's own times. It fails unless its result is right."""
    script = re.sub(r"(?m)^cmake .*", "", (folder / "run.sh").read_text(encoding="utf-8"))
    output = output_of(["sh", "-c", script], folder)
    return {part: float(value) for part, value in re.findall(r"(?m)^(\w+) +([\d.]+) s$", output)}


def runs_of(folder: Path, seconds: float) -> list[dict[str, float]]:
    """As in `advise`, the first run only wakes the GPU and fills the driver's cache."""
    runs: list[dict[str, float]] = []
    start = time.perf_counter()
    while len(runs) < MOST_RUNS and time.perf_counter() - start < seconds:
        runs.append(run(folder))
    return runs[1:] or runs


def hold(name: str, arguments: argparse.Namespace) -> Record:
    start = time.perf_counter()
    flags = shlex.split(f"advise {JOBS[name]} {arguments.flags} --json")
    advice: Record = json.loads(output_of([str(arguments.vbench), *flags]))
    advice |= {"job": name, "seconds_to_advise": round(time.perf_counter() - start, 1)}
    options = advice["options"]
    folders = [arguments.programs / name / each["name"].replace(" ", "-") for each in options]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(build, [arguments.vbench] * len(options), options, folders))
    for option, folder in zip(options, folders):
        option["runs"] = runs_of(folder, arguments.seconds)
    return advice


def rows_of(advice: Record) -> list[str]:
    emitted = {
        option["name"]: statistics.median(each["total"] for each in option["runs"])
        for option in advice["options"]
    }
    rows = []
    for option in advice["options"]:
        own = emitted[option["name"]]
        is_recommended = option["id"] == advice["recommended"]["id"]
        cells = [
            f"{advice['job']} ({advice['seconds_to_advise']} s)",
            option["name"],
            f"{1e3 * option['seconds']:.1f}",
            f"{1e3 * own:.1f}",
            str(len(option["runs"])),
            f"{own / option['seconds']:.2f}",
            f"{own / min(emitted.values()):.2f}" if is_recommended else "",
        ]
        rows.append("| " + " | ".join(cells) + " |")
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"any of {', '.join(JOBS)}; all by default")
    parser.add_argument("--vbench", type=Path, default=Path("build/bin/vbench"))
    parser.add_argument("--programs", type=Path, default=Path("build/programs"), help="kept here")
    parser.add_argument("--flags", default="", help="more flags for advise")
    parser.add_argument("--seconds", type=float, default=5, help="for the runs of one program")
    parser.add_argument("--output", type=Path, help="write all figures here, a line a job")
    parser.add_argument("--table", type=Path, help="print the table of such a file, and stop")
    arguments = parser.parse_args()
    if unknown := set(arguments.jobs) - set(JOBS):
        parser.error(f"{', '.join(unknown)}: choose from {', '.join(JOBS)}")
    print("| job | option | advised, ms | emitted, ms | runs | ratio | over the best |")
    print("| --- " * 7 + "|")
    if arguments.table:
        for line in arguments.table.read_text().splitlines():
            print("\n".join(rows_of(json.loads(line))))
        return
    with open(arguments.output or os.devnull, "w", encoding="utf-8") as raw:
        for name in arguments.jobs or JOBS:
            advice = hold(name, arguments)
            print(json.dumps(advice), file=raw, flush=True)
            print("\n".join(rows_of(advice)), flush=True)


if __name__ == "__main__":
    main()
