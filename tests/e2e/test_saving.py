"""Nothing that was measured is lost, whatever happens around the run."""

import json
import os
import resource
import signal
from pathlib import Path

import pytest

from support import needs_tool, plugin, shell, valid_report, wait_for_rounds, without_privileges

SMALL = "--backend serial --n 10 --samples 2"
SWEEP = f"--plugin '{plugin('paced')}' --backend paced --n 1..6:+1 --samples 2 -o r.json"
SLOWLY = {"PACED_WAIT_MS": "100"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_resume_runs_only_what_a_signal_left(vbench, number):
    process = vbench.start(
        SWEEP, env=SLOWLY, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
    )
    wait_for_rounds(2)
    process.send_signal(number)
    process.communicate()
    assert process.returncode == (-9 if number == signal.SIGKILL else 128 + number)
    before = vbench.load("r.json")
    assert not before["complete"] and 2 <= len(before["results"]) < 6
    vbench("--resume -o r.json")
    after = valid_report(Path("r.json").read_text())
    assert after["complete"] and [r["n"] for r in after["results"]] == [1, 2, 3, 4, 5, 6]
    assert after["results"][: len(before["results"])] == before["results"]
    assert os.listdir() == ["r.json"]


def test_a_torn_journal_line_is_left_out(vbench):
    process = vbench.start(SWEEP, env=SLOWLY)
    wait_for_rounds(2)
    process.kill()
    process.communicate()
    whole = len(vbench.load("r.json")["results"])
    journal = Path("r.json.journal")
    journal.write_text(journal.read_text()[:-40])
    assert len(vbench.load("r.json")["results"]) == whole - 1
    vbench("--resume -o r.json")
    assert len(vbench.load("r.json")["results"]) == 6


def test_resume_retries_a_crash_but_keeps_a_wrong_result(vbench):
    vbench(
        f"--plugin '{plugin('faulty')}' --backend faulty --variant crash,wrong-element --n 9 --samples 1 -o r.json",
        code=4,
    )
    vbench("--resume -o r.json", env={"FAULTY_MENDED": "1"}, code=4)
    assert {r["variant"]: r["status"] for r in vbench.load("r.json")["results"]} == {
        "crash": "ok",
        "wrong-element": "wrong",
    }


def test_resume_adds_missing_rounds(vbench):
    vbench(f"{SMALL} -o r.json")
    vbench("--resume -o r.json --rounds 3")
    assert len(vbench.load("r.json")["results"][0]["seconds"]["compute"]["samples"]) == 3


def test_an_existing_report_is_never_spoiled(vbench):
    vbench(f"{SMALL} -o r.json --seed 7")
    before = Path("r.json").read_text()
    assert "--force" in vbench.error(f"{SMALL} -o r.json")
    assert "--seed 7" in vbench.error(f"{SMALL} -o r.json --resume --seed 8")
    assert "another system" in vbench.error(
        "-o r.json --resume", env={"SLURMD_NODENAME": "elsewhere"}
    )
    assert "--op" in vbench.error(f"{SMALL} -o r.json --force --op nothing")
    assert Path("r.json").read_text() == before and os.listdir() == ["r.json"]
    assert vbench(f"{SMALL} -o r.json --force") and vbench.load("r.json")["seed"] == 1


def test_a_full_disk_leaves_the_last_good_file(vbench):
    message = vbench.error(
        "--backend serial --n 1..40:+1 --samples 2 -o r.json",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert "free some space" in message
    assert 0 < len(vbench.load("r.json")["results"]) < 40
    vbench("--resume -o r.json")
    assert len(vbench.load("r.json")["results"]) == 40 and os.listdir() == ["r.json"]


def test_a_full_standard_output_is_an_error(vbench):
    with open("/dev/full", "w") as full:
        assert "No space left" in vbench.error(f"{SMALL} -o -", stdout=full)


def test_an_unwritable_path_is_found_before_measuring(vbench):
    Path("locked").mkdir(mode=0o555)
    hanging = f"--plugin '{plugin('faulty')}' --backend faulty --variant hang --n 1"
    assert "Permission denied" in vbench.error(
        f"{hanging} -o locked/r.json", before=without_privileges()
    )
    assert "not a regular file" in vbench.error(f"{hanging} -o locked --force")


def test_a_closed_pipe_loses_nothing(vbench):
    reader, writer = os.pipe()
    os.close(reader)
    assert vbench(f"{SMALL} -o r.json", stdout=writer, code=141).stderr == ""
    assert vbench.load("r.json")["complete"]


def test_two_runs_in_one_folder(vbench):
    for process in [vbench.start(SMALL) for _ in range(4)]:
        process.communicate()
    assert [vbench.load(path)["complete"] for path in Path("results").iterdir()] == [True] * 4
    first = vbench.start(SWEEP, env=SLOWLY)
    wait_for_rounds(1)
    assert "another vbench is writing it" in vbench.error(f"{SWEEP} --force")
    first.communicate()
    assert first.returncode == 0 and len(vbench.load("r.json")["results"]) == 6


def test_odd_paths_and_tags(vbench):
    path = "a folder/it's $é.json"
    vbench(f"{SMALL} -o", path, "--tag", os.fsdecode(b"bytes=\xff"), errors="replace")
    assert vbench.load(path)["tags"] == {"bytes": "\ufffd"}


@needs_tool("localedef")
def test_a_decimal_comma_locale(vbench, tmp_path):
    if not Path("/usr/share/i18n/locales/de_DE").exists() and not os.environ.get("CI"):
        pytest.skip("needs the package locales")
    shell("localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8")
    german = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8"}
    assert shell("/usr/bin/printf", "%.1f", "1", env=german) == "1,0"
    vbench("--backend serial --n 1.5e3 --max-time 0.05 -o r.json", env=german)
    assert json.loads(Path("r.json").read_text())["results"][0]["n"] == 1500
    assert (
        vbench("show r.json --format csv", env=german).stdout
        == vbench("show r.json --format csv").stdout
    )
