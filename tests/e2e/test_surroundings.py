"""Closed descriptors, pipes, modes, suspension and wrappers change no result."""

import contextlib
import os
import signal
import stat
import subprocess
import time
from pathlib import Path

import pytest

from generated import result, write
from support import (
    AS_ROOT,
    SANITIZED,
    needs_backend,
    plugin,
    rounds_of,
    wait_for_rounds,
    wait_until,
    without_privileges,
)

SMALL = "--backend serial --n 10 --samples 2"
PACED = f"--plugin '{plugin('paced')}' --backend paced --samples 2"
CASE = "cpu/add/f64/n=10"


def closing(descriptors):
    return {"preexec_fn": lambda: [os.close(each) for each in descriptors]}


@pytest.mark.parametrize("descriptors", [[0], [1], [2], [0, 1, 2]])
def test_closed_descriptors(vbench, descriptors):
    printing = f"--plugin '{plugin('faulty')}' --backend faulty,serial --variant print,tuned"
    vbench(f"{printing} --n 9 --samples 2 --rounds 2 --verbose -o r.json", **closing(descriptors))
    report = vbench.load("r.json")
    assert report["complete"] and [len(rounds_of(each)) for each in report["results"]] == [2] * 3


def test_list_without_standard_input(vbench):
    assert vbench.json("list --json", **closing([0])) == vbench.json("list --json")


def test_a_report_is_not_sent_to_a_closed_output(vbench):
    assert "standard output is closed" in vbench.error(f"{SMALL} -o -", **closing([1]))


def test_a_workers_text_stays_out_of_the_journal(vbench):
    flags = f"--plugin '{plugin('faulty')}' --backend faulty --variant print,hang --n 9 --verbose"
    process = vbench.start(f"{flags} --samples 2 -o r.json", **closing([2]))
    wait_for_rounds(1)
    process.kill()
    process.communicate()
    assert "xxx" not in Path("r.json.journal").read_text()
    assert [each["status"] for each in vbench.load("r.json")["results"]] == ["ok"]


def test_suspended_time_is_neither_a_timeout_nor_a_sample(vbench):
    def signal_all(number):
        for pid in vbench.processes():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)

    process = vbench.start(
        f"{PACED} --n 1..4:+1 --timeout 3 -o r.json", env={"PACED_WAIT_MS": "50"}
    )
    wait_for_rounds(1)
    signal_all(signal.SIGSTOP)
    time.sleep(4)
    signal_all(signal.SIGCONT)
    process.communicate()
    assert process.returncode == 0
    assert all(each["seconds"]["total"]["max"] < 4 for each in vbench.load("r.json")["results"])


@needs_backend("mpi")
def test_ranks_behind_a_wrapper_end_with_a_killed_driver(vbench):
    wrapper = Path("wrapper").resolve()
    wrapper.write_text('#!/bin/sh\nmpiexec --oversubscribe "$@"\necho ended >&2\n')
    wrapper.chmod(0o755)
    flags = "--backend mpi --ranks 2 --oversubscribe --n 1e6 --samples 1000000 --launcher"
    driver = vbench.start(flags, wrapper, env=AS_ROOT)
    wait_until(
        lambda: (
            sum(words[1:3] == ["worker", "measure"] for words in vbench.processes().values()) == 2
        )
    )
    time.sleep(2)
    driver.kill()
    driver.communicate()
    vbench.assert_no_process_left()


def test_a_stopped_merge_leaves_no_file(vbench):
    write("a.json", [result(CASE, 1.0)])
    os.mkfifo("endless")
    process = vbench.start("merge a.json endless -o all.json")
    with open("endless", "w"):
        assert Path("all.json.journal").exists()
        process.terminate()
        assert "Stopped by a signal" in process.communicate()[1]
    assert sorted(os.listdir()) == ["a.json", "endless"]


def test_a_merge_stopped_while_writing_leaves_no_draft(vbench):
    write("a.json", [result(f"cpu/add/f64/n={n}", [1.0] * 20) for n in range(1, 3000)])
    process = vbench.start("merge a.json -o all.json")
    while not Path("all.json.draft~").exists() and process.poll() is None:
        pass
    process.terminate()
    process.communicate()
    assert set(os.listdir()) <= {"a.json", "all.json"}


@pytest.mark.skipif(SANITIZED, reason="too slow under the sanitizers")
def test_the_size_limit_holds_on_a_pipe(vbench):
    process = vbench.start("show /dev/stdin", stdin=subprocess.PIPE)
    with contextlib.suppress(BrokenPipeError):
        process.stdin.write('{"results":[')
        for _ in range(2100):
            process.stdin.write("{" + " " * 1_000_000 + "},")
    assert "limit of 2.00 GB" in process.communicate()[1] and process.returncode == 2


def test_a_fifo_in_a_folder_is_passed_over(vbench):
    write("d/a.json", [result(CASE, 1.0)])
    os.mkfifo("d/b.json")
    assert vbench.result("merge d")["id"] == CASE


def test_an_unreadable_journal_is_an_error(vbench):
    write("r.json", [result(CASE, 1.0)], complete=False)
    Path("r.json.journal").write_text("{}\n")
    Path("r.json.journal").chmod(0)
    message = vbench.error("show r.json", before=without_privileges())
    assert "r.json.journal" in message and "Permission denied" in message


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_resuming_keeps_the_files_mode(vbench, mode):
    vbench(f"{SMALL} -o r.json")
    Path("r.json").chmod(mode)
    vbench("--resume -o r.json --rounds 2")
    assert stat.S_IMODE(Path("r.json").stat().st_mode) == mode


@pytest.mark.parametrize(
    "line", ["n = 1000  # DOTS", 'n = 1000\ntag = { a = \'DOTS\', b = "\\"DOTS" }']
)
def test_dots_in_a_comment_or_a_string_are_no_nesting(vbench, line):
    Path("sweep.toml").write_text(f'backend = "serial"\n{line}\n'.replace("DOTS", "." * 70))
    assert vbench("--config sweep.toml --dry-run").stdout == "serial/add/f64/n=1000\n"
