"""What a terminal shows. With VBENCH_NEW_SNAPSHOTS=1, the snapshots are written anew."""

import csv
import os
import re
from pathlib import Path

import pytest

from generated import result, write
from support import SOURCE, needs_backend, plugin
from terminal import on_terminal

REFERENCE = SOURCE / "results/reference"
SNAPSHOTS = {
    "show-loop": ("show h100-loop.json", 0),
    "show-sweep": ("show h100-bell.json", 0),
    "analyze-payoff": ("analyze h100-payoff.json", 0),
    "analyze-node": ("analyze h100-node.json --full", 0),
    "compare": ("compare h100-add.json ../../tests/fixtures/report-1.json --any-hardware", 0),
}


def widest_line(text):
    return max(text.splitlines(), key=len)


@pytest.mark.parametrize("columns", [80, 120])
@pytest.mark.parametrize("name", SNAPSHOTS)
def test_snapshots(vbench, monkeypatch, name, columns):
    monkeypatch.chdir(REFERENCE)
    flags, code = SNAPSHOTS[name]
    shown = on_terminal(vbench, columns, flags, code=code)
    snapshot = SOURCE / f"tests/snapshots/{name}-{columns}.txt"
    if os.environ.get("VBENCH_NEW_SNAPSHOTS"):
        snapshot.write_text(shown)
    assert shown == snapshot.read_text()
    assert len(widest_line(shown)) <= columns


@pytest.mark.parametrize("report", sorted(REFERENCE.glob("*.json")), ids=lambda path: path.stem)
def test_every_view_of_a_real_report_fits_and_splits_no_value(vbench, report):
    for flags in ("show", "analyze --full", "history"):
        shown = on_terminal(vbench, 80, flags, report)
        assert all(len(line) <= 80 or len(line.split()) == 1 for line in shown.splitlines()), flags
        assert not re.search(r"\d\n *(ns|us|ms|GB/s)\b| =\n|\([\d.]+( to)?\n|\binf\b", shown)
    assert len(on_terminal(vbench, 80, "analyze", report).splitlines()) < 24


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ("--help", 0),
        ("slurm --help", 0),
        ("list", 0),
        ("doctor --backend serial", 0),
        ("--preset stream --backend serial --n 1e5 --samples 2 --verbose", 0),
        ("advise --op add --backend serial --n 1e4 --max-time 0.2", 0),
        ("--no-such-flag", 2),
    ],
)
def test_other_commands_fit(vbench, flags, code):
    assert len(widest_line(on_terminal(vbench, 80, flags, code=code))) <= 80


def test_a_pipe_and_wide_keep_every_column(vbench):
    report = REFERENCE / "h100-loop.json"
    piped = vbench("show", report).stdout
    assert "spread  verified" in piped and "No room" not in piped
    assert on_terminal(vbench, 80, "show --wide", report) == piped


def test_a_broken_command_can_still_be_pasted(vbench):
    loop = "kernel: y[i] = a*x[i]*x[i] + b*x[i] + c"
    vbench("--backend serial --n 100 --samples 3 -o r.json --loop", loop)
    Path("slow.json").write_text(Path("r.json").read_text().replace('"ok"', '"wrong"'))
    commands = [
        text.split("To repeat each failure:\n")[1].split("vbench: ")[0]
        for text in (
            on_terminal(vbench, 80, "compare r.json slow.json", code=1),
            vbench("compare r.json slow.json", code=1).stdout,
        )
    ]
    assert commands[0] != commands[1] and commands[0].replace(" \\\n    ", " ") == commands[1]


def test_sort_ranks_the_best_first(vbench):
    times = {"ann": 2.0, "bo": 1.0, "cy": 3.0}
    write("r.json", [result(f"{name}/add/f64/n=5", time) for name, time in times.items()])
    for column in ("total", "GB/s", "gbs", "Compute"):
        ranks = re.findall(
            r"^(\d)  (\w+)", vbench(f"show r.json --sort {column}").stdout, re.MULTILINE
        )
        assert ranks == [("1", "bo"), ("2", "ann"), ("3", "cy")]
    exported = csv.DictReader(vbench("show r.json --sort total --format csv").stdout.splitlines())
    assert [row["backend"] for row in exported] == ["bo", "ann", "cy"]
    assert "choose from backend, upload" in vbench.error("show r.json --sort speed")


def test_a_warning_that_repeats_is_said_once(vbench):
    results = [result(f"cpu/add/f64/n={n}", 1.0, warnings=[f"it took {n}.5 s"]) for n in (1, 2, 30)]
    (line,) = re.findall(".*warning.*", vbench("show", write("r.json", results)).stdout)
    assert line == "- cpu/add/f64/n=1 and, with other figures, 2 more: warning: it took 1.5 s"


def test_a_run_ends_with_who_won_and_by_how_much(vbench):
    sides = f"--plugin '{plugin('paced')}' --plugin '{plugin('paced-slower')}'"
    ending = vbench(f"{sides} --backend paced,paced-slower --n 10 --samples 5").stdout.split(
        "Summary"
    )[1]
    assert re.search(
        r"- paced\S* \(tuned\) (wins the whole job of|and .* tie on) add f64 at n = 10", ending
    )


@needs_backend("mpi")
def test_the_table_has_the_memory_of_ranks(vbench):
    flags = "--backend mpi --ranks 2 --oversubscribe --transfer local --n 1e6 --samples 1"
    assert re.search(r"memory a rank  all ranks.*\n.* 12.0 MB +24.0 MB", vbench(flags).stdout)
