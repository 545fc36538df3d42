"""Exit 0 means that what was asked for was measured or judged. Any other exit gives its reason."""

import resource
import xml.etree.ElementTree as ET

import pytest

from generated import failed, result, write
from support import EXECUTABLE, SANITIZED, grace, plugin, rounds_of

SMALL = "--backend serial --n 10 --samples 2"
FAULTY = f"--plugin '{plugin('faulty')}' --backend faulty --n 9 --samples 2"
CASE = "cpu/add/f64/n=10"
OTHER_CASE = "cpu/add/f64/n=20"
STEADY = [1.0, 1.001, 0.999]
BRIEF_CI = "--preset ci --n 100 --op add --max-time 0.01 --rounds 2"


def test_a_refusal_in_a_later_round(vbench):
    flags = f"{FAULTY} --variant refuse --rounds 5 -o r.json --quiet"
    assert "lacks 3 rounds" in vbench(flags, env=grace(2), code=3).stderr
    report = vbench.load("r.json")
    (cut,) = report["results"]
    assert not report["complete"] and len(rounds_of(cut)) == 2
    assert any("past the test limit" in warning for warning in cut["warnings"])
    vbench("--resume -o r.json", env=grace(3))
    (whole,) = vbench.load("r.json")["results"]
    assert len(rounds_of(whole)) == 5
    assert not any("past the test limit" in warning for warning in whole["warnings"])


@pytest.mark.parametrize("command", ["compare a.json nope.json", "--op nothing", "--no-such-flag"])
def test_errors_are_errors_on_any_rank(vbench, command):
    write("a.json", [result(CASE, 1.0)])
    left_over = {"SLURM_PROCID": "1", "SLURM_STEP_NUM_TASKS": "2"}
    assert vbench.error(command, env=left_over) == vbench.error(command) != ""


@pytest.mark.skipif(SANITIZED, reason="the sanitizers need descriptors of their own")
@pytest.mark.parametrize("descriptors", [6, 8, 10])
def test_a_lack_of_descriptors_is_a_failure_to_retry(vbench, descriptors):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (descriptors, descriptors))

    flags = "--backend all --n 10 --samples 2 --threads 1 --ranks 1 -o r.json --quiet"
    assert "Too many open files" in vbench(flags, preexec_fn=limit, code=3).stderr
    vbench("--resume -o r.json")
    results = vbench.load("r.json")["results"]
    assert {each["status"] for each in results} <= {"ok", "skipped"}
    assert [each["status"] for each in results if each["backend"] == "serial"] == ["ok"]


def test_a_plugin_is_measured_whatever_a_preset_lists(vbench):
    planned = vbench("--preset ci --dry-run --plugin", plugin("paced")).stdout.split()
    assert {"paced", "serial"} <= {case.split("/")[0] for case in planned}
    left_out = vbench(f"{SMALL} --dry-run --plugin", plugin("paced"))
    assert "paced is not among the chosen backends" in left_out.stderr


@pytest.mark.parametrize("baseline", [plugin("paced"), EXECUTABLE])
def test_ab_runs_a_wrong_candidate_whatever_a_preset_lists(vbench, baseline):
    backend = "--backend serial" if baseline == EXECUTABLE else ""
    verdicts = vbench.json(
        f"ab {BRIEF_CI} {backend} --budget 1 --format json --baseline",
        baseline,
        "--candidate",
        plugin("faulty"),
        env={"FAULTY_VARIANT": "wrong-element"},
        code=1,
    )["verdicts"]
    assert verdicts and all(each["verdict"] == "broken" for each in verdicts)


def test_ab_does_not_pass_with_rounds_lost(vbench):
    flags = f"ab --n 9 --samples 2 --variant refuse --rounds 3 --budget 1 --baseline '{plugin('faulty')}'"
    finished = vbench(f"{flags} --candidate", plugin("faulty"), env=grace(3), code=3)
    assert "lost a round" in finished.stderr


def test_a_gate_that_judged_nothing(vbench):
    write("r.json", [result(CASE, STEADY)])
    command = "compare r.json r.json --metric transfer --strict"
    finished = vbench(command, code=2)
    assert "judged nothing" in finished.stdout and "another --metric" in finished.stderr
    assert vbench.json(f"{command} --format json", code=2)["passed"] is False
    junit = ET.fromstring(vbench(f"{command} --format junit", code=2).stdout)
    assert junit.find("testsuite").get("errors") == "1"


@pytest.mark.parametrize("status", ["wrong", "crashed", "timeout"])
def test_a_failure_that_base_lacks_fails_the_gate(vbench, status):
    write("base.json", [result(CASE, STEADY)])
    write("new.json", [result(CASE, STEADY), failed(OTHER_CASE, status)])
    assert OTHER_CASE in vbench("compare base.json new.json --format json", code=1).stderr
    vbench("compare new.json new.json", code=1 if status == "wrong" else 0)


@pytest.mark.parametrize(
    ("unsound", "cause"),
    [
        (
            {
                **result(CASE, 1.0),
                "seconds": result(CASE, 1.0)["seconds"]
                | dict.fromkeys(["compute", "total"], result(CASE, 1.0)["seconds"]["upload"]),
            },
            "times are zero",
        ),
        (result(CASE, STEADY, verified=False), "not verified"),
    ],
)
def test_an_unsound_result_is_not_judged(vbench, unsound, cause):
    write("good.json", [result(CASE, STEADY), result(OTHER_CASE, STEADY)])
    write("bad.json", [unsound, result(OTHER_CASE, STEADY)])
    assert cause in vbench.error("compare good.json bad.json")
    assert cause in vbench.error("compare bad.json good.json")
    assert cause in vbench("fleet bad.json", code=1).stdout


@pytest.mark.parametrize("check", ["--reference other.json", "--min-transfer cpu=1"])
def test_a_fleet_check_that_matched_nothing(vbench, check):
    write("fleet.json", [result(CASE, STEADY, node=node) for node in ("n1", "n2", "n3")])
    write("other.json", [result(OTHER_CASE, STEADY)])
    vbench("fleet fleet.json")
    assert "the fleet has not passed" in vbench.error(f"fleet fleet.json {check}")


@pytest.mark.parametrize(
    ("flags", "variables", "code", "reason"),
    [
        (FAULTY, {"FAULTY_START": "skip-open"}, 3, "the test hardware is absent"),
        (f"{FAULTY} --variant refuse", {}, 3, "past the test limit"),
        (f"{FAULTY} --variant throw", {}, 3, "fell over"),
        (f"{FAULTY} --variant wrong-element", {}, 4, "wrong"),
        ("--backend cuda --n 9", {"CUDA_VISIBLE_DEVICES": ""}, 3, "cuda"),
    ],
)
def test_quiet_still_gives_the_reason(vbench, flags, variables, code, reason):
    finished = vbench(f"{flags} --quiet", env=variables, code=code)
    assert finished.stdout == "" and reason in finished.stderr.splitlines()[-1]


def test_a_run_that_measures_nothing_passes_only_if_the_user_allowed_it(vbench):
    absent = {"FAULTY_START": "skip-open"}
    flags = f"--plugin '{plugin('faulty')}' --backend all --samples 1 --n 9 --threads 1 --ranks 1"
    assert "faulty" in vbench(flags, env=absent, code=3).stderr
    vbench(f"{FAULTY} --skip-unavailable", env=absent)
