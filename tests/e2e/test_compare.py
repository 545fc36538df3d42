"""The gate's verdicts and exit codes, on reports with known answers."""

import shlex
import shutil
import statistics
from pathlib import Path
from xml.etree import ElementTree

import pytest

from generated import beside_yardstick, failed, lone, result, sampled, system, write
from support import plugin

CASE = "serial/add/f64/n=1000"
GPU = "gpu/add/f64/n=1000"
STEADY = [1.0, 1.004, 0.996, 1.002, 0.998]
NOISY = [1.0, 1.3, 0.8, 1.2, 0.75]


def times(rounds, factor):
    return [time * factor for time in rounds]


def verdicts(vbench, base, new, flags="", code=0):
    files = [
        each if isinstance(each, str) else write(name, each)
        for name, each in (("base.json", base), ("new.json", new))
    ]
    return vbench.json(f"compare --format json {flags}", *files, code=code)["verdicts"]


@pytest.mark.parametrize(
    ("rounds", "factor", "verdict", "code", "strict_code"),
    [
        (STEADY, 1.2, "slower", 1, 1),
        (STEADY, 0.8, "faster", 0, 0),
        (STEADY, 1.02, "same", 0, 0),
        (NOISY, 1.2, "inconclusive", 0, 1),
        ([1.0], 2, "slower", 1, 1),
        ([1.0], 1.3, "inconclusive", 0, 1),
        (STEADY[:2], 1.5, "slower", 1, 1),
    ],
)
def test_verdicts(vbench, rounds, factor, verdict, code, strict_code):
    sides = [result(CASE, rounds)], [result(CASE, times(rounds, factor))]
    (judged,) = verdicts(vbench, *sides, code=code)
    assert judged["verdict"] == verdict and judged["ratio"] == pytest.approx(factor)
    assert judged["ratio_low"] < factor < judged["ratio_high"]
    verdicts(vbench, *sides, "--strict", code=strict_code)
    assert ("--rounds 5, or use" in vbench("compare base.json new.json", code=code).stdout) == (
        len(rounds) < 3 and verdict == "inconclusive"
    )


@pytest.mark.parametrize(
    ("factor", "verdict"), [(0.2, "inconclusive"), (3, "inconclusive"), (11, "slower")]
)
def test_a_lone_sample_has_no_interval(vbench, factor, verdict):
    sides = [result(CASE, STEADY)], [lone(result(CASE, factor))]
    (judged,) = verdicts(vbench, *sides, code=int(verdict == "slower"))
    assert (judged["verdict"], judged["ratio_low"], judged["ratio_high"]) == (verdict, None, None)
    assert "no interval" in vbench("compare base.json new.json", code=None).stdout


def test_methods_are_not_judged_against_each_other(vbench):
    sides = [result(CASE, STEADY)], [result(CASE, times(STEADY, 40), method=2)]
    (judged,) = verdicts(vbench, *sides)
    assert (judged["verdict"], judged["ratio"]) == ("measured differently", None)
    assert judged["note"] == "method 1 in BASE, 2 in NEW"
    assert verdicts(vbench, *sides, "--strict", code=1)[0]["fails"]


def test_a_history_counts_only_where_its_method_is_the_same(vbench):
    write("history/old.json", [result(CASE, times(STEADY, 40))])
    write("history/recent.json", [result(CASE, STEADY, method=2)])
    (judged,) = verdicts(vbench, "history", [result(CASE, times(STEADY, 1.3), method=2)], code=1)
    assert judged["ratio"] == pytest.approx(1.3)


def test_methods_are_never_pooled(vbench):
    files = write("a.json", [result(CASE, 1.0)]), write("b.json", [result(CASE, 9.0, method=2)])
    vbench("merge -o both.json", *files)
    both = vbench.load("both.json")["results"]
    assert [(r.get("method"), r["seconds"]["compute"]["median"]) for r in both] == [
        (None, 1),
        (2, 9),
    ]
    assert "measured differently" in vbench("show both.json").stdout
    assert [entry["value"] for entry in vbench.json("show --format github both.json")] == [9e6]


