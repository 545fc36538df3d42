"""Rounds are pooled only if they measured the same thing in the same way."""

import csv
import json
import shutil
import statistics
from pathlib import Path

import pytest

from generated import result, write
from support import CPUS, SOURCE, needs_backend, plugin, rounds_of

SMALL = "--backend serial --n 1000 --samples 3"
CASE = "cpu/add/f64/n=10"
two_cpus = pytest.mark.skipif(len(CPUS) < 2, reason="needs two CPUs")


def column(vbench, inputs, name):
    lines = vbench(f"show {inputs} --format csv").stdout.splitlines()
    return [row[name] for row in csv.DictReader(lines)]


def assert_kept_apart(vbench, inputs, difference):
    """In each view, there are two results that are labelled by what differs."""
    twins = vbench.results(f"merge {inputs}")
    values = [each["conditions"][difference] for each in twins]
    assert len(values) == len(set(values)) == 2
    assert column(vbench, inputs, difference) == values
    table = vbench(f"show {inputs}").stdout
    assert difference in table and all(value in table for value in values)
    labels = [f"{difference}={value}" for value in values]
    for command in ("show --format github", "show --format gbench", "analyze", "report -o -"):
        text = vbench(f"{command} {inputs}").stdout
        assert all(label in text for label in labels), command
    return twins


def test_two_instruction_sets(vbench):
    vbench(f"{SMALL} -o best.json")
    vbench(f"{SMALL} -o scalar.json", env={"VBENCH_SIMD": "scalar"})
    assert_kept_apart(vbench, "best.json scalar.json", "instruction_set")
    vbench("--resume -o best.json --rounds 3", env={"VBENCH_SIMD": "scalar"})
    twins = assert_kept_apart(vbench, "best.json", "instruction_set")
    assert [len(rounds_of(each)) for each in twins] == [1, 2]


@two_cpus
def test_two_sets_of_cpus_and_resuming_on_the_other(vbench):
    vbench(f"{SMALL} -o r.json", before=["taskset", "-c", CPUS[0]])
    vbench("--resume -o r.json --rounds 2", before=["taskset", "-c", CPUS[1]])
    assert_kept_apart(vbench, "r.json", "allowed_cpus")
    report = vbench.load("r.json")
    assert report["complete"] and [each["allowed_cpus"] for each in report["systems"].values()] == [
        None
    ]


@needs_backend("openmp")
def test_two_bindings(vbench):
    flags = "--backend openmp --threads 2 --n 1000 --samples 3"
    vbench(f"{flags} -o a.json")
    vbench(f"{flags} -o b.json", env={"OMP_PROC_BIND": "master"})
    assert_kept_apart(vbench, "a.json b.json", "binding")


def test_two_plugins_of_one_name(vbench):
    for side, tail in (("a", b""), ("b", b"rebuilt")):
        Path("my.so").write_bytes(Path(plugin("paced")).read_bytes() + tail)
        vbench(f"--plugin my.so --backend paced --n 10 --samples 2 -o {side}.json")
    assert_kept_apart(vbench, "a.json b.json", "plugin")
    assert (
        "both named 'paced'" in vbench("--dry-run --plugin my.so --plugin", plugin("paced")).stderr
    )


def test_like_runs_are_pooled_wherever_the_plugin_lies(vbench):
    for side in "ab":
        Path(side).mkdir()
        shutil.copy(plugin("paced"), f"{side}/my.so")
        vbench(f"--plugin {side}/my.so --backend paced --n 10 --samples 2 -o {side}.json")
    assert len(rounds_of(vbench.result("merge a.json b.json"))) == 2


def test_the_first_releases_reports_are_told_apart_by_their_notes(vbench):
    report = json.loads((SOURCE / "tests/fixtures/report-1.json").read_text())
    report["results"] = [next(r for r in report["results"] if r["backend"] == "serial")]
    Path("a.json").write_text(json.dumps(report))
    report["results"][0]["details"]["instruction_set"] = "scalar"
    Path("b.json").write_text(json.dumps(report))
    assert len(set(column(vbench, "a.json b.json", "instruction_set"))) == 2


