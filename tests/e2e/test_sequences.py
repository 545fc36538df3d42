"""Seeded sequences of run, kill, resume, merge and show, in a folder with links and damaged files.

After each step no finished round has vanished, none stands twice, and each is under true labels.
"""

import contextlib
import json
import os
import random
import time
from collections import Counter
from pathlib import Path

import pytest

from support import CPUS, plugin, rounds_of

SEQUENCES = int(os.environ.get("VBENCH_SEQUENCES", "8"))
STEPS = 30
REPORTS = ["d/a.json", "d/b.json", "d/c.json"]
LINKS = {"to-a.json": "d/a.json", "to-link.json": "to-a.json", "to-c.json": "d/c.json"}
DAMAGED = {
    "cut.json": '{"schema": "vbench/1", "results": [{"id": "serial/a',
    "newer.json": '{"schema": "vbench/2"}',
}
NAMES = [*REPORTS, *LINKS, *DAMAGED]


def real(name):
    return os.path.relpath(os.path.realpath(name))


def rounds_in(results):
    """Each as its id and its samples, since the samples alone can agree by chance."""
    rounds = []
    for result in results:
        ids = result.get("kept", result).get("round_ids", [])
        rounds += zip(ids, map(tuple, rounds_of(result)), strict=True)
    return rounds


def stored_rounds(name):
    """Of a report and its journal, read without vbench."""
    texts = []
    with contextlib.suppress(FileNotFoundError):
        texts.append(Path(name).read_text())
    with contextlib.suppress(FileNotFoundError):
        texts += Path(f"{name}.journal").read_text().split("\n")[:-1]
    return {each for text in texts for each in rounds_in(json.loads(text).get("results", []))}


class Folder:
    def __init__(self, vbench, seed):
        self.vbench, self.rng = vbench, random.Random(seed)
        self.origins = {}  # for each round, how it was really measured
        self.held = {name: set() for name in REPORTS}
        Path("d").mkdir()
        os.mkfifo("d/pipe.json")
        for link, target in LINKS.items():
            Path(link).symlink_to(target)
        for name, text in DAMAGED.items():
            Path(name).write_text(text)

    def measure(self):
        rng = self.rng
        name = rng.choice(NAMES)
        mode = rng.choice(["", "--resume", "--resume", "--resume", "--force"])
        if name in DAMAGED and mode == "--force":
            mode = "--resume"
        origin = {
            "batch": rng.choice("xy"),
            "cpu": str(rng.choice(CPUS[:2])),
            "simd": rng.choice(["", "scalar"]),
        }
        axes = rng.choice(
            [
                f"--backend serial --n {rng.choice(['10', '10,20', '20,30'])}",
                f"--plugin '{plugin('faulty')}' --backend faulty --n 10,20",
            ]
        )
        if mode == "--resume" and self.held.get(real(name)) and rng.random() < 0.4:
            axes = ""
        Path("grace").write_text("." * rng.randrange(8))
        process = self.vbench.start(
            f"{axes} --rounds {rng.randint(1, 4)} --samples 5 --tag batch={origin['batch']} {mode} -o {name} --quiet",
            before=["taskset", "-c", origin["cpu"]],
            env={
                "VBENCH_SIMD": origin["simd"],
                "FAULTY_VARIANT": rng.choice(["crash", "refuse"]),
                "FAULTY_GRACE": os.path.abspath("grace"),
            },
        )
        if rng.random() < 0.4:
            time.sleep(rng.uniform(0, 0.15))
            rng.choice([process.kill, process.terminate])()
        errors = process.communicate()[1]
        assert process.returncode <= 0 or errors
        if name in DAMAGED:
            assert process.returncode != 0
            return
        if mode == "--force":
            self.held[real(name)] = set()
        for each in stored_rounds(real(name)):
            self.origins.setdefault(each, origin)

    def some_inputs(self):
        names = self.rng.choices([*NAMES, *REPORTS, "d"], k=self.rng.randint(1, 3))
        files = {real(each) for name in names for each in (REPORTS if name == "d" else [name])}
        return names, files

    def merge(self):
        names, files = self.some_inputs()
        output = self.rng.choice(NAMES)
        force = self.rng.choice(["", "--force", "--force"])
        if output in DAMAGED:
            names.append(output)
        target = real(output)
        was_merge = Path(target).exists() and '"merged": true' in Path(target).read_text()
        is_named = target in map(real, names)
        finished = self.vbench(f"merge {' '.join(names)} -o {output} {force}", code=None)
        assert finished.returncode == 0 or finished.stderr
        if "Joined" not in finished.stderr:
            return
        assert output not in DAMAGED
        if was_merge and not is_named:
            files.discard(target)
        if not force:
            files.add(target)
        self.held[target] = set().union(*(self.held.get(name, set()) for name in files))
        assert stored_rounds(target) == self.held[target]

    def show(self):
        names, files = self.some_inputs()
        finished = self.vbench(f"show --format json {' '.join(names)}", code=None)
        if finished.returncode != 0:
            assert finished.stderr
            assert files & set(DAMAGED) or not all(map(os.path.exists, files))
            return
        self.check_view(json.loads(finished.stdout), set().union(*map(self.held.get, files)))

    def check_view(self, report, expected):
        assert Counter(rounds_in(report["results"])) == Counter(expected)
        for result in report["results"]:
            measured = result.get("kept", result)
            batch = {**report["tags"], **measured.get("tags", {})}.get("batch")
            for origin in map(self.origins.get, rounds_in([result])):
                assert batch in (None, origin["batch"])
                assert measured["conditions"]["allowed_cpus"] == origin["cpu"]
                if result["backend"] == "serial":
                    # Which portable target Highway builds depends on the compiler.
                    is_scalar = measured["conditions"]["instruction_set"] in ("SCALAR", "EMU128")
                    assert is_scalar == (origin["simd"] == "scalar")

    def check(self):
        for name in REPORTS:
            stored = stored_rounds(name)
            assert self.held[name] <= stored
            self.held[name] = stored
            if stored:
                self.check_view(self.vbench.json(f"show --format json {name}"), stored)
        assert {name: Path(name).read_text() for name in DAMAGED} == DAMAGED
        assert {link: os.readlink(link) for link in LINKS} == LINKS


@pytest.mark.parametrize("seed", range(SEQUENCES))
def test_no_round_vanishes_or_counts_twice(vbench, seed):
    folder = Folder(vbench, seed)
    for step in folder.rng.choices([folder.measure, folder.merge, folder.show], [3, 2, 1], k=STEPS):
        step()
        folder.check()
    assert len(folder.origins) > 3