def gauged(yardstick, rounds, build=1.0, machine=1.0):
    entry = result(CASE, times(rounds, build * machine))
    return [beside_yardstick(entry, yardstick, times(rounds, machine))]


@pytest.mark.parametrize(
    ("yardstick", "rounds", "build", "machine", "verdict", "ratio", "note"),
    [
        ("memory", NOISY, 1.2, 1.1, "slower", 1.2, "corrected for the machine"),
        ("memory", NOISY, 0.8, 0.9, "faster", 0.8, "corrected for the machine"),
        ("memory", NOISY, 1.2, 0.85, "inconclusive", 1.02, None),
        ("memory", NOISY, 1.0, 1.2, "inconclusive", 1.2, None),
        ("core", NOISY, 1.2, 1.0, "inconclusive", 1.2, None),
        ("memory", STEADY, 1.0, 1.3, "inconclusive", 1.3, "the machine changed too"),
        ("core", STEADY, 1.0, 1.3, "inconclusive", 1.3, "the machine changed too"),
        ("core", STEADY, 1.0, 0.7, "inconclusive", 0.7, "the machine changed too"),
        ("core", STEADY, 1.2, 1.1, "slower", 1.32, None),
        ("core", STEADY, 1.0, 2.0, "slower", 2.0, None),
        ("core", [1.0], 1.0, 2.0, "slower", 2.0, None),
    ],
)
def test_the_yardstick_tells_the_build_from_the_machine(
    vbench, yardstick, rounds, build, machine, verdict, ratio, note
):
    sides = gauged(yardstick, rounds), gauged(yardstick, rounds, build, machine)
    code = int(verdict == "slower")
    (judged,) = verdicts(vbench, *sides, code=code)
    assert (judged["verdict"], judged["note"]) == (verdict, note)
    assert (judged["ratio"], judged["yardstick_ratio"]) == pytest.approx((ratio, machine))
    assert judged["new_seconds"] / judged["base_seconds"] == pytest.approx(build * machine)
    assert judged["corrected"] == (note == "corrected for the machine")
    assert (note or verdict) in vbench("compare base.json new.json", code=code).stdout


TEAM = "openmp/add/f64/n=1000/threads=16"
ONE_FAST = [*STEADY[:4], 0.7]
ONE_SLOW = [*STEADY[:4], 1.4]


@pytest.mark.parametrize(
    ("base", "new", "fields", "verdict", "strays"),
    [
        (STEADY, times(ONE_FAST, 1.25), {}, "slower", "1 stray round"),
        (ONE_SLOW, times(ONE_SLOW, 1.25), {}, "slower", "2 stray rounds"),
        (ONE_FAST, times(ONE_FAST, 0.8), {}, "faster", "2 stray rounds"),
        (STEADY, times(ONE_FAST, 1.25), {"threads": 1, "ranks": 4}, "slower", "1 stray round"),
        # One round in five may be what the change made slow.
        (STEADY, ONE_SLOW, {}, "inconclusive", None),
        # A case with two speeds, each of which both sides have shown.
        (ONE_SLOW, times(ONE_FAST, 1.4), {}, "inconclusive", None),
        # The plain ratio is within the threshold.
        (STEADY, times(ONE_FAST, 1.12), {}, "inconclusive", None),
        (STEADY[:4], times(ONE_FAST[1:], 1.25), {}, "inconclusive", None),
        (STEADY, times(ONE_FAST, 1.25), {"threads": 1}, "inconclusive", None),
        (STEADY, times(ONE_FAST, 1.25), {"fits_in": "L2"}, "inconclusive", None),
    ],
)
def test_a_team_in_memory_is_judged_without_strays(vbench, base, new, fields, verdict, strays):
    sides = [[result(TEAM, rounds, **fields)] for rounds in (base, new)]
    (judged,) = verdicts(vbench, *sides, code=int(verdict == "slower"))
    assert judged["verdict"] == verdict
    assert judged["note"] == (strays and f"by best samples, without {strays}")
    assert judged["stray_rounds"] == (int(strays.split()[0]) if strays else 0)
    if strays:
        assert judged["ratio"] == pytest.approx(new[0] / base[0], rel=0.002)