def test_compare_pairs_each_twin_with_its_like(vbench):
    def twins(scalar_seconds):
        times = {"AVX2": 1.0, "scalar": scalar_seconds}
        return [
            result(CASE, [time] * 3, conditions={"instruction_set": name})
            for name, time in times.items()
        ]

    verdicts = vbench.json(
        "compare --format json", write("a.json", twins(7.0)), write("b.json", twins(14.0)), code=1
    )["verdicts"]
    assert {each["twin"]: round(each["ratio"], 3) for each in verdicts} == {
        "instruction_set=AVX2": 1,
        "instruction_set=scalar": 2,
    }


def test_tags_label_only_their_own_runs(vbench):
    for bios, seconds in (("old", 2.0), ("new", 1.0)):
        write(f"{bios}.json", [result(CASE, seconds)], tags={"bios": bios, "site": "lab"})
    assert column(vbench, "old.json new.json", "tag_bios") == ["old", "new"]
    assert column(vbench, "old.json new.json", "tag_site") == ["lab", "lab"]
    table = vbench("show old.json new.json").stdout
    assert "Tags: site=lab\n" in table and "\nold " in table and "\nnew " in table

    assert "tags differ" in vbench("merge old.json new.json -o all.json").stderr
    joined = vbench.load("all.json")
    (pooled,) = joined["results"]
    assert joined["tags"] == {"site": "lab"} and "tags" not in pooled
    assert len(rounds_of(pooled)) == 2 and "tags differ in 'bios'" in pooled["warnings"][0]


@pytest.mark.parametrize("inputs", ["old.json all.json", "all.json old.json new.json", "."])
def test_a_run_beside_a_merge_of_it_counts_once(vbench, inputs):
    for bios, seconds in (("old", 2.0), ("new", 1.0)):
        write(f"{bios}.json", [result(CASE, seconds)], tags={"bios": bios})
    vbench("merge old.json new.json -o all.json")
    results = vbench.json(f"show {inputs} --format json")["results"]
    assert sorted(samples[1] for each in results for samples in rounds_of(each)) == [1, 2]


def test_thirty_commits_are_thirty_rows(vbench):
    commits = [f"c{number:02}" for number in range(30)]
    for number, commit in enumerate(commits):
        write(f"d/{commit}.json", [result(CASE, 1.0 + number)], tags={"commit": commit})
    assert column(vbench, "d", "tag_commit") == commits


def test_a_tag_that_changes_on_resuming_labels_only_what_follows(vbench):
    vbench(f"{SMALL} -o r.json --tag bios=old")
    vbench("--resume -o r.json --n 2000 --tag bios=new")
    assert column(vbench, "r.json", "tag_bios") == ["old", "new"]


def test_an_unknown_axis_is_shown_and_gives_no_speed_up(vbench):
    cases = [result(CASE, 4.0, baseline=True), result(f"{CASE}/stride=8", 1.0, baseline=True)]
    write("r.json", cases)
    assert column(vbench, "r.json", "stride") == ["", "8"]
    table = vbench("show r.json").stdout
    assert "stride" in table and "4.00x" not in table and "0.250x" not in table


def test_an_unknown_status_sets_only_its_result_aside(vbench):
    later = {**result("cpu/add/f64/n=20", 1.0), "status": "throttled", "seconds": "another shape"}
    write("r.json", [result(CASE, 1.0), later])
    assert column(vbench, "r.json", "status") == ["ok", "unknown"]
    assert '"throttled" is new to this release' in vbench("show r.json").stdout
    assert vbench.json("merge r.json r.json -o -")["results"][1:] == [later]


def test_800_rounds_are_each_pooled_once(vbench):
    times = [1 + (number * 37 % 800) / 1000 for number in range(800)]
    for number, seconds in enumerate(times):
        write(f"d/{number}.json", [result(CASE, seconds)])
    pooled = vbench.result("merge d d")
    assert sorted(samples[1] for samples in rounds_of(pooled)) == sorted(times)
    assert pooled["seconds"]["compute"]["median"] == pytest.approx(statistics.median(times), 1e-3)
