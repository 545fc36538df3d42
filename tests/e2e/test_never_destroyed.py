"""A measurement is never destroyed unless the user asked for exactly that."""

import json
import os
from pathlib import Path

import pytest

from generated import failed, result, write
from support import grace, plugin, rounds_of, wait_for_rounds

SMALL = "--backend serial --n 10 --samples 2"
FAULTY = f"--plugin '{plugin('faulty')}' --backend faulty --samples 2"
PACED = f"--plugin '{plugin('paced')}' --backend paced --samples 2"
SLOWLY = {"PACED_WAIT_MS": "100"}
CASE = "cpu/add/f64/n=10"
DAMAGES = {
    "cut short": lambda text: text[: len(text) // 2],
    "newer": lambda text: text.replace("vbench/1", "vbench/2"),
}


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def killed_after_two_rounds(vbench, output="r.json"):
    process = vbench.start(f"{PACED} --n 1..6:+1 -o {output}", env=SLOWLY)
    wait_for_rounds(2)
    process.kill()
    process.communicate()
    return vbench.load(output)["results"]


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("inputs", ["d/week.json d/day.json", "link.json d/day.json", "d"])
def test_merge_leaves_an_output_that_it_could_not_read(vbench, damage, inputs):
    week = Path(write("d/week.json", [result(CASE, [1.0, 1.1])]))
    week.write_text(DAMAGES[damage](week.read_text()))
    write("d/day.json", [result(CASE, 1.2)])
    Path("link.json").symlink_to(week)
    before = files()
    assert damage in vbench.error(f"merge {inputs} -o d/week.json --force")
    assert files() == before


def test_merge_into_one_of_its_inputs_adds_to_it(vbench):
    write("week.json", [result(CASE, [1.0, 1.1])])
    write("day.json", [result(CASE, 1.2)])
    for _ in range(2):
        vbench("merge week.json day.json -o week.json --force")
        assert len(rounds_of(vbench.load("week.json")["results"][0])) == 3


def test_the_output_of_merge_is_no_input(vbench):
    write("d/a.json", [failed(CASE, "crashed")])
    vbench("merge d -o d/all.json")
    write("d/a.json", [result(CASE, 1.0)])
    vbench("merge d -o d/all.json --force")
    assert [each["status"] for each in vbench.load("d/all.json")["results"]] == ["ok"]


def test_a_measurement_among_the_inputs_survives_being_the_output(vbench):
    write("d/a.json", [result(CASE, 1.0)])
    write("d/b.json", [result(CASE, 1.1)])
    for _ in range(2):
        vbench("merge d -o d/b.json --force")
        assert len(rounds_of(vbench.load("d/b.json")["results"][0])) == 2


def test_a_failure_keeps_the_rounds_that_it_outweighs(vbench):
    write("good.json", [result(CASE, [1.0, 1.1])])
    write("bad.json", [failed(CASE, "crashed")])
    for inputs in ("good.json bad.json", "bad.json good.json"):
        (joined,) = vbench.results(f"merge {inputs}")
        assert joined["status"] == "crashed" and len(rounds_of(joined)) == 2


@pytest.mark.parametrize(
    "command",
    ["report other.json -o r.json", "report r.json -o r.json --force", "manual -o r.json"],
)
def test_no_other_output_lands_on_a_report(vbench, command):
    write("r.json", [result(CASE, 1.0)])
    write("other.json", [result(CASE, 1.0)])
    before = files()
    assert "another -o" in vbench.error(command)
    assert files() == before


def test_wait_leaves_a_report_that_is_not_its_own(vbench):
    write("d/report.json", [result(CASE, 1.0)])
    before = files()
    assert "not this sweep's report" in vbench.error(f"slurm --dir d {SMALL} --wait")
    assert files() == before


def test_resume_drops_only_the_failure_that_it_reruns(vbench):
    hanging = f"{FAULTY} --variant hang --timeout 0.5 -o t.json"
    vbench(f"{hanging} --n 5,6", code=3)
    vbench(f"{hanging} --n 6,7 --resume", env=grace(2), code=3)
    found = {each["n"]: each["status"] for each in vbench.load("t.json")["results"]}
    assert found == {5: "timeout", 6: "ok", 7: "ok"}
    vbench("--resume -o t.json", env=grace(1))
    assert [each["status"] for each in vbench.load("t.json")["results"]] == ["ok"] * 3


def test_resume_with_other_axes_remembers_a_cut_sweep(vbench):
    killed_after_two_rounds(vbench)
    assert "vbench --resume -o r.json" in vbench("--resume -o r.json --n 1e3", code=3).stderr
    assert not vbench.load("r.json")["complete"]
    vbench("--resume -o r.json")
    report = vbench.load("r.json")
    assert report["complete"]
    assert sorted(each["n"] for each in report["results"]) == [1, 2, 3, 4, 5, 6, 1000]


def test_rounds_before_a_crash_outlive_it_and_its_rerun(vbench):
    vbench(f"{FAULTY} --variant crash --n 9 --rounds 4 -o r.json", env=grace(2), code=3)
    (crashed,) = vbench.load("r.json")["results"]
    assert crashed["status"] == "crashed" and len(rounds_of(crashed)) == 2
    vbench("--resume -o r.json", env=grace(2))
    (mended,) = vbench.load("r.json")["results"]
    assert len(rounds_of(mended)) == 4 and rounds_of(mended)[:2] == rounds_of(crashed)


def test_resume_says_when_there_is_nothing_to_resume(vbench):
    assert "typo.json does not exist" in vbench(f"{SMALL} --resume -o typo.json --quiet").stderr


def test_a_journal_without_its_report_is_read(vbench):
    before = killed_after_two_rounds(vbench)
    Path("r.json").unlink()
    assert vbench.load("r.json")["results"] == before == vbench.load(".")["results"]
    assert "exists as a journal" in vbench.error(f"{SMALL} -o r.json")
    vbench("--resume -o r.json")
    after = vbench.load("r.json")["results"]
    assert len(after) == 6 and after[: len(before)] == before


def test_a_link_leads_to_the_lock_and_the_journal(vbench):
    Path("link.json").symlink_to("r.json")
    first = vbench.start(f"{PACED} --n 1..20:+1 -o r.json", env=SLOWLY)
    wait_for_rounds(1)
    assert "another vbench is writing it" in vbench.error(f"{SMALL} -o link.json --force")
    first.kill()
    first.communicate()
    assert vbench.load("link.json")["results"] == vbench.load("r.json")["results"] != []
    vbench("--resume -o link.json")
    assert Path("link.json").is_symlink() and sorted(os.listdir()) == ["link.json", "r.json"]
    assert len(json.loads(Path("r.json").read_text())["results"]) == 20


def test_a_journal_that_the_first_release_left_beside_a_link(vbench):
    Path("link.json").symlink_to("r.json")
    before = killed_after_two_rounds(vbench, "link.json")
    Path("r.json.journal").rename("link.json.journal")
    assert vbench.load("link.json")["results"] == before
    vbench("--resume -o link.json")
    assert vbench.load("r.json")["results"][: len(before)] == before
    assert sorted(os.listdir()) == ["link.json", "r.json"]