def disturbed(best, usual=1.0):
    """Rounds whose best samples agree, and whose medians do not."""
    delays = [1.5, 1.9, 1.2, 1.8, 1.25]
    return [[usual * delay, best * time, usual * delay] for time, delay in zip(STEADY, delays)]


@pytest.mark.parametrize(
    ("new", "fields", "verdict"),
    [
        (disturbed(1.25, 1.25), {}, "slower"),
        (disturbed(0.8, 0.8), {}, "faster"),
        (disturbed(1), {}, "inconclusive"),
        # The medians must have moved too, and the same way.
        (disturbed(1.15), {}, "inconclusive"),
        (disturbed(0.8, 1.25), {}, "inconclusive"),
        (disturbed(1.25, 1.25), {"threads": 1}, "inconclusive"),
        (disturbed(0, 1.25), {}, "inconclusive"),
    ],
)
def test_a_disturbed_team_is_judged_by_its_best_samples(vbench, new, fields, verdict):
    sides = [[sampled(TEAM, rounds, **fields)] for rounds in (disturbed(1), new)]
    (judged,) = verdicts(vbench, *sides, code=int(verdict == "slower"))
    decided = verdict != "inconclusive"
    assert (judged["verdict"], judged["by_best_samples"]) == (verdict, decided)
    if decided:
        assert (judged["note"], judged["ratio"]) == ("by best samples", pytest.approx(new[0][1]))


def test_more_samples_give_a_side_no_more_chances_of_a_good_one(vbench):
    # Every other sample is as on the other side, and one of those between is lucky.
    longer = [[slow, 0.7, best, slow, slow, slow] for slow, best, _ in disturbed(1)]
    (judged,) = verdicts(vbench, [sampled(TEAM, longer)], [sampled(TEAM, disturbed(1, 1.1))])
    assert judged["verdict"] == "inconclusive"


def test_best_samples_do_not_blame_the_build_for_the_machine(vbench):
    base = beside_yardstick(sampled(TEAM, disturbed(1)), "core", STEADY)
    new = beside_yardstick(sampled(TEAM, disturbed(1.25, 1.25)), "core", STEADY)
    assert verdicts(vbench, [base], [new], code=1)[0]["by_best_samples"]
    for side, factor in ((base, 1), (new, 1.25)):
        rounds = side["seconds"]["compute"]["samples"]
        medians = [statistics.median(samples) for samples in rounds]
        side["yardstick_seconds"] = [
            [factor * time / median for time in samples] for samples, median in zip(rounds, medians)
        ]
    assert verdicts(vbench, [base], [new])[0]["verdict"] == "inconclusive"


def test_strays_are_not_left_out_to_blame_the_build_for_the_machine(vbench):
    slower = times(ONE_FAST, 1.25)
    base = beside_yardstick(result(TEAM, STEADY), "core", STEADY)
    new = beside_yardstick(result(TEAM, slower), "core", times(STEADY, 1.25))
    assert verdicts(vbench, [base], [new])[0]["verdict"] == "inconclusive"


def test_a_case_that_ignores_the_yardsticks_swings_is_not_excused_by_them(vbench):
    base = beside_yardstick(result(CASE, STEADY), "core", NOISY)
    new = beside_yardstick(result(CASE, times(STEADY, 1.2)), "core", times(NOISY, 1.3))
    assert verdicts(vbench, [base], [new], code=1)[0]["verdict"] == "slower"


