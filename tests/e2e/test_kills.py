"""Kills the driver, a worker, the launcher or a rank at random moments of a sweep."""

import os
import random
import signal
import time
from collections import Counter
from pathlib import Path

from support import is_built

KILLS = int(os.environ.get("VBENCH_KILLS", "200"))


def role_of(words):
    if words[1:2] != ["worker"]:
        return "launcher" if "worker" in words else "driver"
    return "rank" if any("libvbench_mpi" in word for word in words) else "worker"


def test_every_report_opens_and_resumes(vbench):
    rng = random.Random(1)
    sweeps = [("--backend serial --n 1..6:+1 --rounds 2", ["driver", "worker"])] * 3
    if is_built("mpi"):
        sweeps.append(
            (
                "--backend mpi --ranks 2 --oversubscribe --n 1..6:+1 --rounds 1",
                ["driver", "launcher", "rank", "rank"],
            )
        )
    commands = {flags: f"{flags} --samples 20 --quiet --resume -o r.json" for flags, _ in sweeps}
    durations = {}
    for flags, command in commands.items():
        start = time.monotonic()
        vbench(command)
        durations[flags] = time.monotonic() - start
        Path("r.json").unlink()

    killed = Counter()
    while killed.total() < KILLS:
        flags, roles = rng.choice(sweeps)
        role = rng.choice(roles)
        driver = vbench.start(commands[flags])
        time.sleep(rng.uniform(0, durations[flags]))
        victims = [pid for pid, words in vbench.processes().items() if role_of(words) == role]
        try:
            os.kill(rng.choice(victims), signal.SIGKILL)
            killed[role] += 1
        except (IndexError, ProcessLookupError):
            pass  # it had not begun, or had ended
        driver.communicate(timeout=120)
        vbench.assert_no_process_left()
        kept = (
            vbench.json("show r.json --format json")["results"] if Path("r.json").exists() else []
        )
        vbench(commands[flags])
        report = vbench.json("show r.json --format json")
        rounds = {r["id"]: r["seconds"]["compute"]["samples"] for r in report["results"]}
        assert (
            report["complete"] and [len(each) for each in rounds.values()] == [int(flags[-1])] * 6
        )
        for result in kept:
            assert (
                result["status"] != "ok"
                or rounds[result["id"]][0] == result["seconds"]["compute"]["samples"][0]
            )
        Path("r.json").unlink()
    assert len(killed) >= 2, killed
