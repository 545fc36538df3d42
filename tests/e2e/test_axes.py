"""An axis or a series that src/ does not name reaches every view."""

import csv
import io
import shlex
from pathlib import Path

import pytest

from generated import result, timing, write
from support import plugin

PLUGIN = f"--plugin '{plugin('unrolled')}'"
UNROLLED = f"{PLUGIN} --backend unrolled --n 100 --samples 3"
CASE = "unrolled/add/f64/n=100"


def rows(vbench, path):
    return list(csv.DictReader(io.StringIO(vbench("show --format csv", path).stdout)))


def test_a_plugins_axis_is_in_the_id_the_table_the_csv_and_the_gate(vbench):
    table = vbench(f"{UNROLLED} --set unroll=1,4 --rounds 3 -o r.json").stdout.splitlines()
    plain, unrolled = vbench.load("r.json")["results"]
    assert (plain["id"], unrolled["id"]) == (CASE, f"{CASE}/unroll=4")
    assert (plain["set"], unrolled["set"]) == ({"unroll": "1"}, {"unroll": "4"})
    assert [line.split()[0] for line in table[2:5]] == ["unroll", "1", "4"]
    assert [row["unroll"] for row in rows(vbench, "r.json")] == ["1", "4"]
    assert "unrolling (4 against 1) gives 4.00x" in vbench("analyze r.json").stdout

    write("base.json", [result(f"{CASE}/unroll=4", 1e-4)])
    gate = vbench.json("compare base.json r.json --any-hardware --format json", code=1)
    added, slower = gate["verdicts"]
    assert (added["verdict"], slower["verdict"]) == ("added", "slower")
    repeated = vbench.result("", *shlex.split(slower["repeat"])[1:])
    assert repeated["id"] == unrolled["id"]


@pytest.mark.parametrize(
    ("flags", "sweep"),
    [
        ("--set UNROLL=2 --set unroll=4", "op = 'add'"),
        ("", "set = { unroll = [2, 4] }"),
        ("", "[[sweep]]\nset = 'unroll=2'\n[[sweep]]\nset.unroll = 4"),
        ("--set unroll=2,4", "set = ['unroll=1']"),
    ],
)
def test_it_is_set_like_any_other(vbench, flags, sweep):
    Path("s.toml").write_text(sweep)
    planned = vbench(f"{UNROLLED} --backend serial --config s.toml {flags} --dry-run").stdout
    assert sorted(planned.split()) == [
        "serial/add/f64/n=100",
        f"{CASE}/unroll=2",
        f"{CASE}/unroll=4",
    ]


def test_it_is_listed_checked_and_repeated_by_id(vbench):
    assert "unrolled: --set unroll=1,2,4" in vbench(f"list {PLUGIN}").stdout
    checked = vbench.json(f"check {PLUGIN} --op add --type f64 --n 7 --json")["results"]
    assert {r["set"]["unroll"] for r in checked} == {"1", "2", "4"}
    assert vbench.result(f"{PLUGIN} --case {CASE}/unroll=2 --samples 1")["set"] == {"unroll": "2"}


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("unroll", "NAME=VALUE"),
        ("unroll=3", "choose from 1, 2, 4"),
        ("tile=3", "'tile' is not an axis"),
        ("threads=2", "write --threads"),
    ],
)
def test_a_bad_setting_names_the_remedy(vbench, setting, words):
    assert words in vbench.error(f"{UNROLLED} --set {setting}")


def test_a_plugin_cannot_take_a_name_of_vbenchs(vbench):
    assert "rename it" in vbench.result(UNROLLED, env={"UNROLLED_AXIS": "block"}, code=3)["reason"]


def test_a_declared_version_shows_in_a_comparison(vbench):
    for version in "12":
        vbench(f"{UNROLLED} -o {version}.json", env={"UNROLLED_VERSION": version})
    assert 'unroller was "1", and is now "2"' in vbench("compare 1.json 2.json").stdout


def test_a_plugin_is_not_asked_about_an_op_that_it_lacks(vbench):
    vbench(f"slurm --dir d {UNROLLED} --op all --type all")
    assert list(Path("d").rglob("*.sbatch"))


def test_a_later_releases_axis_is_shown_and_keeps_results_apart(vbench):
    baseline = result("cpu/add/f64/n=5", 1.0, baseline=True)
    path = write("r.json", [baseline, result("other/add/f64/n=5/steps=10", 0.1)])
    table = vbench("show", path).stdout
    assert "steps" in table and "10.0x" not in table
    assert [row["steps"] for row in rows(vbench, path)] == ["", "10"]
    assert "leads" not in vbench("analyze", path).stdout
    assert vbench.load(path)["results"][1]["steps"] == 10


def with_energy(times, joules, unit="J"):
    return [result("cpu/add/f64/n=5", times, series={"energy": {**timing(joules), "unit": unit}})]


def test_any_series_is_merged_exported_and_gated(vbench):
    base = write("base.json", with_energy([1.0, 1.01, 1.02], [20, 20.1, 20.2]))
    new = write("new.json", with_energy([1.001, 1.011, 1.021], [30, 30.1, 30.2]))
    (merged,) = vbench.json("show --format json", base, new)["results"]
    assert (
        len(merged["series"]["energy"]["samples"]) == 6
        and merged["series"]["energy"]["unit"] == "J"
    )
    assert 20 < merged["series"]["energy"]["median"] < 30
    assert rows(vbench, base)[0]["energy_J"] == "20.1"
    vbench("compare", base, new)
    assert "20.1 J  30.1 J" in vbench("compare --metric energy", base, new, code=1).stdout
    assert "total, energy" in vbench.error("compare --metric power", base, new)


def test_a_series_in_another_unit_is_neither_pooled_nor_judged(vbench):
    base = write("base.json", with_energy([1.0], [20]))
    new = write("new.json", with_energy([1.1], [20_000], "mJ"))
    (merged,) = vbench.json("show --format json", base, new)["results"]
    assert merged["series"]["energy"]["median"] == 20 and "another unit" in merged["warnings"][0]
    (judged,) = vbench.json("compare --metric energy --format json", base, new, code=2)["verdicts"]
    assert judged["verdict"] == "unmeasured"