@pytest.mark.parametrize(
    "spoiled",
    [
        {"yardstick": "core"},
        {"yardstick": None, "yardstick_seconds": None},
        {"yardstick_seconds": [[1.0]] * 5},
        {"yardstick_seconds": [[0.0] * 3] * 5},
    ],
)
def test_a_yardstick_that_does_not_match_is_left_out(vbench, spoiled):
    (new,) = gauged("memory", STEADY, machine=1.3)
    (judged,) = verdicts(vbench, gauged("memory", STEADY), [{**new, **spoiled}], code=1)
    assert judged["yardstick_ratio"] is None


def test_a_slower_machine_fails_against_a_history_or_other_hardware(vbench):
    for day, time in enumerate(STEADY):
        write(f"history/{day}.json", gauged("memory", STEADY, machine=time))
    slower = gauged("memory", STEADY, machine=1.3)
    verdicts(vbench, "history", slower, code=1)
    write("other.json", slower, [system("n1", "Other CPU")])
    verdicts(vbench, "history/0.json", "other.json", "--any-hardware", code=1)


def test_compute_and_transfer_are_judged_apart(vbench):
    sides = [result(GPU, STEADY, STEADY)], [result(GPU, STEADY, times(STEADY, 1.2))]
    assert {v["metric"]: v["verdict"] for v in verdicts(vbench, *sides, code=1)} == {
        "compute": "same",
        "transfer": "slower",
    }
    verdicts(vbench, *sides, "--metric compute")
    verdicts(vbench, *sides, "--threshold 25")


def test_more_cases_widen_each_interval(vbench):
    many = [result(f"serial/add/f64/n={n}", NOISY) for n in range(1, 200)]
    assert (
        verdicts(vbench, many, many)[0]["ratio_high"]
        > 1.3 * verdicts(vbench, many[:1], many[:1])[0]["ratio_high"]
    )


@pytest.mark.parametrize(
    "now",
    [
        *(failed(GPU, status) for status in ("wrong", "crashed", "skipped", "timeout", "refused")),
        result(GPU, 0.1, ran_on="cpu"),
    ],
)
def test_a_case_that_stopped_working_fails(vbench, now):
    assert verdicts(vbench, [result(GPU, 1.0)], [now], code=1)[0]["verdict"] == "broken"


def test_a_subset_matches_by_id(vbench):
    sides = (
        [result(CASE, STEADY), result(GPU, STEADY)],
        [result("serial/dot/f64/n=5", STEADY), result(CASE, STEADY)],
    )
    assert [v["verdict"] for v in verdicts(vbench, *sides)] == ["added", "same", "missing"]
    verdicts(vbench, *sides, "--strict", code=1)


def test_what_cannot_be_compared(vbench):
    write("base.json", [result(CASE, STEADY, threads=4)])
    for words, results, fields in [
        ("no measured case in common", [result(GPU, 1.0)], {}),
        ("incomplete", [result(CASE, 1.0)], {"complete": False}),
        (
            "several systems",
            [result(CASE, 1.0, threads=4), result(CASE, 1.0, node="n2", threads=4)],
            {},
        ),
        ("thread count differs (4 against 8)", [result(CASE, STEADY, threads=8)], {}),
        ("Other CPU", [result(CASE, STEADY, threads=4)], {"systems": [system("n1", "Other CPU")]}),
    ]:
        assert words in vbench.error("compare base.json", write("new.json", results, **fields))
    assert "Other CPU" in vbench("compare base.json new.json --any-hardware").stdout
    assert "none.json" in vbench.error("compare base.json none.json")


def test_another_host_or_compiler_is_shown(vbench):
    write("base.json", [result(CASE, STEADY)], [system("n1", vbench={"compiler": "GNU 12"})])
    write(
        "new.json", [result(CASE, STEADY, node="n2")], [system("n2", vbench={"compiler": "GNU 14"})]
    )
    out = vbench("compare base.json new.json").stdout
    assert '"GNU 12", and is now "GNU 14"' in out and '"n1", and is now "n2"' in out


@pytest.mark.parametrize(("history", "code"), [(STEADY, 1), (NOISY, 0)])
def test_a_folders_spread_is_the_noise(vbench, history, code):
    for day, time in enumerate(history):
        write(f"history/{day}.json", [result(CASE, times(STEADY, time))])
    shutil.copy("history/0.json", "history/copy.json")
    (judged,) = verdicts(
        vbench, "history", write("history/new.json", [result(CASE, 1.2)]), code=code
    )
    assert judged["base_rounds"] == 25


def test_the_printed_command_repeats_the_case(vbench):
    flags = f"--plugin '{plugin('paced')}' --backend paced --n 10 --seed 3 --samples 2"
    vbench(f"{flags} -o new.json")
    write("base.json", [result("paced/add/f64/n=10", 1e-4)])
    (judged,) = verdicts(vbench, "base.json", "new.json", "--any-hardware", code=1)
    again = vbench.report(shlex.join(shlex.split(judged["repeat"])[1:]))
    assert [r["id"] for r in again["results"]] == [judged["id"]] and again["seed"] == 3


def test_names_stay_text_in_markdown_and_junit(vbench):
    case = 'x<b>|`"&\x01/add/f64/n=5'
    write("base.json", [result(case, STEADY), result(CASE, NOISY)])
    write("new.json", [result(case, times(STEADY, 2)), result(CASE, NOISY)])
    assert (
        '| x&lt;b&gt;\\|\\`"&amp; /add'
        in vbench("compare base.json new.json --format md", code=1).stdout
    )
    suite = ElementTree.fromstring(
        vbench("compare base.json new.json --format junit", code=1).stdout
    )[0]
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["2", "1", "1"]
    assert suite[0].get("name") == 'x<b>|`"& /add/f64/n=5 compute'


AB = f"ab --baseline '{plugin('paced')}' --n 10,20 --samples 2 -o out --format json"


def test_ab_catches_a_slower_plugin_and_saves_both_reports(vbench):
    outcome = vbench.json(f"{AB} --candidate", plugin("paced-slower"), code=1)
    assert [(v["verdict"], round(v["ratio"], 1)) for v in outcome["verdicts"]] == [
        ("slower", 1.1)
    ] * 2
    assert outcome["verdicts"][0]["repeat"].startswith("vbench ab --baseline")
    vbench("compare out/baseline.json out/candidate.json", code=1)
    assert "--force" in vbench.error(f"{AB} --candidate", plugin("paced"))


def test_ab_stops_once_decided_or_out_of_budget(vbench):
    same = vbench.json(f"{AB} --budget 600 --candidate", plugin("paced"))["verdicts"]
    assert all(v["verdict"] == "same" and v["new_rounds"] < 20 for v in same)
    hurried = vbench.json(
        f"{AB} --budget 0.001 --strict --force --candidate", plugin("paced"), code=1
    )["verdicts"]
    assert [(v["verdict"], v["new_rounds"]) for v in hurried] == [("inconclusive", 3)] * 2


def test_ab_takes_installs_and_fails_a_broken_candidate(vbench):
    install = Path(vbench.executable).parents[1]
    flags = "--backend serial --n 100 --samples 2 --budget 0.01 --format json"
    assert (
        vbench.json(f"ab {flags} --baseline", install, "--candidate", vbench.executable)[
            "verdicts"
        ][0]["new_rounds"]
        == 3
    )
    broken = vbench.json(
        f"ab {flags} --baseline",
        install,
        "--candidate",
        plugin("faulty"),
        env={"FAULTY_START": "crash-open"},
        code=1,
    )
    assert broken["verdicts"][0]["verdict"] == "broken"
    assert "bin/vbench" in vbench.error("ab --baseline . --candidate .")
